"""Turn a model's statements into claims, which replace our reader's from the same sentences."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from kg.canon.base.terms import terms
from kg.canon.derive.model_reading.author_limits import AuthorLimits
from kg.canon.derive.model_reading.deaths import is_death
from kg.canon.derive.model_reading.learners import expose_to_news
from kg.canon.derive.recognition import mostly_shared
from kg.judges.attributes import interpret
from kg.judges.numbers import with_digits
from kg.model.findings import FoundStatement, SceneFinding
from kg.model.reading import (
    ReadAssumption,
    ReadClaim,
    ReadEntity,
    ReadExcerpt,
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
# For a belief, confidence is the holder's. News has more than what they merely hear said.
_SUSPECTED, NEWS_CONFIDENCE = 0.75, 0.9
_WEIGHT, _MINOR_WEIGHT = 0.7, 0.2
# A reading with this many statements is thorough. The prompt asks for one in 30 to 60 words.
_LEAST_IF_THOROUGH, _MOST_WORDS_A_STATEMENT = 5, 120
_LONGEST_NAME_WORDS = 4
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

    def apply(self, finding: SceneFinding, limits: AuthorLimits) -> set[ReadClaim]:
        """Returns the claims that the model doubts."""
        scene = self._scene
        for correction in finding.speakers:
            self._set_speaker(correction.quote, correction.speaker, every_line=True)
        for found in finding.statements:
            self._set_speaker(found.quote, found.speaker, every_line=False)
        made = [(found, claim) for found in finding.statements if (claim := self._claim(found))]
        claims, doubted = [claim for _, claim in made], {claim for found, claim in made if found.doubtful}
        expose_to_news(scene, claims)
        wrong = {claim for one in finding.misreadings for claim in self._misread(one.entity, one.text)}
        wrong_ties = {relatives_in(claim) for claim in wrong} - {None}
        replacing = [claim for claim in claims if claim.voice is not Voice.BELIEVED and finding.saw_draft]
        kept = (
            own
            for own in scene.claims
            if own not in wrong
            and relatives_in(own) not in wrong_ties
            and not any(
                _replaces(claim, own) and (claim in doubted or not self._is_granted_death(claim, own))
                for claim in replacing
            )
        )
        scene.claims = list(kept)
        if finding.prompt and len(replacing) >= self._count_if_thorough():
            _file_as_excerpts(scene, limits)
        scene.claims += claims
        scene.summary = finding.summary
        scene.assumptions = [
            ReadAssumption(subject, one.text, *span)
            for one in finding.assumptions
            if (subject := self._find(one.entity)) and (span := locate(self._text, one.quote))
        ]
        return doubted

    def _count_if_thorough(self) -> float:
        return max(_LEAST_IF_THOROUGH, len(self._text.split()) / _MOST_WORDS_A_STATEMENT)

    def _is_granted_death(self, claim: ReadClaim, own: ReadClaim) -> bool:
        """Whether both tell of one death, which our reader found that a line takes for granted."""
        is_same = claim.subject == own.subject and is_death(claim.statement) and is_death(own.statement)
        is_spoken = claim.voice is Voice.SAID and line_quoted(self._scene.speech, (claim.start, claim.end))
        return is_same and bool(is_spoken) and own.voice is Voice.NARRATED

    def _claim(self, found: FoundStatement) -> ReadClaim | None:
        subject, holder = self._find(found.entity), self._find(found.holder)
        span = locate(self._text, found.quote)
        if not subject or not span or (found.holder and not holder):
            return None
        said, named = interpret(found.text)
        other = self._find(found.other) or self._find(named)
        if other == subject:
            if Attribute.KIN in (found.attribute, said.attribute):
                return None  # A family tie between two names that have since been joined.
            other = None
        if named and not other and not said.value:
            # In "is in the village and was rebuilt", the words after "in" are no name.
            is_name = len(named.split()) <= _LONGEST_NAME_WORDS
            said = replace(said, value=named) if is_name else Statement(said.text, negated=said.negated)
        said = self._statement(found, said, subject, other)
        line = line_quoted(self._scene.speech, span)
        if holder:
            voice, is_news = Voice.BELIEVED, found.learned not in (Learned.UNKNOWN, Learned.RUMOUR)
            confidence = NEWS_CONFIDENCE if is_news else _SUSPECTED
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

    def _statement(
        self, found: FoundStatement, said: Statement, subject: str, other: str | None
    ) -> Statement:
        """With the model's attribute if it has what that needs, or else as `said`, which its words give."""
        if found.attribute and (value := self._value(found, subject, other)) is not None:
            said = Statement(
                found.text,
                _CATEGORIES.get(found.attribute) or found.category or said.category,
                found.attribute.value,
                value or None,
                found.negated,
                found.former,
            )
        if said.category is Category.OTHER and found.category:
            said = replace(said, category=found.category)
        return said

    def _value(self, found: FoundStatement, subject: str, other: str | None) -> str | None:
        """None if the attribute cannot stand, and "" if it needs no value."""
        value, kind = (found.value or "").lower(), self._entities[subject].type
        if found.attribute in _NEED_OTHER and not (other and self._is_character(other)):
            return None
        match found.attribute:
            case Attribute.KIN:
                return _kin_word(value) if kind is EntityType.CHARACTER else None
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

    def _find(self, name: str | None) -> str | None:
        key = self._find_key(name)
        return key if key in self._entities else None

    def _is_character(self, key: str) -> bool:
        return self._entities[key].type is EntityType.CHARACTER


def relatives_in(claim: ReadClaim) -> frozenset[str] | None:
    is_kin = claim.statement.attribute == Attribute.KIN and claim.other
    return frozenset((claim.subject, claim.other or "")) if is_kin else None


def _file_as_excerpts(scene: SceneReading, limits: AuthorLimits) -> None:
    """Our reader's facts that a thorough reading passed over are often wrong or trivial. Those with an
    attribute stay, since later scenes go by them, and so do those that the author has built on.
    """
    facts = (one for one in scene.claims if one.voice is Voice.NARRATED)
    unsure = [one for one in facts if not (one.statement.attribute or limits.is_cited(one.statement.text))]
    excerpts = {(one.entity, one.start, one.end): one for one in scene.excerpts}
    added = []
    for claim in unsure:
        span = claim.start, claim.end
        excerpt = ReadExcerpt(
            claim.subject, claim.statement.category, *span, claim.words or span, claim.weight
        )
        if excerpts.setdefault((claim.subject, *span), excerpt) is excerpt:
            added.append(excerpt)
    scene.claims = [one for one in scene.claims if one not in unsure]
    scene.excerpts = [*scene.excerpts, *added]


def _kin_word(value: str) -> str | None:
    """The longest in it: "elder foster brother" is a "foster-brother"."""
    parts = value.split()
    runs = (
        "-".join(parts[at : at + n]) for n in range(len(parts), 0, -1) for at in range(len(parts) - n + 1)
    )
    return next((run for run in runs if role_of(run)), None)


def _replaces(claim: ReadClaim, own: ReadClaim) -> bool:
    """Later scenes go by states such as whereabouts, so only a statement of that state replaces one."""
    start, end = own.words or (own.start, own.end)
    is_kept = own.voice is Voice.BELIEVED or (
        own.statement.attribute in STATE_ATTRIBUTES and own.statement.attribute != claim.statement.attribute
    )
    return not is_kept and claim.start < end and start < claim.end
