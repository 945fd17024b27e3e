"""Loregraph: a story bible that reads the manuscript.

    with kg.Library() as library:
        library.import_files("draft.md", story="saga")
        print(library.story("saga").view(at=10).profile("Mara").synopsis)

The names in `__all__`, with the values that their methods return, are the public API. The modules
behind them may change.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg.canon.library import Library
    from kg.canon.story import Story
    from kg.canon.view import View
    from kg.model.entries import Anchor, BeliefEntry, DependencyEntry, EntityEntry, FactEntry
    from kg.model.errors import LoregraphError
    from kg.model.progress import Progress
    from kg.model.retcon import Retcon, RetconKind
    from kg.model.vocabulary import Category, EntityType, Learned

__all__ = [
    "Anchor",
    "BeliefEntry",
    "Category",
    "DependencyEntry",
    "EntityEntry",
    "EntityType",
    "FactEntry",
    "Learned",
    "Library",
    "LoregraphError",
    "Progress",
    "Retcon",
    "RetconKind",
    "Story",
    "View",
]

# Otherwise onnxruntime stores a device id and uploads usage events. It reads this once, when it is imported,
# so it is set here, before any module of the package runs. Child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Loaded on first use, so that `kg --help` does not wait for the database driver.
_MODULES = (
    "model.errors",
    "model.progress",
    "model.vocabulary",
    "model.retcon",
    "model.entries",
    "canon.view",
    "canon.story",
    "canon.library",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"kg.{module}"), name, None):
                return found
    raise AttributeError(f"module 'kg' has no attribute {name!r}")
