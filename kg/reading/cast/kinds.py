"""Decide from all the sightings of a name what it names, if anything."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kg.model.vocabulary import EntityType
from kg.reading.cast import lexicon
from kg.reading.cast.casing import Casing
from kg.reading.cast.cues import (
    CHARACTER,
    FACTION,
    ITEM,
    LOCATION,
    LORE,
    gender_cues,
    noun_type,
    speaks,
    type_cues,
)
from kg.reading.cast.lexicon import FEMALE, MALE
from kg.reading.cast.sighting import Name, Sighting

_ARTICLES = frozenset(["the", "a", "an", "this", "that", "every", "some", "no", "these", "those"])
_PLACE_ENDINGS = tuple(
    "shire land ton ville burg burgh bury ford field mouth wick ham port dale pool stan town ia".split()
)
_ADJECTIVE_ENDINGS = ("ian", "ish", "ic", "ese", "ean")
_LORE_ENDINGS = ("mancy", "ism", "ology", "craft")
_PLACE_OPENERS = frozenset("mount mt lake cape fort port castle rue isle hotel new river".split())
# Sightings as a speaker that make a character of a word like "Sunday" or "Death".
_MIN_SPEECHES = 3
_MIN_COMMON_WORD_SIGHTINGS = 3
# A book gives this many sightings enough weight to overrule the shape of the name.
_SHAPE_WEIGHT = 5.0
# In a text of more tokens than this, a word that is seen once or twice must show what it names.
_LONG_TEXT = 8000


def decide_types(forms: Mapping[Name, Sequence[Sighting]], casing: Casing) -> dict[Name, EntityType]:
    """The type of each name. Those that name nothing are left out."""
    types: dict[Name, EntityType] = {}
    personal: set[str] = set()
    # Long names come first: "Mr. Ash" and "Mary Ash" make it likely that "Ash" is a person.
    for name in sorted(forms, key=lambda name: (not name.title, -len(name.words))):
        form = _Form(name, forms[name], casing, personal)
        kind = form.decide()
        if kind:
            types[name] = kind
        if kind is CHARACTER and "of" not in name.words and (name.title or len(name.words) > 1):
            personal.update(name.words[-1:] if form.has_article else name.words)
    for name in [name for name in types if types[name] is CHARACTER and _is_plural(name, types)]:
        singular = next(filter(None, (forms.get(other) for other in _singular_names(name))))
        if takes_article(singular) and len(forms[name]) >= _MIN_COMMON_WORD_SIGHTINGS:
            types[name] = FACTION
        elif len(forms[name]) <= len(singular):
            del types[name]
    return types


def _singular_names(name: Name) -> list[Name]:
    words = sorted(_singulars(name.words[-1])) if name.words and not name.title else []
    return [Name("", (*name.words[:-1], word)) for word in words]


def _is_plural(name: Name, types: Mapping[Name, EntityType]) -> bool:
    is_given = bool(name.words) and name.words[-1] in lexicon.GIVEN_NAMES
    return not is_given and any(types.get(other) is CHARACTER for other in _singular_names(name))


class _Form:
    def __init__(self, name: Name, sightings: Sequence[Sighting], casing: Casing, personal: set[str]) -> None:
        self.name = name
        self.words = name.words
        self.sightings = sightings
        self.casing = casing
        self.personal = personal
        self.is_personal = bool(name.words) and (name.words[0] in personal or name.words[-1] in personal)
        self.is_family = bool(name.words) and _singulars(name.words[-1]) & personal
        self.count = len(sightings)
        self.speeches = sum(speaks(sighting.head) and not sighting.spoken for sighting in sightings)
        self.has_article = takes_article(sightings)

    def decide(self) -> EntityType | None:
        if not self.words:
            return CHARACTER if self._is_bare_title() else None
        if self.name.title:
            return self._titled()
        if not self.casing.english:
            return LOCATION if " ".join(self.words) in lexicon.PLACES else CHARACTER
        if self.speeches >= _MIN_SPEECHES and self.speeches * 20 > self.count:
            return CHARACTER
        if self._is_no_name():
            return None
        scores = self._scores()
        kind = max(scores, key=lambda kind: scores[kind])
        return kind if scores[kind] >= self._bar(kind) else None

    def _is_bare_title(self) -> bool:
        if self.speeches * 20 > self.count:
            return True
        if self.name.title in ("lord", "mr", "mrs", "miss", "sir", "lady", "mother", "father"):
            return False
        return self.count >= 2 and (self.has_article or lexicon.TITLES[self.name.title].gender is None)

    def _titled(self) -> EntityType | None:
        last = self.words[-1]
        if last in ("god", "almighty", "jesus", "christ") or (self.is_family and self.has_article):
            return None
        if self.words[0] == "of" and self.count == 1 and self.casing.length > _LONG_TEXT:
            return None
        if last in lexicon.PLACE_NOUNS and (
            "'s" in self.words[0] or self.words[0] == "'s" or self._is_place()
        ):
            return LOCATION
        return CHARACTER

    def _is_place(self) -> bool:
        cues = _total(cue for sighting in self.sightings for cue in type_cues(sighting))
        return self.name.title not in ("mr", "mrs", "miss") and cues[LOCATION] > cues[CHARACTER]

    def _is_no_name(self) -> bool:
        words = self.words
        if all(word in lexicon.INVOKED or word in ("of", "good") for word in words):
            return not (words[0] in lexicon.GIVEN_NAMES and self._acts())
        if all(_singulars(word) & lexicon.PEOPLES or word in lexicon.PEOPLES for word in words):
            return True
        if words[-1].endswith(("man", "men")) and words[-1][:-3] in lexicon.PEOPLES:
            return True
        if words[0] in lexicon.CALENDAR or _singulars(words[0]) & lexicon.CALENDAR:
            return not (words[0] in lexicon.GIVEN_NAMES and (len(words) > 1 or self._acts()))
        if self.is_family and (self.has_article or not self.is_personal):
            return True
        if all(sighting.last.pos in ("ADJ", "VERB", "ADV", "INTJ") for sighting in self.sightings) and not (
            self.is_personal
            or words[0] in lexicon.GIVEN_NAMES
            or self._acts()
            or " ".join(words) in lexicon.PLACES
        ):
            return lexicon.in_dictionary(words[-1]) or words[-1].endswith(_ADJECTIVE_ENDINGS)
        # An adjective: "Venetian blinds".
        modifies = sum(
            s.head.dep in ("amod", "compound", "nmod") and s.after() != "'s" for s in self.sightings
        )
        if len(words) > 1 or self.is_personal:
            return modifies == self.count and not self._shape()
        return modifies > 0.7 * self.count and not self._shape()

    def _acts(self) -> bool:
        return any(s.head.dep == "nsubj" and s.head.head.lemma in lexicon.LIVING for s in self.sightings) or (
            self.speeches > 0
        )

    def _scores(self) -> dict[EntityType, float]:
        scores = _total(cue for sighting in self.sightings for cue in type_cues(sighting))
        for kind, weight in self._shape().items():
            scores[kind] += weight * max(1.0, self.count / _SHAPE_WEIGHT) ** 0.7
        for sighting in self.sightings:
            if kind := self._fellow_type(sighting):
                scores[kind] += 1.5
        if not self.has_article:
            scores[CHARACTER] += 0.4
        return scores

    def _fellow_type(self, sighting: Sighting) -> EntityType | None:
        """Names in a list are of one type."""
        head = sighting.head
        fellow = head.head if head.dep == "conj" else head.child("conj")
        if fellow is None or not fellow.text.istitle():
            return None
        if fellow.lower in lexicon.PLACES or fellow.lower in lexicon.PLACE_NOUNS:
            return LOCATION
        return CHARACTER if fellow.lower in self.personal or fellow.lower in lexicon.GIVEN_NAMES else None

    def _shape(self) -> dict[EntityType, float]:
        """What the words of the name say by themselves."""
        words = self.words
        noun = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
        found: dict[EntityType, float] = defaultdict(float)
        if " ".join(words) in lexicon.PLACES:
            found[LOCATION] += 5
        if words[0] in lexicon.GIVEN_NAMES and not self.has_article:
            found[CHARACTER] += 4 if len(words) == 1 else 5 + 2 * (words[-1] in self.personal)
        elif self.is_personal and not self.has_article:
            found[CHARACTER] += 2.5
        kind = noun_type(noun) or next(filter(None, map(noun_type, sorted(_singulars(noun)))), None)
        if kind is CHARACTER and noun not in lexicon.PERSON_NOUNS:
            kind = FACTION
        if kind and (len(words) > 1 or self.has_article):
            found[kind] += 4.5 if len(words) > 1 else 3.5
        elif len(words) > 1 and words[0] in _PLACE_OPENERS:
            found[LOCATION] += 4
        elif words[0] in ("st", "saint"):
            found[LOCATION] += 0.5
        elif noun.endswith(_LORE_ENDINGS):
            found[LORE] += 4
        elif noun.endswith(_PLACE_ENDINGS):
            found[LOCATION] += 0.8
        elif self.has_article and self.sightings[0].last.tag in ("NNPS", "NNS"):
            found[FACTION] += 1
        elif self.has_article and all(map(_is_emphasised, self.sightings)):
            found[ITEM] += 3
        return found

    def _bar(self, kind: EntityType) -> float:
        """The score that a name needs. Everyday words take capitals for many reasons, so they need more."""
        words = [word for word in self.words if word not in ("of", "the")]
        if words[0] in lexicon.GIVEN_NAMES and not self.has_article:
            return 1.0
        common = all(self.casing.is_common(word) for word in words)
        if len(words) == 1 and common and not self.is_personal:
            few = self.count < _MIN_COMMON_WORD_SIGHTINGS and not self.speeches
            return float("inf") if few else max(5.0, 0.6 * self.count)
        if self.has_article:
            indefinite = sum(sighting.before() in ("a", "an") for sighting in self.sightings)
            if 2 * indefinite > self.count and not self.speeches:
                return float("inf")
            everyday = all(self.casing.lower_count(word) for word in words)
            return max(3.0, 0.5 * self.count) if kind is CHARACTER else 3.0 if everyday else 1.5
        is_long = self.casing.length > _LONG_TEXT
        if self.is_personal:
            return 0.4
        if all(self.casing.lower_count(word) for word in words):
            return 3.5 if is_long else 1.8
        if not is_long:
            return 0.7 if all(map(lexicon.in_dictionary, words)) else 0.4
        if all(map(lexicon.in_dictionary, words)):
            return 2.5
        return 0.4 if len(words) > 1 else 1.0


def decide_gender(sightings: Sequence[Sighting], *, min_votes: int) -> str | None:
    votes: dict[str, float] = {FEMALE: 0.0, MALE: 0.0}
    names = Counter(sighting.name for sighting in sightings)
    for name in names:
        if name.gender:
            return name.gender
    for name in names:
        if name.words and (gender := lexicon.GIVEN_NAMES.get(name.words[0])):
            votes[gender] += 4
        elif name.words and (gender := lexicon.NOUN_GENDERS.get(name.words[-1].split("-")[-1])):
            votes[gender] += 4
    for sighting in sightings:
        for gender, weight in gender_cues(sighting):
            votes[gender] += weight
    gender = max(votes, key=lambda gender: votes[gender])
    return (
        gender
        if 2 * votes[gender] - sum(votes.values()) >= max(min_votes, 0.3 * sum(votes.values()))
        else None
    )


def _total(cues: Iterable[tuple[EntityType, float]]) -> dict[EntityType, float]:
    scores = dict.fromkeys(EntityType, 0.0)
    for kind, weight in cues:
        scores[kind] += weight
    return scores


def takes_article(sightings: Sequence[Sighting]) -> bool:
    return 2 * sum(map(_has_article, sightings)) > len(sightings)


def _has_article(sighting: Sighting) -> bool:
    if sighting.first.lower == "the":
        return True
    before = sighting.before()
    if before in ("the", "a", "an"):
        return sighting.head.dep not in ("compound", "amod", "nmod") or sighting.after() == "'s"
    article = sighting.head.child("det")
    return article is not None and article.lower in _ARTICLES


def _is_emphasised(sighting: Sighting) -> bool:
    return sighting.scene.parsed.text[sighting.end : sighting.end + 1] in ("_", "*")


def _singulars(word: str) -> set[str]:
    return {word[: -len(ending)] for ending in ("s", "es") if word.endswith(ending)}
