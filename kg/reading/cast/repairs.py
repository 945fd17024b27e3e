"""Mend the spans that only the rest of the book shows to be wrong."""

from kg.reading.cast import lexicon
from kg.reading.cast.sighting import Name, Sighting
from kg.reading.cast.spans import sighting_of

Forms = dict[Name, list[Sighting]]


def repair(forms: Forms) -> None:
    _part_neighbours(forms)
    _read_titles_as_surnames(forms)


def _part_neighbours(forms: Forms) -> None:
    """In "At Ashby Mary slept", two names stand side by side."""
    given = {name.words[0] for name in forms if len(name.words) > 1 and len(forms[name]) > 1}
    for name in [name for name, sightings in forms.items() if len(sightings) == 1 and len(name.words) > 1]:
        if halves := _halves(forms[name][0], forms, given):
            del forms[name]
            for half in halves:
                forms.setdefault(half.name, []).append(half)


def _halves(whole: Sighting, forms: Forms, given: set[str]) -> tuple[Sighting, Sighting] | None:
    tokens = whole.scene.parsed.tokens
    for index in whole.indexes[1:]:
        if not (tokens[index - 1].text.istitle() and tokens[index].text.istitle()):
            continue
        left = sighting_of(whole.scene, whole.first, tokens[index - 1])
        right = sighting_of(whole.scene, tokens[index], whole.last)
        if not (left and right and left.name.words and right.name.words):
            continue
        if len(forms.get(left.name, ())) < 2 or len(forms.get(right.name, ())) < 2:
            continue
        ends, opens = left.name.words[-1], right.name.words[0]
        left_is_given = ends in given or ends in lexicon.GIVEN_NAMES
        right_is_given = opens in lexicon.GIVEN_NAMES and len(forms[right.name]) > 5
        if (right_is_given and not left_is_given) or opens == ends or opens in lexicon.CALENDAR:
            return left, right
    return None


def _read_titles_as_surnames(forms: Forms) -> None:
    """Where there is a "Mr. King", a "King" with no article is he."""
    surnames = {name.words[-1] for name in forms if name.words and (name.title or len(name.words) > 1)}
    for name in [name for name in forms if not name.words]:
        sightings = forms[name]
        word = lexicon.fold(sightings[0].text)
        if word in surnames and 2 * sum(s.before() in ("the", "a") for s in sightings) < len(sightings):
            del forms[name]
            for sighting in sightings:
                sighting.name = Name("", (word,))
            forms.setdefault(Name("", (word,)), []).extend(sightings)
