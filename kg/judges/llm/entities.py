"""Ask whether an entity is one of a few others, or new."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.judges.llm.consultation import Consultation, ModelReply
from kg.judges.llm.errors import BadReplyError
from kg.judges.llm.fitting import fitting
from kg.judges.llm.invention import invents
from kg.judges.llm.profile import ModelProfile
from kg.model.entries import EntityRef
from kg.model.findings import EntityFinding
from kg.model.likeness import EntityRecord
from kg.model.text import counted, shorten
from kg.model.verdicts import Certainty

TEMPLATE = """\
You keep the story bible of a novel. Decide whether the entry is the very same person, place or thing as one
of the candidates. Relatives, namesakes and two who talk to each other are not the same. Use nothing but what
is written here, even if you know the book. Answer in JSON:

- "reason": one short sentence.
- "match": the candidate's id, or "new" if it is none of them. If in doubt, "new".
- "certainty": "high", "medium" or "low".
- "synopsis": for a match, one or two sentences that describe the two as one. Otherwise null.

Entry:
$entry

Candidates:
$candidates
"""

_MAX_CANDIDATES = 4
_NO_MATCH = ("new", "none", "null", "")
_LONGEST_LINE = 400
_LONGEST_REASON = 200
_HEADING_BYTES = 12


class EntityReply(ModelReply):
    reason: str
    match: str | None
    certainty: Certainty
    synopsis: str | None


@dataclass(frozen=True, slots=True)
class CandidateSet:
    """An entity, and the others that it may be the same as. One question to the model."""

    entity: EntityRecord
    candidates: Sequence[EntityRecord]


def candidate_sets(pairs: Sequence[tuple[EntityRecord, EntityRecord]]) -> list[CandidateSet]:
    """Group the pairs by their less mentioned entity."""
    rivals = defaultdict(list)
    for pair in pairs:
        lesser, greater = sorted(pair, key=lambda one: (one.mentions, len(one.facts), one.id))
        rivals[lesser].append(greater)
    return [
        CandidateSet(entity, others[start : start + _MAX_CANDIDATES])
        for entity, others in rivals.items()
        for start in range(0, len(others), _MAX_CANDIDATES)
    ]


def compare_entities(
    consultation: Consultation, profile: ModelProfile, candidate_set: CandidateSet, names: Mapping[str, str]
) -> list[EntityFinding]:
    """`names` are by entity id. An answer of low certainty settles nothing: the pair stays for review."""
    offered = {f"c{number}": candidate for number, candidate in enumerate(candidate_set.candidates, 1)}
    share = profile.room() // (len(offered) + 1) - _HEADING_BYTES
    entry = "\n".join(fitting(_lines(candidate_set.entity, names), share))
    described = {
        key: "\n".join(fitting(_lines(other, names, candidate_set.entity), share))
        for key, other in offered.items()
    }

    def finding(
        other: EntityRecord, reason: str, *, same: bool, synopsis: str | None = None
    ) -> EntityFinding:
        return EntityFinding(
            model=profile.model,
            prompt=profile.fingerprint,
            a=_reference(candidate_set.entity),
            b=_reference(other),
            same=same,
            reason=shorten(reason, _LONGEST_REASON),
            synopsis=synopsis,
        )

    def check(reply: EntityReply) -> list[EntityFinding]:
        key = (reply.match or "").casefold()
        if key not in offered and key not in _NO_MATCH:
            consultation.count_refused(1)
            raise BadReplyError("it chose an id that was not offered")
        if not reply.certainty.reaches(Certainty.MEDIUM):
            return []
        if key in _NO_MATCH:
            return [finding(other, reply.reason, same=False) for other in candidate_set.candidates]
        invented = invents(reply.synopsis or "", f"{entry}\n{described[key]}")
        consultation.count_refused(invented)
        return [
            finding(
                offered[key], reply.reason, same=True, synopsis=None if invented else reply.synopsis or None
            )
        ]

    candidates = "\n\n".join(f"Id: {key}\n{text}" for key, text in described.items())
    prompt = profile.prompt(entry=entry, candidates=candidates)
    return consultation.ask(profile, candidate_set.entity.names[0], prompt, EntityReply, check) or []


def _reference(record: EntityRecord) -> EntityRef:
    return EntityRef(id=record.id, type=record.type, names=record.names)


def _lines(record: EntityRecord, names: Mapping[str, str], beside: EntityRecord | None = None) -> list[str]:
    return [shorten(line, _LONGEST_LINE) for line in _description_lines(record, names, beside)]


def _description_lines(
    record: EntityRecord, names: Mapping[str, str], beside: EntityRecord | None
) -> Iterator[str]:
    """The most informative first, since the last may not fit."""
    yield f"Name: {record.names[0]}"
    yield f"Type: {record.type}" + (f", {record.gender}" if record.gender else "")
    if aliases := record.names[1:]:
        yield f"Also called: {'; '.join(aliases)}"
    if beside and (lines := dict(record.talks_to).get(beside.id)):
        yield f"Talks with the entry: {counted(lines, 'line')}"
    if beside and (shared := record.present_in & beside.present_in):
        yield f"Present together with the entry: {counted(len(shared), 'scene')}"
    if record.synopsis:
        yield f"Synopsis: {record.synopsis}"
    for role, other in sorted(record.bonds):
        if other in names:
            yield f"- {role} {names[other]}" if role.startswith("has ") else f"- {role} of {names[other]}"
    yield from (f"- {fact.text}" for fact in record.facts)
