"""Pickle frozen dataclasses as calls of their constructors, which halves the time to save and load them."""

import dataclasses
import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any

Reducer = Callable[[Any], Any]


class _Reducers(dict[type, Reducer]):
    def __missing__(self, kind: Any) -> Reducer:
        # Only frozen dataclasses with slots have this slow method.
        if not (hasattr(kind, "__dataclass_fields__") and "__setstate__" in vars(kind)):
            raise KeyError(kind)
        fields = dataclasses.fields(kind)
        if not all(field.init and not field.kw_only for field in fields):
            raise KeyError(kind)
        names = [field.name for field in fields]
        reducer = self[kind] = lambda value: (kind, tuple([getattr(value, name) for name in names]))
        return reducer


def dumps(value: object, reducers: Mapping[type, Reducer] | None = None, *, canonical: bool = False) -> bytes:
    """With `canonical`, the bytes do not depend on which of the value's equal parts are one object."""
    file = io.BytesIO()
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.fast = canonical
    pickler.dispatch_table = _Reducers(reducers or {})
    pickler.dump(value)
    return file.getvalue()
