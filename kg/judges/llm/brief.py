"""What a model is told along with a scene. Nothing in it comes from a later scene."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from kg.judges.llm.fitting import fitting, size
from kg.judges.llm.name_words import NameWords
from kg.model.findings import FoundStatement, SceneFinding
from kg.model.reading import ReadSpeech, line_quoted
from kg.model.text import locate, name_key, name_pattern, sentence
from kg.model.vocabulary import EntityType

_NOTHING = "(none)"
# Each field's share of the room that the fields before it have left.
_NAMES_SHARE, _DRAFT_SHARE, _SUMMARIES_SHARE = 0.3, 0.45, 0.45


@dataclass(frozen=True, slots=True)
class KnownName:
    type: EntityType
    # The best first.
    names: tuple[str, ...]

    def line(self) -> str:
        also = f"; also {', '.join(self.names[1:])}" if self.names[1:] else ""
        return f"- {self.names[0]} ({self.type}{also})"


@dataclass(frozen=True, slots=True)
class EarlierStatement:
    subject: str
    text: str
    # A family tie, a death or the like, which a later scene is most likely to build on.
    is_key: bool = False
    # Who says it, if it is not the narration.
    speaker: str | None = None

    def line(self) -> str:
        said = f" (only said, by {self.speaker})" if self.speaker else ""
        return f"- {sentence(self.subject, self.text)}{said}"


@dataclass(frozen=True, slots=True)
class EarlierScene:
    summary: str | None
    statements: Sequence[EarlierStatement]

    @staticmethod
    def of(finding: SceneFinding, text: str, speech: Sequence[ReadSpeech]) -> "EarlierScene":
        """`text` and `speech` are the scene's, since a model may take a line of dialogue for narration."""

        def speaker(found: FoundStatement) -> str | None:
            span = locate(text, found.quote)
            return found.speaker or ("a character" if span and line_quoted(speech, span) else None)

        stated = (one for one in finding.statements if not (one.minor or one.holder or one.doubtful))
        return EarlierScene(
            finding.summary,
            [EarlierStatement(one.entity, one.text, bool(one.attribute), speaker(one)) for one in stated],
        )


@dataclass(frozen=True, slots=True)
class SceneBrief:
    text: str
    # The most mentioned first.
    names: Sequence[KnownName]
    earlier: Sequence[EarlierScene] = ()
    # Our own reader's statements, and then its guessed speakers, each with its offset in the text.
    draft: Sequence[tuple[int, str]] = ()
    # Not shown to the model. A name counts as told if one of these has it.
    earlier_texts: Sequence[str] = ()
    # Of the names that only later scenes use.
    untold: NameWords = field(default_factory=NameWords)
    speech: Sequence[ReadSpeech] = ()

    def after(self, finding: SceneFinding) -> "SceneBrief":
        """For the next passage of a long scene."""
        names = with_names_of(self.names, [finding])
        return replace(
            self, names=names, earlier=[*self.earlier, EarlierScene.of(finding, self.text, self.speech)]
        )

    def fields(self, passage: str, room: int) -> dict[str, str]:
        """The prompt's fields, in `room` bytes besides the passage."""
        start = self.text.find(passage)
        here = [one for one in self.names if name_pattern(one.names).search(passage)]
        names = _fit(map(KnownName.line, dict.fromkeys([*here, *self.names])), room * _NAMES_SHARE)
        room -= size(names)
        lines = (f"- {line}" for offset, line in self.draft if start <= offset < start + len(passage))
        draft = _fit(lines, room * _DRAFT_SHARE)
        so_far = self._so_far({name for one in here for name in one.names}, room - size(draft))
        return {"names": names, "so_far": so_far, "draft": draft, "passage": passage}

    def _so_far(self, names: set[str], room: int) -> str:
        """The latest summaries, and then the statements that bear most on those with these names."""
        summaries = (scene.summary for scene in reversed(self.earlier) if scene.summary)
        told = fitting(summaries, int(room * _SUMMARIES_SHARE))[::-1]
        stated = [one for scene in reversed(self.earlier) for one in scene.statements]
        stated.sort(key=lambda one: (not one.is_key, one.subject not in names))
        lines = dict.fromkeys(one.line() for one in stated)
        return "\n".join(told + sorted(fitting(lines, room - size("\n".join(told))))) or _NOTHING


def with_names_of(names: Sequence[KnownName], findings: Iterable[SceneFinding]) -> list[KnownName]:
    """The names as they will be once these findings are in the bible, near enough for a prompt."""
    known = dict(enumerate(names))
    # By name key: where in `known` it is the main name, and where it is any name.
    main = {name_key(one.names[0]): place for place, one in reversed(known.items())}
    anywhere = {name_key(name): place for place, one in reversed(known.items()) for name in one.names}
    places = count(len(known))
    for finding in findings:
        for junk in finding.not_entities:
            known.pop(main.get(name_key(junk), -1), None)
        for entity in finding.entities:
            given = (entity.name, *entity.aliases)
            others = {name_key(one.name) for one in finding.entities} - set(map(name_key, given))
            found = dict.fromkeys(
                [anywhere.get(name_key(entity.name), -1), *(main.get(name_key(n), -1) for n in given)]
            )
            same = [at for at in found if at in known and name_key(known[at].names[0]) not in others]
            kept = [name for at in same for name in known.pop(at).names if name_key(name) not in others]
            place = min(same) if same else next(places)
            known[place] = KnownName(entity.type, tuple(dict.fromkeys([entity.name, *kept, *given])))
            main[name_key(entity.name)] = place
            anywhere |= dict.fromkeys(map(name_key, known[place].names), place)
    return [known[place] for place in sorted(known)]


def _fit(lines: Iterable[str], room: float) -> str:
    return "\n".join(fitting(lines, int(room))) or _NOTHING
