"""The classifier's word lists."""

from functools import cache
from pathlib import Path

import yaml

from intel_pipeline.text.words import Phrases

_LEXICON_FILE = Path(__file__).parent / "data" / "lexicon.yaml"


@cache
def word_lists() -> dict[str, list[str]]:
    return yaml.load(_LEXICON_FILE.read_bytes(), yaml.CSafeLoader)


@cache
def phrases(name: str) -> Phrases:
    return Phrases(word_lists()[name])
