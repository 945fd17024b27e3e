"""Tests for false names: words that the network accepts in one sentence, but the whole book rules out."""

import re

from kg.model.names import TITLES
from kg.reading.cast import lexicon
from kg.reading.cast.casing import Capitalisation
from kg.reading.cast.cues import noun_type
from kg.reading.cast.name_usage import NameUsage, refers_to_many_people, singulars
from kg.reading.cast.occurrence import NameOccurrence

_A_KIND_OF = {("sort", "of"), ("kind", "of"), ("lot", "of"), ("play", "the"), ("playing", "the")}
_AFTER_A_HYPHEN = lexicon.PLACE_NOUNS | {"in", "of", "o"}
_GERMAN_DETERMINERS = frozenset(
    "der die das den dem des ein eine einen einem einer im am zum zur vom ins sein seine ihre ihr".split()
)
# In a text of more tokens than this, a word used once or twice needs stronger evidence to be a name.
_LONG_TEXT = 8000
_MAX_RARE_USES = 2


def is_rare(form: NameUsage, casing: Capitalisation) -> bool:
    """Whether a long text uses the name only once or twice, and never as a speaker."""
    return casing.length > _LONG_TEXT and form.count <= _MAX_RARE_USES and not form.speeches


def is_figure_of_speech(form: NameUsage) -> bool:
    """ "As rich as Croesus", "a sort of Robin Hood", "by George!" or "Agnes-street"."""
    return all(map(_is_figurative, form.occurrences))


def _is_figurative(occurrence: NameOccurrence) -> bool:
    before, after = occurrence.before(), occurrence.after()
    is_simile = occurrence.before(3) == before == "as" and occurrence.head.dep != "nsubj"
    is_oath = before in ("by", "great", "holy") and after == "!"
    is_in_phrase = (after, occurrence.after(2)) == ("of", "all") or (
        after == "-" and occurrence.after(2) in _AFTER_A_HYPHEN
    )
    return is_simile or is_oath or is_in_phrase or (occurrence.before(2), before) in _A_KIND_OF


def is_foreign_noun(form: NameUsage) -> bool:
    """German gives every noun a capital."""
    return any(s.before() in _GERMAN_DETERMINERS for s in form.occurrences) and not form.is_given_name


def is_one_off_role(form: NameUsage, casing: Capitalisation) -> bool:
    """Whether it is a role such as "Professor of Law" that a long text uses only once."""
    is_role = form.words[0] == "of" or (not form.title and form.noun in lexicon.PERSON_NOUNS)
    return is_role and is_one_off(form, casing) and not form.is_given_name


def is_one_off(form: NameUsage, casing: Capitalisation) -> bool:
    return form.count == 1 and casing.length > _LONG_TEXT


def is_class_of_people(form: NameUsage, casing: Capitalisation) -> bool:
    """ "The Emperors", or "the Frenchman" in a book that is full of them."""
    word = form.words[-1]
    if len(form.words) > 1 or not form.has_article:
        return False
    if noun_type(word) is None and any(one in TITLES and TITLES[one].gender for one in singulars(word)):
        return True
    is_plural_role = not lexicon.PERSON_NOUNS.isdisjoint(singulars(word)) or word.endswith("men")
    if is_plural_role and form.count <= _MAX_RARE_USES and casing.length > _LONG_TEXT:
        return True
    is_rare_and_silent = form.count <= _MAX_RARE_USES and not form.speeches
    return _is_nationality(word) and (is_rare_and_silent or refers_to_many_people(form.occurrences))


def _is_nationality(word: str) -> bool:
    stems = (word, *singulars(word), re.sub("(?:wo)?m[ae]n$", "", word))
    return not lexicon.PEOPLES.isdisjoint(stems)
