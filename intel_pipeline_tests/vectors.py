"""The real models read a text once in a test run, though every test has a new database. No result changes."""

from functools import cache

import numpy as np
import pytest

from intel_pipeline import embedder
from intel_pipeline.categorize import keywords


def _by_text(encode):
    """An ONNX model's vector for a text does not depend on its neighbours."""
    known = {}

    def recall(model, texts):
        if new := [text for text in texts if (model, text) not in known]:
            known.update(zip(((model, text) for text in new), encode(model, new), strict=True))
        return np.array([known[model, text] for text in texts])

    return recall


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
        patch.setattr(embedder.OnnxModel, "encode", _by_text(embedder.OnnxModel.encode))
        patch.setattr(keywords, "sentence_transformer", _by_batch(keywords.sentence_transformer))
        yield
