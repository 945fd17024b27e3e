"""Pickle frozen dataclasses as calls of their constructors, which halves the time to save and load them."""

import dataclasses
import io
import pickle
from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter, methodcaller
from typing import Any

Reducer = Callable[[Any], Any]


class _Reducers(dict[type, Reducer]):
    def __missing__(self, kind: Any) -> Reducer:
        if issubclass(kind, type):
            raise KeyError(kind)  # pickle then saves the class by its name
        reducer = self[kind] = _reducer(kind)
        return reducer


@cache
def _reducer(kind: Any) -> Reducer:
    # Only frozen dataclasses with slots have this slow method.
    is_slow = dataclasses.is_dataclass(kind) and "__setstate__" in vars(kind)
    fields = dataclasses.fields(kind) if is_slow else ()
    if len(fields) < 2 or not all(field.init and not field.kw_only for field in fields):
        return methodcaller("__reduce_ex__", pickle.HIGHEST_PROTOCOL)
    get = attrgetter(*(field.name for field in fields))
    return lambda value: (kind, get(value))


def dumps(value: object, reducers: Mapping[type, Reducer] | None = None, *, canonical: bool = False) -> bytes:
    """With `canonical`, the bytes do not depend on which of the value's equal parts are one object."""
    file = io.BytesIO()
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.fast = canonical
    pickler.dispatch_table = _Reducers(reducers or {})
    pickler.dump(value)
    return file.getvalue()
