"""The one account of what a character knows. Every command that speaks of their knowledge reads it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from kg.canon.base.terms import terms
from kg.canon.knowledge.family_secrets import FamilySecret, family_secrets
from kg.canon.knowledge.identities import how_learned
from kg.canon.knowledge.segments import Segment, segment_index
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.canon.views.visible_cast import RevealedMerge
from kg.model.answers import Contact, Exposure
from kg.model.bible import Accuracy, Belief, Citation, Entity, Fact, Position
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Learned, Origin
from kg.reading.claims.kinship import role_of

_LEARNED = {Contact.HEARD: Learned.TOLD, Contact.READ: Learned.READ, Contact.SAW: Learned.SAW}


class Account:
    """What one character has said, heard, read, seen, thought and believed in a view."""

    def __init__(self, view_filter: ViewFilter, character: Entity, beliefs: Sequence[Belief]) -> None:
        self.character = character
        self.ids = view_filter.cast.ids([character.id])
        self.index = segment_index(view_filter)
        self._family_secrets = list(family_secrets(view_filter, self.ids))
        withheld = [one.number for secret in self._family_secrets for one in secret.withheld]
        # Up to the end of the story.
        self.ever_possibly_known = self.index.possibly_known_to(self.ids)
        self.ever_possibly_known[withheld] = False
        # An answer that rests on one of these that is not `known` is only likely, and no export has it.
        self.possibly_known = self.ever_possibly_known & self.index.visible(view_filter)
        self.known = self.index.known_to(self.ids) & self.possibly_known
        self.beliefs = beliefs
        others = [reveal for reveal in view_filter.cast.reveals if reveal.entity not in self.ids]
        learned = {reveal: how_learned(view_filter, reveal, self.known, beliefs) for reveal in others}
        self.reveals: dict[RevealedMerge, Segment | Belief] = {
            one: how for one, how in learned.items() if how
        }
        # The view as they have it: without the merges that have not been revealed to them.
        self.view_filter = view_filter.without_reveals(frozenset(learned.keys() - self.reveals.keys()))

    def exposure(
        self, segment: Segment, first: Segment | None = None, last: Segment | None = None
    ) -> Exposure:
        """How they came by a known segment. It quotes from `first` to `last`, where those are given."""
        contact = segment.contact(self.ids) or (Contact.HEARD if segment.is_speech else Contact.THOUGHT)
        source = (
            self.view_filter.cast.named(segment.speaker) if contact in (Contact.HEARD, Contact.READ) else None
        )
        cited = self.index.cite(self.view_filter, first or segment, last or segment)
        return Exposure(
            contact, _LEARNED.get(contact, Learned.UNKNOWN), source, cited.position if cited else None, cited
        )

    def has(self, citation: Citation) -> bool:
        """Whether they know all of a quote."""
        segments = self._segments(citation)
        return bool(segments) and all(self.known[segment.number] for segment in segments)

    def source_of(self, fact: Fact) -> Exposure | None:
        """How they know a fact, if by one of its own quotes, by a belief, or because it is their own."""
        said = sentence(fact.entity.name, fact.text)
        beliefs = self._by_fact.get(fact.id, ())
        is_mistaken = any(belief.held and belief.accuracy is Accuracy.FALSE for belief in beliefs)
        found = [
            believed(one) for one in beliefs if one.accuracy is Accuracy.TRUE and one.negated == fact.negated
        ]
        for cited in filter(self.has, fact.evidence):
            exposure = self.exposure(self._segments(cited)[0])
            if not (is_mistaken and exposure.contact is Contact.THOUGHT):
                found.append(replace(exposure, evidence=cited, text=said))
        # To hear of a tie that was never a secret is only to be reminded of it.
        is_reminder = fact.attribute == Attribute.KIN and all(
            one.origin is Origin.READ for one in (fact, *beliefs)
        )
        is_open = not found or (is_reminder and bool(beliefs))
        if secret := self._secret_of(fact):
            if self.known[secret.told_in.number]:
                found.append(replace(self.exposure(secret.told_in), text=said))
        elif is_open and not is_mistaken and (self._is_own(fact) or self._is_background(fact)):
            cited_first = next(iter(fact.evidence), None)
            found.append(Exposure(Contact.THOUGHT, Learned.UNKNOWN, None, fact.since, cited_first, said))
        forgotten = [
            one for one in self._forgotten if set(terms(one.text)) <= set(terms(said)) or one in beliefs
        ]
        return min(self.after_forgetting(found, forgotten), key=self.moment, default=None)

    def after_forgetting(self, exposures: Iterable[Exposure], beliefs: Sequence[Belief]) -> list[Exposure]:
        """What the author says is forgotten is not known from anything before that."""
        if any(belief.held for belief in beliefs):
            return list(exposures)
        ends = [self._order(belief.until) for belief in beliefs if belief.origin is Origin.AUTHOR]
        return [one for one in exposures if all(self._order(one.position) >= end for end in ends)]

    def is_kept_from_them(self, fact: Fact) -> bool:
        """Whether the narration says that they do not know it."""
        unaware = (who for cited in fact.evidence for one in self._segments(cited) for who in one.unaware)
        return not set(self.ids).isdisjoint(unaware)

    def moment(self, exposure: Exposure) -> tuple[float, int]:
        """A key for the order in which things happen."""
        return self._order(exposure.position), exposure.evidence.start if exposure.evidence else 0

    def _secret_of(self, fact: Fact) -> FamilySecret | None:
        if fact.attribute != Attribute.KIN or fact.negated or fact.other is None:
            return None
        relatives = {fact.entity.id, fact.other.id} - {self.character.id}
        ids = self.view_filter.cast.ids(relatives) if len(relatives) == 1 else ()
        role = role_of(fact.value or "")
        return next((one for one in self._family_secrets if one.relative in ids and role in one.roles), None)

    def _is_own(self, fact: Fact) -> bool:
        """People know their own family and deeds, unless the text says that they do not."""
        is_subject = fact.entity.id == self.character.id
        is_other = fact.other is not None and fact.other.id == self.character.id
        if fact.attribute in (Attribute.KIN, Attribute.HOLDER):
            is_own = is_subject or is_other
        else:
            # What the author notes of them, such as "is a lost heiress", may well be news to them.
            is_own = is_subject and (fact.origin is not Origin.AUTHOR or fact.category is Category.EVENT)
        return is_own and not self.is_kept_from_them(fact)

    def _is_background(self, fact: Fact) -> bool:
        if fact.since or fact.evidence:
            return False
        return self.view_filter.spoiler_safe or fact.id in self._facts_for_readers

    @cached_property
    def _facts_for_readers(self) -> set[str]:
        reader = self.view_filter.for_reader()
        return reader.stored_ids(fact.id for fact in facts_about(reader, reader.cast.entities, ended=True))

    @cached_property
    def _by_fact(self) -> dict[str | None, list[Belief]]:
        found = defaultdict(list)
        for belief in self.beliefs:
            found[belief.fact].append(belief)
        return found

    @cached_property
    def _forgotten(self) -> list[Belief]:
        return [belief for belief in self.beliefs if belief.origin is Origin.AUTHOR and not belief.held]

    def _segments(self, citation: Citation) -> list[Segment]:
        return self.index.overlapping(citation.position.scene, citation.start, citation.end)

    def _order(self, position: Position | None) -> float:
        return self.view_filter.outline.by_id[position.scene].world_order if position else float("-inf")


def account_of(view_filter: ViewFilter, name: str) -> Account:
    characters = [view_filter.cast.find(name)]
    return _accounts(view_filter, characters, _beliefs_by_holder(view_filter, characters))[0]


def all_accounts(view_filter: ViewFilter) -> list[Account]:
    cast = [entity for entity in view_filter.cast.entities.values() if entity.type is EntityType.CHARACTER]
    return _accounts(
        view_filter, cast, view_filter.remembered("beliefs", lambda: _beliefs_by_holder(view_filter, cast))
    )


def _accounts(
    view_filter: ViewFilter, characters: Sequence[Entity], beliefs: Mapping[str, list[Belief]]
) -> list[Account]:
    accounts = [Account(view_filter, one, beliefs.get(one.id, ())) for one in characters]
    by_cast = defaultdict(list)
    for account in accounts:
        if account.view_filter.cast is not view_filter.cast:
            by_cast[account.view_filter.cast].append(account)
    # Whom a belief is about depends on who is who.
    for alike in by_cast.values():
        beliefs = _beliefs_by_holder(alike[0].view_filter, [account.character for account in alike])
        for account in alike:
            account.beliefs = beliefs[account.character.id]
    return accounts


def believed(belief: Belief) -> Exposure:
    return Exposure(
        Contact.BELIEVED, belief.learned, belief.source, belief.since, belief.evidence, belief.text, belief.id
    )


def _beliefs_by_holder(view_filter: ViewFilter, holders: Sequence[Entity]) -> dict[str, list[Belief]]:
    found = defaultdict(list)
    for belief in beliefs_of(view_filter, (holder.id for holder in holders), ended=True):
        found[belief.holder.id].append(belief)
    return found
