"""Running a small model so that its answer depends on its input alone."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MOST_THREADS = 8
_ERRORS_ONLY = 3

Job = TypeVar("Job")
Result = TypeVar("Result")


def session_options() -> Any:
    """One thread a run: on short texts, several runs at once use the cores better."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    return options


def open_session(graph: Path, options: Any) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def open_tokenizer(file: Path, most_tokens: int) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    return tokenizer


def encodable(text: str) -> str:
    """The tokenizer refuses half of a surrogate pair, which JSON can carry."""
    return text.encode(errors="replace").decode()


def in_parallel(run: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        yield from pool.map(run, jobs)
    finally:
        pool.shutdown(cancel_futures=True)  # Or Ctrl-C would wait for every job.
