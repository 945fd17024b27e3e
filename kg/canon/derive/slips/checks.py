"""Run every check, and report each cause once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from kg.canon.derive.equivalence import Clash
from kg.canon.derive.slips.ages import clashing_ages
from kg.canon.derive.slips.branches import on_one_route
from kg.canon.derive.slips.clashing_facts import clashing_facts
from kg.canon.derive.slips.dead import acts_of_the_dead
from kg.canon.derive.slips.death_accounts import clashing_accounts
from kg.canon.derive.slips.denials import denied_acts
from kg.canon.derive.slips.dependencies import broken_dependencies
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.family import clashing_counts
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.items import uses_of_what_is_gone, uses_of_what_the_author_ended
from kg.canon.derive.slips.knowledge import known_too_early
from kg.canon.derive.slips.lies import lies_or_slips
from kg.canon.derive.slips.notes import contradicted_notes
from kg.canon.derive.slips.pronouns import clashing_pronouns
from kg.canon.derive.slips.qualities import clashing_qualities
from kg.canon.derive.slips.spellings import spelled_two_ways
from kg.canon.derive.slips.statements import contradicting_statements
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.suspects import Suspect
from kg.canon.derive.slips.values import clashing_values
from kg.canon.derive.slips.weighing import Scored, shortlist, weighed
from kg.graph.rows import Row
from kg.model.slips import DEFAULT_CONFIDENCE, SlipKind
from kg.runtime.memo import memoize_each

_OF_DETAILS = (
    clashing_qualities,
    clashing_values,
    clashing_counts,
    clashing_ages,
    clashing_pronouns,
    denied_acts,
    clashing_accounts,
    uses_of_what_is_gone,
    known_too_early,
)
# These look at the facts too, so they run again after every edit.
_OF_FACTS = (acts_of_the_dead, contradicting_statements)


def find_slips(
    story: CheckedStory, clashes: Iterable[Clash], dependencies: Iterable[Row], by_models: Iterable[FoundSlip]
) -> list[FoundSlip]:
    by_rule = [
        *clashing_facts(story, clashes),
        *contradicted_notes(story),
        *uses_of_what_the_author_ended(story),
        *spelled_two_ways(story),
        *broken_dependencies(story, dependencies),
        *lies_or_slips(story),
    ]
    slips = list(on_one_route(by_rule, story.cast.routes))
    scored = [one for find in _OF_DETAILS for one in _likeliest(find, story.details)]
    scored += (Scored.of(suspect) for find in _OF_FACTS for suspect in find(story))
    for suspect, weighed_slip in weighed(shortlist(story.details, scored), story.prober):
        for found in on_one_route([weighed_slip], story.cast.routes):
            _add(slips, found, may_be_a_lie=suspect.may_be_a_lie)
    for found in on_one_route(by_models, story.cast.routes):
        # A model's account of the same passages is clearer than that of a check that was unsure.
        least = min(found.confidence, DEFAULT_CONFIDENCE)
        slips = [old for old in slips if old.confidence >= least or not old.covers(found)]
        _add(slips, found, may_be_a_lie=False)
    return slips


def find_suspects(story: CheckedStory) -> Iterator[Suspect]:
    """All of them, for fitting the weights."""
    yield from (suspect for find in _OF_DETAILS for suspect in find(story.details))
    yield from (suspect for find in _OF_FACTS for suspect in find(story))


@memoize_each
def _likeliest(find: Callable[[DetailedStory], Iterator[Suspect]], story: DetailedStory) -> list[Scored]:
    return shortlist(story, map(Scored.of, find(story)))


def _add(slips: list[FoundSlip], new: FoundSlip, *, may_be_a_lie: bool) -> None:
    """Unless a rule or a surer suspect has reported the same cause or the same passages."""
    is_sure = new.confidence >= DEFAULT_CONFIDENCE
    for index, old in enumerate(slips):
        if old.cause != new.cause and not (old.covers(new) and old.kind is not SlipKind.SPELLING):
            continue
        if is_sure and old.kind is SlipKind.LIE and new.kind is not SlipKind.LIE and not may_be_a_lie:
            # Nobody lies by taking something for granted.
            slips[index] = new
        elif is_sure:
            joined = old if old.covers(new) else old.joined(new)
            slips[index] = (
                joined if old.confidence >= DEFAULT_CONFIDENCE else replace(joined, confidence=new.confidence)
            )
        return
    slips.append(new)
