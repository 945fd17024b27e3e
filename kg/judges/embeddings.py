"""Texts as vectors, which lie close together when the texts are about the same thing."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kg.judges import inference
from kg.judges.cache import Cache, content_key
from kg.model.progress import SILENT, Progress
from kg.runtime.files import explaining_disk_errors
from kg.runtime.memo import recall_each
from kg.runtime.models import hub_file

if TYPE_CHECKING:
    from fastembed import TextEmbedding

DIMENSIONS = 384
_REPO = "Xenova/all-MiniLM-L6-v2"
_FASTEMBED_NAME = "loregraph/all-MiniLM-L6-v2"
_COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"
_GRAPH_SHA256 = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
_TOKENIZER_SHA256 = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
_MAX_TOKENS = 256
_TEXTS_BETWEEN_SAVES = 512


def embed(
    texts: Sequence[str], cache_folder: Path | None = None, progress: Progress = SILENT
) -> NDArray[np.float32]:
    """One row of length 1 for each text, so that a dot product is a cosine. A long text is truncated."""
    rows = bytearray().join(recall_each(embed, texts, partial(_vectors, cache_folder, progress)))
    return np.frombuffer(rows, np.float32).reshape(len(texts), DIMENSIONS)


def _vectors(cache_folder: Path | None, progress: Progress, texts: Sequence[str]) -> dict[str, bytes]:
    store = Cache(cache_folder, "embeddings")
    keys = {text: content_key(_GRAPH_SHA256, text) for text in texts}
    vectors = store.read(list(keys.values()))
    missing = [text for text, key in keys.items() if key not in vectors]
    for start in range(0, len(missing), _TEXTS_BETWEEN_SAVES):
        encoder = partial(_embed_one, _model(progress))
        progress.step("Indexing by meaning", start, len(missing))
        batch = missing[start : start + _TEXTS_BETWEEN_SAVES]
        fresh = dict(zip(map(keys.__getitem__, batch), inference.in_parallel(encoder, batch), strict=True))
        store.write(fresh)
        vectors |= fresh
    return {text: vectors[key] for text, key in keys.items()}


def _embed_one(model: "TextEmbedding", text: str) -> bytes:
    """The model quantises by its batch's range, so in a batch a text's vector would depend on the others."""
    (vector,) = model.embed([inference.encodable(text)])
    return vector.astype(np.float32).tobytes()


def _model(progress: Progress) -> "TextEmbedding":
    """fastembed's own downloads are not pinned, so it is given files that we have checked."""
    return _load(
        hub_file(_REPO, "onnx/model_quantized.onnx", _GRAPH_SHA256, progress, commit=_COMMIT),
        hub_file(_REPO, "tokenizer.json", _TOKENIZER_SHA256, progress, commit=_COMMIT),
    )


@cache
def _load(graph: Path, tokenizer: Path) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    # A name can be registered only once in a process.
    with suppress(ValueError):
        TextEmbedding.add_custom_model(
            _FASTEMBED_NAME,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=_REPO),
            dim=DIMENSIONS,
            model_file=graph.name,
        )
    # fastembed wants all the files in one folder, and reads them only as it loads.
    with explaining_disk_errors(Path(gettempdir()), "TMPDIR"), TemporaryDirectory() as folder:
        shutil.copy(graph, folder)
        shutil.copy(tokenizer, folder)
        Path(folder, "tokenizer_config.json").write_text(json.dumps({"model_max_length": _MAX_TOKENS}))
        return TextEmbedding(
            _FASTEMBED_NAME,
            specific_model_path=folder,
            cache_dir=folder,
            threads=1,
            providers=["CPUExecutionProvider"],
        )
