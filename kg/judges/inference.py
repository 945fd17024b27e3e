"""Opening ONNX models, and running them on several cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

_MAX_THREADS = 8
_ERRORS_ONLY = 3
_WEIGHTS_FOLDER_OPTION = "session.model_external_initializers_file_folder_path"

Job = TypeVar("Job")
Result = TypeVar("Result")


def open_session(graph: Path | bytes, *, weights_folder: Path | None = None) -> Any:
    import onnxruntime

    # For a program that switched telemetry on for itself, and imported onnxruntime before kg.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # On short texts, several runs at once use the cores better.
    options.log_severity_level = _ERRORS_ONLY
    if weights_folder:
        options.add_session_config_entry(_WEIGHTS_FOLDER_OPTION, str(weights_folder))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and tokenizers reject. Offsets stay the same."""
    return text.encode(errors="replace").decode()


def in_parallel(run: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        yield from pool.map(run, jobs)
    finally:
        pool.shutdown(cancel_futures=True)  # Otherwise Ctrl-C would wait for every job.
