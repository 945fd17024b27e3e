"""Correct the name spans that the rest of the book shows to be wrong."""

from collections import Counter

from kg.model.names import GIVEN_NAMES, TITLES
from kg.reading.cast import lexicon
from kg.reading.cast.occurrence import FoldedName, NameOccurrence
from kg.reading.cast.spans import occurrence_of

Forms = dict[FoldedName, list[NameOccurrence]]

_RARE = 3
_PLACED_SHARE = 0.15
_PLACE_PREPOSITIONS = frozenset("in at near from after before of beyond".split())
# In lower case these say how the person is related, which the facts need: "my aunt Mary".
_KIN = frozenset(
    "father mother brother sister uncle aunt cousin grandfather grandmother master mistress".split()
)


def repair(forms: Forms) -> None:
    _split_adjacent_names(forms)
    _drop_truncated(forms)
    _restore_capitals(forms)
    _read_titles_as_surnames(forms)


def _drop_truncated(forms: Forms) -> None:
    """Drop a name that is cut off in speech, such as "Mary Ashb..."."""
    words = {word for name in forms if len(forms[name]) > _RARE for word in name.words}
    for name, occurrences in list(forms.items()):
        if name.words and len(occurrences) == 1 and occurrences[0].after().startswith(("..", "…", "--", "—")):
            last = name.words[-1]
            if last not in words and last not in GIVEN_NAMES and any(word.startswith(last) for word in words):
                del forms[name]


def _restore_capitals(forms: Forms) -> None:
    """Where there is a "Lady Mary" or an "Ashby Lodge", "lady Mary" and "Ashby lodge" are those."""
    for name in [name for name in forms if not name.title]:
        pairs = [(occurrence, _usual_form(occurrence, forms)) for occurrence in forms[name]]
        forms[name] = [occurrence for occurrence, whole in pairs if whole is None]
        for whole in (whole for _, whole in pairs if whole):
            forms[whole.name].append(whole)
        if not forms[name]:
            del forms[name]


def _usual_form(part: NameOccurrence, forms: Forms) -> NameOccurrence | None:
    tokens, before, after = part.scene.parsed.tokens, part.before(), part.after()
    if before in TITLES and before not in _KIN and tokens[part.first.index - 1].pos != "VERB":
        whole = occurrence_of(part.scene, tokens[part.first.index - 1], part.last)
    elif after in lexicon.PLACE_NOUNS and tokens[part.last.index + 1].pos != "VERB":
        whole = occurrence_of(part.scene, part.first, tokens[part.last.index + 1])
    else:
        return None
    if whole is None or len(forms.get(whole.name, ())) < 2:
        return None
    spellings = (occurrence.text for occurrence in forms[whole.name])
    whole.text = next((text for text in spellings if text.lower() == whole.text.lower()), whole.text)
    return whole


def _split_adjacent_names(forms: Forms) -> None:
    """Split a span that is two adjacent names, as in "At Ashby Mary slept"."""
    given = {name.words[0] for name in forms if len(name.words) > 1 and len(forms[name]) > _RARE}
    for name in [name for name in forms if len(forms[name]) <= _RARE and len(name.words) > 1]:
        if FoldedName("", name.words[::-1]) in forms and len(set(name.words)) > 1:
            continue
        pairs = [_halves(occurrence, forms, given) for occurrence in forms[name]]
        if all(pairs):
            del forms[name]
            for half in (half for pair in pairs for half in pair):
                forms.setdefault(half.name, []).append(half)


def _halves(whole: NameOccurrence, forms: Forms, given: set[str]) -> list[NameOccurrence]:
    tokens = whole.scene.parsed.tokens
    for index in whole.indexes[1:]:
        if not (tokens[index - 1].text.istitle() and tokens[index].text.istitle()):
            continue
        left = occurrence_of(whole.scene, whole.first, tokens[index - 1])
        right = occurrence_of(whole.scene, tokens[index], whole.last)
        if not (left and right and left.name.words and right.name.words):
            continue
        if _is_clear_boundary(left.name, right.name, forms):
            return [left, right]
        stand_alone = len(forms.get(left.name, ())) > 1 and len(forms.get(right.name, ())) > _RARE
        if stand_alone and (
            _are_two(left.name, right.name, given) or _is_place_then_name(left, right, forms)
        ):
            return [left, right]
    return []


def _is_clear_boundary(left: FoldedName, right: FoldedName, forms: Forms) -> bool:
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


def _is_place_then_name(left: NameOccurrence, right: NameOccurrence, forms: Forms) -> bool:
    """The first follows a preposition here, and is elsewhere a place that things happen in or at."""
    if right.name.words[-1] in lexicon.PLACE_NOUNS:
        return False
    alone = forms[left.name]
    placed = sum(occurrence.before() in ("in", "at", "near") for occurrence in alone)
    return left.before() in _PLACE_PREPOSITIONS and placed > max(1, _PLACED_SHARE * len(alone))


def _read_titles_as_surnames(forms: Forms) -> None:
    """If the book has a "Mr. King", read "King" with no article as his surname."""
    surnames: Counter[str] = Counter()
    for name, occurrences in forms.items():
        if name.words and (name.title or name.words[0] in GIVEN_NAMES):
            surnames[name.words[-1]] += len(occurrences)
    for name in [name for name in forms if not name.words]:
        occurrences = forms[name]
        word = lexicon.fold(occurrences[0].text)
        # One "Mr. Prince" does not make a surname of every "Prince".
        is_surname = surnames[word] > _RARE or 0 < len(occurrences) <= _RARE**2 * surnames[word]
        if is_surname and 2 * sum(s.before() in ("the", "a") for s in occurrences) < len(occurrences):
            del forms[name]
            for occurrence in occurrences:
                occurrence.name = FoldedName("", (word,))
            forms.setdefault(FoldedName("", (word,)), []).extend(occurrences)
