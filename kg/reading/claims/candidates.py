"""A statement that the reader may keep as a fact, an attributed claim or a belief."""

from dataclasses import dataclass, field, replace

from kg.model.reading import ReadClaim, Statement, Voice
from kg.reading.claims.attribution import Attribution, Claimant
from kg.reading.claims.context import Party, SceneContext
from kg.reading.encoder.marks import Mark
from kg.reading.tokens import Token

# A longer sentence is quoted by the clauses around the words that matter. In characters.
LONGEST_QUOTE = 400
_CLAUSE_ENDS = ((";", ":", "--", "—"), (",",))


@dataclass(slots=True, eq=False)
class FactCandidate:
    """One possible statement from one mark, with its subject, its attribution and its scores."""

    context: SceneContext
    mark: Mark
    subject: Party
    statement: Statement
    attribution: Attribution
    # The words that state it.
    words: list[Token]
    other: Party | None = None
    # Those present would see it, if the narration tells it.
    visible: bool = False
    features: dict[str, float] = field(default_factory=dict)
    # The chance that it is right and stands alone, and how much it matters.
    chance: float = 0.0
    weight: float = 0.5

    @property
    def anchor(self) -> Token:
        return self.context.tokens[self.mark.anchor]

    @property
    def position(self) -> tuple[int, int]:
        return self.context.scene.index, self.anchor.start

    def beliefs(self) -> "FactCandidate":
        """A copy without the narration's claim: "Ann learned that…" then gives only Ann's belief."""
        claimants = tuple(one for one in self.attribution.claimants if one.voice is not Voice.NARRATED)
        return replace(self, attribution=replace(self.attribution, claimants=claimants))

    def claims(self) -> list[ReadClaim]:
        return [self.claim(claimant) for claimant in self.attribution.claimants]

    def claim(self, claimant: Claimant) -> ReadClaim:
        start, end = self.quote()
        mention = self.context.scene.mention_at.get(self.subject.token.index)
        at = mention.start if mention else self.subject.token.start
        is_seen = self.visible and claimant.voice is Voice.NARRATED and len(self.attribution.claimants) == 1
        return ReadClaim(
            self.subject.entity,
            self.statement,
            start,
            end,
            mention=at if start <= at < end else self.anchor.start,
            other=self.other.entity if self.other else None,
            voice=claimant.voice,
            by=self._agent() if is_seen else claimant.by,
            learned=claimant.learned,
            source=claimant.source,
            witnessed=is_seen,
            confidence=claimant.confidence or round(self.chance, 2),
            weight=round(self.weight * (self.chance if self.mark.change is None else 1), 2),
            words=(max(self.words[0].start, start), min(self.words[-1].end, end)),
        )

    def quote(self) -> tuple[int, int]:
        """One speaker's part of the sentence, extended to any tag that first names a party."""
        first, last = (
            self.context.same_speaker_tokens(self.words[0])[0],
            self.context.same_speaker_tokens(self.words[-1])[-1],
        )
        start, end = quote_span(self.context.tokens[first.index : last.index + 1], self.words)
        for party in filter(None, (self.subject, self.other)):
            named = self.context.names.first_named(party.entity, self.context.scene)
            if named is not None and end < named <= self.anchor.sentence.end:
                end = named
        return start, end

    def _agent(self) -> str | None:
        agent = self.context.party_at(self.anchor.child("nsubj"))
        return agent.entity if agent and agent.entity != self.subject.entity else None


def quote_span(tokens: list[Token], words: list[Token]) -> tuple[int, int]:
    """The span of the tokens, cut at the ends of clauses if it is too long."""
    for marks in _CLAUSE_ENDS:
        while tokens[-1].end - tokens[0].start > LONGEST_QUOTE:
            cuts = [n for n, token in enumerate(tokens) if token.text in marks]
            early = next((n for n in cuts if tokens[n].index < words[0].index), None)
            late = next((n for n in reversed(cuts) if tokens[n].index > words[-1].index), None)
            # Cut the end first, since the subject usually comes before the words.
            if late is not None:
                tokens = tokens[:late]
            elif early is not None:
                tokens = tokens[early + 1 :]
            else:
                break
    kept = [token for token in tokens if token.text.strip(" \"'")] or tokens
    return kept[0].start, kept[-1].end
