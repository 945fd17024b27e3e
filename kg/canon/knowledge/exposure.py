"""Whether a character knows about something, and since when."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from kg.canon.base.terms import terms
from kg.canon.knowledge.account import Account, account_of, accounts_of, believed
from kg.canon.knowledge.identities import has_name
from kg.canon.knowledge.judging import SURE, chances, states, states_converse
from kg.canon.knowledge.model_news import news_telling
from kg.canon.knowledge.open_questions import with_answer
from kg.canon.knowledge.segments import Segment
from kg.canon.knowledge.shortlist import WordMatch
from kg.canon.knowledge.topic import read_topic
from kg.canon.knowledge.wording import quoted_with
from kg.canon.views.facts import facts_involving
from kg.canon.views.search import named_in
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Accuracy, Belief, Entity, Fact, Named
from kg.model.text import sentence, words
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, EntityType, Learned, Origin

_MOST_EXPOSURES = 3
# A segment tells the topic at this chance, by the topic's number of keywords: a long topic is more often put
# in other words, and less often matched by accident.
_ENOUGH = (0.15, 0.15, 0.08, 0.05)
# It must also have these shares of the best chance and of the best score by words.
_SHARE_OF_BEST, _SHARE_OF_WORDS = 0.6, 0.55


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
    cast = [entity for entity in view_filter.cast.entities.values() if entity.type is EntityType.CHARACTER]
    inquiries: dict[object, _Inquiry] = {}
    found = []
    for account in accounts_of(view_filter, cast):
        own = account.view_filter
        if not names and own.cast not in inquiries:
            inquiries[own.cast] = _Inquiry(own, about, None)
        one = _of_identity(account, about, names) if names else inquiries[own.cast].knowledge(account)
        if one.knows:
            found.append((account.moment(one.exposures[0]), one))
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
        self._stating: dict[str, bool] = {}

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
        return _knowledge(account, self._about, [*sure, *from_facts], likely)

    def _from_text(self, account: Account) -> tuple[list[Exposure], list[Exposure]]:
        """The sure exposures and the likely ones."""
        if self._topic.is_one_entity:
            mentions = account.index.chosen(self._match.verbatim & account.known)
            return [_exposure(account, one) for one in mentions[:_MOST_EXPOSURES]], []
        # The author's view weighs later chapters too: a clear statement there outweighs a vague one before.
        shortlist = self._match.best(account.index.possibly_known_to(account.ids))
        if not any(account.possibly_known[segment.number] for segment in shortlist):
            return [], []
        judged = dict(
            zip(shortlist, chances(self._view_filter, self._topic, self._match, shortlist), strict=True)
        )
        hits = [one for one in self._hits(account, judged) if account.possibly_known[one.number]]
        sure = [one for one in hits if judged[one] == SURE and account.known[one.number]]
        likely = [one for one in hits if one not in sure]
        return _best_of_each_scene(account, sure), _best_of_each_scene(account, likely)

    def _hits(self, account: Account, judged: Mapping[Segment, float]) -> Iterator[Segment]:
        """The segments that tell the topic, the likeliest first."""
        scores = self._match.scores
        most_words = max(scores[segment.number] for segment in judged)
        ranked = sorted(judged, key=lambda segment: -judged[segment])
        worded = [
            one for one in ranked if judged[one] == SURE or scores[one.number] >= _SHARE_OF_WORDS * most_words
        ]
        best, least = worded[0], _ENOUGH[min(len(self._topic.keywords), len(_ENOUGH) - 1)]
        if judged[best] < least:
            return
        chapter = self._view_filter.outline.by_id[best.scene].chapter
        for segment in ranked:
            # One who speaks of a thing may have just been told it in other words.
            is_source = best.speaker in account.ids and segment.speaker not in (None, *account.ids)
            is_source &= segment.scene in chapter.scene_ids and judged[segment] >= min(_ENOUGH)
            if is_source or (
                segment in worded and judged[segment] >= max(least, _SHARE_OF_BEST * judged[best])
            ):
                yield segment

    @cached_property
    def _facts(self) -> list[Fact]:
        cast = self._view_filter.cast
        named = {*self._topic.entities, *(entity.id for entity in named_in(self._view_filter, self._about))}
        facts = facts_involving(self._view_filter, named or cast.entities, ended=True)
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
