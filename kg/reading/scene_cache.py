"""Run a step of the reader on a scene only if something that it reads has changed since the last reading."""

import hashlib
import marshal
import pickle
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass
from enum import EnumType
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

from kg.reading.encoder.marks import Mark
from kg.reading.tokens import ParsedScene, Sentence, Token
from kg.runtime.memo import Uncompared, memoize_each
from kg.runtime.pickling import Reducer, dumps

if TYPE_CHECKING:
    from kg.reading.book import BookScene

T = TypeVar("T")

# The scene's place, what follows from its text and its speech, and what is digested in parts.
_NOT_DIGESTED = ("index", "chapter", "chapter_title", "marks", "speech_at", "parsed", "found", "mention_at")
# The first byte of a stored result: whether it refers to the scene or to a source, which each reading makes.
_BOUND, _FREE = b"b", b"f"
# It stands for the scene among the arguments of a logged call.
_THE_SCENE = ...

# (the index of a step's argument, its method, that method's arguments)
_Call = tuple[int, str, tuple[object, ...]]


@dataclass(frozen=True, slots=True)
class _BookWide:
    source: Any


def book_wide(source: T) -> T:
    """Marks an argument of `SceneCache.run` that answers questions about the whole book.

    The step may only call its methods, with hashable arguments, or index it. The step is run again only if
    one of the answers that it got has changed.
    """
    return cast(T, _BookWide(source))


class SceneCache:
    """The results of steps, by all that each read. `used` is what to keep for the next reading."""

    def __init__(self, stored: Mapping[bytes, bytes] | None = None) -> None:
        """With nothing `stored`, not even an empty mapping, every step runs and nothing is kept."""
        self._stored = stored
        self.used: dict[bytes, bytes] = {}
        self._states: dict[BookScene, bytes] = {}

    def run(self, step: Callable[..., T], scene: "BookScene", *arguments: object) -> T:
        """`step(scene, *arguments)`, which must change nothing and read nothing else.

        Later readings share its result, so nobody may change that either.

        It must not depend on the scene's place in the book, so that adding a scene leaves the later ones
        alone. A book-wide source that needs the place is given the scene.

        The scene counts as it was at its first step, or at the first after `note_scenes_changed`. Of what
        is added to it later, a step may read only what it is given as an argument.
        """
        sources = [one.source if isinstance(one, _BookWide) else one for one in arguments]
        if self._stored is None:
            return step(scene, *sources)
        codec = _Codec(scene, sources)
        values = [step, *(one for one in arguments if not isinstance(one, _BookWide))]
        key = _digest(self._state(scene), codec.dump(values, canonical=True))
        while key in self.used:
            # The step is repeated, as after entities are merged. It may get other answers, so both are kept.
            key = _digest(key)
        answers: list[tuple[_Call, object]]
        result: T
        if data := self._stored.get(key):
            is_free = data.startswith(_FREE)
            answers, result = (
                _loaded(key, data, scene.parsed, Uncompared(codec)) if is_free else codec.load(data)
            )
        if not data or not _are_still_true(answers, sources, scene):
            log: dict[_Call, object] = {}
            given = [
                _Recorder(n, one.source, log) if isinstance(one, _BookWide) else one
                for n, one in enumerate(arguments)
            ]
            result = step(scene, *given)
            answers = [
                ((n, name, _replaced(asked, scene, _THE_SCENE)), was) for (n, name, asked), was in log.items()
            ]
            data = codec.dump((answers, result))
            if data.startswith(_BOUND):
                # Through its stored form, so that it refers to the sources and not to their recorders.
                result = codec.load(data)[1]
        self.used[key] = data
        return result

    def note_scenes_changed(self, scenes: Iterable["BookScene"]) -> None:
        """Call it after changing the narrator, mentions, speech or presence of scenes that had a step."""
        for scene in scenes:
            self._states.pop(scene, None)

    def _state(self, scene: "BookScene") -> bytes:
        if scene not in self._states:
            state = [
                scene.parsed.text,
                *(getattr(scene, one.name) for one in fields(scene) if one.name not in _NOT_DIGESTED),
                *(getattr(scene.found, one.name) for one in fields(scene.found)),
                list(scene.mention_at),
                list(map(attrgetter("start", "entity"), scene.mention_at.values())),
            ]
            self._states[scene] = _digest(*map(_as_bytes, state))
        return self._states[scene]


class _Recorder:
    """Passes calls on to a book-wide source, and logs each with its answer."""

    def __init__(self, index: int, source: object, log: dict[_Call, object]) -> None:
        self._index, self._source, self._log = index, source, log

    def __getattr__(self, name: str) -> Callable[..., object]:
        method = vars(self)[name] = partial(self._call, name)
        return method

    def __getitem__(self, key: object) -> object:
        # Not __getitem__, which would raise when the call is repeated after the key has gone.
        return self._call("get", key)

    def __contains__(self, key: object) -> object:
        return self._call("__contains__", key)

    def _call(self, name: str, *arguments: object) -> object:
        call = self._index, name, arguments
        if call not in self._log:
            self._log[call] = getattr(self._source, name)(*arguments)
        return self._log[call]


class _Codec:
    """Pickles values that refer to one scene's tokens and marks, or to a step's arguments, without those."""

    def __init__(self, scene: "BookScene", sources: Sequence[object]) -> None:
        self._scene = scene
        self._is_bound = False
        self._parts: dict[str, Sequence[object]] = {
            "token": scene.parsed.tokens,
            "mark": scene.marks.statements,
            "scene": [scene],
            "source": sources,
        }

    def dump(self, value: object, *, canonical: bool = False) -> bytes:
        self._is_bound = False
        marks = cache(lambda: {id(mark): index for index, mark in enumerate(self._scene.marks.statements)})
        reducers: dict[type, Reducer] = {
            Token: lambda token: (_part, ("token", token.index)),
            Sentence: lambda sentence: (getattr, (sentence.tokens[0], "sentence")),
            Mark: lambda mark: (_part, ("mark", marks()[id(mark)])),
            type(self._scene): lambda _: self._bind("scene", 0),
            _Recorder: lambda recorder: self._bind("source", recorder._index),
        }
        data = dumps(value, reducers, canonical=canonical)
        return (_BOUND if self._is_bound else _FREE) + data

    def _bind(self, kind: str, index: int) -> object:
        self._is_bound = True
        return _part, (kind, index)

    def load(self, data: bytes) -> Any:
        token = _loading.set(self._parts)
        try:
            return pickle.loads(memoryview(data)[1:])
        finally:
            _loading.reset(token)


@memoize_each
def _loaded(_key: bytes, data: bytes, _parsed: ParsedScene, codec: Uncompared[_Codec]) -> Any:
    return codec.value.load(data)


def _are_still_true(answers: list[tuple[_Call, object]], sources: Sequence[object], scene: object) -> bool:
    for (n, name, asked), was in answers:
        if getattr(sources[n], name)(*_replaced(asked, _THE_SCENE, scene)) != was:
            return False
    return True


def _replaced(values: tuple[object, ...], old: object, new: object) -> tuple[object, ...]:
    return tuple([new if one is old else one for one in values]) if old in values else values


_loading: ContextVar[Mapping[str, Sequence[object]]] = ContextVar("parts")


def _part(kind: str, index: int) -> object:
    return _loading.get()[kind][index]


def _as_bytes(value: Any) -> bytes:
    """marshal is faster, but takes only built-in types. Its version 2 does not record which are shared."""
    if isinstance(value, list) and value and is_dataclass(value[0]):
        value = list(map(_field_values(cast(Hashable, type(value[0]))), value))
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return repr(value).encode(errors="replace")


@cache
def _field_values(kind: Any) -> Callable[[object], object]:
    return attrgetter(*(one.name + "._value_" * isinstance(one.type, EnumType) for one in fields(kind)))


def _digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"\0".join(parts), digest_size=16).digest()
