"""Progress on standard error: a bar in a terminal, and one line for each slow stage elsewhere."""

import sys
import time
from typing import TYPE_CHECKING, Self

from kg.model.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

_QUIET_SECONDS = 2


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._stage = ""
        self._bars: Bars | None = None
        self._started = time.monotonic()
        self._printed = ""

    def step(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if sys.stderr.isatty():
            self._draw(stage, done, total)
        elif stage != self._printed and time.monotonic() - self._started > _QUIET_SECONDS:
            print(f"{stage}…", file=sys.stderr)
            self._printed = stage

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars:
            self._bars.stop()

    def _draw(self, stage: str, done: int, total: int | None) -> None:
        from rich import progress
        from rich.console import Console

        if self._bars is None:
            self._bars = progress.Progress(
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bars.start()
        if stage != self._stage:
            self._stage = stage
            for task in self._bars.task_ids:
                self._bars.remove_task(task)
            self._bars.add_task(stage, total=total)
        self._bars.update(self._bars.task_ids[0], completed=done, total=total)
