"""One run's questions to the model: each asked once, checked and counted. No failure stops the run."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from kg.judges.llm.client import ModelClient
from kg.judges.llm.errors import BadReplyError, CallError, NoModelError, NoReplyError, StoppedError
from kg.judges.llm.profile import ModelProfile, estimated_tokens
from kg.judges.llm.protocols import Completion
from kg.judges.llm.server import ModelServer
from kg.model.ids import content_id
from kg.model.text import counted

_MAX_FAILURES_IN_A_ROW = 3
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class ModelReply(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    @field_validator("*", mode="before")
    @classmethod
    def _without_control_characters(cls, value: object) -> object:
        """A terminal would obey them, and a Word file cannot hold them."""
        return _CONTROL_CHARACTER.sub(" ", value) if isinstance(value, str) else value


R = TypeVar("R", bound=ModelReply)
T = TypeVar("T")


class Replies(Protocol):
    """Where replies that passed their checks are kept."""

    def get(self, key: str) -> str | None: ...

    def keep(self, key: str, reply: str) -> None: ...


class Consultation:
    """Sends prompts to the model, caches the valid replies, and counts calls, tokens and failures.

    Several threads may ask at once.
    """

    def __init__(self, replies: Replies | None = None, stop: threading.Event | None = None) -> None:
        self.calls = 0
        self.failures = 0
        # How many statements, verdicts and synopses failed the tasks' checks.
        self.refused = 0
        # Why, for the items of readings and of the continuity pass.
        self.refusals: list[str] = []
        self.prompt_tokens = 0
        self.reply_tokens = 0
        self._unasked = 0
        self._first_problem: str | None = None
        self._replies = replies
        self._stop = stop or threading.Event()
        self._deadlines: dict[str, float] = {}
        self._clients: dict[tuple[ModelServer, str], ModelClient] = {}
        self._failures_in_a_row: Counter[ModelClient] = Counter()
        # Held for the counts, and during a check, which may load and run one of our own models.
        self._lock = threading.RLock()

    @property
    def warning(self) -> str | None:
        """One line for all that went wrong."""
        if self._first_problem is None:
            return None
        unasked = f", and {counted(self._unasked, 'question')} went unasked" if self._unasked else ""
        calls = counted(self.calls, "model call")
        return f"{self.failures:,} of {calls} failed{unasked}. {self._first_problem}."

    def count_refused(self, count: int) -> None:
        with self._lock:
            self.refused += count

    def record_refusals(self, reasons: Sequence[str]) -> None:
        with self._lock:
            self.refused += len(reasons)
            self.refusals += reasons

    def ask(
        self, profile: ModelProfile, about: str, prompt: str, kind: type[R], check: Callable[[R], T]
    ) -> T | None:
        """What `check` makes of the reply, or None. It raises BadReplyError to refuse the reply whole."""
        if self._stop.is_set():
            raise StoppedError
        key = _reply_key(profile, prompt, kind)
        try:
            if self._replies and (kept := self._replies.get(key)):
                with self._lock:
                    return check(kind.model_validate_json(kept))
            if reason := self._reason_to_skip(profile, prompt):
                with self._lock:
                    self._unasked += 1
                    self._record_problem(profile, about, reason)
                return None
            reply = _parse(_usable_text(profile, self._call(profile, prompt, kind)), profile.prefill, kind)
            with self._lock:
                checked = check(reply)
        except CallError as error:
            with self._lock:
                self.failures += 1
                self._record_problem(profile, about, str(error))
            return None
        if self._replies:
            self._replies.keep(key, reply.model_dump_json())
        return checked

    def _client(self, profile: ModelProfile) -> ModelClient:
        new = ModelClient(profile.server, profile.model, self._stop)
        return self._clients.setdefault((profile.server, profile.model), new)

    def _reason_to_skip(self, profile: ModelProfile, prompt: str) -> str | None:
        if self._failures_in_a_row[self._client(profile)] >= _MAX_FAILURES_IN_A_ROW:
            return "it had stopped answering"
        if self._seconds_left(profile) <= 0:
            return f"the stage ran out of time (raise {profile.section}.stage_seconds)"
        if not profile.fits(prompt):
            return f"the question is too long (raise {profile.section}.options.num_ctx)"
        return None

    def _seconds_left(self, profile: ModelProfile) -> float:
        now = time.monotonic()
        return self._deadlines.setdefault(profile.task, now + profile.stage_seconds) - now

    def _call(self, profile: ModelProfile, prompt: str, kind: type[ModelReply]) -> Completion:
        client, seconds = self._client(profile), min(profile.call_seconds, self._seconds_left(profile))
        with self._lock:
            self.calls += 1
        try:
            completion = client.call(profile, prompt, kind.model_json_schema(), seconds)
        except NoReplyError as error:
            with self._lock:
                self._failures_in_a_row[client] += (
                    _MAX_FAILURES_IN_A_ROW if isinstance(error, NoModelError) else 1
                )
            raise
        with self._lock:
            self._failures_in_a_row[client] = 0
            self.prompt_tokens += completion.prompt_tokens or estimated_tokens(prompt)
            self.reply_tokens += completion.reply_tokens or estimated_tokens(completion.text)
        return completion

    def _record_problem(self, profile: ModelProfile, about: str, cause: str) -> None:
        model = profile.server.full_name(profile.model)
        self._first_problem = self._first_problem or f"Asking {model} about {about}: {cause}"


class DryRun(Consultation):
    """Counts the calls that would be made, and their tokens. It sends nothing, and so answers nothing."""

    def ask(
        self, profile: ModelProfile, about: str, prompt: str, kind: type[R], check: Callable[[R], T]
    ) -> T | None:
        if profile.fits(prompt) and not (
            self._replies and self._replies.get(_reply_key(profile, prompt, kind))
        ):
            self.calls += 1
            self.prompt_tokens += estimated_tokens(prompt)
            self.reply_tokens += profile.reply_tokens
        return None


def _reply_key(profile: ModelProfile, prompt: str, kind: type[ModelReply]) -> str:
    return content_id("q", profile.fingerprint, prompt, kind.model_json_schema())


def _usable_text(profile: ModelProfile, completion: Completion) -> str:
    if completion.is_cut_off:
        raise BadReplyError("the reply was cut off (raise num_predict)")
    if profile.server.is_ollama and (completion.prompt_tokens or 0) >= profile.context_tokens:
        raise BadReplyError("the prompt filled the model's context (raise num_ctx)")
    if not (text := completion.text.strip()):
        raise BadReplyError("the reply was empty" + " (set think = false)" * completion.has_reasoning)
    return text


def _parse(content: str, prefill: str, kind: type[R]) -> R:
    """Whether or not it goes on from the prefill, and whatever fence or chatter is around it."""
    for whole in (content, prefill + content):
        text = _THINKING.sub("", whole)
        for found in (whole, text[text.find("{") : text.rfind("}") + 1]):
            with suppress(ValidationError):
                return kind.model_validate_json(found)
    raise BadReplyError("the reply was not the JSON that was asked for")
