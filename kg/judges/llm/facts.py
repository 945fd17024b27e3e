"""Judge, in one call, the pairs of an entity's facts that the rules left open."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kg.judges import nli
from kg.judges.llm.consultation import Consultation, ModelReply
from kg.judges.llm.errors import BadReplyError
from kg.judges.llm.fitting import batches, size
from kg.judges.llm.profile import ModelProfile
from kg.judges.statements import MAX_STATEMENT_LENGTH, as_sentence, parse_statement
from kg.model.findings import FactFinding
from kg.model.reading import Statement
from kg.model.text import shorten
from kg.model.verdicts import Certainty, Relation

TEMPLATE = """\
You keep the story bible of a novel. Each numbered pair below is two facts about $subject. Judge every pair:

- "equivalent": they say the same thing, or one only adds a small detail to the other.
- "contradictory": they cannot both be true of one subject at one time.
- "compatible": anything else. "Was" and "is" are not equivalent. If in doubt, "compatible".

Answer in JSON, as {"verdicts": [{"pair", "reason", "relation", "certainty"}]}. "pair" is its number,
"reason" is a few words, and "certainty" is "high", "medium" or "low".

$pairs
"""

_TOKENS_PER_VERDICT = 50
_LONGEST_SUBJECT = 60
_LONGEST_REASON = 200
_NUMBER_BYTES = 8
_CONTRADICTION_THRESHOLD = 0.5

Pair = tuple[str, str]


class PairVerdict(ModelReply):
    pair: int
    reason: str
    relation: Relation
    certainty: Certainty


class FactsReply(ModelReply):
    verdicts: list[PairVerdict]


@dataclass(frozen=True, slots=True)
class FactBatch:
    subject: str
    pairs: Sequence[Pair]


def fact_batches(
    profile: ModelProfile,
    pairs: Mapping[str, Iterable[tuple[Statement, Statement]]],
    names: Mapping[str, str],
) -> list[FactBatch]:
    """One for each entity, unless its pairs overflow the prompt or the reply. Both maps are by entity id."""
    max_items = max(1, profile.reply_tokens // _TOKENS_PER_VERDICT)
    seen: set[frozenset[str]] = set()
    found = []
    for entity, open_pairs in sorted(pairs.items()):
        # A verdict applies to two wordings for any subject, so each pair is asked once.
        fresh = {frozenset((a.text, b.text)): (a.text, b.text) for a, b in open_pairs}
        sized = [(pair, size(_line(pair)) + _NUMBER_BYTES) for key, pair in fresh.items() if key not in seen]
        seen.update(fresh)
        subject = shorten(names[entity], _LONGEST_SUBJECT)
        found += [
            FactBatch(subject, some) for some in batches(sized, profile.room() - size(subject), max_items)
        ]
    return found


def compare_facts(consultation: Consultation, profile: ModelProfile, batch: FactBatch) -> list[FactFinding]:
    """A pair that the model skips, or judges in two ways, stays open."""
    offered = dict(enumerate(batch.pairs, 1))

    def vetted(verdict: PairVerdict) -> PairVerdict:
        if verdict.relation is not Relation.EQUIVALENT or not _may_contradict(offered[verdict.pair]):
            return verdict
        consultation.count_refused(1)
        return PairVerdict(
            pair=verdict.pair,
            reason="they may contradict",
            relation=Relation.COMPATIBLE,
            certainty=Certainty.LOW,
        )

    def check(reply: FactsReply) -> list[FactFinding]:
        latest = {verdict.pair: verdict for verdict in reply.verdicts if verdict.pair in offered}
        inconsistent = {v.pair for v in reply.verdicts if v.relation is not latest.get(v.pair, v).relation}
        valid = [verdict for number, verdict in latest.items() if number not in inconsistent]
        consultation.count_refused(len(reply.verdicts) - len(valid))
        if not valid:
            raise BadReplyError("it judged none of the pairs that were offered")
        return [_finding(profile, offered[v.pair], vetted(v)) for v in valid]

    lines = "\n".join(f"{number}. {_line(pair)}" for number, pair in offered.items())
    prompt = profile.prompt(subject=batch.subject, pairs=lines)
    return consultation.ask(profile, f"the facts of {batch.subject}", prompt, FactsReply, check) or []


def _may_contradict(pair: Pair) -> bool:
    """NLI finds too many contradictions to raise a conflict alone, but one is enough to block a merge."""
    if max(map(len, pair)) > MAX_STATEMENT_LENGTH:
        return True
    a, b = (as_sentence(parse_statement(Statement(text)).form) for text in pair)
    return any(chances.contradiction >= _CONTRADICTION_THRESHOLD for chances in nli.infer([(a, b), (b, a)]))


def _line(pair: Pair) -> str:
    return " / ".join(f'"{" ".join(text.split())}"' for text in pair)


def _finding(profile: ModelProfile, pair: Pair, verdict: PairVerdict) -> FactFinding:
    return FactFinding(
        model=profile.model,
        prompt=profile.fingerprint,
        a=pair[0],
        b=pair[1],
        relation=verdict.relation,
        certainty=verdict.certainty,
        reason=shorten(verdict.reason, _LONGEST_REASON),
    )
