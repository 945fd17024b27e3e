"""Turn a model's statements into claims, which replace our reader's from the same sentences."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from kg.canon.base.terms import terms
from kg.canon.derive.recognition import mostly_shared
from kg.judges.attributes import interpret
from kg.judges.numbers import with_digits
from kg.model.findings import FoundStatement, SceneFinding
from kg.model.reading import (
    ReadAssumption,
    ReadClaim,
    ReadEntity,
    ReadSpeech,
    SceneReading,
    Statement,
    Voice,
    line_quoted,
    lines_in,
)
from kg.model.text import locate, words
from kg.model.vocabulary import STATE_ATTRIBUTES, Attribute, Category, EntityType, Learned, Origin
from kg.reading.claims.kinship import role_of

_CONFIDENCE = 0.85
# For a belief, confidence is the holder's.
_SUSPECTED, _LEARNED = 0.75, 0.9
_WEIGHT, _MINOR_WEIGHT = 0.7, 0.2
# Its segments then come first among a character's news.
_NEWS_WEIGHT = 0.95
_LIFE_VALUES = ("alive", "dead", "ghost", "returned", "destroyed")
_NEED_OTHER = (Attribute.KIN, Attribute.ALLY, Attribute.ENEMY, Attribute.HOLDER, Attribute.KILLER)
_CATEGORIES = {Attribute.KIN: Category.KINSHIP, Attribute.LIFE: Category.LIFE}


class SceneCorrection:
    """Applies one finding to a scene whose cast has been corrected. It replaces the scene's lists."""

    def __init__(
        self,
        scene: SceneReading,
        text: str,
        entities: Mapping[str, ReadEntity],
        find: Callable[[str | None], str | None],
    ) -> None:
        self._scene = scene
        self._text = text
        self._entities = entities
        self._find_key = find

    def apply(self, finding: SceneFinding) -> None:
        scene = self._scene
        for correction in finding.speakers:
            self._set_speaker(correction.quote, correction.speaker, every_line=True)
        for found in finding.statements:
            self._set_speaker(found.quote, found.speaker, every_line=False)
        claims = list(filter(None, map(self._claim, finding.statements)))
        for claim in claims:
            if claim.voice is Voice.BELIEVED and claim.learned is not Learned.UNKNOWN:
                self._expose(claim)
        wrong = {claim for one in finding.misreadings for claim in self._misread(one.entity, one.text)}
        wrong_ties = {relatives_in(claim) for claim in wrong} - {None}
        replacing = [claim for claim in claims if claim.voice is not Voice.BELIEVED and finding.saw_draft]
        kept = (
            own
            for own in scene.claims
            if own not in wrong
            and relatives_in(own) not in wrong_ties
            and not any(_replaces(claim, own) for claim in replacing)
        )
        scene.claims = [*kept, *claims]
        scene.summary = finding.summary
        scene.assumptions = [
            ReadAssumption(subject, one.text, *span)
            for one in finding.assumptions
            if (subject := self._find(one.entity)) and (span := locate(self._text, one.quote))
        ]

    def _claim(self, found: FoundStatement) -> ReadClaim | None:
        subject, holder = self._find(found.entity), self._find(found.holder)
        span = locate(self._text, found.quote)
        if not subject or not span or (found.holder and not holder):
            return None
        said, other = self._statement(found, subject)
        if not other and self._is_own_relative(found, subject):
            return None
        line = line_quoted(self._scene.speech, span)
        if holder:
            voice, is_news = Voice.BELIEVED, found.learned not in (Learned.UNKNOWN, Learned.RUMOUR)
            confidence = _LEARNED if is_news else _SUSPECTED
        else:
            # Said is not true, whatever the model takes it for. Speech mostly takes a family tie for granted
            # ("my brother"), so, as with our own reader, one stands unless it is doubted or later denied.
            is_trusted = found.attribute == said.attribute == Attribute.KIN
            is_said = found.doubtful or ((line or found.speaker) and not is_trusted)
            voice, confidence = Voice.SAID if is_said else Voice.NARRATED, _CONFIDENCE
        speaker = (line and line.speaker) or self._find(found.speaker)
        return ReadClaim(
            subject,
            said,
            *span,
            max(span[0], line.start) if line else span[0],
            other,
            voice,
            holder or speaker,
            found.learned,
            self._find(found.source),
            confidence=confidence,
            origin=Origin.MODEL,
            weight=_MINOR_WEIGHT if found.minor else _WEIGHT,
        )

    def _statement(self, found: FoundStatement, subject: str) -> tuple[Statement, str | None]:
        """With the model's attribute if it has what that needs, or else with any that its words give."""
        said, named = interpret(found.text)
        other = self._find(found.other) or self._find(named)
        other = None if other == subject else other
        if found.attribute and (value := self._value(found, subject, other)) is not None:
            said = Statement(
                found.text,
                _CATEGORIES.get(found.attribute) or found.category or said.category,
                found.attribute.value,
                value or None,
                found.negated,
                found.former,
            )
        elif named and not other and not said.value:
            said = replace(said, value=named)
        if said.category is Category.OTHER and found.category:
            said = replace(said, category=found.category)
        return said, other

    def _is_own_relative(self, found: FoundStatement, subject: str) -> bool:
        """Whether it is a family tie between two names that have since been joined."""
        said, named = interpret(found.text)
        is_kin = Attribute.KIN in (found.attribute, said.attribute)
        return is_kin and subject == (self._find(found.other) or self._find(named))

    def _value(self, found: FoundStatement, subject: str, other: str | None) -> str | None:
        """None if the attribute cannot stand, and "" if it needs no value."""
        value, kind = (found.value or "").lower(), self._entities[subject].type
        if found.attribute in _NEED_OTHER and not (other and self._is_character(other)):
            return None
        match found.attribute:
            case Attribute.KIN:
                word = next((word for word in (value, *value.split()) if role_of(word)), None)
                return word if kind is EntityType.CHARACTER else None
            case Attribute.LIFE:
                return value if value in _LIFE_VALUES else None
            case Attribute.HOLDER:
                return "" if kind is EntityType.ITEM else None
            case Attribute.AGE:
                return age if (age := with_digits(value)).isdigit() else None
            case Attribute.ALLY | Attribute.ENEMY:
                return value
            case Attribute.EYE_COLOUR | Attribute.HAIR_COLOUR | Attribute.HEIGHT | Attribute.HANDEDNESS:
                return value or None
        return "" if other else None

    def _misread(self, entity: str, text: str) -> list[ReadClaim]:
        """A newer reader may word the same mistake differently."""
        subject = self._find(entity)
        own = [claim for claim in self._scene.claims if claim.subject == subject]
        exact = [claim for claim in own if words(claim.statement.text) == words(text)]
        wanted = frozenset(terms(text))
        return exact or [one for one in own if mostly_shared(wanted, frozenset(terms(one.statement.text)))]

    def _set_speaker(self, quote: str, name: str | None, *, every_line: bool) -> None:
        speaker, span = self._find(name), locate(self._text, quote) if name else None
        if not (speaker and span and self._is_character(speaker)):
            return
        lines = lines_in(self._scene.speech, span)
        if not every_line:
            # A statement's speaker may be someone whom the line only reports, so a tag overrules it.
            lines = [line for line in lines if len(lines) == 1 and (line.guessed or not line.speaker)]

        def corrected(line: ReadSpeech) -> ReadSpeech:
            # Whoever was taken for the speaker was at least there.
            hearers = (key for key in (*line.hearers, line.speaker) if key and key != speaker)
            addressee = line.speaker if line.addressee == speaker else line.addressee
            return replace(
                line,
                speaker=speaker,
                addressee=addressee,
                hearers=tuple(dict.fromkeys(hearers)),
                guessed=False,
            )

        self._scene.speech = [corrected(line) if line in lines else line for line in self._scene.speech]

    def _expose(self, news: ReadClaim) -> None:
        """One who learns something knows the words that tell it."""
        scene, holder = self._scene, news.by or ""
        lines = lines_in(scene.speech, (news.start, news.end))
        scene.speech = [
            replace(line, hearers=(*line.hearers, holder))
            if line in lines and holder not in (line.speaker, *line.hearers)
            else line
            for line in scene.speech
        ]
        scene.segments = [
            replace(
                one,
                weight=max(one.weight, _NEWS_WEIGHT),
                knowers=tuple(dict.fromkeys([*one.knowers, holder])),
            )
            if one.start < news.end and news.start < one.end
            else one
            for one in scene.segments
        ]

    def _find(self, name: str | None) -> str | None:
        key = self._find_key(name)
        return key if key in self._entities else None

    def _is_character(self, key: str) -> bool:
        return self._entities[key].type is EntityType.CHARACTER


def relatives_in(claim: ReadClaim) -> frozenset[str] | None:
    is_kin = claim.statement.attribute == Attribute.KIN and claim.other
    return frozenset((claim.subject, claim.other or "")) if is_kin else None


def _replaces(claim: ReadClaim, own: ReadClaim) -> bool:
    """Later scenes go by states such as whereabouts, so only a statement of that state replaces one."""
    start, end = own.words or (own.start, own.end)
    is_kept = own.voice is Voice.BELIEVED or (
        own.statement.attribute in STATE_ATTRIBUTES and own.statement.attribute != claim.statement.attribute
    )
    return not is_kept and claim.start < end and start < claim.end
