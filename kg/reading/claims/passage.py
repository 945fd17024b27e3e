"""A scene as the rules ask about it: who a word stands for, and what they may be called so far."""

from collections.abc import Iterator

from kg.model.reading import Mention, MentionKind, Speech
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.claims.clarity import Clarity
from kg.reading.claims.memory import SITING, Memory
from kg.reading.claims.speakers import Speakers
from kg.reading.claims.words import words
from kg.reading.discourse.words import FIRST_PERSON, PERSON_NOUNS, THIRD_PERSON
from kg.reading.tokens import Token

_RIVAL_REACH = 30  # tokens
_BOUND_REACH = 8  # tokens
# After these, "his" is as likely someone else's.
_NOTICING = words("be see notice watch hear know meet eye admire recognise recognize")
_ARTICLES = ("the ", "a ", "an ")


class Passage:
    def __init__(self, book: Book, scene: Scene, memory: Memory, clarity: Clarity) -> None:
        self.scene = scene
        self.memory = memory
        self.entities = book.entities
        self.tokens = scene.parsed.tokens
        self._speakers = Speakers(scene)
        self._doubtful = clarity.doubtful_tokens(scene) | self._speakers.doubtful_tokens()
        self.past_tense = _is_told_in_past(scene)
        # Where the scene has last shown each character.
        self.places: dict[str, str] = {}
        for mention in sorted(scene.found.mentions, key=lambda mention: mention.start):
            if mention.name:
                memory.names.setdefault((mention.entity, mention.name), (scene.index, mention.end))

    def mention(self, token: Token) -> Mention | None:
        return None if token.index in self._doubtful else self.scene.mention_at.get(token.index)

    def is_name(self, token: Token) -> bool:
        mention = self.mention(token)
        return mention is not None and mention.kind is MentionKind.NAME

    def first_token(self, token: Token) -> Token:
        """The first word of the mention that a word is part of."""
        mention = self.mention(token)
        while mention and token.start > mention.start:
            token = self.tokens[token.index - 1]
        return token

    def entity(self, token: Token | None, *types: EntityType) -> str | None:
        """The entity that a word stands for, if it is of one of the types (of any, if none is given)."""
        if token is None:
            return None
        mention = self.mention(token)
        key = mention.entity if mention else None
        return key if key and (not types or self.entities[key].type in types) else None

    def character(self, token: Token | None) -> str | None:
        return self.entity(token, EntityType.CHARACTER)

    def is_firm(self, token: Token) -> bool:
        """A name, the narrator's "my", or the "his" of "Oren drew his sword", with nobody else between."""
        if self.is_name(token) or self._narrates(token):
            return True
        who = self.character(token) if token.tag == "PRP$" else None
        first = max(token.sentence.tokens[0].index, token.index - _BOUND_REACH)
        for word in reversed(self.tokens[first : token.index]):
            if (
                word.index in self.scene.mention_at
                or word.lower in THIRD_PERSON
                or word.lemma in PERSON_NOUNS
            ):
                is_doer = word.dep == "nsubj" and word.head.lemma not in _NOTICING and not _is_urged(word)
                return who is not None and is_doer and self.is_name(word) and self.character(word) == who
        return False

    def is_unrivalled(self, token: Token) -> bool:
        """A name, or a pronoun with nobody else of its gender in the words before it."""
        who = self.character(token)
        if who is None or self.is_firm(token) or token.lower not in THIRD_PERSON:
            return who is not None
        for word in self.tokens[max(0, token.index - _RIVAL_REACH) : token.index]:
            mention = self.scene.mention_at.get(word.index)
            if mention and mention.entity != who and word.lower not in FIRST_PERSON:
                rival = self.entities[mention.entity]
                if rival.type is EntityType.CHARACTER and rival.gender in (None, THIRD_PERSON[token.lower]):
                    return False
        return True

    def speech(self, token: Token) -> Speech | None:
        index = self.scene.speech_at.get(token.index)
        return None if index is None else self.scene.found.speech[index]

    def speaker(self, token: Token) -> str | None:
        """Who says a word, unless that is only a guess among several."""
        speech = self.speech(token)
        return speech.speaker if speech and self._speakers.is_sure(token.index) else None

    def has_speech_tag(self, token: Token) -> bool:
        return self.scene.speech_at.get(token.index) in self._speakers.tagged

    def same_voice(self, a: Token, b: Token) -> bool:
        return self.scene.speech_at.get(a.index) == self.scene.speech_at.get(b.index)

    def run(self, token: Token) -> list[Token]:
        """The stretch of a word's sentence that no quotation mark parts from it."""
        sentence = token.sentence.tokens
        first = last = token.index
        while first > sentence[0].index and self.same_voice(self.tokens[first - 1], token):
            first -= 1
        while last < sentence[-1].index and self.same_voice(self.tokens[last + 1], token):
            last += 1
        return self.tokens[first : last + 1]

    def word(self, token: Token, distance: int) -> str:
        """The word so many tokens after this one, or before it."""
        index = token.index + distance
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""

    def words_after(self, token: Token, count: int) -> str:
        return " ".join(self.word(token, distance + 1) for distance in range(count))

    def name(self, entity: str, at: Token) -> str | None:
        """The best name that the text has used by the end of this word, fit to stand in a sentence."""
        mention = self.mention(at)
        end = mention.end if mention else at.end
        now = (self.scene.index, max(end, self.introduction(at)) if entity == self.speaker(at) else end)
        for name in self.entities[entity].names:
            told = self.memory.names.get((entity, name))
            if told and told <= now:
                return _with_article(name, (entity, name) in self.memory.definite)
        return "the narrator" if entity == self.scene.found.viewpoint and self._narrates(at) else None

    def preposition(self, place: str) -> str:
        """Whether the book more often has people "at" a place, "in" it or "on" it."""
        return max(SITING, key=lambda word: self.memory.prepositions[place, word])

    def introduction(self, token: Token) -> int:
        """Where a word's speaker is first named, if that is in its own sentence, as in a speech tag; or 0."""
        speaker = self.speaker(token)
        names = self.entities[speaker].names if speaker else []
        told = (self.memory.names.get((speaker or "", name)) for name in names)
        scene, end = min(filter(None, told), default=(-1, 0))
        return end if scene == self.scene.index and token.end < end <= token.sentence.end else 0

    def _narrates(self, token: Token) -> bool:
        return token.lower in ("i", "me", "my") and self.speech(token) is None


def _is_urged(subject: Token) -> bool:
    """In "Oren got Tam to sell his horse", the horse may be Oren's."""
    return subject.head.dep in ("ccomp", "xcomp") and subject.head.tag == "VB"


def _with_article(name: str, needs_one: bool) -> str:
    if name.lower().startswith(_ARTICLES):
        return name[0].lower() + name[1:]
    return f"the {name}" if needs_one or name.islower() else name


def _is_told_in_past(scene: Scene) -> bool:
    tags = [token.tag for token in scene.parsed.tokens if token.index not in scene.speech_at]
    return tags.count("VBD") >= tags.count("VBZ") + tags.count("VBP")


def conjuncts(token: Token) -> Iterator[Token]:
    """A word and those joined to it by "and"."""
    yield token
    for child in token.children:
        if child.dep == "conj":
            yield from conjuncts(child)
