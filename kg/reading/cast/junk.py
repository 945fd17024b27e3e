"""Capitalised words that name nothing for a story bible, and how much proof the others need."""

import math
import re

from kg.model.names import TITLES
from kg.model.vocabulary import EntityType
from kg.reading.cast import lexicon
from kg.reading.cast.casing import Casing, opens
from kg.reading.cast.cues import CHARACTER, noun_type
from kg.reading.cast.form import Form, is_many_people, singulars
from kg.reading.cast.sighting import Sighting

_ADJECTIVE_ENDINGS = ("ian", "an", "ish", "ic", "ese")
_ABSTRACT_ENDINGS = ("ity", "ness", "tion", "itude", "iest")
_A_KIND_OF = {("sort", "of"), ("kind", "of"), ("lot", "of"), ("play", "the"), ("playing", "the")}
_AFTER_A_HYPHEN = lexicon.PLACE_NOUNS | {"in", "of", "o"}
_GERMAN_DETERMINERS = frozenset(
    "der die das den dem des ein eine einen einem einer im am zum zur vom ins sein seine ihre ihr".split()
)
_BEFORE_A_DATE = frozenset("on in last next this that every by until till since one a".split())
# In a text of more tokens than this, a word that is seen once or twice must show what it names.
_LONG_TEXT = 8000
_MIN_EVERYDAY_SIGHTINGS = 3
_PASSING, _MUCH_NAMED = 2, 10
# Scores, on the scale of the cues: nothing against it, one fair cue, one good cue, more than one.
_UNOPPOSED, _HINTED, _SHOWN, _PROVED = 0.4, 1.0, 2.5, 3.5
_PROOF_PER_SIGHTING = 0.6


def is_no_name(form: Form) -> bool:
    words = form.words
    if lexicon.NUMBERS.issuperset(words):
        return not form.speeches
    if all(word in lexicon.INVOKED or word in ("of", "good") for word in words):
        return not (form.is_given_name and form.acts)
    if not lexicon.CALENDAR.isdisjoint((words[0], *singulars(words[0]))):
        return not (form.is_given_name and (len(words) > 1 or form.acts)) and not _answers_to_it(form)
    return all(map(_is_nationality, words)) or form.is_family or _is_adjective(form)


def is_outcry(form: Form, casing: Casing) -> bool:
    """In a novel, a word that does nothing but open speeches is a noise, or dialect."""
    if casing.length <= _LONG_TEXT or len(form.words) > 1 or form.is_given_name or form.is_personal:
        return False
    only_opens = all(s.spoken and opens(s.first, s.scene.parsed.tokens) for s in form.sightings)
    return only_opens and not form.acts and form.words[0] not in lexicon.PLACES


def is_passing_word(form: Form, casing: Casing) -> bool:
    """In a novel, a word that takes a capital once or twice and does nothing: "Hope", "the Tower"."""
    if casing.length <= _LONG_TEXT or len(form.words) > 1 or form.count > _PASSING or form.acts:
        return False
    [word] = form.words
    is_likely_name = form.is_given_name and form.count > 1 and not casing.is_common(word)
    if word in lexicon.PLACES or form.is_personal or is_likely_name:
        return False
    stems = {word, *singulars(word)} - lexicon.FUNCTION_WORDS
    is_everyday = any(casing.lower_count(stem) or noun_type(stem) for stem in stems)
    is_unproved = form.count == 1 and (
        _has_other_cause(form.sightings[0]) or (form.has_article and lexicon.in_dictionary(word))
    )
    return is_everyday or is_unproved


def is_figure_of_speech(form: Form, casing: Casing) -> bool:
    """A novel's passing "as rich as Croesus", "a sort of Robin Hood", "by George!" or "Agnes-street"."""
    is_passing = casing.length > _LONG_TEXT and form.count <= _PASSING and not form.acts
    return is_passing and all(map(_is_figurative, form.sightings))


def _is_figurative(sighting: Sighting) -> bool:
    before, after = sighting.before(), sighting.after()
    is_simile = sighting.before(3) == before == "as" and sighting.head.dep != "nsubj"
    is_oath = before in ("by", "great", "holy") and after == "!"
    is_in_phrase = (after, sighting.after(2)) == ("of", "all") or (
        after == "-" and sighting.after(2) in _AFTER_A_HYPHEN
    )
    return is_simile or is_oath or is_in_phrase or (sighting.before(2), before) in _A_KIND_OF


def is_abstraction(form: Form) -> bool:
    """ "Equality" and "Necessity" take a capital for show, unless they act or are much named."""
    word = form.words[0]
    is_idle = len(form.words) == 1 and form.count < _MUCH_NAMED and not (form.acts or form.is_given_name)
    is_abstract = word.endswith(_ABSTRACT_ENDINGS) and lexicon.in_dictionary(word) and noun_type(word) is None
    return is_idle and is_abstract and not form.is_personal


def _has_other_cause(sighting: Sighting) -> bool:
    """It opens a sentence that it is not the subject of, or is part of an idiom: "his Achilles' heel"."""
    if opens(sighting.first, sighting.scene.parsed.tokens):
        return sighting.head.dep not in ("nsubj", "nsubjpass", "poss") and sighting.after() != ","
    return sighting.before() in ("his", "her", "my", "your") and sighting.after() in ("'s", "'")


def is_passing_title(form: Form, casing: Casing) -> bool:
    """A novel's two mentions of "the Sultan" are a figure of speech."""
    return casing.length > _LONG_TEXT and form.count <= _PASSING and not form.acts


def is_foreign_noun(form: Form) -> bool:
    """German gives every noun a capital."""
    return any(s.before() in _GERMAN_DETERMINERS for s in form.sightings) and not form.is_given_name


def is_passing_role(form: Form, casing: Casing) -> bool:
    """A novel's one "Professor of Law" is no character."""
    is_role = form.words[0] == "of" or (not form.title and form.noun in lexicon.PERSON_NOUNS)
    return is_role and is_stray(form, casing) and not form.is_given_name


def is_stray(form: Form, casing: Casing) -> bool:
    return form.count == 1 and casing.length > _LONG_TEXT


def is_crowd(form: Form, casing: Casing) -> bool:
    """ "The Emperors", or "the Frenchman" in a book that is full of them."""
    word = form.words[-1]
    if len(form.words) > 1 or not form.has_article:
        return False
    if noun_type(word) is None and any(one in TITLES and TITLES[one].gender for one in singulars(word)):
        return True
    is_plural_role = not lexicon.PERSON_NOUNS.isdisjoint(singulars(word)) or word.endswith("men")
    if is_plural_role and form.count <= _PASSING and casing.length > _LONG_TEXT:
        return True
    return _is_nationality(word) and is_many_people(form.sightings)


def _answers_to_it(form: Form) -> bool:
    """Someone called Friday speaks, or is said to be called so, and is seldom a date."""
    dates = sum(sighting.before() in _BEFORE_A_DATE for sighting in form.sightings)
    is_named = any(s.before() in ("called", "named") and s.after() in (",", ".") for s in form.sightings)
    return (form.is_speaker or is_named) and 2 * dates < form.count


def _is_nationality(word: str) -> bool:
    stems = (word, *singulars(word), re.sub("(?:wo)?m[ae]n$", "", word))
    return not lexicon.PEOPLES.isdisjoint(stems)


def _is_adjective(form: Form) -> bool:
    if form.is_given_name or form.acts or " ".join(form.words) in lexicon.PLACES:
        return False
    if form.is_personal or (len(form.words) > 1 and noun_type(form.noun)):
        return False
    last = form.words[-1]
    looks_like_one = last.endswith(_ADJECTIVE_ENDINGS)
    if all(sighting.last.pos in ("ADJ", "VERB", "ADV", "INTJ") for sighting in form.sightings):
        return lexicon.in_dictionary(last) or (looks_like_one and form.count == 1)
    return form.modifying_share > (0.4 if looks_like_one else 0.7)


def bar(form: Form, kind: EntityType, casing: Casing) -> float:
    """The score that a name needs. Everyday words take capitals for many reasons, so they need more."""
    words = [word for word in form.words if word not in ("of", "the", "and")] or list(form.words)
    proof = max(_PROVED, _PROOF_PER_SIGHTING * form.count * (1 if kind is CHARACTER else 0.5))
    if form.is_given_name:
        return _HINTED
    if len(words) == 1 and casing.is_common(words[0]) and not form.is_personal:
        return proof + _HINTED if form.speeches or form.count >= _MIN_EVERYDAY_SIGHTINGS else math.inf
    is_everyday = all(map(casing.lower_count, words))
    if form.has_article:
        if 2 * sum(s.before() in ("a", "an") for s in form.sightings) > form.count and not form.speeches:
            return math.inf
        return 0.85 * (proof if kind is CHARACTER else _PROVED if is_everyday else 1.5 * _HINTED)
    if form.is_personal:
        return _UNOPPOSED
    if casing.length <= _LONG_TEXT:
        return _SHOWN if is_everyday else _HINTED if all(map(lexicon.in_dictionary, words)) else _UNOPPOSED
    if is_everyday:
        return proof
    if all(map(lexicon.in_dictionary, words)):
        return proof if kind is CHARACTER else _SHOWN
    return _HINTED
