"""Read and validate the settings of model servers, giving a profile for each task."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import Template
from typing import Annotated, Any, Generic, Literal, TypeVar

import ollama
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from kg.judges.llm import answers, continuity, entities, facts, scene_prompt
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.server import ModelServer, parse_host
from kg.model.errors import BadInputError
from kg.model.text import listed
from kg.model.validation import explain
from kg.runtime.settings import Settings, load_settings

_TEMPLATES = {
    "scenes": scene_prompt.TEMPLATE,
    "entities": entities.TEMPLATE,
    "facts": facts.TEMPLATE,
    "continuity": continuity.TEMPLATE,
    "answers": answers.TEMPLATE,
}
_OPTIONS = {"temperature": 0, "seed": 0, "num_ctx": 8192, "num_predict": 2048}
# A reading is about as long as its passage, so by default it gets this share of the context.
_READING_SHARE, _MOST_READING_TOKENS = 3 / 8, 8192
_MIN_ROOM_BYTES = 1200
_LONGEST_MODEL_NAME = 200
_PARALLEL_AT_A_PROVIDER = 4
_SERVER_NAME = re.compile(r"[a-z][a-z0-9_-]*")
# In capitals, so that a key pasted in its place is not taken for a name, and then shown in a message.
_VARIABLE_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
_KEY_ADVICE = (
    "a key does not belong in this file. Put it in an environment variable, "
    'and name that, like key_variable = "MY_API_KEY".'
)

_Tokens = Annotated[int, Field(gt=0)]
_Level = Literal["low", "medium", "high", "max"]
_Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _OllamaOptions(ollama.Options):
    model_config = ConfigDict(extra="forbid")

    num_ctx: _Tokens | None = None
    num_predict: _Tokens | None = None
    # Ollama takes it, though its client does not list it.
    min_p: Annotated[float, Field(ge=0, le=1)] | None = None


class _OpenAiOptions(BaseModel):
    """Any other option is a field of the request."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)
    __pydantic_extra__: dict[str, JsonValue]

    num_ctx: _Tokens | None = None
    num_predict: _Tokens | None = None


Options = TypeVar("Options", bound=BaseModel)


class _SharedSettings(BaseModel, Generic[Options]):
    model_config = ConfigDict(extra="forbid")

    host: str | None = None
    options: Options | None = None
    think: _Level | bool | None = None
    call_seconds: _Seconds = 300
    stage_seconds: _Seconds = 6 * 3600
    parallel: Annotated[int, Field(ge=1, le=64)] | None = None
    retries: Annotated[int, Field(ge=0, le=100)] = 5


class _TaskSettings(_SharedSettings[Options], Generic[Options]):
    model: Annotated[str, Field(min_length=1, max_length=_LONGEST_MODEL_NAME)] | None = None
    template: str | None = None
    prefill: str = ""


class _Section(_SharedSettings[Options], Generic[Options]):
    key_variable: str | None = None
    allow_remote: tuple[str, ...] = ()
    scenes: _TaskSettings[Options] | None = None
    entities: _TaskSettings[Options] | None = None
    facts: _TaskSettings[Options] | None = None
    continuity: _TaskSettings[Options] | None = None
    answers: _TaskSettings[Options] | None = None


class _File(BaseModel):
    ollama: _Section[_OllamaOptions] = _Section[_OllamaOptions]()
    llm: dict[str, _Section[_OpenAiOptions]] = {}


@dataclass(frozen=True, slots=True)
class Profiles:
    # As `--llm` takes it. It is for the tasks that name no model of their own.
    model: str
    by_task: Mapping[str, ModelProfile]


def load_profiles(model: str) -> Profiles:
    """`model` is Ollama's, unless it starts with the name of a server in the settings and a slash."""
    settings = load_settings()
    sections = _sections(settings)
    prefix, slash, rest = model.partition("/")
    name, own_name = (prefix, rest) if slash and prefix in sections else (None, model)
    is_misspelt = not own_name.strip() or not model.isprintable() or (name is None and " " in model)
    if is_misspelt or len(model) > _LONGEST_MODEL_NAME:
        raise BadInputError("That is not a model's name. Give one that `kg jobs models` shows.")
    server, section = sections[name]
    return Profiles(model, {task: _profile(settings, server, section, task, own_name) for task in _TEMPLATES})


def load_servers() -> list[ModelServer]:
    """Ollama, and then those under [llm]."""
    return [server for server, _ in _sections(load_settings()).values()]


def _sections(settings: Settings) -> dict[str | None, tuple[ModelServer, _Section[Any]]]:
    _check_server_tables(settings)
    try:
        file = _File.model_validate(settings.values)
    except ValidationError as error:
        raise BadInputError(f"{settings.path}: {explain(error)}") from None
    named: list[tuple[str | None, _Section[Any]]] = [(None, file.ollama), *file.llm.items()]
    return {name: (_server(settings, name, section), section) for name, section in named}


def _check_server_tables(settings: Settings) -> None:
    servers = settings.values.get("llm", {})
    if not isinstance(servers, dict) or not all(isinstance(table, dict) for table in servers.values()):
        raise settings.error("llm", "each server needs a name. Start its table like [llm.studio].")
    for name, table in servers.items():
        if name == "ollama" or not _SERVER_NAME.fullmatch(name):
            raise settings.error(
                f"llm.{name}", 'choose a name of small letters, digits and hyphens, other than "ollama".'
            )
        if table.keys() & {"key", "api_key"}:
            raise settings.error(f"llm.{name}", _KEY_ADVICE)


def _server(settings: Settings, name: str | None, section: _Section[Any]) -> ModelServer:
    server = ModelServer(name, section.host, section.key_variable, section.allow_remote, settings.path)
    if section.key_variable is not None and not _VARIABLE_NAME.fullmatch(section.key_variable):
        raise settings.error(f"{server.section}.key_variable", _KEY_ADVICE)
    _check_host(settings, server, server.section)
    return server


def _profile(
    settings: Settings, server: ModelServer, shared: _Section[Any], task: str, model: str
) -> ModelProfile:
    own: _TaskSettings[Any] = getattr(shared, task) or _TaskSettings()
    section = f"{server.section}.{task}"

    def setting(name: str) -> Any:
        return getattr(own if name in own.model_fields_set else shared, name)

    server = replace(server, host=setting("host"))
    _check_host(settings, server, section)
    is_provider = not server.is_ollama and not server.is_local
    profile = ModelProfile(
        task,
        server,
        own.model or model,
        _with_defaults(task, _options(shared) | _options(own)),
        Template(_TEMPLATES[task])
        if own.template is None
        else _template(settings, section, task, own.template),
        own.prefill,
        setting("think"),
        setting("call_seconds"),
        setting("stage_seconds"),
        setting("parallel") or (_PARALLEL_AT_A_PROVIDER if is_provider else 1),
        setting("retries"),
    )
    if profile.room() < _MIN_ROOM_BYTES:
        raise settings.error(
            f"{section}.options.num_ctx",
            "the template and the reply leave no room for the story. Raise it, or lower num_predict.",
        )
    return profile


def _with_defaults(task: str, given: dict[str, Any]) -> dict[str, Any]:
    options = _OPTIONS | given
    if task == "scenes" and "num_predict" not in given:
        options["num_predict"] = min(int(options["num_ctx"] * _READING_SHARE), _MOST_READING_TOKENS)
    return options


def _options(table: _SharedSettings[Any]) -> dict[str, Any]:
    return dict(table.options.model_dump(exclude_none=True)) if table.options else {}


def _check_host(settings: Settings, server: ModelServer, section: str) -> None:
    if server.is_ollama and server.host is None:
        return
    url = parse_host(server.host or "", is_ollama=server.is_ollama)
    if url is None:
        example = "http://localhost:11434" if server.is_ollama else "http://localhost:1234/v1"
        problem = "it is missing" if server.host is None else "this is not an address"
        raise settings.error(f"{section}.host", f"{problem}. Write one like {example}.")
    if not server.is_ollama and url.userinfo:
        raise settings.error(f"{section}.host", _KEY_ADVICE)


def _template(settings: Settings, section: str, task: str, file: str) -> Template:
    setting, path = f"{section}.template", settings.path.parent / file
    try:
        template = Template(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        raise settings.error(
            setting, f"there is no UTF-8 text file at {str(path)!r}. Correct the path, or remove the setting."
        ) from None
    if not template.is_valid():
        raise settings.error(setting, f"{path.name} has a $ that starts no field. Write $$ for a dollar.")
    fields = Template(_TEMPLATES[task]).get_identifiers()
    required = [field for field in fields if field not in scene_prompt.OPTIONAL_FIELDS]
    if not set(required) <= set(template.get_identifiers()) <= set(fields):
        wanted = listed(f"${field}" + " (optional)" * (field not in required) for field in fields)
        raise settings.error(setting, f"{path.name} should have the fields {wanted}, and no others.")
    return template
