"""Why a call to a model gave nothing to use."""


class CallError(Exception):
    """The message is a clause that names the cause."""


class BadReplyError(CallError):
    """The model answered, but not usably."""


class NoReplyError(CallError):
    """The server is busy, slow or failing."""


class BusyError(NoReplyError):
    """The same request may succeed a little later."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        # In seconds, if the server said.
        self.retry_after = retry_after


class NoModelError(NoReplyError):
    """Further calls would fail in the same way."""


class UnreachableError(NoModelError):
    """No connection could be made."""


class StoppedError(Exception):
    """The job was cancelled, or another process took it over."""
