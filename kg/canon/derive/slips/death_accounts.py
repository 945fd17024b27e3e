"""A death that is told in two ways."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import Detail
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, own_words
from kg.judges.probes import Contradicts, Near, Probe
from kg.model.details import Aspect, Cue
from kg.model.slips import SlipKind

ACCOUNT_OF_DEATH = "account of the death"
_ACCOUNTS_COMPARED = 5
# The ways to die that exclude each other, each named by a few words for the embedding model.
_MANNERS = {
    "illness": ("fever", "disease", "cancer", "pneumonia", "stroke"),
    "drowning": ("drowned",),
    "accident": ("fell", "crash", "accident"),
    "violence": ("shot", "stabbed", "war", "hanged"),
    "fire": ("fire", "burned"),
    "poison": ("poisoned",),
}


def clashing_accounts(story: DetailedStory) -> Iterator[DetailPair]:
    by_person: dict[tuple[str, str], list[Detail]] = defaultdict(list)
    for detail in story.of(Aspect.DEATH):
        if detail.owner and detail.has(Cue.ASSERTED) and not detail.has(Cue.UNREAL, Cue.NEGATED):
            by_person[detail.owner, detail.read.noun].append(detail)
    for accounts in by_person.values():
        best = sorted(accounts, key=lambda one: -one.read.weight)[:_ACCOUNTS_COMPARED]
        for a, b in combinations(sorted(best, key=lambda one: one.when), 2):
            if a.is_apart_from(b):
                yield _Accounts(story, "death account", a, b)


@dataclass(eq=False)
class _Accounts(DetailPair):
    def features(self) -> Features:
        return super().features() | {"of a relative": bool(self.earlier.read.noun)}

    def probes(self) -> dict[str, Probe]:
        a, b = (one.clause_text() for one in self.both)
        manners = {
            f"{n} {manner}": Near(text, ideas)
            for n, text in enumerate((a, b))
            for manner, ideas in _MANNERS.items()
        }
        return {"forth": Contradicts(a, b), "back": Contradicts(b, a), **manners}

    def answered(self, answers: Answers) -> Features:
        ours, theirs = ({manner: answers[f"{n} {manner}"] for manner in _MANNERS} for n in range(2))
        one, other = max(ours, key=ours.__getitem__), max(theirs, key=theirs.__getitem__)
        return {
            "contradiction": min(answers["forth"], answers["back"]),
            "manners differ": 2 * min(ours[one] - theirs[one], theirs[other] - ours[other]),
        }

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        noun = self.earlier.read.noun
        matter = f"account of the {noun}'s death" if noun else ACCOUNT_OF_DEATH
        found = self.differing(self.owner, matter, map(own_words, self.both), confidence)
        is_lie = self.may_be_a_lie and any(one.has(Cue.SPOKEN) for one in self.both)
        return replace(found, kind=SlipKind.LIE, topic=matter) if is_lie else found
