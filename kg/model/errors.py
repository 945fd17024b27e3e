"""Errors that a user can act on. Each message names the cause and the fix, on one line."""


class LoregraphError(Exception):
    """The root of every error that Loregraph raises on purpose. `code` is stable across releases."""

    code = "ERROR"


class BadInputError(LoregraphError):
    """A file, an argument or an entry cannot be used as it is."""

    code = "BAD_INPUT"


class NotFoundError(LoregraphError):
    """No story, entity, position or item goes by that name."""

    code = "NOT_FOUND"


class AmbiguousError(LoregraphError):
    """A name fits several things; the message lists them."""

    code = "AMBIGUOUS"


class ConflictError(LoregraphError):
    """Other changes stand in the way of this one."""

    code = "CONFLICT"


class NeedsConfirmationError(ConflictError):
    """An import, undo or restore looks like a mistake, and must be confirmed."""

    code = "NEEDS_CONFIRMATION"

    def __init__(self, at_stake: str, advice: str = "") -> None:
        super().__init__(f"{at_stake} {advice}".rstrip())
        # For a front end that asks in its own way.
        self.at_stake = at_stake


class UnavailableError(LoregraphError):
    """The database, a download or a model cannot be reached or started."""

    code = "UNAVAILABLE"


class NewerFormatError(LoregraphError):
    """The store or file was written by a later release."""

    code = "NEWER_FORMAT"
