"""Where Loregraph keeps things on this computer."""

import os
from pathlib import Path

import platformdirs

# The mode of a folder that holds manuscripts or secrets.
OWNER_ONLY = 0o700

_APP = "loregraph"


def home() -> Path:
    """The user's data: the local database, settings, and caches derived from their text."""
    return _folder("KG_HOME", platformdirs.user_data_path(_APP, appauthor=False))


def cache() -> Path:
    """Downloads, which can always be fetched again."""
    return _folder("KG_CACHE", platformdirs.user_cache_path(_APP, appauthor=False))


def shipped(name: str) -> Path:
    """A folder that is at the top of the repository, and inside the package once installed."""
    package = Path(__file__).resolve().parents[1]
    checkout = package.parent / name
    installed = package / "_data" / name
    return installed if installed.is_dir() else checkout


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
