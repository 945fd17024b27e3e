"""Decide the entity type of each name from all its occurrences, or that it is not a name."""

from collections.abc import Mapping, Sequence

from kg.model.names import GIVEN_NAMES, PARTICLES, TITLES
from kg.model.vocabulary import EntityType
from kg.reading.cast import junk, lexicon
from kg.reading.cast.casing import Capitalisation
from kg.reading.cast.cues import CHARACTER, FACTION, ITEM, LOCATION, LORE, describing_nouns, noun_type, speaks
from kg.reading.cast.name_usage import NameUsage, noun_of, singulars, takes_article
from kg.reading.cast.occurrence import FoldedName, NameOccurrence

_HONORIFICS = frozenset("ladyship lordship majesty highness excellency eminence".split())
_NAME_PARTICLES = PARTICLES | {"st", "saint", "the"}
_FORMS_OF_ADDRESS = frozenset("lord mr mrs miss sir lady mother father".split())
# Occurrences as a speaker that make a character of a word like "Friday" or "Winter".
_MIN_SPEECHES = 3
_MIN_FACTION_OCCURRENCES = 3
_MIN_PLURAL_RATIO = 2
# The network's chance that a word is a name: enough for a speaker or a name with a title or a known surname,
# for any other, and for one that a novel uses only once or twice.
_POSSIBLE, _LIKELY, _SURE = 0.25, 0.5, 0.8


def decide_types(
    forms: Mapping[FoldedName, Sequence[NameOccurrence]],
    casing: Capitalisation,
    entries: Mapping[FoldedName, EntityType],
) -> dict[FoldedName, EntityType]:
    """The type of each name. Those that name nothing are left out."""
    types: dict[FoldedName, EntityType] = {}
    personal_words: set[str] = set()
    by_noun: dict[tuple[str, ...], EntityType] = {
        (noun_of(name.words),): kind
        for name, kind in entries.items()
        if kind is not CHARACTER and len(name.words) > 1 and noun_type(noun_of(name.words))
    }
    # Long names come first: "Mr. Ash" and "Mary Ash" make it likely that "Ash" is a person.
    for name in sorted(forms, key=lambda name: (not name.title, -len(name.words))):
        form = NameUsage(name, forms[name], personal_words)
        # If the book has an Ash Guild, "the Guild" takes its type.
        is_shorthand = (
            form.has_article and form.speeches < _MIN_SPEECHES and not junk.is_one_off(form, casing)
        )
        kind = (by_noun.get(name.words) if is_shorthand else None) or _decide(form, casing)
        if kind:
            types[name] = kind
        if kind and kind is not CHARACTER and len(name.words) > 1 and noun_type(form.noun) is kind:
            by_noun.setdefault((form.noun,), kind)
        if kind is CHARACTER and "of" not in name.words and (name.title or len(name.words) > 1):
            personal_words.update(set(name.words[-1:] if form.has_article else name.words) - _NAME_PARTICLES)
    _retype_plurals(types, forms)
    _retype_faction_members(types, forms)
    return types


def _retype_plurals(
    types: dict[FoldedName, EntityType], forms: Mapping[FoldedName, Sequence[NameOccurrence]]
) -> None:
    """If "the Warden" is a character, "the Wardens" is a faction. If "Mara" is one, "Maras" is dropped."""
    people = {name: forms[name] for name, kind in types.items() if kind is CHARACTER and not name.title}
    for name, occurrences in people.items():
        *rest, last = name.words
        singular = next(
            filter(None, (people.get(FoldedName("", (*rest, word))) for word in singulars(last))), None
        )
        if not singular or last in GIVEN_NAMES:
            continue
        if takes_article(singular) and len(occurrences) >= _MIN_FACTION_OCCURRENCES:
            types[name] = FACTION
        elif len(occurrences) <= len(singular):
            del types[name]


def _retype_faction_members(
    types: dict[FoldedName, EntityType], forms: Mapping[FoldedName, Sequence[NameOccurrence]]
) -> None:
    """If "the Wardens" is a much used faction name, a rare "Warden" belongs to the faction too."""
    for name in [name for name, kind in types.items() if kind is CHARACTER and len(name.words) == 1]:
        plural, occurrences = FoldedName(name.title, (f"{name.words[0]}s",)), forms[name]
        is_outnumbered = types.get(plural) is FACTION and len(forms[plural]) > _MIN_PLURAL_RATIO * len(
            occurrences
        )
        if is_outnumbered and not any(speaks(occurrence.head) for occurrence in occurrences):
            types[name] = FACTION


def _decide(form: NameUsage, casing: Capitalisation) -> EntityType | None:
    if not form.words:
        return CHARACTER if _is_known_by_title(form) and not junk.is_rare(form, casing) else None
    if not casing.english:
        if " ".join(form.words) in lexicon.PLACES:
            return LOCATION
        return None if junk.is_foreign_noun(form) else CHARACTER
    if (
        junk.is_one_off_role(form, casing)
        or form.words[-1] in _HONORIFICS
        or junk.is_class_of_people(form, casing)
    ):
        return None
    chances = form.type_chances
    kind = max(chances, key=chances.__getitem__)
    if kind is ITEM and _is_called_lore(form):
        kind = LORE
    if form.is_family and (form.has_article or kind is FACTION):
        return None
    if form.is_speaker and form.speeches >= _MIN_SPEECHES and kind is not FACTION:
        return CHARACTER
    is_familiar = kind is CHARACTER and (form.title or form.is_personal or form.is_speaker)
    is_rare = junk.is_rare(form, casing)
    if is_rare and junk.is_figure_of_speech(form):
        return None
    return (
        kind
        if sum(chances.values()) >= (_POSSIBLE if is_familiar else _SURE if is_rare else _LIKELY)
        else None
    )


def _is_called_lore(form: NameUsage) -> bool:
    """The network mostly takes a prophecy or a spell for an item, so the noun decides."""
    nouns = {form.noun, *(noun for occurrence in form.occurrences for noun in describing_nouns(occurrence))}
    kinds = set(map(noun_type, nouns))
    return LORE in kinds and ITEM not in kinds


def _is_known_by_title(form: NameUsage) -> bool:
    if form.is_speaker:
        return True
    is_rank = TITLES[form.title].gender is None
    # The narration's "Father" is a name, and a speaker's is whoever they speak to.
    is_narrated = 2 * sum(occurrence.spoken for occurrence in form.occurrences) < form.count
    if form.title in _FORMS_OF_ADDRESS or not (form.has_article or is_rank):
        return is_narrated and form.type_chances[CHARACTER] >= _LIKELY
    return form.count > 1
