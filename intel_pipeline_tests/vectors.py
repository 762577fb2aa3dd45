"""The real models read a text once in a test run, though every test has a new database. No result changes."""

from functools import cache

import numpy as np
import pytest

from intel_pipeline import embedder
from intel_pipeline.categorize import keywords


def _by_text(load):
    """The ONNX model's vector for a text does not depend on its neighbours."""

    def remembering(name):
        encode, known = load(name), {}

        def recall(texts):
            if new := [text for text in texts if text not in known]:
                known.update(zip(new, encode(new), strict=True))
            return np.array([known[text] for text in texts])

        return recall

    return remembering


def _by_batch(load):
    """KeyBERT's model pads a batch, which moves the last digits."""

    @cache
    def remembering(*names):
        model = load(*names)
        encode = model.encode
        recall = cache(lambda texts, **options: encode(list(texts), **options))
        model.encode = lambda texts, **options: recall(tuple(texts), **options).copy()
        return model

    return remembering


@pytest.fixture(scope="session", autouse=True)
def _remembered_vectors():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedder, "_onnx_encoder", _by_text(embedder._onnx_encoder))
        patch.setattr(keywords, "sentence_transformer", _by_batch(keywords.sentence_transformer))
        yield
