"""Names that the network accepts in their sentence, but that the whole book shows to name nobody in it."""

import re

from kg.model.names import TITLES
from kg.reading.cast import lexicon
from kg.reading.cast.casing import Casing
from kg.reading.cast.cues import noun_type
from kg.reading.cast.form import NameForm, is_many_people, singulars
from kg.reading.cast.sighting import NameOccurrence

_A_KIND_OF = {("sort", "of"), ("kind", "of"), ("lot", "of"), ("play", "the"), ("playing", "the")}
_AFTER_A_HYPHEN = lexicon.PLACE_NOUNS | {"in", "of", "o"}
_GERMAN_DETERMINERS = frozenset(
    "der die das den dem des ein eine einen einem einer im am zum zur vom ins sein seine ihre ihr".split()
)
# In a text of more tokens than this, a word that is seen once or twice must show what it names.
_LONG_TEXT = 8000
_PASSING = 2


def is_passing(form: NameForm, casing: Casing) -> bool:
    """A novel uses it once or twice, and it does nothing."""
    return casing.length > _LONG_TEXT and form.count <= _PASSING and not form.speeches


def is_figure_of_speech(form: NameForm) -> bool:
    """ "As rich as Croesus", "a sort of Robin Hood", "by George!" or "Agnes-street"."""
    return all(map(_is_figurative, form.sightings))


def _is_figurative(sighting: NameOccurrence) -> bool:
    before, after = sighting.before(), sighting.after()
    is_simile = sighting.before(3) == before == "as" and sighting.head.dep != "nsubj"
    is_oath = before in ("by", "great", "holy") and after == "!"
    is_in_phrase = (after, sighting.after(2)) == ("of", "all") or (
        after == "-" and sighting.after(2) in _AFTER_A_HYPHEN
    )
    return is_simile or is_oath or is_in_phrase or (sighting.before(2), before) in _A_KIND_OF


def is_foreign_noun(form: NameForm) -> bool:
    """German gives every noun a capital."""
    return any(s.before() in _GERMAN_DETERMINERS for s in form.sightings) and not form.is_given_name


def is_passing_role(form: NameForm, casing: Casing) -> bool:
    """A novel's one "Professor of Law" is no character."""
    is_role = form.words[0] == "of" or (not form.title and form.noun in lexicon.PERSON_NOUNS)
    return is_role and is_stray(form, casing) and not form.is_given_name


def is_stray(form: NameForm, casing: Casing) -> bool:
    return form.count == 1 and casing.length > _LONG_TEXT


def is_crowd(form: NameForm, casing: Casing) -> bool:
    """ "The Emperors", or "the Frenchman" in a book that is full of them."""
    word = form.words[-1]
    if len(form.words) > 1 or not form.has_article:
        return False
    if noun_type(word) is None and any(one in TITLES and TITLES[one].gender for one in singulars(word)):
        return True
    is_plural_role = not lexicon.PERSON_NOUNS.isdisjoint(singulars(word)) or word.endswith("men")
    if is_plural_role and form.count <= _PASSING and casing.length > _LONG_TEXT:
        return True
    is_in_passing = form.count <= _PASSING and not form.speeches
    return _is_nationality(word) and (is_in_passing or is_many_people(form.sightings))


def _is_nationality(word: str) -> bool:
    stems = (word, *singulars(word), re.sub("(?:wo)?m[ae]n$", "", word))
    return not lexicon.PEOPLES.isdisjoint(stems)
