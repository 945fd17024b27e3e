"""Whether a character knows about something, and since when."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from kg.canon.base.terms import terms
from kg.canon.knowledge.account import Account, account_of, all_accounts, believed
from kg.canon.knowledge.identities import has_name
from kg.canon.knowledge.judging import Verdict, states, states_converse, verdicts
from kg.canon.knowledge.model_news import news_telling
from kg.canon.knowledge.open_questions import with_answer
from kg.canon.knowledge.segments import Segment
from kg.canon.knowledge.shortlist import WordMatch
from kg.canon.knowledge.topic import read_topic
from kg.canon.knowledge.wording import quoted_with
from kg.canon.views.facts import facts_about, facts_involving
from kg.canon.views.search import named_in
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Accuracy, Belief, Entity, Fact, Named
from kg.model.text import sentence, words
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Learned, Origin

_MOST_EXPOSURES = 3
# A scene tells the topic at this chance, if it also has this share of the best scene's chance.
_ENOUGH, _SHARE_OF_BEST = 0.25, 0.85
# How much each further segment adds to the chance of a scene's best one. They are not independent.
_SUPPORT = 0.5
# At this chance it may be the source of the character's own words, or be shown as the closest passage.
_WORTH_SHOWING = 0.02


def knows(view_filter: ViewFilter, name: str, about: str) -> Knowledge:
    return knowledge_of(account_of(view_filter, name), about, view_filter)


def knowledge_of(account: Account, about: str, asked_in: ViewFilter) -> Knowledge:
    """`about` uses the names of the view `asked_in`, which may know of more merges than the character."""
    if names := _names_of_one(asked_in, about):
        return _of_identity(account, about, names)
    return _Inquiry(account.view_filter, about, account.character).knowledge(account)


def who_knows(view_filter: ViewFilter, about: str) -> list[Knowledge]:
    """The earliest to know first."""
    names = _names_of_one(view_filter, about)
    by_cast = defaultdict(list)
    for account in all_accounts(view_filter):
        by_cast[account.view_filter.cast].append(account)
    found: list[tuple[tuple[float, int], Knowledge]] = []
    for accounts in by_cast.values():
        if names:
            answers = [_of_identity(account, about, names) for account in accounts]
        else:
            answers = _Inquiry(accounts[0].view_filter, about, None).knowledge_of_each(accounts)
        found += (
            (account.moment(one.exposures[0]), one)
            for account, one in zip(accounts, answers, strict=True)
            if one.knows
        )
    return [one for _, one in sorted(found, key=lambda pair: pair[0])]


class _Inquiry:
    """One topic in one view, for any character to be asked about."""

    def __init__(self, view_filter: ViewFilter, about: str, knower: Entity | None) -> None:
        self._view_filter = view_filter
        self._about = about
        self._asked = read_topic(view_filter, about, knower)
        self._topic = with_answer(view_filter, self._asked)
        self._match = WordMatch(view_filter, self._topic)
        self._news = news_telling(view_filter, self._topic)
        self._verdicts: dict[Segment, Verdict] = {}
        self._stating: dict[str, bool] = {}

    def knowledge_of_each(self, accounts: Sequence[Account]) -> list[Knowledge]:
        # The models use every core only when they are given many segments at once.
        self._judge([segment for account in accounts for segment in self._shortlist(account)])
        return [*map(self.knowledge, accounts)]

    def knowledge(self, account: Account) -> Knowledge:
        beliefs = [belief for belief in account.beliefs if self._is_stated_by(belief)]
        held = [belief for belief in beliefs if belief.held]
        # To be wrong about where a thing is, is still to know of the thing.
        sound = [one for one in held if one.accuracy is not Accuracy.FALSE or self._topic.is_one_entity]
        from_facts = list(filter(None, map(account.source_of, self._facts)))
        if held and not sound and not from_facts:
            return _knowledge(account, self._about, [], [], mistakes=held)
        sure, likely = self._from_text(account)
        sure += (believed(one) for one in sound if one.accuracy is not Accuracy.UNCERTAIN)
        likely += (believed(one) for one in sound if one.accuracy is Accuracy.UNCERTAIN)
        if own := [news for news in self._news if news["holder"] in account.ids]:
            # A model read where they learn it, which beats a guess that they knew it before.
            first = min(self._view_filter.outline.by_id[news["scene"]].world_order for news in own)
            likely = [one for one in likely if account.moment(one)[0] >= first]
            likely += (believed(one) for one in account.beliefs if _is_one_of(one, own))
            from_facts = [
                one
                for one in from_facts
                if one.contact is not Contact.THOUGHT or account.moment(one)[0] >= first
            ]
        sure, likely = (account.after_forgetting(found, beliefs) for found in (sure, likely))
        found = _knowledge(account, self._about, [*sure, *from_facts], likely)
        return found if found.knows or beliefs else replace(found, closest=self._closest(account))

    def _from_text(self, account: Account) -> tuple[list[Exposure], list[Exposure]]:
        """The sure exposures and the likely ones."""
        if self._topic.is_one_entity:
            mentions = account.index.chosen(self._match.verbatim & account.known)
            return [_exposure(account, one) for one in mentions[:_MOST_EXPOSURES]], []
        judged = self._judged(account)
        hits = [one for one in self._hits(account, judged) if account.possibly_known[one.number]]
        sure = [one for one in hits if judged[one].is_sure and account.known[one.number]]
        likely = [one for one in hits if one not in sure]
        return _best_of_each_scene(account, sure), _best_of_each_scene(account, likely)

    def _shortlist(self, account: Account) -> list[Segment]:
        if self._topic.is_one_entity:
            return []
        # The author's view weighs later chapters too: a clear statement there outweighs a vague one before.
        found = self._match.best(account.ever_possibly_known)
        return found if any(account.possibly_known[segment.number] for segment in found) else []

    def _judge(self, segments: Sequence[Segment]) -> None:
        new = [one for one in dict.fromkeys(segments) if one not in self._verdicts]
        self._verdicts.update(
            zip(new, verdicts(self._view_filter, self._topic, self._match, new), strict=True)
        )

    def _judged(self, account: Account) -> dict[Segment, Verdict]:
        """The character's shortlist, the likeliest first."""
        self._judge(shortlist := self._shortlist(account))
        ranked = sorted(
            shortlist, key=lambda one: (not self._verdicts[one].is_sure, -self._verdicts[one].chance)
        )
        return {one: self._verdicts[one] for one in ranked}

    def _hits(self, account: Account, judged: Mapping[Segment, Verdict]) -> Iterator[Segment]:
        """The segments that tell the topic, the likeliest first."""
        sound = {segment: verdict for segment, verdict in judged.items() if not verdict.is_doubtful}
        by_scene = _chances_by_scene(sound)
        least = max(_ENOUGH, _SHARE_OF_BEST * max(by_scene.values(), default=0))
        best = next((one for one in sound if sound[one].is_sure or by_scene[one.scene] >= least), None)
        if best is None:
            return
        chapter = self._view_filter.outline.by_id[best.scene].chapter
        for segment, verdict in sound.items():
            # One who speaks of a thing may have just been told it in other words.
            is_source = best.speaker in account.ids and segment.speaker not in (None, *account.ids)
            is_source &= segment.scene in chapter.scene_ids and segment.number < best.number
            # A weak segment adds to its scene's chance, but is not cited.
            is_likely = by_scene[segment.scene] >= least and verdict.chance >= _SUPPORT * _ENOUGH
            if verdict.is_sure or is_likely or (is_source and verdict.chance >= _WORTH_SHOWING):
                yield segment

    def _closest(self, account: Account) -> Exposure | None:
        judged = self._judged(account)
        best = next(iter(judged), None)
        is_shown = best and judged[best].chance >= _WORTH_SHOWING and account.possibly_known[best.number]
        return _exposure(account, best) if best and is_shown else None

    @cached_property
    def _facts(self) -> list[Fact]:
        view_filter = self._view_filter
        named = {*self._topic.entities, *(entity.id for entity in named_in(view_filter, self._about))}
        if named:
            facts = facts_involving(view_filter, named, ended=True)
        else:
            facts = view_filter.remembered(
                "facts", lambda: facts_about(view_filter, view_filter.cast.entities, ended=True)
            )
        return [
            fact
            for fact in facts
            if states_converse(self._topic, fact)
            or self._states(sentence(fact.entity.name, fact.text), fact.entity, fact.other)
        ]

    def _is_stated_by(self, belief: Belief) -> bool:
        if self._asked.is_whereabouts:
            about = belief.about and belief.about.id
            return belief.attribute in WHEREABOUTS_ATTRIBUTES and [about] == self._asked.entities
        return self._states(belief.text, belief.about, belief.other)

    def _states(self, text: str, *involved: Named | None) -> bool:
        if text not in self._stating:
            self._stating[text] = words(text) == words(self._about) or states(
                self._view_filter, self._topic, text, [one for one in involved if one]
            )
        return self._stating[text]


def _chances_by_scene(ranked: Mapping[Segment, Verdict]) -> dict[str, float]:
    found: dict[str, float] = {}
    for segment, verdict in ranked.items():
        so_far = found.get(segment.scene)
        found[segment.scene] = (
            verdict.chance if so_far is None else so_far + (1 - so_far) * _SUPPORT * verdict.chance
        )
    return found


def _is_one_of(belief: Belief, news: Sequence[Record]) -> bool:
    cited = belief.evidence
    return (
        cited is not None
        and belief.held
        and belief.origin is Origin.MODEL
        and belief.accuracy is not Accuracy.FALSE
        and any((one["scene"], one["start"]) == (cited.position.scene, cited.start) for one in news)
    )


def _best_of_each_scene(account: Account, ranked: Sequence[Segment]) -> list[Exposure]:
    """What they are told comes before their own words, which may only repeat it."""
    best: dict[str, Segment] = {}
    for segment in sorted(ranked, key=lambda one: one.speaker in account.ids):
        best.setdefault(segment.scene, segment)
    return [_exposure(account, segment) for segment in best.values()]


def _exposure(account: Account, segment: Segment) -> Exposure:
    return account.exposure(
        segment,
        *quoted_with(
            account.index, segment, account.known if account.known[segment.number] else account.possibly_known
        ),
    )


def _knowledge(
    account: Account,
    about: str,
    sure: Sequence[Exposure],
    likely: Sequence[Exposure],
    mistakes: Sequence[Belief] = (),
) -> Knowledge:
    who = Named(account.character.id, account.character.name)
    found = list(_distinct(sorted([*sure, *likely], key=account.moment)))[:_MOST_EXPOSURES]
    if not found:
        return Knowledge(who, about, False, None, None, None, tuple(map(believed, mistakes)))
    first = found[0]
    is_likely = all(one.position != first.position for one in sure)
    return Knowledge(who, about, True, first.position, first.learned, first.source, tuple(found), is_likely)


def _distinct(exposures: Sequence[Exposure]) -> Iterator[Exposure]:
    """A belief, its fact and the sentence that they were read from are one exposure."""

    def overlap(one: Exposure, other: Exposure) -> bool:
        a, b = one.evidence, other.evidence
        if a is None or b is None:
            return (one.text, one.position) == (other.text, other.position)
        return a.position == b.position and a.start < b.end and b.start < a.end

    kept: list[Exposure] = []
    for exposure in sorted(exposures, key=lambda one: (not one.belief, not one.text)):
        if not any(overlap(exposure, one) for one in kept):
            kept.append(exposure)
    return (one for one in dict.fromkeys(exposures) if one in kept)


def _names_of_one(view_filter: ViewFilter, about: str) -> list[str]:
    """The names, if the topic calls one entity by two unlike ones: "Strider is Aragorn"."""
    topic = read_topic(view_filter, about)
    names = [name.text for name in topic.names if name.entity and name.is_name]
    is_pair = len(names) == 2 and len(topic.entities) == 1 and not set(terms(names[0])) & set(terms(names[1]))
    return names if is_pair else []


def _of_identity(account: Account, about: str, names: Sequence[str]) -> Knowledge:
    cast = account.view_filter.cast
    one, other = (cast.find(name) for name in names)
    if one.id != other.id:
        return _knowledge(account, about, [], [])
    stored = {cast.ref(name).id for name in names}
    learned = [how for reveal, how in account.reveals.items() if len(stored) > 1 and reveal.entity in stored]
    found = [believed(how) if isinstance(how, Belief) else _exposure(account, how) for how in learned]
    if not found:
        # No reveal separates the names, so it is enough to have come across both.
        mentions = account.index.chosen(account.index.mentioning(cast.ids([one.id])) & account.known)
        firsts = [next((s for s in mentions if has_name(s.text, [name])), None) for name in names]
        found = [_exposure(account, first) for first in firsts if first and all(firsts)]
    if one.id == account.character.id:
        found = [Exposure(Contact.THOUGHT, Learned.UNKNOWN, None, None, None, about)]
    return _knowledge(account, about, sorted(found, key=account.moment)[-1:], [])
