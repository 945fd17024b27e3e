"""Decide from all the sightings of a name what it names, if anything."""

from collections.abc import Iterator, Mapping, Sequence

from kg.model.names import GIVEN_NAMES, PARTICLES, TITLES
from kg.model.vocabulary import EntityType
from kg.reading.cast import junk, lexicon
from kg.reading.cast.casing import Casing
from kg.reading.cast.cues import (
    CHARACTER,
    FACTION,
    ITEM,
    LOCATION,
    LORE,
    Cue,
    is_visited,
    noun_type,
    speaks,
    type_cues,
)
from kg.reading.cast.form import Form, noun_of, singulars, takes_article
from kg.reading.cast.sighting import Name, Sighting

_PLACE_ENDINGS = tuple(
    "shire land ton ville burg burgh bury ford field mouth wick ham port dale pool stan town ia".split()
)
_LORE_ENDINGS = ("mancy", "ism", "ology", "craft")
_FOLLOWER_ENDINGS = ("mancers", "ists", "ites")
_PLACE_OPENERS = frozenset(
    "mount mt mont monte villa loch glen lake cape fort port castle rue isle hotel new river".split()
)
_NEVER_SURNAMES = frozenset("street road square avenue island station hotel college university".split())
_STYLES = frozenset("ladyship lordship majesty highness excellency eminence".split())
_LINKS = PARTICLES | {"st", "saint", "the"}
_MERE_ADDRESS = frozenset("lord mr mrs miss sir lady mother father".split())
# Sightings as a speaker that make a character of a word like "Friday" or "Winter".
_MIN_SPEECHES = 3
_MIN_FACTION_SIGHTINGS = 3
_OUTNUMBERED = 2
_FIRM_CUE = 1.5
# A name that is used as a place this often has its deeds counted at a fraction.
_PLACED_SHARE, _FIGURATIVE = 0.2, 0.3
_VISITED_SHARE = 0.25


def decide_types(
    forms: Mapping[Name, Sequence[Sighting]], casing: Casing, entries: Mapping[Name, EntityType]
) -> dict[Name, EntityType]:
    """The type of each name. Those that name nothing are left out."""
    types: dict[Name, EntityType] = {}
    personal_words: set[str] = set()
    by_noun: dict[tuple[str, ...], EntityType] = {
        (noun_of(name.words),): kind
        for name, kind in entries.items()
        if kind is not CHARACTER and len(name.words) > 1 and noun_type(noun_of(name.words))
    }
    # Long names come first: "Mr. Ash" and "Mary Ash" make it likely that "Ash" is a person.
    for name in sorted(forms, key=lambda name: (not name.title, -len(name.words))):
        form = Form(name, forms[name], personal_words)
        # Beside the Ash Guild, "the Guild" is that faction, whatever it says and does.
        is_shorthand = form.has_article and form.speeches < _MIN_SPEECHES and not junk.is_stray(form, casing)
        kind = (by_noun.get(name.words) if is_shorthand else None) or _decide(form, casing)
        if kind is CHARACTER and junk.is_figure_of_speech(form, casing):
            continue
        if kind:
            types[name] = kind
        if kind and kind is not CHARACTER and len(name.words) > 1 and noun_type(form.noun) is kind:
            by_noun.setdefault((form.noun,), kind)
        if kind is CHARACTER and "of" not in name.words and (name.title or len(name.words) > 1):
            personal_words.update(set(name.words[-1:] if form.has_article else name.words) - _LINKS)
    _settle_plurals(types, forms)
    _settle_members(types, forms)
    return types


def _settle_plurals(types: dict[Name, EntityType], forms: Mapping[Name, Sequence[Sighting]]) -> None:
    """Beside "the Warden", "the Wardens" are a faction. Beside "Mara", "Maras" is a slip."""
    people = {name: forms[name] for name, kind in types.items() if kind is CHARACTER and not name.title}
    for name, sightings in people.items():
        *rest, last = name.words
        singular = next(filter(None, (people.get(Name("", (*rest, word))) for word in singulars(last))), None)
        if not singular or last in GIVEN_NAMES:
            continue
        if takes_article(singular) and len(sightings) >= _MIN_FACTION_SIGHTINGS:
            types[name] = FACTION
        elif len(sightings) <= len(singular):
            del types[name]


def _settle_members(types: dict[Name, EntityType], forms: Mapping[Name, Sequence[Sighting]]) -> None:
    """Beside the much named "Wardens", "a Warden" is any of them."""
    for name in [name for name, kind in types.items() if kind is CHARACTER and len(name.words) == 1]:
        plural, sightings = Name(name.title, (f"{name.words[0]}s",)), forms[name]
        is_outnumbered = types.get(plural) is FACTION and len(forms[plural]) > _OUTNUMBERED * len(sightings)
        if is_outnumbered and not any(speaks(sighting.head) for sighting in sightings):
            types[name] = FACTION


def _decide(form: Form, casing: Casing) -> EntityType | None:
    if not form.words:
        return CHARACTER if _is_known_by_title(form) and not junk.is_passing_title(form, casing) else None
    if junk.is_passing_role(form, casing) or form.words[-1] in _STYLES:
        return None
    if form.title:
        return _type_of_titled(form)
    if not casing.english:
        if " ".join(form.words) in lexicon.PLACES:
            return LOCATION
        return None if junk.is_foreign_noun(form) else CHARACTER
    if junk.is_crowd(form, casing):
        return None
    if form.is_speaker and form.speeches >= _MIN_SPEECHES and not (form.is_family or _is_body(form)):
        return CHARACTER
    if junk.is_no_name(form) or junk.is_outcry(form, casing) or junk.is_passing_word(form, casing):
        return None
    kind, score = _best_type(form)
    if kind in (CHARACTER, LOCATION) and junk.is_abstraction(form):
        return None
    if kind is CHARACTER and form.is_plural and not (form.acts or form.is_personal or form.is_given_name):
        return None
    return kind if score >= junk.bar(form, kind, casing) else None


def _is_known_by_title(form: Form) -> bool:
    if form.is_speaker:
        return True
    is_rank = TITLES[form.title].gender is None
    return form.title not in _MERE_ADDRESS and form.count > 1 and (form.has_article or is_rank)


def _type_of_titled(form: Form) -> EntityType | None:
    last = form.words[-1]
    if last in ("god", "almighty", "jesus", "christ", "st") or (form.is_family and form.has_article):
        return None
    if form.has_article and form.noun in lexicon.FACTION_NOUNS:  # "the General Council"
        return FACTION
    if last not in lexicon.PLACE_NOUNS or form.title in ("mr", "mrs", "miss"):
        return CHARACTER
    is_place = last in _NEVER_SURNAMES or any("'s" in word for word in form.words)
    return LOCATION if is_place or (not form.acts and _best_type(form)[0] is LOCATION) else CHARACTER


def _best_type(form: Form) -> tuple[EntityType, float]:
    scores = dict.fromkeys(EntityType, 0.0)
    scores[CHARACTER] = 0 if form.has_article else 0.4
    placings = 0
    for sighting in form.sightings:
        cues = [*type_cues(sighting), *_list_cues(sighting, form.personal_words)]
        placings += any(kind is LOCATION and weight >= _FIRM_CUE for kind, weight in cues)
        for kind, weight in cues:
            scores[kind] += weight
    if _is_body(form):
        scores[CHARACTER], scores[LOCATION] = 0, scores[LOCATION] / 2
    elif placings >= max(2, _PLACED_SHARE * form.count) and not _seems_human(form):
        # A land wants, fears and owns things too, but nobody lives in a person.
        scores[CHARACTER] *= _FIGURATIVE
    # The words of the name count for more in a book, but for less than its many sightings.
    scale = max(1.0, form.count / 5) ** 0.7
    for kind, weight in (*_name_cues(form), *_noun_cues(form)):
        scores[kind] += weight * scale
    return max(scores.items(), key=lambda item: item[1])


def _is_body(form: Form) -> bool:
    """ "The Council" may say and do what a person does."""
    is_collective = form.noun in lexicon.FACTION_NOUNS and noun_type(form.noun) is FACTION
    return form.has_article and is_collective


def _seems_human(form: Form) -> bool:
    return form.is_speaker or form.is_given_name or form.is_personal


def _list_cues(sighting: Sighting, personal_words: set[str]) -> Iterator[Cue]:
    """Names in a list are of one type."""
    head = sighting.head
    fellow = head.head if head.dep == "conj" else head.child("conj")
    if fellow is None or not fellow.text.istitle():
        return
    if fellow.lower in lexicon.PLACES or fellow.lower in lexicon.PLACE_NOUNS:
        yield LOCATION, 1.5
    elif fellow.lower in personal_words or fellow.lower in GIVEN_NAMES:
        yield CHARACTER, 1.5


def _name_cues(form: Form) -> Iterator[Cue]:
    if " ".join(form.words) in lexicon.PLACES or (len(form.words) > 1 and form.noun in _NEVER_SURNAMES):
        yield LOCATION, 5
    if form.is_given_name:
        yield CHARACTER, 4 if len(form.words) == 1 else 5 + 2 * (form.words[-1] in form.personal_words)
    elif form.is_personal and not form.has_article:
        yield CHARACTER, 2.5


def _noun_cues(form: Form) -> Iterator[Cue]:
    noun, is_phrase = form.noun, len(form.words) > 1
    kind = next(filter(None, map(noun_type, (noun, *singulars(noun)))), None)
    if kind is CHARACTER and noun not in lexicon.PERSON_NOUNS:
        kind = FACTION
    is_sign = form.has_article and sum(map(is_visited, form.sightings)) >= _VISITED_SHARE * form.count
    if is_sign and kind in (None, ITEM, CHARACTER) and noun not in lexicon.VESSELS:
        yield LOCATION, 4.5
    elif kind and (is_phrase or form.has_article):
        yield kind, 4.5 if is_phrase else 3.5
    elif is_phrase and form.words[0] in _PLACE_OPENERS:
        yield LOCATION, 4
    elif noun.endswith(_LORE_ENDINGS):
        yield LORE, 4
    elif noun.endswith(_FOLLOWER_ENDINGS):
        yield FACTION, 4
    elif noun.endswith(_PLACE_ENDINGS) or form.words[0] in ("st", "saint"):
        yield LOCATION, 1
    elif form.has_article and form.is_plural:
        yield FACTION, 1 if form.count == 1 else 3
    elif form.has_article and all(map(_is_emphasised, form.sightings)):
        yield ITEM, 3  # a ship or a book


def _is_emphasised(sighting: Sighting) -> bool:
    return sighting.scene.parsed.text[sighting.end : sighting.end + 1] in ("_", "*")
