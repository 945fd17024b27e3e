"""Calls to one model. Each waits while the server is busy, and ends at its time limit or when told to."""

import random
import threading
import time
from concurrent.futures import wait
from difflib import get_close_matches
from http import HTTPStatus

import httpx
from anyio.from_thread import start_blocking_portal
from pydantic import BaseModel, ValidationError

from kg.judges.llm.consent import is_allowed_anywhere, missing_consent
from kg.judges.llm.errors import (
    BadReplyError,
    BusyError,
    NoModelError,
    NoReplyError,
    StoppedError,
    UnreachableError,
)
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.protocols import Completion, Json, protocol_of, refused_fields, without
from kg.judges.llm.server import ModelServer, same_model
from kg.judges.llm.session import Session, open_session
from kg.model.text import listed, shorten

_POLL_SECONDS = 0.1
# Each further wait is twice as long.
FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 60
_MOST_SUGGESTIONS = 3
# What servers answer to a wrong path or a wrong model name.
_MAY_BE_MISDIRECTED = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)


class _OllamaModelDetails(BaseModel):
    # Ollama's own client drops this field.
    remote_host: str | None = None


class ModelClient:
    """Shared by a run's threads, so that what one call finds out about the server holds for the others."""

    def __init__(self, server: ModelServer, model: str, stop: threading.Event) -> None:
        self._server = server
        self._model = model
        self._stop = stop
        self._is_checked = False
        self._has_replied = False
        self._refused_fields: set[str] = set()
        self._paused_until = 0.0

    def call(self, profile: ModelProfile, prompt: str, schema: Json, seconds: float) -> Completion:
        """`seconds` covers every attempt, and the waits between them."""
        request = protocol_of(self._server).request(profile, prompt, schema)
        deadline, retries = time.monotonic() + seconds, 0
        while True:
            if self._stop.wait(max(self._paused_until - time.monotonic(), 0)):
                raise StoppedError
            try:
                return self._attempt(request, deadline)
            except TimeoutError:
                raise NoReplyError(f"no reply came within {seconds:.3g} s") from None
            except BusyError as busy:
                resume = time.monotonic() + max(busy.retry_after or 0, _wait_seconds(retries))
                if retries == profile.retries or resume >= deadline:
                    raise
                self._paused_until = max(self._paused_until, resume)
                retries += 1

    def _attempt(self, request: Json, deadline: float) -> Completion:
        with start_blocking_portal() as portal:
            reply = portal.start_task_soon(self._chat, request)
            try:
                while not wait([reply], _POLL_SECONDS).done:
                    if self._stop.is_set():
                        raise StoppedError
                    if time.monotonic() > deadline:
                        raise TimeoutError
            finally:
                reply.cancel()
        try:
            completion = reply.result()
        except UnreachableError as error:
            if self._has_replied:
                # The address is right, and the server may be back soon.
                raise BusyError(str(error)) from None
            advice = ". Name another server's model as SERVER/MODEL, as `kg jobs models` does"
            raise NoModelError(f"{error}{advice * self._server.is_ollama}") from None
        self._has_replied = True
        return completion

    async def _chat(self, request: Json) -> Completion:
        if cause := missing_consent(self._server, self._model):
            raise NoModelError(cause)
        protocol = protocol_of(self._server)
        async with open_session(self._server) as session:
            if not self._is_checked:
                await self._require_listed(session)
                await self._require_not_forwarded(session)
                self._is_checked = True
            while True:
                sent = without(request, self._refused_fields)
                response = await session.send(protocol.chat_path, sent)
                is_invalid = response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
                if not (is_invalid and (refused := refused_fields(sent, response.text))):
                    break
                self._refused_fields = self._refused_fields | refused
            try:
                return protocol.completion(response.raise_for_status().content)
            except (httpx.HTTPStatusError, ValidationError):
                raise await self._explain(session, response) from None

    async def _require_listed(self, session: Session) -> None:
        """llama.cpp and LM Studio answer to any name, with the model that they have loaded.

        Providers refuse a wrong name, and take names that they do not list.
        """
        if self._server.is_ollama or not self._server.is_local:
            return
        models = await session.models()
        if models is not None and not self._is_among(models):
            raise self._wrong_name(models)

    async def _require_not_forwarded(self, session: Session) -> None:
        """Ollama sends a copy of a cloud model on under any name, through either of its APIs."""
        if is_allowed_anywhere(self._server, self._model):
            return
        path = "api/show" if self._server.is_ollama else "/api/show"
        response = await session.send(path, {"model": self._model})
        try:
            details = _OllamaModelDetails.model_validate_json(response.raise_for_status().content)
        except (httpx.HTTPStatusError, ValidationError):
            if self._server.is_ollama:
                raise await self._explain(session, response) from None
            return
        if cause := missing_consent(self._server, self._model, is_forwarded=bool(details.remote_host)):
            raise NoModelError(cause)

    async def _explain(self, session: Session, response: httpx.Response) -> Exception:
        """Why a response is not the one asked for. The list of models tells a wrong address from a name."""
        session.raise_if_refused(response)
        if response.is_error and response.status_code not in _MAY_BE_MISDIRECTED:
            return NoReplyError(session.describe(response))
        if response.status_code == HTTPStatus.BAD_REQUEST and "context" in response.text.lower():
            advice = "lower num_ctx, or raise the server's context"
            return BadReplyError(f"{session.describe(response)}: {advice}")
        models = await session.models()
        if models is not None and not self._is_among(models):
            return self._wrong_name(models)
        if models is None and response.status_code != HTTPStatus.BAD_REQUEST:
            return session.wrong_address()
        if response.is_success:
            return NoReplyError("the server's response was not a model's reply")
        return NoReplyError(session.describe(response))

    def _is_among(self, models: list[str]) -> bool:
        return any(same_model(self._model, model) for model in models)

    def _wrong_name(self, models: list[str]) -> NoModelError:
        if self._server.is_ollama:
            advice = f"run `ollama pull {self._model}`, or see `kg jobs models`"
            return NoModelError(f"the model's name is wrong: Ollama has no such model ({advice})")
        nearest = get_close_matches(self._model, models, _MOST_SUGGESTIONS, cutoff=0)
        names = [shorten(self._server.full_name(model), 100) for model in nearest]
        advice = f"try {listed(names, 'or')}" if names else "it has none loaded"
        return NoModelError(f"the model's name is wrong: the server has no such model ({advice})")


def _wait_seconds(retries: int) -> float:
    """With some jitter, so that several runs do not come back at once."""
    return min(FIRST_WAIT_SECONDS * 2.0**retries, _LONGEST_WAIT_SECONDS) * random.uniform(1, 1.25)
