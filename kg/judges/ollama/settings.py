"""Read and validate the [ollama] settings, giving a profile for each task."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import Template
from typing import Annotated, Any, Literal

import httpx
import ollama
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kg.judges.ollama import answers, entities, facts, scenes
from kg.judges.ollama.profile import ModelProfile
from kg.model.errors import BadInputError
from kg.model.text import listed
from kg.model.validation import explain
from kg.runtime.settings import Settings, load_settings

_TEMPLATES = {
    "scenes": scenes.TEMPLATE,
    "entities": entities.TEMPLATE,
    "facts": facts.TEMPLATE,
    "answers": answers.TEMPLATE,
}
_OPTIONS = {"temperature": 0, "seed": 0, "num_ctx": 8192, "num_predict": 2048}
_MIN_ROOM_BYTES = 1200
_LONGEST_MODEL_NAME = 200
_LAST_PORT = 65_535

_Level = Literal["low", "medium", "high", "max"]
_Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Options(ollama.Options):
    model_config = ConfigDict(extra="forbid")

    num_ctx: Annotated[int, Field(gt=0)] | None = None
    num_predict: Annotated[int, Field(gt=0)] | None = None
    # Ollama takes it, though its client does not list it.
    min_p: Annotated[float, Field(ge=0, le=1)] | None = None


class _SharedSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    host: str | None = None
    options: _Options = Field(default_factory=_Options)
    think: _Level | bool | None = None
    call_seconds: _Seconds = 300
    stage_seconds: _Seconds = 6 * 3600


class _TaskSettings(_SharedSettings):
    model: Annotated[str, Field(min_length=1, max_length=_LONGEST_MODEL_NAME)] | None = None
    template: str | None = None
    prefill: str = ""


class _Section(_SharedSettings):
    allow_remote: tuple[str, ...] = ()
    scenes: _TaskSettings = Field(default_factory=_TaskSettings)
    entities: _TaskSettings = Field(default_factory=_TaskSettings)
    facts: _TaskSettings = Field(default_factory=_TaskSettings)
    answers: _TaskSettings = Field(default_factory=_TaskSettings)


class _File(BaseModel):
    ollama: _Section = Field(default_factory=_Section)


@dataclass(frozen=True, slots=True)
class Profiles:
    # For the tasks that name no model of their own.
    model: str
    by_task: Mapping[str, ModelProfile]


def load_profiles(model: str) -> Profiles:
    if not 0 < len(model) <= _LONGEST_MODEL_NAME or not model.isprintable() or " " in model:
        raise BadInputError("That is not a model's name. Give one that `ollama list` shows.")
    settings = load_settings()
    try:
        section = _File.model_validate(settings.values).ollama
    except ValidationError as error:
        raise BadInputError(f"{settings.path}: {explain(error)}") from None
    _check_host(settings, "ollama.host", section.host)
    return Profiles(model, {task: _profile(settings, section, task, model) for task in _TEMPLATES})


def _profile(settings: Settings, shared: _Section, task: str, model: str) -> ModelProfile:
    own: _TaskSettings = getattr(shared, task)
    _check_host(settings, f"ollama.{task}.host", own.host)

    def setting(name: str) -> Any:
        return getattr(own if name in own.model_fields_set else shared, name)

    profile = ModelProfile(
        task,
        setting("host"),
        own.model or model,
        _OPTIONS | shared.options.model_dump(exclude_none=True) | own.options.model_dump(exclude_none=True),
        Template(_TEMPLATES[task]) if own.template is None else _template(settings, task, own.template),
        own.prefill,
        setting("think"),
        setting("call_seconds"),
        setting("stage_seconds"),
        _with_tag(own.model or model) in map(_with_tag, shared.allow_remote),
        settings.path,
    )
    if profile.room() < _MIN_ROOM_BYTES:
        raise settings.error(
            f"ollama.{task}.options.num_ctx",
            "the template and the reply leave no room for the story. Raise it, or lower num_predict.",
        )
    return profile


def _with_tag(model: str) -> str:
    """The name in the form that Ollama compares: lower case, with a tag."""
    return model.lower() if ":" in model.rpartition("/")[2] else f"{model.lower()}:latest"


def _check_host(settings: Settings, setting: str, host: str | None) -> None:
    if host is None:
        return
    try:
        url = httpx.URL(host if "://" in host else f"http://{host}")
        valid = url.scheme in ("http", "https") and bool(url.host) and 0 <= (url.port or 0) <= _LAST_PORT
    except httpx.InvalidURL:
        valid = False
    if not valid:
        raise settings.error(setting, "this is not an address. Write one like http://localhost:11434.")


def _template(settings: Settings, task: str, file: str) -> Template:
    setting, path = f"ollama.{task}.template", settings.path.parent / file
    try:
        template = Template(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        raise settings.error(
            setting, f"there is no UTF-8 text file at {str(path)!r}. Correct the path, or remove the setting."
        ) from None
    if not template.is_valid():
        raise settings.error(setting, f"{path.name} has a $ that starts no field. Write $$ for a dollar.")
    fields = Template(_TEMPLATES[task]).get_identifiers()
    if sorted(template.get_identifiers()) != sorted(fields):
        wanted = listed(f"${field}" for field in fields)
        raise settings.error(setting, f"{path.name} should have the fields {wanted}, and no others.")
    return template
