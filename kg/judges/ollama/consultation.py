"""One run's questions to the model: each asked once, checked and counted. No failure stops the run."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from kg.judges.ollama.client import BadReplyError, CallError, NoModelError, NoReplyError, StoppedError, call
from kg.judges.ollama.profile import ModelProfile
from kg.model.ids import content_id
from kg.model.text import counted

_MAX_FAILURES_IN_A_ROW = 3
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)


class ModelReply(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


R = TypeVar("R", bound=ModelReply)
T = TypeVar("T")


class Replies(Protocol):
    """Where replies that passed their checks are kept."""

    def get(self, key: str) -> str | None: ...

    def keep(self, key: str, reply: str) -> None: ...


class Consultation:
    """Sends prompts to the model, caches the valid replies, and counts calls and failures."""

    def __init__(self, replies: Replies | None = None, stop: threading.Event | None = None) -> None:
        self.calls = 0
        self.failures = 0
        # How many statements, verdicts and synopses failed the tasks' checks.
        self.refused = 0
        self._unasked = 0
        self._first_problem: str | None = None
        self._replies = replies
        self._stop = stop or threading.Event()
        self._deadlines: dict[str, float] = {}
        self._failures_in_a_row: Counter[tuple[str | None, str]] = Counter()

    @property
    def warning(self) -> str | None:
        """One line for all that went wrong."""
        if self._first_problem is None:
            return None
        unasked = f", and {counted(self._unasked, 'question')} went unasked" if self._unasked else ""
        calls = counted(self.calls, "model call")
        return f"{self.failures:,} of {calls} failed{unasked}. {self._first_problem}."

    def ask(
        self, profile: ModelProfile, about: str, prompt: str, kind: type[R], check: Callable[[R], T]
    ) -> T | None:
        """What `check` makes of the reply, or None. It raises BadReplyError to refuse the reply whole."""
        if self._stop.is_set():
            raise StoppedError
        key = content_id("q", profile.fingerprint, prompt, kind.model_json_schema())
        try:
            if self._replies and (kept := self._replies.get(key)):
                return check(kind.model_validate_json(kept))
            if reason := self._reason_to_skip(profile, prompt):
                self._unasked += 1
                self._record_problem(profile, about, reason)
                return None
            reply = _parse(self._call(profile, prompt, kind), profile.prefill, kind)
            checked = check(reply)
        except CallError as error:
            self.failures += 1
            self._record_problem(profile, about, str(error))
            return None
        if self._replies:
            self._replies.keep(key, reply.model_dump_json())
        return checked

    def _reason_to_skip(self, profile: ModelProfile, prompt: str) -> str | None:
        if self._failures_in_a_row[profile.host, profile.model] >= _MAX_FAILURES_IN_A_ROW:
            return "it had stopped answering"
        if self._seconds_left(profile) <= 0:
            return f"the stage ran out of time (raise ollama.{profile.task}.stage_seconds)"
        if not profile.fits(prompt):
            return f"the question is too long (raise ollama.{profile.task}.options.num_ctx)"
        return None

    def _seconds_left(self, profile: ModelProfile) -> float:
        now = time.monotonic()
        return self._deadlines.setdefault(profile.task, now + profile.stage_seconds) - now

    def _call(self, profile: ModelProfile, prompt: str, kind: type[ModelReply]) -> str:
        server = (profile.host, profile.model)
        failures_in_a_row = self._failures_in_a_row.pop(server, 0)
        seconds = min(profile.call_seconds, self._seconds_left(profile))
        self.calls += 1
        try:
            return call(profile, prompt, kind.model_json_schema(), seconds, self._stop)
        except NoReplyError as error:
            permanent = isinstance(error, NoModelError)
            self._failures_in_a_row[server] = _MAX_FAILURES_IN_A_ROW if permanent else failures_in_a_row + 1
            raise

    def _record_problem(self, profile: ModelProfile, about: str, cause: str) -> None:
        self._first_problem = self._first_problem or f"Asking {profile.model} about {about}: {cause}"


def _parse(content: str, prefill: str, kind: type[R]) -> R:
    """Whether or not it goes on from the prefill, and whatever fence or chatter is around it."""
    for whole in (content, prefill + content):
        text = _THINKING.sub("", whole)
        for found in (whole, text[text.find("{") : text.rfind("}") + 1]):
            with suppress(ValidationError):
                return kind.model_validate_json(found)
    raise BadReplyError("the reply was not the JSON that was asked for")
