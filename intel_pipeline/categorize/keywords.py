"""A signal's keywords: KeyBERT's phrases, acronyms, the problems that it names, and unfamiliar words."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache

import numpy as np

from intel_pipeline.categorize.gist import telling_sentences, without_references
from intel_pipeline.categorize.lexicon import phrases, word_lists
from intel_pipeline.categorize.model import Document
from intel_pipeline.embedder import OnnxModel, onnx_keyword_model, sentence_transformer
from intel_pipeline.settings.models import DEFAULT_KEYWORD_MODEL
from intel_pipeline.text.words import stem, stems

TEXT_CHARACTERS = 4000  # Acronyms and problems are looked for this far.
OPENING_WORDS = 60  # Phrases come from the title and this much of the description.
MAX_PHRASE_WORDS = 3
MAX_WORD_LETTERS = 30
PHRASES_KEPT = 4
ACRONYMS_KEPT = 4
PROBLEMS_KEPT = 2
UNFAMILIAR_KEPT = 2
PHRASES_RANKED = 5 * PHRASES_KEPT
LEAST_CLOSENESS = 0.3
FEW_TEXTS = 50  # Up to here, loading KeyBERT and PyTorch would take longer than the work.

Scored = list[tuple[str, float]]  # Phrases with their closeness to the text, closest first.

_TOKEN = re.compile(r"[^\W_]+(?:[-&][^\W_]+)*(?:['’]s\b)?|[^\w\s]")
_ACRONYM = re.compile(r"[A-Z]{3,6}|[A-Z]{1,4}\d{2,3}|[A-Z][a-z]{1,5}[A-Z]{2,5}")
_PROBLEM = re.compile(
    r"\b(?:(?:lack|lacks|backlogs?|shortage|loss) of|outdated|aging|ageing|obsolete|antiquated|legacy|manual|"
    r"paper[- ]based|inefficient|siloed|fragmented|unsupported|unreliable|end[- ]of[- ]life|error[- ]prone)(?= )",
    re.IGNORECASE,
)


def is_boilerplate(phrase: str) -> bool:
    """Whether a phrase holds procurement wording, or only words that fit any notice."""
    words = stems(phrase)
    if phrases("boilerplate").find(words) or phrases("instructions").find(words):
        return True
    return all(word in _words("filler", "function_words", "generic") or not _is_word(word) for word in words)


def keyword_text(document: Document) -> str:
    """All that the keywords depend on."""
    return f"{document.title}\n{document.text[:TEXT_CHARACTERS]}"


def extract_keywords(model_name: str, texts: Sequence[str]) -> list[list[str]]:
    """For each `keyword_text`. Acronyms keep their capitals; all else is in lower case."""
    if not texts:
        return []
    is_light = model_name == DEFAULT_KEYWORD_MODEL and len(texts) <= FEW_TEXTS
    model = onnx_keyword_model() if is_light else sentence_transformer(model_name, "INTEL_KEYWORD_MODEL")
    vocabulary = model.tokenizer.get_vocab()
    parts = [_title_and_sentences(text) for text in texts]
    openings = [" ".join([title, ".", *" . ".join(body).split()[:OPENING_WORDS]]) for title, body in parts]
    found = []
    for (title, body), ranked in zip(parts, _ranked_phrases(model, openings), strict=True):
        acronyms = _first(ACRONYMS_KEPT, (word for part in (title, *body) for word in _acronyms(part, vocabulary)))
        problems = _first(PROBLEMS_KEPT, (problem for part in (title, *body) for problem in _problems(part)))
        kept = [*_distinct(ranked), *problems]
        unfamiliar = _first(UNFAMILIAR_KEPT, _unfamiliar(title, vocabulary))
        spelled = {keyword.lower(): keyword for keyword in (*kept, *unfamiliar, *acronyms)}
        found.append(list(spelled.values()))
    return found


def candidates(text: str) -> list[str]:
    """Every phrase that could be a keyword. None crosses punctuation, a stop phrase or a filler word."""
    found = []
    for run in _runs(text):
        for length in range(1, MAX_PHRASE_WORDS + 1):
            found += [" ".join(run[start : start + length]) for start in range(len(run) - length + 1)]
    return [phrase for phrase in dict.fromkeys(found) if not is_boilerplate(phrase)]


def _title_and_sentences(text: str) -> tuple[str, list[str]]:
    title, _, body = text.partition("\n")
    return without_references(title), [without_references(sentence) for sentence in telling_sentences(body)]


def _ranked_phrases(model: object, openings: list[str]) -> list[list[str]]:
    listed = {opening: found for opening in openings if (found := candidates(opening))}
    if not listed:
        return [[] for _ in openings]
    scored = _scored_directly(model, listed) if isinstance(model, OnnxModel) else _scored_by_keybert(model, listed)
    by_opening = dict(zip(listed, scored, strict=True))
    return [[phrase for phrase, close in by_opening.get(text, ()) if close >= LEAST_CLOSENESS] for text in openings]


def _scored_by_keybert(model: object, listed: dict[str, list[str]]) -> list[Scored]:
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer

    # KeyBERT matches stop words one at a time and would let a stop phrase through, so we list the candidates.
    vectorizer = CountVectorizer(analyzer=listed.__getitem__)
    scored = KeyBERT(model).extract_keywords(list(listed), vectorizer=vectorizer, top_n=PHRASES_RANKED)
    return scored if len(listed) > 1 else [scored]


def _scored_directly(model: OnnxModel, listed: dict[str, list[str]]) -> list[Scored]:
    """KeyBERT's ranking: by the cosine between a phrase and its text, given to four places."""
    texts = list({*listed, *(phrase for found in listed.values() for phrase in found)})
    vectors = {text: row / np.linalg.norm(row) for text, row in zip(texts, model.encode(texts), strict=True)}

    def scored(opening: str) -> Scored:
        closest = sorted(((vectors[phrase] @ vectors[opening], phrase) for phrase in listed[opening]), reverse=True)
        return [(phrase, round(float(close), 4)) for close, phrase in closest[:PHRASES_RANKED]]

    return [scored(opening) for opening in listed]


def _distinct(ranked: Sequence[str]) -> list[str]:
    """The best phrases, without those that mostly repeat a better one."""
    kept: dict[str, set[str]] = {}
    for phrase in ranked:
        words = set(stems(phrase))
        if all(len(words & earlier) < min(len(words), len(earlier), 2) for earlier in kept.values()):
            kept[phrase] = words
    return list(kept)[:PHRASES_KEPT]


def _runs(text: str) -> Iterator[list[str]]:
    run: list[str] = []
    for token in _TOKEN.findall(phrases("boilerplate").replace(text, " . ").lower() + " ."):
        if _is_word(token) and stem(token) not in _words("filler", "function_words"):
            run.append(token)
        elif run:
            yield run
            run = []


def _is_word(token: str) -> bool:
    if token.isdigit():
        return token in ("211", "311", "365", "508", "911")
    return 1 < len(token) <= MAX_WORD_LETTERS and not token.endswith(("'s", "’s"))


def _acronyms(text: str, vocabulary: Container[str]) -> Iterator[str]:
    """In text that is mostly capitals, any short word looks like one, so there it must be a known acronym."""
    shouted = sum(map(str.isupper, text)) > sum(map(str.islower, text))
    for token in re.findall(r"[^\W_]+", text):
        known = _known_acronyms().get(token.lower())
        if known and not token.islower():
            yield known
        elif (
            not shouted and _ACRONYM.fullmatch(token) and token.lower() not in vocabulary and not is_boilerplate(token)
        ):
            yield token


def _problems(text: str) -> Iterator[str]:
    for cue in _PROBLEM.finditer(text):
        following = text[cue.end() : cue.end() + 100].lower().lstrip()
        run = next(_runs(following), None)
        if run and following.startswith(run[0]):
            yield " ".join([cue[0].lower(), *run[:MAX_PHRASE_WORDS]])


def _unfamiliar(title: str, vocabulary: Container[str]) -> Iterator[str]:
    """Words that the model has never met, which is how a new product or method first appears."""
    for run in _runs(title):
        for word in run:
            met = word in vocabulary or stem(word) in vocabulary
            if len(word) > 4 and word.isalpha() and not met and not is_boilerplate(word):
                yield word


def _first(count: int, found: Iterator[str]) -> list[str]:
    return list(dict.fromkeys(found))[:count]


@cache
def _words(*lists: str) -> frozenset[str]:
    return frozenset(stem(word) for name in lists for word in word_lists()[name])


@cache
def _known_acronyms() -> dict[str, str]:
    return {acronym.lower(): acronym for acronym in word_lists()["acronyms"]}
