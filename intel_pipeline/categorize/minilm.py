"""The default keyword model, run by NumPy from its own weights. It starts at once, where PyTorch takes seconds."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from intel_pipeline.embedder import load_tokenizer, loading, model_file
from intel_pipeline.settings.models import DEFAULT_KEYWORD_MODEL

_LAYERS = 6
_HEADS = 12
_EPSILON = 1e-12


class MiniLM:
    """Gives the vectors that sentence-transformers gives, but for the last digits."""

    def __init__(self) -> None:
        from safetensors.numpy import load_file

        with loading(DEFAULT_KEYWORD_MODEL, "INTEL_KEYWORD_MODEL"):
            self.tokenizer = load_tokenizer(DEFAULT_KEYWORD_MODEL)
            self._weights = load_file(model_file(DEFAULT_KEYWORD_MODEL, "model.safetensors"))

    def encode(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Each text's unit vector."""
        by_length = defaultdict[int, dict[str, list[int]]](dict)  # Texts of one length need no padding.
        for text in dict.fromkeys(texts):
            ids = self.tokenizer.encode(text).ids
            by_length[len(ids)][text] = ids
        vectors: dict[str, np.ndarray] = {}
        for batch in by_length.values():
            means = self._token_vectors(np.array(list(batch.values()))).mean(axis=1)
            vectors.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True), strict=True))
        return vectors

    def _token_vectors(self, ids: np.ndarray) -> np.ndarray:
        from scipy.special import ndtr

        words, positions, types = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        states = self._normalise("embeddings", words[ids] + positions[: ids.shape[1]] + types[0])
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, states))
            states = self._normalise(f"{layer}.attention.output", states + attended)
            wide = self._linear(f"{layer}.intermediate.dense", states)
            fed = self._linear(f"{layer}.output.dense", wide * ndtr(wide))  # GELU.
            states = self._normalise(f"{layer}.output", states + fed)
        return states

    def _attend(self, layer: str, states: np.ndarray) -> np.ndarray:
        from scipy.special import softmax

        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", states).reshape(*states.shape[:2], _HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
        return (attention @ value).swapaxes(1, 2).reshape(states.shape)

    def _linear(self, name: str, states: np.ndarray) -> np.ndarray:
        rows = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return rows.reshape(*states.shape[:2], -1)

    def _normalise(self, name: str, states: np.ndarray) -> np.ndarray:
        scaled = (states - states.mean(axis=-1, keepdims=True)) / np.sqrt(states.var(axis=-1, keepdims=True) + _EPSILON)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


@cache
def minilm() -> MiniLM:
    return MiniLM()
