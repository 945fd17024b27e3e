"""The sentences that tell of a subject, and what each character had to do with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kg.canon.base.caches import cache_folder
from kg.canon.base.terms import terms
from kg.canon.knowledge.subject import Subject
from kg.canon.views.search import named_in
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.answers import Contact
from kg.model.bible import Entity
from kg.model.reading import SpeechKind
from kg.model.text import Span, sentence_spans
from kg.model.vocabulary import EntityType

# With all the subject's words a sentence is a hit. With this share of them, it must be near in meaning too.
_WHOLE_SHARE = 0.99
CLEAR_SHARE = 0.66
# In other words: so many sentences are embedded, the nearest few are judged, and one must entail the subject.
_SHORTLIST = 200
_MOST_JUDGED = 10
_NEAR = 0.4
_ENTAILED = 0.8
# A sentence that has the words but is further off than this must entail it too.
_FAR = 0.3
_PUBLIC_SHARE = 0.5
_PRONOUN = re.compile(
    r"\b(?:s?he|him|his|hers?|they|them|their|it|I|me|my|we|us|our|you|your)\b", re.IGNORECASE
)
_QUOTE_MARK = re.compile('["“”]')
_AUXILIARIES = r"(?:\s+(?:had|has|was|is|been|now|then|soon|\w+ly))*"
_IS_TOLD = r"(?:told|informed|heard|hears|overheard|overhears)"
_KNOWS = (
    r"(?:knew|knows|known|learn(?:s|ed|t)|discover(?:s|ed)|reali[sz]e[sd]|found out|finds out|understood)"
)
_TELLS = r"(?:told|tells|inform(?:s|ed)?|warn(?:s|ed)|(?:confess|confid|explain|reveal|whisper)\w+ to)"


@dataclass(frozen=True, slots=True, eq=False)
class SubjectSentence:
    """A sentence of a passage that has the subject's entities, or its words."""

    passage: Record
    # In the passage's quote.
    span: Span
    stated: str
    share: float
    # Whether those present could see or hear it.
    public: bool

    @property
    def involved(self) -> bool:
        return bool(self.passage["involved"])

    def contact(self, view_filter: ViewFilter, character: Entity) -> Contact | None:
        ids = set(view_filter.cast.members.get(character.id, (character.id,)))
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


def tellings_of(
    view_filter: ViewFilter, subject: Subject, character: Entity | None, *, worded: bool = False
) -> list[SubjectSentence]:
    """In the order that they happen. With a character, only those that they were exposed to.

    With `worded`, only those of passages that have one of the subject's words.
    """
    # One is involved in whatever one is exposed to.
    others = [entity for entity in subject.entities if entity != character]
    rows = view_filter.read(
        "knowledge/encounters",
        holders=character and view_filter.cast.ids([character.id]),
        entities=[view_filter.cast.ids([entity.id]) for entity in others or subject.entities],
        terms=subject.wider_terms,
        worded=worded and bool(subject.terms),
    )
    found = (telling for row in rows for telling in _sentences(row["passage"], subject))
    return [telling for telling in found if character is None or telling.contact(view_filter, character)]


def _sentences(passage: Record, subject: Subject) -> Iterator[SubjectSentence]:
    quote, public = passage["quote"], set(passage["public_terms"].split())
    if not subject.required <= set(passage["terms"].split()):
        return
    for start, end in sentence_spans(quote, (0, len(quote))):
        stated = subject.stated_in(quote[start:end])
        said = set(terms(stated))
        if said and (not subject.identity or subject.identity.is_told_by(said, passage["told"] + start)):
            share, overt = subject.share_in(said), said & public
            # A line of speech with a long tag is still speech.
            mostly = len(overt) >= _PUBLIC_SHARE * len(said) or (
                bool(overt) and bool(_QUOTE_MARK.search(stated))
            )
            is_public = subject.share_in(overt) == share if share and subject.terms else mostly
            yield SubjectSentence(passage, (start, end), " ".join(stated.split()), share, is_public)


def clear_hits(
    view_filter: ViewFilter, subject: Subject, tellings: Sequence[SubjectSentence], *, by_meaning: bool
) -> list[SubjectSentence]:
    """Those that state the subject, in its own words or in others."""
    involved = [telling for telling in tellings if telling.involved]
    enough = _WHOLE_SHARE if by_meaning else CLEAR_SHARE
    clear = {t for t in involved if t.share >= enough and _is_about(view_filter, subject, t)}
    if by_meaning and subject.terms:
        # With none of the words, the latest are the likeliest to be what a writer is asking about.
        doubtful = sorted((t for t in reversed(involved) if t.share < enough), key=lambda t: -t.share)
        shortlist = islice((t for t in doubtful if _is_about(view_filter, subject, t)), _SHORTLIST)
        clear.difference_update(
            _in_another_sense(view_filter, subject, [t for t in involved if t in clear][:_SHORTLIST])
        )
        clear.update(_in_other_words(view_filter, subject, list(shortlist)))
    return [telling for telling in involved if telling in clear]


def _in_other_words(
    view_filter: ViewFilter, subject: Subject, shortlist: Sequence[SubjectSentence]
) -> list[SubjectSentence]:
    scores = _nearness(view_filter, subject, shortlist)
    near = sorted((t for t in shortlist if scores[t] >= _NEAR), key=lambda t: -scores[t])[:_MOST_JUDGED]
    worded = [telling for telling in near if telling.share >= CLEAR_SHARE]
    return worded + _entailing(subject, [telling for telling in near if telling not in worded])


def _in_another_sense(
    view_filter: ViewFilter, subject: Subject, hits: Sequence[SubjectSentence]
) -> set[SubjectSentence]:
    far = [telling for telling, score in _nearness(view_filter, subject, hits).items() if score < _FAR][
        :_MOST_JUDGED
    ]
    return set(far).difference(_entailing(subject, far))


def _nearness(
    view_filter: ViewFilter, subject: Subject, tellings: Sequence[SubjectSentence]
) -> dict[SubjectSentence, float]:
    said = [nameless(subject.entities, telling.stated) for telling in tellings]
    return dict(
        zip(tellings, likeness(view_filter, nameless(subject.entities, subject.text), said), strict=True)
    )


def _entailing(subject: Subject, tellings: Sequence[SubjectSentence]) -> list[SubjectSentence]:
    # Imported late, as the embeddings are: most commands need no model.
    from kg.judges.nli import infer

    wanted = nameless(subject.entities, subject.text)
    verdicts = infer([(nameless(subject.entities, telling.stated), wanted) for telling in tellings])
    return [one for one, verdict in zip(tellings, verdicts, strict=True) if verdict.entailment >= _ENTAILED]


def _is_about(view_filter: ViewFilter, subject: Subject, telling: SubjectSentence) -> bool:
    """The passage involves the entities. The sentence must not plainly be about someone else."""
    named = named_in(view_filter, telling.stated)
    if all(entity in named for entity in subject.entities):
        return True
    if not subject.terms:
        return False
    strangers = [e for e in named if e.type is EntityType.CHARACTER and e not in subject.entities]
    return not strangers or bool(_PRONOUN.search(telling.stated))


def likeness(view_filter: ViewFilter, text: str, others: Sequence[str]) -> list[float]:
    """How near each of the `others` is to `text` in meaning."""
    if not others:
        return []
    from kg.judges.embeddings import embed

    vectors = embed([text, *others], cache_folder(view_filter.story))
    return [float(score) for score in vectors[1:] @ vectors[0]]


def nameless(entities: Sequence[Entity], text: str) -> str:
    """To a model, one name makes any two sentences alike, and a name is never the same as "she"."""
    people = [entity for entity in entities if entity.type is EntityType.CHARACTER]
    names = sorted((name for e in people for name in (e.name, *e.aliases)), key=len, reverse=True)
    pattern = rf"\b(?:{'|'.join(map(re.escape, names))})\b"
    return re.sub(pattern, "someone", text, flags=re.IGNORECASE) if names else text
