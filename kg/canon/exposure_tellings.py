"""The sentences that tell of a subject, and what each character had to do with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.canon.caches import cache_folder
from kg.canon.exposure_subject import Subject
from kg.canon.lens import Lens
from kg.canon.search import named_in
from kg.canon.terms import terms
from kg.graph.store import Record
from kg.model.answers import Contact
from kg.model.bible import Entity
from kg.model.reading import SpeechKind
from kg.model.text import Span, sentence_spans
from kg.model.vocabulary import EntityType

# Enough of the subject's words to be a hit by themselves.
CLEAR_SHARE = 0.66
# In other words: the likeness that is needed with none of the subject's words, less this for all of them.
_CLEAR_LIKENESS = 0.6
_SHARE_WORTH = 0.4
_SHORTLIST = 150
_PUBLIC_SHARE = 0.5
_PRONOUN = re.compile(
    r"\b(?:s?he|him|his|hers?|they|them|their|it|I|me|my|we|us|our|you|your)\b", re.IGNORECASE
)
_AUXILIARIES = r"(?:\s+(?:had|has|was|is|been|now|then|soon|\w+ly))*"
_IS_TOLD = r"(?:told|informed|heard|hears|overheard|overhears)"
_KNOWS = (
    r"(?:knew|knows|known|learn(?:s|ed|t)|discover(?:s|ed)|reali[sz]e[sd]|found out|finds out|understood)"
)
_TELLS = r"(?:told|tells|inform(?:s|ed)?|warn(?:s|ed)|(?:confess|confid|explain|reveal|whisper)\w+ to)"


@dataclass(frozen=True, slots=True, eq=False)
class Telling:
    """A sentence of a passage in which the subject's entities are involved."""

    passage: Record
    # In the passage's quote.
    span: Span
    stated: str
    share: float
    # Whether those present could see or hear it.
    public: bool

    @property
    def sentence(self) -> str:
        return str(self.passage["quote"][slice(*self.span)])

    @property
    def parties(self) -> set[str]:
        return {
            who for part in ("speakers", "audience", "insiders", "involves") for who in self.passage[part]
        }

    def contact(self, lens: Lens, character: Entity) -> Contact | None:
        ids = set(lens.roster.ids([character.id]))
        speaks, attends, thinks, named = (
            not ids.isdisjoint(self.passage[part])
            for part in ("speakers", "audience", "insiders", "involves")
        )
        if self.passage["kind"] != "narration" and self.public:
            heard = Contact.READ if self.passage["kind"] == SpeechKind.LETTER else Contact.HEARD
            return Contact.SAID if speaks else heard if attends else None
        if named and (reported := self._reported(character, on_stage=attends or thinks)):
            return reported
        if self.public and (attends or thinks):
            return Contact.SAW
        return Contact.THOUGHT if thinks else None

    def _reported(self, character: Entity, *, on_stage: bool) -> Contact | None:
        """Where the narrator says outright that they were told, or knew."""
        names = [
            *map(re.escape, (character.name, *character.aliases)),
            *["[Ss]?[Hh]e", "him", "her"] * on_stage,
        ]
        who = rf"\b(?:{'|'.join(names)})\b(?!['’]s)"
        if re.search(
            rf"{_TELLS}\s+{who}|{who}{_AUXILIARIES}\s+{_IS_TOLD}\s+(?:that|of|about|by)\b", self.stated
        ):
            return Contact.HEARD
        return Contact.THOUGHT if re.search(rf"{who}{_AUXILIARIES}\s+{_KNOWS}\b", self.stated) else None


def tellings_of(lens: Lens, subject: Subject, character: Entity | None) -> list[Telling]:
    """In the order that they happen. With a character, only those that they were exposed to."""
    # One is involved in whatever one is exposed to.
    others = [entity for entity in subject.entities if entity != character]
    rows = lens.read(
        "knowledge/encounters",
        holders=character and lens.roster.ids([character.id]),
        entities=[lens.roster.ids([entity.id]) for entity in others or subject.entities],
        terms=subject.wider_terms,
    )
    found = (telling for row in rows for telling in _sentences(row["passage"], subject))
    return [telling for telling in found if character is None or telling.contact(lens, character)]


def _sentences(passage: Record, subject: Subject) -> Iterator[Telling]:
    quote, public = passage["quote"], set(passage["public_terms"].split())
    if not subject.required <= set(passage["terms"].split()):
        return
    for start, end in sentence_spans(quote, (0, len(quote))):
        stated = subject.stated_in(quote[start:end])
        if said := set(terms(stated)):
            share, overt = subject.share_in(said), said & public
            is_public = subject.share_in(overt) == share and (
                bool(share and subject.terms) or len(overt) >= _PUBLIC_SHARE * len(said)
            )
            yield Telling(passage, (start, end), " ".join(stated.split()), share, is_public)


def clear_hits(
    lens: Lens, subject: Subject, tellings: Sequence[Telling], *, by_meaning: bool
) -> list[Telling]:
    """Those that state the subject, in its own words or in others."""
    apt = [telling for telling in tellings if _is_about(lens, subject, telling)]
    clear = {telling for telling in apt if telling.share >= CLEAR_SHARE}
    if by_meaning:
        doubtful = sorted((t for t in apt if t not in clear), key=lambda t: -t.share)[:_SHORTLIST]
        alike = likeness(lens, subject.text, [telling.stated for telling in doubtful])
        clear.update(
            telling
            for telling, score in zip(doubtful, alike, strict=True)
            if score + _SHARE_WORTH * telling.share >= _CLEAR_LIKENESS
        )
    return [telling for telling in apt if telling in clear]


def _is_about(lens: Lens, subject: Subject, telling: Telling) -> bool:
    """The passage involves the entities. The sentence must not plainly be about someone else."""
    named = named_in(lens, telling.stated)
    if all(entity in named for entity in subject.entities):
        return True
    if not subject.terms:
        return False
    strangers = [e for e in named if e.type is EntityType.CHARACTER and e not in subject.entities]
    return not strangers or bool(_PRONOUN.search(telling.stated))


def likeness(lens: Lens, text: str, others: Sequence[str]) -> list[float]:
    """How near each of the `others` is to `text` in meaning, whoever they name."""
    if not others:
        return []
    # Imported late: most questions need no model.
    from kg.judges.embeddings import embed

    vectors = embed([_nameless(lens, one) for one in (text, *others)], cache_folder(lens.story))
    return [float(score) for score in vectors[1:] @ vectors[0]]


def _nameless(lens: Lens, text: str) -> str:
    """Two sentences that name the same person would otherwise seem alike, whatever they say."""
    people = [entity for entity in named_in(lens, text) if entity.type is EntityType.CHARACTER]
    names = sorted((name for e in people for name in (e.name, *e.aliases)), key=len, reverse=True)
    pattern = rf"\b(?:{'|'.join(map(re.escape, names))})\b(?:['’]s)?"
    return re.sub(pattern, "", text, flags=re.IGNORECASE) if names else text
