"""Run a few tasks at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# On Windows, Ctrl-C does not end a wait that has no time limit.
_POLL_SECONDS = 1


def as_finished(tasks: Sequence[Callable[[], T]], at_once: int) -> Iterator[tuple[int, T]]:
    """Each task's index and result. None is started after one has raised, or while the caller is busy."""
    waiting = iter(enumerate(tasks))
    running: dict[Future[T], int] = {}
    while True:
        running |= {_start(task): index for index, task in islice(waiting, at_once - len(running))}
        if not running:
            return
        for finished in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(finished), finished.result()


def _start(task: Callable[[], T]) -> Future[T]:
    """In a daemon thread: an executor's would keep the process alive until the model replied."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="kg-job-call", daemon=True).start()
    return future
