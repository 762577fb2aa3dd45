"""spaCy's English model: found or installed once, and loaded only when a passage needs it."""

import importlib.util
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from intel_pipeline.cached import cache_folder
from intel_pipeline.errors import UserError
from intel_pipeline.extras import without_extras
from intel_pipeline.store.conda import conda_environment

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
_UNUSED_COMPONENTS = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


class NamedEntity(NamedTuple):
    label: str
    text: str
    start: int
    end: int


@cache
def spacy_model_path() -> Path:
    """The model's folder: from its Python package if that is installed, else conda-forge, else `spacy download`."""
    folder = (
        _installed_package()
        or conda_environment(cache_folder() / "spacy-model", [f"spacy-model-{MODEL}=3.8"], no_deps=True)
        or _downloaded_package()
    )
    return next(folder.rglob(f"{MODEL}-*/config.cfg")).parent


def find_mentions(passages: Iterable[str]) -> dict[str, list[NamedEntity]]:
    """The named things in each distinct passage."""
    distinct = list(dict.fromkeys(passages))
    if not distinct:
        return {}
    return {
        document.text: [NamedEntity(span.label_, span.text, span.start_char, span.end_char) for span in document.ents]
        for document in _recogniser().pipe(distinct, batch_size=64)
    }


@cache
def _recogniser() -> "Language":
    with without_extras("torch"):  # It takes longer to load than spaCy, and this model does not run on it.
        import spacy

    return spacy.load(spacy_model_path(), exclude=_UNUSED_COMPONENTS)


def _installed_package() -> Path | None:
    spec = importlib.util.find_spec(MODEL)
    return Path(spec.origin).parent if spec and spec.origin else None


def _downloaded_package() -> Path:
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    subprocess.run(command, capture_output=True, check=False)
    importlib.invalidate_caches()
    package = _installed_package()
    if package is None:
        raise UserError(f"spaCy's English model could not be installed. Run `{' '.join(command)}` to see why.")
    return package
