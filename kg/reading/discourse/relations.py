"""Who "her mother" or "the miller" is, from what the book says and from the forms of names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg.model.reading import ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.discourse import words
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole, is_entity

# A person has one of each of these, so knowing one settles every later mention.
_SOLE_RELATIONS = frozenset("mother father wife husband stepmother stepfather".split())
_CONVERSE = {
    "wife": {words.MALE: "husband"},
    "husband": {words.FEMALE: "wife"},
    "son": {words.FEMALE: "mother", words.MALE: "father"},
    "daughter": {words.FEMALE: "mother", words.MALE: "father"},
    "sister": {words.FEMALE: "sister", words.MALE: "brother"},
    "brother": {words.FEMALE: "sister", words.MALE: "brother"},
    "mother": {words.FEMALE: "daughter", words.MALE: "son"},
    "father": {words.FEMALE: "daughter", words.MALE: "son"},
}
_SHORT_TITLES = {"dr": "doctor", "prof": "professor", "capt": "captain", "col": "colonel", "sgt": "sergeant"}
_WIFE_TITLES = {"mr": "mrs", "sir": "lady", "lord": "lady", "monsieur": "madame", "herr": "frau", "dr": "mrs"}


def relation_of(phrase: Phrase) -> str:
    return words.SAME_RELATION.get(phrase.head.lower, phrase.head.lower)


def _nouns_in(name: str) -> list[str]:
    return [_SHORT_TITLES.get(word.rstrip("."), word) for word in name.lower().split()]


def apposed_phrase(people: ScenePeople, phrase: Phrase) -> Phrase | None:
    """The phrase that a description only describes: Ann, in "her sister Ann" or "Ann was a nurse"."""
    head = phrase.head
    if head.dep == "attr" and not head.head.child("neg"):
        other = head.head.child("nsubj")
    else:
        other = head.head if head.dep == "appos" else head.child("appos")
    found = people.at.get(other.index) if other else None
    if found is None or found.quote != phrase.quote or found.role is SyntacticRole.ADDRESS:
        return None
    if found.gender and phrase.gender and found.gender != phrase.gender:
        return None
    return found if head.dep == "attr" or found.form is PhraseForm.NAME else None


class Description(NamedTuple):
    """What the text calls a character: "sister", and whose, in "her sister Ann"."""

    who: str
    noun: str
    owner: str | None


def find_descriptions(people: ScenePeople) -> Iterator[Description]:
    for phrase in people.phrases:
        if phrase.form not in (PhraseForm.DEFINITE, PhraseForm.POSSESSED, PhraseForm.INDEFINITE):
            continue
        named = apposed_phrase(people, phrase)
        if named and named.who and is_entity(named.who):
            owner = people.owner_of(phrase)
            whose = owner.who if owner and is_entity(owner.who) and owner.who != named.who else None
            yield Description(named.who, phrase.head.lower, whose)


class KnownRelations:
    """The relatives and describing nouns known for each character, for resolving descriptions."""

    def __init__(self, entities: Iterable[ReadEntity]) -> None:
        characters = [entity for entity in entities if entity.type is EntityType.CHARACTER]
        self._genders = {entity.key: entity.gender for entity in characters}
        self._relatives: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._nouns: set[tuple[str, str]] = set()
        self._guess_families(characters)

    def learn(self, descriptions: Iterable[Description]) -> None:
        for who, noun, owner in descriptions:
            self._nouns.add((who, noun))
            if owner:
                self._add(owner, words.SAME_RELATION.get(noun, noun), who, weight=2)

    def is_called(self, who: str, noun: str) -> bool:
        return (who, noun) in self._nouns

    def may_be(self, owner: str, relation: str) -> list[str]:
        return list(self._relatives.get((owner, relation), ()))

    def sole(self, owner: str, relation: str) -> str | None:
        known = self._relatives.get((owner, relation))
        return known.most_common(1)[0][0] if known and relation in _SOLE_RELATIONS else None

    def _add(self, owner: str, relation: str, relative: str, *, weight: int) -> None:
        self._relatives[owner, relation][relative] += weight
        converse = _CONVERSE.get(relation, {}).get(self._genders.get(owner) or "")
        if converse:
            self._relatives[relative, converse][owner] += weight

    def _guess_families(self, characters: list[ReadEntity]) -> None:
        """Mr. and Mrs. Vale are a couple, and whoever else is a Vale is taken for their child."""
        titled: dict[tuple[str, str], str] = {}
        families: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for entity in characters:
            self._nouns.update((entity.key, word) for name in entity.names for word in _nouns_in(name))
            for parts in (name.lower().replace(".", "").split() for name in entity.names):
                if len(parts) > 1:
                    titled.setdefault((parts[0], " ".join(parts[1:])), entity.key)
                    families[parts[-1]][entity.key] = None
        for (title, surname), husband in titled.items():
            wife = titled.get((_WIFE_TITLES.get(title, ""), surname))
            if wife is None or wife == husband:
                continue
            self._add(husband, "wife", wife, weight=3)
            self._relatives[wife, "husband"][husband] += 1
            for child in families.get(surname, ()):
                if child not in (husband, wife):
                    self._add(child, "mother", wife, weight=1)
                    self._add(child, "father", husband, weight=1)
