"""The settings file: `settings.toml` in KG_HOME, or the file that KG_SETTINGS names."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg.model.errors import BadInputError
from kg.runtime import folders

_SECTIONS = ("llm", "ollama", "server")


@dataclass(frozen=True, slots=True)
class Settings:
    path: Path
    values: dict[str, Any]

    def error(self, setting: str, problem: str) -> BadInputError:
        return BadInputError(f"{self.path}: {setting}: {problem}")


def load_settings() -> Settings:
    """Every setting has a default, so the file need not exist unless it was named."""
    named = os.environ.get("KG_SETTINGS")
    path = Path(named).expanduser().absolute() if named else folders.home() / "settings.toml"
    if not named and not path.exists():
        return Settings(path, {})
    try:
        settings = Settings(path, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BadInputError(
            f"{path}: the settings cannot be read ({error.strerror}). Check the file, or KG_SETTINGS."
        ) from None
    except ValueError as error:
        raise BadInputError(f"{path}: this is not TOML in UTF-8 ({error}). Correct it.") from None
    for section in settings.values:
        if section not in _SECTIONS:
            raise settings.error(section, "there is no such section. Check its spelling.")
    return settings
