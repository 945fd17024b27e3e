"""Run a step of the reader on a scene only if something that it reads has changed since the last reading."""

import hashlib
import marshal
import pickle
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from kg.reading.encoder.marks import Mark
from kg.reading.tokens import Sentence, Token
from kg.runtime.pickling import Reducer, dumps

if TYPE_CHECKING:
    from kg.reading.book import BookScene

T = TypeVar("T")

_PLACE = ("index", "chapter", "chapter_title")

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
            answers, result = codec.load(data)
        if not data or any(getattr(sources[n], name)(*asked) != was for (n, name, asked), was in answers):
            log: dict[_Call, object] = {}
            given = [
                _Recorder(n, one.source, log) if isinstance(one, _BookWide) else one
                for n, one in enumerate(arguments)
            ]
            result = step(scene, *given)
            data = codec.dump((list(log.items()), result))
            if codec.has_met_recorder:
                # Through its stored form, so that it refers to the sources and not to their recorders.
                result = codec.load(data)[1]
        self.used[key] = data
        return result

    def note_scenes_changed(self) -> None:
        """Call it after changing the narrator, mentions, speech or presence of scenes that had a step."""
        self._states.clear()

    def _state(self, scene: "BookScene") -> bytes:
        if scene not in self._states:
            # The parse and the marks follow from the text, and `found` has the mentions in full.
            state = {one.name: getattr(scene, one.name) for one in fields(scene) if one.name not in _PLACE}
            state |= {
                "parsed": scene.parsed.text,
                "marks": None,
                "mention_at": {index: (one.start, one.entity) for index, one in scene.mention_at.items()},
            }
            self._states[scene] = _digest(*map(_as_bytes, state.values()))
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
        self.has_met_recorder = False
        self._parts: dict[str, Sequence[object]] = {
            "token": scene.parsed.tokens,
            "mark": scene.marks.statements,
            "scene": [scene],
            "source": sources,
        }

    def dump(self, value: object, *, canonical: bool = False) -> bytes:
        marks = {id(mark): index for index, mark in enumerate(self._scene.marks.statements)}
        reducers: dict[type, Reducer] = {
            Token: lambda token: (_part, ("token", token.index)),
            Sentence: lambda sentence: (getattr, (sentence.tokens[0], "sentence")),
            Mark: lambda mark: (_part, ("mark", marks[id(mark)])),
            type(self._scene): lambda _: (_part, ("scene", 0)),
            _Recorder: self._reduce_recorder,
        }
        return dumps(value, reducers, canonical=canonical)

    def _reduce_recorder(self, recorder: _Recorder) -> object:
        self.has_met_recorder = True
        return _part, ("source", recorder._index)

    def load(self, data: bytes) -> Any:
        token = _loading.set(self._parts)
        try:
            return pickle.loads(data)
        finally:
            _loading.reset(token)


_loading: ContextVar[Mapping[str, Sequence[object]]] = ContextVar("parts")


def _part(kind: str, index: int) -> object:
    return _loading.get()[kind][index]


def _as_bytes(value: Any) -> bytes:
    """marshal is faster, but takes only built-in types. Its version 2 does not record which are shared."""
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return repr(value).encode(errors="replace")


def _digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"\0".join(parts), digest_size=16).digest()
