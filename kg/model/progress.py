"""How long work reports to whoever is waiting for it."""


class Progress:
    """Ignores every report. Front ends subclass it to draw bars and print notices."""

    def step(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """`done` of `total` units of `stage` are finished. A new stage ends the one before."""

    def notice(self, message: str) -> None:
        """Something the user should know that does not stop the work."""


SILENT = Progress()
