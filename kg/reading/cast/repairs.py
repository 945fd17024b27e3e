"""Mend the spans that only the rest of the book shows to be wrong."""

from collections import Counter

from kg.model.names import GIVEN_NAMES, TITLES
from kg.reading.cast import lexicon
from kg.reading.cast.sighting import FoldedName, NameOccurrence
from kg.reading.cast.spans import sighting_of

Forms = dict[FoldedName, list[NameOccurrence]]

_RARE = 3
_PLACED_SHARE = 0.15
_OF_PLACE = frozenset("in at near from after before of beyond".split())
# In lower case these say how the person is related, which the facts need: "my aunt Mary".
_KIN = frozenset(
    "father mother brother sister uncle aunt cousin grandfather grandmother master mistress".split()
)


def repair(forms: Forms) -> None:
    _part_neighbours(forms)
    _drop_broken_off(forms)
    _restore_capitals(forms)
    _read_titles_as_surnames(forms)


def _drop_broken_off(forms: Forms) -> None:
    """ "Mary Ashb..." is half of a name."""
    words = {word for name in forms if len(forms[name]) > _RARE for word in name.words}
    for name, sightings in list(forms.items()):
        if name.words and len(sightings) == 1 and sightings[0].after().startswith(("..", "…", "--", "—")):
            last = name.words[-1]
            if last not in words and last not in GIVEN_NAMES and any(word.startswith(last) for word in words):
                del forms[name]


def _restore_capitals(forms: Forms) -> None:
    """Where there is a "Lady Mary" or an "Ashby Lodge", "lady Mary" and "Ashby lodge" are those."""
    for name in [name for name in forms if not name.title]:
        pairs = [(sighting, _usual_form(sighting, forms)) for sighting in forms[name]]
        forms[name] = [sighting for sighting, whole in pairs if whole is None]
        for whole in (whole for _, whole in pairs if whole):
            forms[whole.name].append(whole)
        if not forms[name]:
            del forms[name]


def _usual_form(part: NameOccurrence, forms: Forms) -> NameOccurrence | None:
    tokens, before, after = part.scene.parsed.tokens, part.before(), part.after()
    if before in TITLES and before not in _KIN and tokens[part.first.index - 1].pos != "VERB":
        whole = sighting_of(part.scene, tokens[part.first.index - 1], part.last)
    elif after in lexicon.PLACE_NOUNS and tokens[part.last.index + 1].pos != "VERB":
        whole = sighting_of(part.scene, part.first, tokens[part.last.index + 1])
    else:
        return None
    if whole is None or len(forms.get(whole.name, ())) < 2:
        return None
    spellings = (sighting.text for sighting in forms[whole.name])
    whole.text = next((text for text in spellings if text.lower() == whole.text.lower()), whole.text)
    return whole


def _part_neighbours(forms: Forms) -> None:
    """In "At Ashby Mary slept", two names stand side by side."""
    given = {name.words[0] for name in forms if len(name.words) > 1 and len(forms[name]) > _RARE}
    for name in [name for name in forms if len(forms[name]) <= _RARE and len(name.words) > 1]:
        if FoldedName("", name.words[::-1]) in forms and len(set(name.words)) > 1:
            continue
        pairs = [_halves(sighting, forms, given) for sighting in forms[name]]
        if all(pairs):
            del forms[name]
            for half in (half for pair in pairs for half in pair):
                forms.setdefault(half.name, []).append(half)


def _halves(whole: NameOccurrence, forms: Forms, given: set[str]) -> list[NameOccurrence]:
    tokens = whole.scene.parsed.tokens
    for index in whole.indexes[1:]:
        if not (tokens[index - 1].text.istitle() and tokens[index].text.istitle()):
            continue
        left = sighting_of(whole.scene, whole.first, tokens[index - 1])
        right = sighting_of(whole.scene, tokens[index], whole.last)
        if not (left and right and left.name.words and right.name.words):
            continue
        if _is_plain_break(left.name, right.name, forms):
            return [left, right]
        stand_alone = len(forms.get(left.name, ())) > 1 and len(forms.get(right.name, ())) > _RARE
        if stand_alone and (_are_two(left.name, right.name, given) or _is_setting(left, right, forms)):
            return [left, right]
    return []


def _is_plain_break(left: FoldedName, right: FoldedName, forms: Forms) -> bool:
    """A title opens a name and "Street" ends one, so that the other half need not be known."""
    if right.title:
        return not left.title and len(forms.get(right, ())) > _RARE
    ends_place = len(left.words) > 1 and left.words[-1] in lexicon.PLACE_NOUNS
    return ends_place and right.words[0] in GIVEN_NAMES and len(forms.get(left, ())) > _RARE


def _are_two(left: FoldedName, right: FoldedName, given: set[str]) -> bool:
    ends, opens = left.words[-1], right.words[0]
    if right.title or opens in lexicon.CALENDAR - GIVEN_NAMES.keys():
        return True
    if len(ends) == 1:  # The full stop in "said Mr. K. Mary smiled" ends the sentence.
        return True
    if ends in GIVEN_NAMES or ends in given:
        return opens == ends
    return ends in lexicon.PLACES or (opens in GIVEN_NAMES and opens in given)


def _is_setting(left: NameOccurrence, right: NameOccurrence, forms: Forms) -> bool:
    """The first follows a preposition here, and is elsewhere a place that things happen in or at."""
    if right.name.words[-1] in lexicon.PLACE_NOUNS:
        return False
    alone = forms[left.name]
    placed = sum(sighting.before() in ("in", "at", "near") for sighting in alone)
    return left.before() in _OF_PLACE and placed > max(1, _PLACED_SHARE * len(alone))


def _read_titles_as_surnames(forms: Forms) -> None:
    """Where there is a "Mr. King", a "King" with no article is he."""
    surnames: Counter[str] = Counter()
    for name, sightings in forms.items():
        if name.words and (name.title or name.words[0] in GIVEN_NAMES):
            surnames[name.words[-1]] += len(sightings)
    for name in [name for name in forms if not name.words]:
        sightings = forms[name]
        word = lexicon.fold(sightings[0].text)
        # One "Mr. Prince" does not make a surname of every "Prince".
        is_borne = surnames[word] > _RARE or 0 < len(sightings) <= _RARE**2 * surnames[word]
        if is_borne and 2 * sum(s.before() in ("the", "a") for s in sightings) < len(sightings):
            del forms[name]
            for sighting in sightings:
                sighting.name = FoldedName("", (word,))
            forms.setdefault(FoldedName("", (word,)), []).extend(sightings)
