"""One scene as the readers of details ask about it: whose a thing is, and what a pronoun stands for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.reading import ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import BookScene
from kg.reading.claims.candidates import quote_span
from kg.reading.claims.kinship import kin_word, role_of
from kg.reading.details import grammar
from kg.reading.details.grammar import NOUNS, clause_head, lemma, subject_of
from kg.reading.discourse.words import PERSON_NOUNS
from kg.reading.encoder.marks import NO_WORD, Mark
from kg.reading.encoder.scheme import KINDS, TYPES, StatementKind
from kg.reading.pronouns import THIRD_PERSON
from kg.reading.tokens import Token

# In tokens: how far a detail's terms reach, and how far back a pronoun's noun may be.
_TERM_REACH = 12
_PRONOUN_REACH = 120
_NOUNS_GUESSED = 2
_LIKELY = 0.5
_WITHOUT_TERMS = (Aspect.ACT, Aspect.USE, Aspect.GENDER)
_ITEM = TYPES.index(EntityType.ITEM)


class DetailScene:
    def __init__(self, scene: BookScene, entities: Mapping[str, ReadEntity]) -> None:
        self.scene = scene
        self.tokens = scene.parsed.tokens
        self._entities = entities
        self._cue_sets: dict[frozenset[Cue], frozenset[Cue]] = {}

    @cached_property
    def _marks(self) -> dict[int, list[tuple[Mark, float]]]:
        """By token index: the statements that may have the word, each with the chance that it does."""
        marks = defaultdict(list)
        for mark in self.scene.marks.statements:
            if mark.change is None:
                for index, share in (dict(mark.wording) | {mark.anchor: 1.0}).items():
                    marks[index].append((mark, share))
        return marks

    def type_of(self, token: Token) -> EntityType | None:
        mention = self.scene.mention_at.get(token.index)
        return self._entities[mention.entity].type if mention else None

    def mention(self, token: Token | None) -> int | None:
        found = token and self.scene.mention_at.get(token.index)
        return found.start if found else None

    def is_spoken(self, token: Token) -> bool:
        return token.index in self.scene.speech_at

    def is_person(self, token: Token) -> bool:
        return self.type_of(token) is EntityType.CHARACTER

    def is_name_of_person(self, token: Token) -> bool:
        return token.text[0].isupper() and self.is_person(token)

    def person(self, token: Token | None) -> Token | None:
        """The character's mention. An unresolved "he" or "she" takes the nearest resolved one."""
        if token is None or self.is_person(token):
            return token
        if not (gender := THIRD_PERSON.get(token.lower)):
            return None
        near = self.tokens[max(token.index - _PRONOUN_REACH, 0) : token.sentence.tokens[-1].index]
        alike = (
            other
            for other in near
            if other.sentence.paragraph == token.sentence.paragraph
            and THIRD_PERSON.get(other.lower) == gender
            and self.is_person(other)
        )
        return min(alike, key=lambda other: abs(other.index - token.index), default=None)

    def doer(self, token: Token) -> Token | None:
        return self.person(subject_of(clause_head(token)))

    def owner(self, noun: Token) -> Token | None:
        """Who has it: "her van", "the eyes of Tam", "Tam had a van", "a man with blue eyes"."""
        if possessor := noun.child("poss"):
            return self.person(possessor)
        for word in noun.children:
            if word.lower == "of" and (of := word.child("pobj")) and self.is_person(of):
                return of
        while noun.dep in ("conj", "appos") and noun.head.pos == "NOUN":
            noun = noun.head
        if noun.dep == "dobj" and noun.head.lemma in ("have", "own"):
            return self.doer(noun)
        if noun.dep == "pobj" and noun.head.lower == "with":
            host = noun.head.head
            return self.person(host) or (self.doer(noun) if self._is_predicate(host) else None)
        return None

    def _is_predicate(self, word: Token) -> bool:
        while word.dep == "conj":
            word = word.head
        return word.lemma == "be" or word.dep in ("attr", "acomp")

    def things(self, token: Token | None) -> list[tuple[Token, bool]]:
        """The nouns that a word may stand for, each with whether it is only a guess."""
        if token is None:
            return []
        if token.pos in NOUNS:
            return [(token, False)]
        if token.tag == "WDT" and clause_head(token).dep == "relcl":
            return [(clause_head(token).head, False)]
        if token.lower not in ("it", "its", "they", "them") and self.type_of(token) is not EntityType.ITEM:
            return []
        word, seen = token, {token.index}
        while (choices := self.scene.marks.antecedents.get(word.index)) and choices[0][0] not in seen:
            if choices[0][0] == NO_WORD or choices[0][1] < _LIKELY:
                break
            word = self.tokens[choices[0][0]]
            seen.add(word.index)
            if word.pos in NOUNS and self.item_chance(word) >= _LIKELY:
                return [(word, False)]
        return [(noun, True) for noun in self._salient_nouns(token)]

    def item_chance(self, noun: Token) -> float:
        if self.type_of(noun) is EntityType.ITEM:
            return 1.0
        chances = self.scene.marks.nouns.get(noun.index)
        return chances[_ITEM] if chances else 0.0

    def _salient_nouns(self, pronoun: Token) -> list[Token]:
        """The nouns before a pronoun that are nearest, likeliest to be objects, and no mere adjuncts."""
        is_plural = pronoun.lower in ("they", "them")
        scores = {
            word: self.item_chance(word) * 2 + (word.dep != "pobj") / 2 - distance / _PRONOUN_REACH * 2
            for word in self.tokens[max(pronoun.index - _PRONOUN_REACH, 0) : pronoun.index]
            if (distance := pronoun.index - word.index)
            and (word.pos == "NOUN" or (word.pos == "PROPN" and self.type_of(word) is EntityType.ITEM))
            and word.dep not in ("compound", "npadvmod", "poss")
            and grammar.is_plural(word) == is_plural
            and lemma(word) not in PERSON_NOUNS
        }
        best = {lemma(word): word for word in sorted(scores, key=scores.__getitem__)}
        return sorted(best.values(), key=scores.__getitem__, reverse=True)[:_NOUNS_GUESSED]

    def marked_subjects(self, token: Token) -> Iterator[Token]:
        """What the trained reader takes the statements that have this word to be about."""
        for mark, share in self._marks.get(token.index, ()):
            if share >= _LIKELY and mark.subject[0][0] != NO_WORD:
                yield self.tokens[mark.subject[0][0]]

    def marked_person(self, token: Token) -> Token | None:
        return next(filter(None, map(self.person, self.marked_subjects(token))), None)

    def weight(self, token: Token, *kinds: StatementKind) -> float:
        """The chance that the word is in a lasting statement of one of the kinds (of any, if none)."""
        chances = (
            mark.chance * share * (sum(mark.kinds[KINDS.index(kind)] for kind in kinds) if kinds else 1)
            for mark, share in self._marks.get(token.index, ())
        )
        return max(chances, default=0.0)

    def terms(self, words: Iterable[Token]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(lemma(word) for word in words if grammar.is_content(word)))

    def detail(
        self,
        aspect: Aspect,
        word: Token,
        *values: str,
        noun: Token | None = None,
        called: str | None = None,
        owner: Token | None = None,
        thing: Token | None = None,
        pronoun: Token | None = None,
        verb: Token | None = None,
        terms: tuple[str, ...] | None = None,
        weight: float | None = None,
        cues: Iterable[Cue] = (),
        clause: Token | None = None,
    ) -> ReadDetail:
        """`called` is the noun's lemma, where no token has it. The owner is the noun's, unless given."""
        verb = verb or clause_head(word)
        owner = owner or (noun and self.owner(noun))
        found = {*cues, *grammar.clause_cues(verb), *(grammar.noun_cues(noun) if noun else ())}
        if self.is_spoken(word):
            found.add(Cue.SPOKEN)
        if owner and owner.pos == "PRON":
            found.add(Cue.BY_PRONOUN)
        if noun and role_of(kin_word(noun)):
            found.add(Cue.RELATIVE)
            called = called or kin_word(noun)
        sentence = word.sentence.tokens
        if terms is None and aspect not in _WITHOUT_TERMS:
            near = (one for one in sentence if 0 < abs(one.index - word.index) <= _TERM_REACH)
            terms = self.terms(one for one in near if not self.is_name_of_person(one))
        frozen = frozenset(found)
        return ReadDetail(
            aspect,
            values,
            (word.start, word.end),
            grammar.clause_span(clause or word),
            quote_span(sentence, [word]),
            self._cue_sets.setdefault(frozen, frozen),
            called or (lemma(noun) if noun else ""),
            grammar.modifiers_of(noun) if noun else (),
            lemma(verb),
            terms or (),
            self.mention(thing or noun),
            self.mention(owner),
            self.mention(self.doer(verb)),
            (pronoun.start, pronoun.end) if pronoun else None,
            round(self.weight(word) if weight is None else weight, 2),
        )
