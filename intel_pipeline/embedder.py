"""Turns texts into unit vectors with the configured model."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from intel_pipeline.errors import UserError
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL

Encoder = Callable[[list[str]], np.ndarray]

ONNX_FILE = "onnx/model_quantized.onnx"
UNQUANTISED_FILE = "onnx/model.onnx"
MAX_TOKENS = 256
MAX_CHARACTERS = 4000
MAX_THREADS = 4


class OnnxModel:
    """A model run by ONNX Runtime, which starts at once where PyTorch takes seconds."""

    def __init__(self, name: str, file: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(model_file(name, "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model_file(name, file), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: list[str]) -> np.ndarray:
        # int8 scales are set for a whole batch, so a text's vector would depend on its neighbours.
        # One text a call, on several threads, is about as fast and always gives the same vector.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            return np.array(list(pool.map(self._encode_one, texts)))

    def _encode_one(self, text: str) -> np.ndarray:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0].mean(axis=0)


def embed(model: str, texts: Sequence[str]) -> np.ndarray:
    """One unit row a text. A repeated text is encoded once."""
    if not texts:
        return np.zeros((0, 0), dtype=np.float32)
    position = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    vectors = _encoder(model)([text[:MAX_CHARACTERS] for text in position]).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors[[position[text] for text in texts]]


@cache
def sentence_transformer(name: str, setting: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    with _loading(name, setting):
        return SentenceTransformer(name, local_files_only=_downloaded(name, "model.safetensors") is not None)


@cache
def onnx_keyword_model() -> OnnxModel:
    """The default keyword model's weights, which the default embedding model's repository holds in ONNX."""
    with _loading(DEFAULT_EMBEDDING_MODEL, "INTEL_KEYWORD_MODEL"):
        return OnnxModel(DEFAULT_EMBEDDING_MODEL, UNQUANTISED_FILE)


@cache
def _encoder(name: str) -> Encoder:
    if name == DEFAULT_EMBEDDING_MODEL or Path(name, ONNX_FILE).is_file():
        with _loading(name, "INTEL_EMBEDDING_MODEL"):
            return OnnxModel(name, ONNX_FILE).encode
    model = sentence_transformer(name, "INTEL_EMBEDDING_MODEL")
    return lambda texts: np.asarray(model.encode(texts, show_progress_bar=False))


@contextmanager
def _loading(name: str, setting: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub, its HTTP client and the runtimes share no narrower base class.
        reason = str(error).partition("\n")[0].rstrip(".")
        raise UserError(
            f"The model {name} could not be loaded: {reason}. "
            f"Check the connection to the model hub, or set {setting} to a folder that holds the model."
        ) from error


def model_file(name: str, file: str) -> str:
    from huggingface_hub import hf_hub_download

    if Path(name).is_dir():
        return str(Path(name, file))
    return _downloaded(name, file) or hf_hub_download(name, file)


def _downloaded(name: str, file: str) -> str | None:
    """A model that is here already is used without asking the hub for a newer one."""
    from huggingface_hub import try_to_load_from_cache

    path = None if Path(name).is_dir() else try_to_load_from_cache(name, file)
    return path if isinstance(path, str) else None
