"""One call to Ollama, which ends at its time limit or when it is told to stop."""

import threading
import time
from concurrent.futures import wait
from functools import cache, partial
from http import HTTPStatus
from typing import Any

import httpx
import ollama
from anyio.from_thread import start_blocking_portal

from kg.judges.ollama.consent import missing_consent
from kg.judges.ollama.profile import ModelProfile
from kg.model.text import shorten

_POLL_SECONDS = 0.1
_LONGEST_CAUSE = 120


class CallError(Exception):
    """The message is a clause that names the cause."""


class BadReplyError(CallError):
    """The model answered, but not usably."""


class NoReplyError(CallError):
    """The server is busy, slow or failing."""


class NoModelError(NoReplyError):
    """Further calls would fail in the same way."""


class StoppedError(Exception):
    """The job was cancelled, or another process took it over."""


def call(
    profile: ModelProfile, prompt: str, schema: dict[str, Any], seconds: float, stop: threading.Event
) -> str:
    # The HTTP client's own timeout is for each read, which a reply that trickles in never exceeds.
    deadline = time.monotonic() + seconds
    with start_blocking_portal() as portal:
        reply = portal.start_task_soon(_chat, profile, prompt, schema)
        try:
            while not wait([reply], _POLL_SECONDS).done:
                if stop.is_set():
                    raise StoppedError
                if time.monotonic() > deadline:
                    raise NoReplyError(f"no reply came within {seconds:.3g} s")
        finally:
            reply.cancel()
    return _content(profile, reply.result())


async def _chat(profile: ModelProfile, prompt: str, schema: dict[str, Any]) -> ollama.ChatResponse:
    messages = [{"role": "user", "content": prompt}]
    if profile.prefill:
        messages.append({"role": "assistant", "content": profile.prefill})
    try:
        hooks = {"request": [partial(_require_consent, profile)]}
        client = ollama.AsyncClient(profile.host, event_hooks=hooks, **_http_options())
    except (ValueError, httpx.InvalidURL):
        raise NoModelError("OLLAMA_HOST is not an address") from None
    try:
        async with client:
            return await client.chat(
                profile.model, messages, format=schema, options=profile.options, think=profile.think
            )
    except (ConnectionError, httpx.ConnectError):
        raise NoModelError("Ollama cannot be reached (start it, or check its host)") from None
    except ollama.ResponseError as error:
        if error.status_code == HTTPStatus.NOT_FOUND:
            raise NoModelError(f"Ollama has no such model (run `ollama pull {profile.model}`)") from None
        cause = shorten(str(error.error), _LONGEST_CAUSE)
        raise NoReplyError(f"Ollama answered {error.status_code} ({cause})") from None
    except httpx.HTTPError as error:
        raise NoReplyError(f"the connection failed ({type(error).__name__})") from None
    except (ValueError, TypeError, AttributeError):  # The client raises these on an unexpected body.
        raise NoReplyError("the server did not answer as Ollama does") from None


async def _require_consent(profile: ModelProfile, chat: httpx.Request) -> None:
    """Runs before the request is sent, and so judges the address that it really has."""
    async with httpx.AsyncClient(**_http_options()) as http:
        if cause := await missing_consent(profile, chat, http):
            raise NoModelError(cause)


@cache
def _http_options() -> dict[str, Any]:
    # Neither a proxy nor a redirect may take the manuscript to a host that the user did not name.
    direct = {"trust_env": False, "follow_redirects": False}
    return direct | {"timeout": None, "verify": httpx.create_ssl_context()}


def _content(profile: ModelProfile, response: ollama.ChatResponse) -> str:
    if response.done_reason == "length":
        raise BadReplyError("the reply was cut off (raise num_predict)")
    if (response.prompt_eval_count or 0) >= profile.context_tokens:
        raise BadReplyError("the prompt filled the model's context (raise num_ctx)")
    if not (content := (response.message.content or "").strip()):
        raise BadReplyError("the reply was empty" + " (set think = false)" * bool(response.message.thinking))
    return content
