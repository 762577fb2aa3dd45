"""Importing the SAM file, start to finish, against the obvious pipeline that takes one document at a time."""

import csv
import random
import time

from support import SAM_FILE, intel, new_home, report

from intel_pipeline.signals.language import spacy_model_path

BASELINE_DOCUMENTS = 60


def obvious_rate(texts):
    """Documents a second, with its models' loading left out."""
    import spacy
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    model, language = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"), spacy.load(spacy_model_path())
    keywords, started = KeyBERT(model), time.perf_counter()
    for text in texts:
        model.encode(text)
        language(text)
        keywords.extract_keywords(text, keyphrase_ngram_range=(1, 3))
    return len(texts) / (time.perf_counter() - started)


if __name__ == "__main__":
    with SAM_FILE.open(encoding="cp1252", errors="replace", newline="") as file:
        documents = [f"{row['Title']}. {row['Description']}" for row in csv.DictReader(file)]
    with new_home():
        seconds, _ = intel("import", SAM_FILE, "--source", "sam")
        again, _ = intel("import", SAM_FILE, "--source", "sam")
    ours, obvious = len(documents) / seconds, obvious_rate(random.Random(1).sample(documents, BASELINE_DOCUMENTS))
    report(
        ours_a_second=round(ours),
        obvious_a_second=round(obvious, 2),
        ratio=round(ours / obvious, 1),
        second_import_seconds=round(again),
    )
