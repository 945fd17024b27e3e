"""The requests and responses of the two protocols that model servers speak: Ollama's and OpenAI's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import ollama
from pydantic import BaseModel, Field

from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.server import ModelServer

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    is_cut_off: bool
    has_reasoning: bool
    # By the server's count, if it gave one.
    prompt_tokens: int | None
    reply_tokens: int | None


@dataclass(frozen=True, slots=True)
class ChatProtocol:
    """Its readers take a response's body, and raise ValidationError if that is not the protocol's."""

    chat_path: str
    models_path: str
    # From a profile, a prompt and the reply's schema.
    request: Callable[[ModelProfile, str, Json], Json]
    completion: Callable[[bytes], Completion]
    models: Callable[[bytes], list[str]]


def protocol_of(server: ModelServer) -> ChatProtocol:
    return _OLLAMA if server.is_ollama else _OPENAI


def _messages(profile: ModelProfile, prompt: str) -> list[Json]:
    prefill = [{"role": "assistant", "content": profile.prefill}] if profile.prefill else []
    return [{"role": "user", "content": prompt}, *prefill]


def _ollama_request(profile: ModelProfile, prompt: str, schema: Json) -> Json:
    return {
        "model": profile.model,
        "messages": _messages(profile, prompt),
        "stream": False,
        "format": schema,
        "options": dict(profile.options),
        **({} if profile.think is None else {"think": profile.think}),
    }


def _ollama_completion(body: bytes) -> Completion:
    reply = ollama.ChatResponse.model_validate_json(body)
    return Completion(
        reply.message.content or "",
        reply.done_reason == "length",
        bool(reply.message.thinking),
        reply.prompt_eval_count,
        reply.eval_count,
    )


def _ollama_models(body: bytes) -> list[str]:
    return [one.model for one in ollama.ListResponse.model_validate_json(body).models if one.model]


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _ChatCompletion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]
    usage: _Usage | None = None


class _Model(BaseModel):
    id: str


class _ModelList(BaseModel):
    data: list[_Model] | None


def _openai_request(profile: ModelProfile, prompt: str, schema: Json) -> Json:
    effort = "none" if profile.think is False else profile.think
    return {
        "max_tokens": profile.reply_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": schema["title"], "schema": schema},
        },
        **({"reasoning_effort": effort} if isinstance(effort, str) else {}),
        **{name: value for name, value in profile.options.items() if name not in ("num_ctx", "num_predict")},
        "model": profile.model,
        "messages": _messages(profile, prompt),
        "stream": False,
    }


def _openai_completion(body: bytes) -> Completion:
    reply = _ChatCompletion.model_validate_json(body)
    choice, usage = reply.choices[0], reply.usage or _Usage()
    content = choice.message.content or ""
    return Completion(
        content if isinstance(content, str) else "".join(p.text for p in content if p.type == "text"),
        choice.finish_reason == "length",
        bool(choice.message.reasoning or choice.message.reasoning_content),
        usage.prompt_tokens,
        usage.completion_tokens,
    )


def _openai_models(body: bytes) -> list[str]:
    return [one.id for one in _ModelList.model_validate_json(body).data or ()]


_OLLAMA = ChatProtocol("api/chat", "api/tags", _ollama_request, _ollama_completion, _ollama_models)
_OPENAI = ChatProtocol("chat/completions", "models", _openai_request, _openai_completion, _openai_models)

# Fields of an OpenAI request that some servers refuse, by a word that the refusal then has.
_REFUSALS = {
    "max_completion_tokens": "max_tokens",
    "temperature": "temperature",
    "seed": "seed",
    "response_format": "response_format",
    "json_schema": "response_format",
}


def refused_fields(request: Mapping[str, Any], error: str) -> set[str]:
    """The fields that an error names, and that the request can do without."""
    return {field for word, field in _REFUSALS.items() if word in error.lower() and field in request}


def without(request: Json, refused: set[str]) -> Json:
    """The limit on the reply's length is not dropped, but given its newer name."""
    limit = {"max_completion_tokens": request["max_tokens"]} if "max_tokens" in refused else {}
    return limit | {field: value for field, value in request.items() if field not in refused}
