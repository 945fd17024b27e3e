"""What one segment of narration shows about who may know it: whose deed or thought it is, and who is told."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.model.vocabulary import EntityType
from kg.reading.claims.context import SceneContext
from kg.reading.claims.mind_cues import MindCue, find_cues
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import KINDS, ChangeKind, Stance, StatementKind
from kg.reading.tokens import Token

_POSSIBLE, _LIKELY = 0.3, 0.5
_VISIBLE_KINDS = (StatementKind.LOOKS, StatementKind.EVENT, StatementKind.PLACE, StatementKind.THING)
_INVISIBLE_CHANGES = (ChangeKind.MARRIED, ChangeKind.SAME)
_SUBJECTS = ("nsubj", "nsubjpass")
_SITING = ("in", "at", "on")


@dataclass(frozen=True, slots=True, eq=False)
class Narration:
    paragraph: int
    # The characters who are the subject of a main clause, and those whom its action is done to.
    subjects: set[str]
    participants: set[str]
    # Those whose minds it shows.
    thinkers: set[str]
    # "Oren told him that she had gone."
    told: set[str]
    teller: str | None
    # Someone who was there would see it: it is no thought, backstory or hidden quality.
    is_visible: bool
    # It happens in some other place than the scene so far.
    is_elsewhere: bool
    # It says that something is kept from someone, and perhaps from whom.
    is_secret: bool
    unaware: set[str]
    # What is kept may be in the sentence before: "Tobin did not notice."
    points_back: bool


def read_narration(context: SceneContext, tokens: Sequence[Token], marks: Sequence[Mark]) -> Narration:
    first, last = tokens[0].index, tokens[-1].index
    verbs = [
        token
        for token in tokens
        if token.pos in ("VERB", "AUX")
        and (token.dep in ("ROOT", "conj") or not first <= token.head.index <= last)
    ]
    cues = list(find_cues(tokens))
    secrets = [(word, cue) for word, cue in cues if cue is not MindCue.MIND]
    subjects = _characters(context, map(_subject, verbs))
    told, teller = _told(context, tokens, marks)
    is_visible = not cues and _is_visible(context, tokens, verbs, marks)
    return Narration(
        tokens[0].sentence.paragraph,
        subjects | {who for mark in marks for who in _holders(context, mark, Stance.KNOWN, Stance.BELIEVED)},
        _characters(context, (one for verb in verbs for one in _objects(verb))) if is_visible else set(),
        _characters(context, (_subject(word) for word, cue in cues if cue is MindCue.MIND)),
        told,
        teller,
        is_visible,
        any(_is_elsewhere(context, verb) for verb in verbs),
        bool(secrets),
        _characters(context, (one for word, cue in secrets for one in _kept_from(word, cue))),
        any(not _clause(word).child("ccomp") and not word.child("acl", "ccomp") for word, _ in secrets),
    )


def _characters(context: SceneContext, words: Iterable[Token | None]) -> set[str]:
    """With those listed beside them: "Mara and Tam"."""
    listed = [word for word in words if word]
    for word in listed:
        listed += (child for child in word.children if child.dep == "conj")
    parties = (context.party_at(word, EntityType.CHARACTER) for word in listed)
    return {party.entity for party in parties if party and party.chance >= _LIKELY}


def _clause(word: Token) -> Token:
    while word.pos not in ("VERB", "AUX") and word.head is not word:
        word = word.head
    return word


def _subject(word: Token) -> Token | None:
    """Of a noun, its owner. Of any other word, the subject of the nearest clause that has one."""
    if word.pos == "NOUN" and (owner := word.child("poss")):
        return owner
    while not word.child(*_SUBJECTS) and word.head is not word:
        word = word.head
    return word.child(*_SUBJECTS)


def _objects(word: Token, prepositions: Sequence[str] = ("to", "with")) -> list[Token | None]:
    linked = (child.child("pobj") for child in word.children if child.lower in prepositions)
    return [*(child for child in word.children if child.dep in ("dobj", "dative")), *linked]


def _kept_from(word: Token, cue: MindCue) -> list[Token | None]:
    if cue is MindCue.UNAWARE:
        return [_subject(word)]
    others = _objects(word, ("to", "from", "by"))
    others += (child.child("pobj") for child in _clause(word).children if child.lower == "from")
    return [*others, *(one.child("poss") for one in (word, word.child("dobj")) if one and word.dep == "pobj")]


def _told(
    context: SceneContext, tokens: Sequence[Token], marks: Sequence[Mark]
) -> tuple[set[str], str | None]:
    """The network's reading, or else a verb with both a person and a "that" or an "about" after it."""
    for mark in marks:
        if told := _holders(context, mark, Stance.REPORTED):
            source = context.party(mark.source, EntityType.CHARACTER)
            return told, source.entity if source and source.chance >= _LIKELY else None
    for verb in tokens:
        if verb.tag not in ("VBD", "VBZ", "VBN") or verb.child("neg") or _has_modal(verb):
            continue
        has_matter = any(
            child.lower == "about" or (child.dep == "ccomp" and child.index > verb.index)
            for child in verb.children
        )
        if has_matter and (told := _characters(context, _objects(verb, ("to",)))):
            return told, min(_characters(context, [_subject(verb)]), default=None)
    return set(), None


def _holders(context: SceneContext, mark: Mark, *stances: Stance) -> set[str]:
    if mark.chance < _POSSIBLE or mark.chance_of(*stances) < _LIKELY:
        return set()
    holder = context.party(mark.holder, EntityType.CHARACTER)
    return {holder.entity} if holder and holder.chance >= _LIKELY else set()


def _has_modal(verb: Token) -> bool:
    return any(child.tag == "MD" for child in verb.children)


def _is_visible(
    context: SceneContext, tokens: Sequence[Token], verbs: Sequence[Token], marks: Sequence[Mark]
) -> bool:
    if any(token.dep == "aux" and token.lemma in ("have", "would", "'d") for token in tokens):
        return False
    if any(token.dep == "ccomp" and token.head.index >= tokens[0].index for token in tokens):
        return False
    kinds = {
        KINDS[max(range(len(KINDS)), key=mark.kinds.__getitem__)]
        for mark in marks
        if mark.change is None and mark.chance >= _POSSIBLE
    }
    if not kinds.issubset(_VISIBLE_KINDS):
        return False
    if any(mark.change in _INVISIBLE_CHANGES and mark.chance >= _POSSIBLE for mark in marks):
        return False
    # What someone is cannot be seen, unless it is their looks, or where they are.
    states = (verb for verb in verbs if verb.lemma == "be" and verb.child("attr", "acomp"))
    return StatementKind.LOOKS in kinds or not any(
        _characters(context, [_subject(verb), verb.child("attr")]) for verb in states
    )


def _is_elsewhere(context: SceneContext, verb: Token) -> bool:
    """Someone whom the scene has not yet named does something at a named place."""
    sites = (child.child("pobj") for child in verb.children if child.lower in _SITING)
    if not any(
        site and site.text.istitle() and context.party_at(site, EntityType.LOCATION) for site in sites
    ):
        return False
    subject = context.party_at(_subject(verb), EntityType.CHARACTER)
    earlier = (one for one in context.scene.found.mentions if one.end <= verb.sentence.start)
    return subject is not None and all(one.entity != subject.entity for one in earlier)
