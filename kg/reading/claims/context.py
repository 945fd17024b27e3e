"""Look-ups on one scene for the claims step: whom a word refers to, who says it, and what to call them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from kg.model.reading import MentionKind, ReadEntity, ReadSpeech
from kg.model.vocabulary import EntityType
from kg.reading.book import BookScene
from kg.reading.claims.kinship import kin_word, role_of
from kg.reading.encoder.marks import NO_WORD, Choices
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON
from kg.reading.scene_cache import SceneCache, book_wide
from kg.reading.tokens import ParsedScene, Token
from kg.reading.told_names import ToldNames
from kg.runtime.memo import memoize_each

T = TypeVar("T")

_MIN_YOUS_IN_LETTER = 2  # in one paragraph
_INNER_MARKS = ('"', "'")


@dataclass(frozen=True, slots=True)
class Party:
    """An entity that a statement involves."""

    entity: str
    # The word that mentions it.
    token: Token
    # The chance that the statement involves this word, and that the word refers to this entity.
    pointer_chance: float
    referent_chance: float

    @property
    def chance(self) -> float:
        return self.pointer_chance * self.referent_chance


class SceneContext:
    """A scene, with the book's entities and names, for turning the network's pointers into entities."""

    def __init__(self, scene: BookScene, entities: Mapping[str, ReadEntity], names: ToldNames) -> None:
        self.scene = scene
        self.tokens = scene.parsed.tokens
        self.entities = entities
        self.names = names

    def __reduce__(self) -> tuple[object, ...]:
        return SceneContext, (self.scene, self.entities, self.names)

    def cached(self, cache: SceneCache, step: Callable[..., T], *arguments: object) -> T:
        """`step(context, *arguments)`, under the rules of `SceneCache.run`."""
        result: T = cache.run(
            _in_context, self.scene, book_wide(self.entities), book_wide(self.names), step, *arguments
        )
        return result

    @cached_property
    def _quoted_from_others(self) -> set[int]:
        return _quoted_from_others(self.scene.parsed, self.scene.speech_at, self.scene.voices.author)

    def referents(self, token: Token) -> dict[str, float]:
        is_quoted_from_other = (
            token.lower in FIRST_PERSON or token.lower in SECOND_PERSON
        ) and token.index in self._quoted_from_others
        # That "her father" is Oren may be something that the book tells only later.
        is_hindsight = token.index in self.scene.guessed and role_of(kin_word(token))
        return {} if is_quoted_from_other or is_hindsight else self.scene.referents(token.index)

    def parties_by_entity(self, choices: Choices, *, with_guesses: bool = False) -> list[list[Party]]:
        """A pointer's answers, grouped by entity.

        `with_guesses` keeps descriptions such as "her father" that only the rest of the book resolves.
        """
        groups: dict[str, list[Party]] = defaultdict(list)
        for index, chance in choices:
            if index == NO_WORD:
                continue
            token = self.tokens[index]
            keep_guess = with_guesses and index in self.scene.guessed
            referents = self.scene.referents(index) if keep_guess else self.referents(token)
            for key, referent_chance in referents.items():
                groups[key].append(Party(key, token, chance, referent_chance))
        return list(groups.values())

    def party(self, choices: Choices, *types: EntityType) -> Party | None:
        """The likeliest entity among a pointer's answers, if it is of one of the types (of any, if none)."""
        best = max(
            self.parties_by_entity(choices), key=lambda own: sum(one.chance for one in own), default=None
        )
        if best is None or (types and self.entities[best[0].entity].type not in types):
            return None
        pointer_chance = sum(one.pointer_chance for one in best)
        token = max(best, key=lambda one: one.chance).token
        return Party(best[0].entity, token, pointer_chance, sum(one.chance for one in best) / pointer_chance)

    def party_at(self, token: Token | None, *types: EntityType) -> Party | None:
        """The entity that the token most likely refers to, if it is of one of the types."""
        if token is None or (
            token.index not in self.scene.referent_chances and token.index not in self.scene.mention_at
        ):
            return None
        return self.party([(token.index, 1.0)], *types)

    def with_conjuncts(self, party: Party, choices: Choices, anchor: Token) -> list[Party]:
        """The party, and any others joined to it by "and" who share what the anchor says.

        "Mara and Tam were old" is said of both, but "Mara and old Tam" only of him.
        """
        first = party.token
        while first.dep in ("conj", "compound") and first.head.pos in ("PROPN", "NOUN", "PRON"):
            first = first.head
        listed = [first]
        for token in listed:
            listed += (child for child in token.children if child.dep == "conj")
        if len(listed) == 1 or not any(child.lower == "and" for token in listed for child in token.children):
            return [party]
        if anchor.tag != "NNS" and anchor in first.subtree():
            return [party]
        inside = {word.index for token in listed for word in (token, *token.children)}
        pointer_chance = max(
            party.pointer_chance, sum(chance for index, chance in choices if index in inside)
        )
        found = {
            one.entity: replace(one, pointer_chance=pointer_chance)
            for token in listed
            if (one := self.party_at(token))
        }
        is_group = party.entity in found and len({self.entities[key].type for key in found}) == 1
        return list(found.values()) if is_group and party.token.dep != "poss" else [party]

    def entity(self, party: Party) -> ReadEntity:
        return self.entities[party.entity]

    def name(self, party: Party, at: Token) -> str | None:
        return self.names.name(party.entity, self.scene, at)

    def is_name(self, token: Token) -> bool:
        mention = self.scene.mention_at.get(token.index)
        return mention is not None and mention.kind is MentionKind.NAME

    def speech(self, token: Token) -> ReadSpeech | None:
        index = self.scene.speech_at.get(token.index)
        return None if index is None else self.scene.found.speech[index]

    def speaker(self, token: Token) -> Party | None:
        """Who says a word: the speaker of its speech, or the first-person narrator."""
        index = self.scene.speech_at.get(token.index)
        who = self.scene.narrator if index is None else self.scene.found.speech[index].speaker
        if who is None or token.index in self._quoted_from_others:
            return None
        return Party(who, token, 1.0, 1.0 if index is None else self.scene.speaker_chances[index])

    def listener(self, token: Token) -> Party | None:
        index = self.scene.speech_at.get(token.index)
        who = None if index is None else self.scene.found.speech[index].addressee
        if index is None or who is None or token.index in self._quoted_from_others:
            return None
        return Party(who, token, 1.0, self.scene.listener_chances[index])

    def same_speaker_tokens(self, token: Token) -> list[Token]:
        """The tokens around this one in its sentence, up to the nearest quotation mark on each side."""
        sentence, voice = token.sentence.tokens, self.scene.speech_at.get(token.index)
        first = last = token.index
        while first > sentence[0].index and self.scene.speech_at.get(first - 1) == voice:
            first -= 1
        while last < sentence[-1].index and self.scene.speech_at.get(last + 1) == voice:
            last += 1
        return self.tokens[first : last + 1]


def _in_context(
    scene: BookScene,
    entities: Mapping[str, ReadEntity],
    names: ToldNames,
    step: Callable[..., T],
    *arguments: object,
) -> T:
    return step(SceneContext(scene, entities, names), *arguments)


@memoize_each
def _quoted_from_others(parsed: ParsedScene, speech_at: Mapping[int, int], author: str | None) -> set[int]:
    return _quoted_within_speech(parsed, speech_at) | (
        set() if author else _in_unmarked_letters(parsed, speech_at)
    )


def _in_unmarked_letters(parsed: ParsedScene, speech_at: Mapping[int, int]) -> set[int]:
    """The tokens of narration that often says "you". It may be a letter, whose "I" is not the narrator."""
    narration = [token for token in parsed.tokens if token.index not in speech_at]
    yous = Counter(token.sentence.paragraph for token in narration if token.lower in SECOND_PERSON)
    return {token.index for token in narration if yous[token.sentence.paragraph] >= _MIN_YOUS_IN_LETTER}


def _quoted_within_speech(parsed: ParsedScene, speech_at: Mapping[int, int]) -> set[int]:
    """The words that a speaker quotes from someone else, as in a tale within the tale."""
    quoted = set()
    text = parsed.text
    current = closing = None
    for index, span in sorted(speech_at.items()):
        token = parsed.tokens[index]
        if span != current:
            current, closing = span, None
        before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
        if closing is None and not before.isalnum() and after.isupper():
            closing = token.text if token.text in _INNER_MARKS else None
        elif token.text == closing and not after.isalpha():
            closing = None
        elif closing:
            quoted.add(index)
    return quoted
