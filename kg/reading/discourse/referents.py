"""Decide whom each "he", "she" and description stands for, reading from left to right.

The network points at an earlier mention within its window. A log-linear model ranks the people mentioned
lately, with what only the whole book shows; bench/litbank_pronouns.py trains its weights.
The two are combined.
"""

import json
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from pathlib import Path

from kg.reading.discourse import grammar, words
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.phrases import (
    NON_ENTITY_PREFIX,
    Phrase,
    PhraseForm,
    ScenePeople,
    SyntacticRole,
    is_entity,
)
from kg.reading.discourse.pointers import chance_of_other_noun, people_pointed_at
from kg.reading.discourse.recent_people import FARTHEST, EarlierReferent, Referent, passed_on
from kg.reading.discourse.relations import KnownRelations, apposed_phrase, relation_of
from kg.reading.discourse.viewpoints import is_thinking

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_MAX_TRACKED = 24
_CANDIDATES = 5
# Someone unnamed is forgotten after this many tokens.
_NON_ENTITY_REACH = 300
# The second pass resolves pronouns again only for this many tokens after something has changed.
_REREAD = 80
# Distances count tokens through the book; a scene break counts as this many.
_SCENE_GAP = 150
_DISTANCES = (3, 7, 14, 25, 45, 80, 150, FARTHEST)
_SALIENCES = (0.1, 0.4, 0.8, 1.3, 2, 3, 5, 8)
_PROMINENCES = (1, 2, 4, 8, 16, 32)
# A description needs a high chance to be resolved, since later pronouns inherit its referent.
_SURE_OF_DESCRIPTION = 0.6
# The exponent of the ranking's chance when it is combined with the network's, and the floor under it.
_RANKING_POWER, _RANKING_FLOOR = 0.35, 0.02
_BEARER_CHANCE = 0.85
_VIEWPOINT_CHANCE = 0.75


@dataclass(slots=True)
class ReferentOption:
    """One candidate referent for a phrase, with the features that the ranker scores."""

    # None for somebody new.
    referent: Referent | None
    features: list[str]


# How likely each option is.
Ranker = Callable[[Phrase, list[ReferentOption]], list[float]]


def ranker_with(weights: Mapping[str, float]) -> Ranker:
    weight = weights.get

    def rank(_: Phrase, options: list[ReferentOption]) -> list[float]:
        scores = [math.exp(sum(map(weight, option.features, repeat(0.0)))) for option in options]
        total = sum(scores)
        return [score / total for score in scores]

    return rank


@cache
def shipped_ranker() -> Ranker:
    return ranker_with(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["weights"])


class ReferentResolver:
    """Resolves the pronouns and descriptions of a scene, in one pass over it."""

    def __init__(
        self,
        characters: Characters,
        relations: KnownRelations,
        rank: Ranker,
        earlier: Iterable[EarlierReferent],
        viewpoint: str | None,
    ) -> None:
        self._characters, self._relations = characters, relations
        self._rank, self._viewpoint = rank, viewpoint
        # The most recently mentioned comes last.
        self._recent = {referent.who: referent.restored() for referent in earlier}
        self._last_pronoun: dict[tuple[str | None, bool], Phrase] = {}

    def resolve(self, people: ScenePeople, *, in_speech: bool) -> list[EarlierReferent]:
        """Returns those whom the next scene may go on about."""
        reread_until = 0
        for place, phrase in enumerate(people.phrases):
            if phrase.form in (PhraseForm.FIRST, PhraseForm.SECOND) or (
                phrase.quote is not None and not in_speech
            ):
                continue
            earlier = phrase.who
            if phrase.form is PhraseForm.THIRD:
                if subject := grammar.bound_by(people, phrase):
                    phrase.who, phrase.chances = subject.who, subject.chances
                elif not phrase.pinned and (earlier is None or phrase.first < reread_until):
                    self._resolve_pronoun(people, place)
                self._last_pronoun[phrase.gender, phrase.quote is None] = phrase
            elif phrase.form is not PhraseForm.NAME and not phrase.pinned:
                self._resolve_description(people, phrase)
            if phrase.pinned or phrase.quote is not None or phrase.who != earlier:
                reread_until = phrase.first + _REREAD
            self._remember(phrase)
        gap = 0 if people.scene.voices.author else _SCENE_GAP
        return passed_on(self._recent.values(), len(people.scene.parsed.tokens) + gap)

    def _resolve_pronoun(self, people: ScenePeople, place: int) -> None:
        phrase, viewpoint = people.phrases[place], self._viewpoint
        barred = grammar.ruled_out(people, phrase)
        options = self._pronoun_options(people, place, barred)
        fits = viewpoint and grammar.agree(self._characters.gender(viewpoint), phrase.gender)
        if viewpoint and fits and viewpoint not in barred and self._means_viewpoint(phrase, options):
            phrase.who, phrase.chances = viewpoint, {viewpoint: _VIEWPOINT_CHANCE}
        else:
            self._choose(people, phrase, options, 0.0, barred)

    def _means_viewpoint(self, pronoun: Phrase, options: list[ReferentOption]) -> bool:
        """Whether it means the viewpoint character: it opens the scene, or a paragraph with a thought."""
        lasts = [o.referent.last for o in options if o.referent and o.referent.position >= 0]
        if pronoun.quote is not None or not lasts:
            return pronoun.quote is None
        paragraph = pronoun.head.sentence.paragraph
        return is_thinking(pronoun) and all(last.head.sentence.paragraph != paragraph for last in lasts)

    def _only_bearer(self, people: ScenePeople, phrase: Phrase, owner: str | None) -> str | None:
        """The one person lately mentioned who is known to be "the doctor" or "her brother"."""
        if phrase.form is PhraseForm.INDEFINITE or phrase.head.child(
            "relcl", "prep", "acl", "amod", "compound"
        ):
            return None
        noun = phrase.head.lower
        oldest = max(0, phrase.head.index - _NON_ENTITY_REACH)
        nearby = [referent.who for referent in self._recent.values() if referent.position >= oldest]
        if phrase.form is PhraseForm.POSSESSED:
            bearers = [
                who for who in self._relations.may_be(owner or "", relation_of(phrase)) if who in nearby
            ]
        elif (
            phrase.quote is None and noun not in words.PLAIN_NOUNS and NON_ENTITY_PREFIX + noun not in nearby
        ):
            bearers = [who for who in nearby if self._relations.is_called(who, noun)]
        else:
            return None
        return bearers[0] if len(bearers) == 1 and bearers[0] != people.narrator else None

    def _resolve_description(self, people: ScenePeople, phrase: Phrase) -> None:
        """Resolve a description, unless it only says more about the phrase beside it."""
        phrase.chances, phrase.guessed = {}, False
        if apposed_to := apposed_phrase(people, phrase):
            phrase.who, phrase.apposed_to = None, apposed_to
            if apposed_to.who in self._recent:
                self._recent[apposed_to.who].noun = phrase.head.lower
            return
        owner = people.owner_of(phrase)
        whose = owner.who if owner else None
        if phrase.form is not PhraseForm.INDEFINITE:
            options = self._description_options(people, phrase, whose)
            self._choose(people, phrase, options, _SURE_OF_DESCRIPTION, grammar.owners(people, phrase))
        if is_entity(phrase.who) and phrase.chances:
            return
        sole = self._relations.sole(whose, relation_of(phrase)) if whose else None
        if bearer := sole or self._only_bearer(people, phrase, whose):
            phrase.who, phrase.chances, phrase.guessed = bearer, {bearer: _BEARER_CHANCE}, True
        elif phrase.form is PhraseForm.INDEFINITE:
            phrase.who = NON_ENTITY_PREFIX + phrase.head.lower

    def _choose(
        self,
        people: ScenePeople,
        phrase: Phrase,
        options: list[ReferentOption],
        least: float,
        barred: Container[str],
    ) -> None:
        is_pronoun = phrase.form is PhraseForm.THIRD
        newcomer = NON_ENTITY_PREFIX + (phrase.gender or "" if is_pronoun else relation_of(phrase))
        ranked: dict[str, float] = defaultdict(float)
        for option, chance in zip(options, self._rank(phrase, options), strict=True):
            ranked[option.referent.who if option.referent else newcomer] += chance
        choices = people.scene.marks.antecedents.get(phrase.head.index, [])
        pointed = people_pointed_at(people, choices)
        if is_pronoun and (unlisted := chance_of_other_noun(people, choices)):
            pointed[newcomer] = pointed.get(newcomer, 0) + unlisted
        if not is_pronoun:
            # The network took it for someone whom it cannot mean, which says nothing for anyone else.
            mistaken = sum(chance for who, chance in pointed.items() if who in barred and who != newcomer)
            pointed[newcomer] = pointed.get(newcomer, 0) + mistaken
        # The chance that the network gives to no known person is shared out by the ranking.
        unassigned = max(1 - sum(pointed.values()), _RANKING_FLOOR)
        weights = {
            who: (pointed.get(who, 0) + unassigned * ranked[who])
            * (ranked[who] + _RANKING_FLOOR) ** _RANKING_POWER
            for who in list(ranked | pointed)
            if self._may_be(people, phrase, who) and (who == newcomer or who not in barred)
        }
        total = sum(weights.values())
        phrase.chances = {
            who: weight / total for who, weight in weights.items() if weight > _RANKING_FLOOR * total / 2
        }
        best = max(phrase.chances, key=phrase.chances.__getitem__)
        phrase.who = best if phrase.chances[best] >= least else newcomer

    def _may_be(self, people: ScenePeople, phrase: Phrase, who: str) -> bool:
        is_narrator = who == people.narrator and phrase.quote is None
        return grammar.agree(self._characters.gender(who), phrase.gender) and not is_narrator

    def _remember(self, phrase: Phrase) -> None:
        if phrase.who is None:
            return
        position = phrase.head.index
        referent = self._recent.pop(phrase.who, None) or self._introduce(phrase.who, phrase)
        referent.salience = referent.salience_at(position) + (
            1.0 if phrase.role is SyntacticRole.SUBJECT else 0.5
        )
        referent.prominence = referent.prominence_at(position) + 1
        referent.last, referent.position = phrase, position
        referent.gender = referent.gender or phrase.gender
        if phrase.form is not PhraseForm.THIRD:
            referent.anchor = phrase
            if phrase.form is not PhraseForm.NAME:
                referent.noun = phrase.head.lower
        if phrase.role in (SyntacticRole.SUBJECT, SyntacticRole.AGENT):
            referent.subject, referent.subject_position = phrase, position
        if phrase.quote is None:
            referent.narrated_position = position
        self._recent[phrase.who] = referent
        if len(self._recent) > _MAX_TRACKED:
            del self._recent[next(iter(self._recent))]

    def _introduce(self, who: str, phrase: Phrase) -> Referent:
        return Referent(who, self._characters.gender(who), phrase, phrase)

    def _candidates(
        self, people: ScenePeople, phrase: Phrase, barred: Container[str] = ()
    ) -> Iterator[Referent]:
        narrator = people.narrator if phrase.quote is None else None
        oldest = phrase.head.index - _NON_ENTITY_REACH
        fitting = (
            referent
            for referent in reversed(self._recent.values())
            if grammar.agree(referent.gender, phrase.gender)
            and referent.who != narrator
            and referent.who not in barred
            and (referent.position > oldest or referent.noun == phrase.head.lower or is_entity(referent.who))
        )
        return islice(fitting, _CANDIDATES)

    def _pronoun_options(
        self, people: ScenePeople, place: int, barred: Container[str]
    ) -> list[ReferentOption]:
        phrase = people.phrases[place]
        case = "self" if phrase.head.lower.endswith("self") else phrase.role.value
        layer = "told" if phrase.quote is None else "said"
        before = self._last_pronoun.get((phrase.gender, phrase.quote is None))
        ahead = grammar.named_ahead(people, place)
        options = [ReferentOption(None, [f"new {layer}"])]
        for rank, referent in enumerate(self._candidates(people, phrase, barred)):
            features = self._history(people, phrase, referent)
            last = referent.last
            gap = grammar.sentence_gap(last.head, phrase.head) if referent.position >= 0 else "far"
            features += (
                f"rank {rank} {layer}",
                f"last {last.role} {gap} {case}",
                f"form {last.form} {gap}",
                f"anchor {referent.anchor.form} {'sure' if referent.gender else 'unsure'}",
            )
            if last.role is SyntacticRole.SUBJECT:
                features.append(f"depth {grammar.depth(last)} {gap == 'same'}")
            if (
                referent.subject
                and referent.subject is not last
                and referent.subject.head.sentence is phrase.head.sentence
            ):
                features.append(f"earlier {grammar.syntax(referent.subject.head, phrase.head)} {case}")
            if gap == "same":
                features.append(f"syntax {grammar.syntax(last.head, phrase.head)} {case}")
            if before and before.who == referent.who:
                features += (
                    f"chain {before.role} {case}",
                    f"chain {grammar.sentence_gap(before.head, phrase.head)} {last is before}",
                )
            if ahead and ahead.who == referent.who:
                features.append(f"named after {grammar.syntax(ahead.head, phrase.head)} {case}")
            options.append(ReferentOption(referent, features))
        if ahead and ahead.who and ahead.who not in self._recent and ahead.who not in barred:
            features = ["ahead", f"named after {grammar.syntax(ahead.head, phrase.head)} {case}"]
            options.append(ReferentOption(self._introduce(ahead.who, ahead), features))
        return options

    def _description_options(
        self, people: ScenePeople, phrase: Phrase, owner: str | None
    ) -> list[ReferentOption]:
        noun = phrase.head.lower
        kind = (
            "plain" if noun in words.PLAIN_NOUNS else "relation" if noun in words.RELATION_NOUNS else "role"
        )
        kind = f"{phrase.form} {kind}"
        narrowed = phrase.head.child("relcl", "prep", "acl") is not None
        relatives = self._relations.may_be(owner, relation_of(phrase)) if owner else []
        options = [
            ReferentOption(
                None, [f"new {kind}", f"new narrowed {narrowed}", f"new told {phrase.quote is None}"]
            )
        ]
        for rank, referent in enumerate(self._candidates(people, phrase)):
            if referent.who == owner:
                continue
            called = self._relations.is_called(referent.who, noun) or referent.who in relatives
            match = "same" if referent.noun == noun else "called" if called else "other"
            features = [f"noun {feature}" for feature in self._history(people, phrase, referent)]
            features += (
                f"noun rank {rank}",
                f"noun {match} {kind} {is_entity(referent.who)}",
                f"noun {match}",
                f"noun gender {bool(phrase.gender and referent.gender)}",
            )
            if referent.last.head.sentence is phrase.head.sentence:
                features.append(f"noun syntax {grammar.syntax(referent.last.head, phrase.head)}")
            options.append(ReferentOption(referent, features))
        return options

    def _history(self, people: ScenePeople, phrase: Phrase, referent: Referent) -> list[str]:
        """How lately and how much the referent has been mentioned, and their part in the dialogue."""
        position = phrase.head.index
        last = referent.last
        features = [
            f"distance {_distance(referent.position, position)}",
            f"subject {_distance(referent.subject_position, position)}",
            f"salience {bisect_left(_SALIENCES, referent.salience_at(position))}",
            f"standing {bisect_left(_PROMINENCES, referent.prominence_at(position))} {phrase.quote is None}",
        ]
        if phrase.quote is None:
            features.append(f"narrated {_distance(referent.narrated_position, position)}")
            if last.quote is not None:
                features.append(f"from speech {last.role is SyntacticRole.ADDRESS}")
            return features
        speech = people.scene.found.speech[phrase.quote]
        features.append(
            f"in speech {last.quote is None} {last.quote == phrase.quote}"
            f" {last.role is SyntacticRole.ADDRESS}"
        )
        if referent.who == speech.speaker:
            features.append("is speaker")
        elif referent.who == speech.addressee:
            features.append("is addressee")
        return features


def _distance(then: int | None, now: int) -> int:
    return len(_DISTANCES) if then is None else bisect_left(_DISTANCES, now - then)
