"""Jobs: a language model reads the scenes, compares entities and compares facts."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.judges.ollama.profiles import Profiles


def profiles_for(model: str) -> "Profiles":
    """Call it before any other work, so that a broken setting stops a command that has yet to start."""
    # Imported late: work without a model should not wait for an HTTP client.
    from kg.judges.ollama.profiles import load_profiles

    return load_profiles(model)
