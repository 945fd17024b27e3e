"""Jobs: a language model reads the scenes, compares entities and compares facts."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.judges.llm.settings import Profiles


def profiles_for(model: str) -> "Profiles":
    """Load the model settings. Call it first, so that a bad setting fails before any work is done."""
    # Imported late: work without a model should not wait for an HTTP client.
    from kg.judges.llm.settings import load_profiles

    return load_profiles(model)
