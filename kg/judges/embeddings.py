"""Texts as vectors, which lie close together when the texts are about the same thing."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges import inference
from kg.judges.cache import Cache, content_key
from kg.model.progress import SILENT, Progress
from kg.runtime.models import hub_file

DIMENSIONS = 384
MODEL = "Xenova/all-MiniLM-L6-v2"
_COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"
_GRAPH_SHA256 = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
_TOKENIZER_SHA256 = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
_MOST_TOKENS = 256
_TEXTS_BETWEEN_SAVES = 512


def embed(
    texts: Sequence[str], cache_folder: Path | None = None, progress: Progress = SILENT
) -> NDArray[np.float32]:
    """One row of length 1 for each text, so that a dot product is a cosine. A long text is cut short."""
    store = Cache(cache_folder, "embeddings")
    keys = {text: content_key(_GRAPH_SHA256, text) for text in texts}
    vectors = store.read(list(keys.values()))
    missing = [text for text, key in keys.items() if key not in vectors]
    for start in range(0, len(missing), _TEXTS_BETWEEN_SAVES):
        encoder = _encoder(progress)
        progress.step("Indexing by meaning", start, len(missing))
        batch = missing[start : start + _TEXTS_BETWEEN_SAVES]
        fresh = dict(zip(map(keys.__getitem__, batch), inference.in_parallel(encoder, batch), strict=True))
        store.write(fresh)
        vectors |= fresh
    rows = bytearray().join(vectors[keys[text]] for text in texts)
    return np.frombuffer(rows, np.float32).reshape(len(texts), DIMENSIONS)


class _Encoder:
    def __init__(self, graph: Path, tokenizer: Path) -> None:
        self._session = inference.open_session(graph)
        self._tokenizer = inference.open_tokenizer(tokenizer, _MOST_TOKENS)

    def __call__(self, text: str) -> bytes:
        """One text a run: the model rounds by its batch's range, so a vector would depend on its batch."""
        ids = np.array([self._tokenizer.encode(inference.encodable(text)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return bytes((vector / np.linalg.norm(vector)).astype(np.float32))


_load = cache(_Encoder)


def _encoder(progress: Progress) -> _Encoder:
    return _load(
        hub_file(MODEL, "onnx/model_quantized.onnx", _GRAPH_SHA256, progress, commit=_COMMIT),
        hub_file(MODEL, "tokenizer.json", _TOKENIZER_SHA256, progress, commit=_COMMIT),
    )
