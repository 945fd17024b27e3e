"""Ids that a client's cache can rely on: two objects of one type with the same `id` have the same fields.

A stored id cannot promise that, since an entity has it in every view, and two stories may both use it.
So `id` is the stored id with a suffix, and the suffix is taken off again wherever an argument has it.
"""

import hashlib
import re
from collections.abc import Callable
from typing import Any

import strawberry
from graphql import GraphQLObjectType, GraphQLSchema
from strawberry import ID, field

from kg.api.values import described

_SUFFIX = re.compile(r"(?P<variant>[0-9a-f]{12})(?P<check>[0-9a-f]{4})")
# The arguments and input fields that hold data of the client's, which is stored as it is given.
_VERBATIM = frozenset({"file", "value"})


@strawberry.type
class Identified:
    stored_id: ID = field(description="The same in every view. Other fields of the type ID have this one.")
    # Whatever the object's fields depend on, besides its stored id. It needs a stable `repr`.
    variant: strawberry.Private[object]

    @described("For a cache: it differs between stories and views. Arguments take this or `storedId`.")
    def id(self) -> ID:
        variant = _digest(repr(self.variant), size=6)
        return ID(f"{self.stored_id}@{variant}{_check(self.stored_id, variant)}")


def stored_id(given: str) -> str:
    """Any text but an `id` is returned as it is."""
    stored, _, suffix = given.rpartition("@")
    found = _SUFFIX.fullmatch(suffix)
    return stored if found and found["check"] == _check(stored, found["variant"]) else given


def accept_ids(schema: GraphQLSchema) -> None:
    """Make every resolver receive stored ids. Most arguments that take one also take a name, as a String."""
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLObjectType) and not kind.name.startswith("__"):
            for one in kind.fields.values():
                if one.args and one.subscribe:
                    one.subscribe = _with_stored_ids(one.subscribe)
                elif one.args and one.resolve:
                    one.resolve = _with_stored_ids(one.resolve)


def _with_stored_ids(resolve: Callable[..., Any]) -> Callable[..., Any]:
    return lambda source, info, /, **arguments: resolve(source, info, **_stored(arguments))


def _stored(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: one if name in _VERBATIM else _stored(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_stored(one) for one in value]
    return stored_id(value) if type(value) is str else value


def _check(stored: str, variant: str) -> str:
    """Tells our suffix from text that happens to end like one."""
    return _digest(stored + variant, size=2)


def _digest(text: str, *, size: int) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()
