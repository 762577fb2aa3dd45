"""The organisations and places that spaCy finds. It is slow, so it reads only the openings of relevant notices."""

from collections.abc import Sequence

from intel_pipeline.signals.language import find_mentions

_CHARACTERS = 600
_MOST_OF_A_KIND = 10
_KINDS = {"organisations": ("ORG",), "places": ("GPE", "LOC")}


def model_entities(texts: Sequence[str]) -> list[dict[str, list[str]]]:
    openings = [text[:_CHARACTERS] for text in texts]
    mentions = find_mentions(openings)

    def named(opening: str, labels: Sequence[str]) -> list[str]:
        names = (found.text for found in mentions[opening] if found.label in labels and "[" not in found.text)
        return list(dict.fromkeys(names))[:_MOST_OF_A_KIND]

    return [{kind: named(opening, labels) for kind, labels in _KINDS.items()} for opening in openings]
