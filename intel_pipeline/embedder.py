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
MAX_TOKENS = 256
MAX_CHARACTERS = 4000
MAX_THREADS = 4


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
    with loading(name, setting):
        return SentenceTransformer(name, local_files_only=_downloaded(name, "model.safetensors") is not None)


@cache
def _encoder(name: str) -> Encoder:
    if name == DEFAULT_EMBEDDING_MODEL or Path(name, ONNX_FILE).is_file():
        with loading(name, "INTEL_EMBEDDING_MODEL"):
            return _onnx_encoder(name)
    model = sentence_transformer(name, "INTEL_EMBEDDING_MODEL")
    return lambda texts: np.asarray(model.encode(texts, show_progress_bar=False))


@contextmanager
def loading(name: str, setting: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub, its HTTP client and the runtimes share no narrower base class.
        reason = str(error).partition("\n")[0].rstrip(".")
        raise UserError(
            f"The model {name} could not be loaded: {reason}. "
            f"Check the connection to the model hub, or set {setting} to a folder that holds the model."
        ) from error


def _onnx_encoder(name: str) -> Encoder:
    import onnxruntime

    tokenizer = load_tokenizer(name)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model_file(name, ONNX_FILE), options, providers=["CPUExecutionProvider"])

    def encode_one(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].mean(axis=0)

    def encode(texts: list[str]) -> np.ndarray:
        # int8 scales are set for a whole batch, so a text's vector would depend on its neighbours.
        # One text a call, on several threads, is about as fast and always gives the same vector.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            return np.array(list(pool.map(encode_one, texts)))

    return encode


def load_tokenizer(name: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(model_file(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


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
