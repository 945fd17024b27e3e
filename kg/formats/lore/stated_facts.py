"""The lasting facts that an entry plainly states of its own subject. Doubtful ones are left out."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from kg.formats.cells import without_exponent
from kg.formats.lore.book import tidy
from kg.formats.lore.naming import short_forms
from kg.judges.attributes import interpret
from kg.judges.lexicon import HEDGES, KIN, OCCASIONS, SENIORITY, SHADES, either
from kg.judges.numbers import with_digits
from kg.model.text import sentence_spans, words

_SEARCHED_CHARACTERS = 6_000
_LONGEST_VALUE = 500

_CAPITALISED = r"(?-i:[^\Wa-z\d_])[\w'’-]*"
_NAME = rf"{_CAPITALISED}(?:\.? (?:of |the |de |van |von )?{_CAPITALISED}){{0,4}}"
_RELATIVE = rf"(?:(?:{SENIORITY}) )?{KIN}"
_COLOUR = rf"(?:{either(SHADES)}|gray|blonde)"
_LOOK = re.compile(
    r"(?:(?!(?:an?|the|no|his|her|their|of|for|one)\b)[\w-]+ ){0,3}?"
    rf"(?P<colour>{_COLOUR}(?:[- ]{_COLOUR})?) (?:\w+ )?(?P<part>eyes|hair)",
    re.IGNORECASE,
)
_AGE = re.compile(r"\b(\d{1,5})[- ]years?[- ](?:old|of age)\b|^(?:is )?aged? (\d{1,5})$", re.IGNORECASE)
_COLOURED = re.compile(rf"\b({_COLOUR})-(eyed|haired)\b", re.IGNORECASE)
_HANDED = re.compile(r"\b(left|right)[- ]handed\b", re.IGNORECASE)
_TIE = re.compile(
    rf"(?:is |was )?(?P<tie>(?:the |an? )?{_RELATIVE} (?:of|to) {_NAME}|"
    rf"{_NAME}['’]s {_RELATIVE}|married to {_NAME})",
    re.IGNORECASE,
)
_TWO_TIES = re.compile(rf"((?:the |an? )?{_RELATIVE} of) ({_NAME}) and ({_NAME})(?<!['’]s)(?=,|$)")
_BORN = re.compile(rf"(?:was )?born (?P<where>(?:in|at) {_NAME})(?: in \d+)?", re.IGNORECASE)
# A phrase that says what the subject is, and brings in nobody else: "is a tall ranger of the North".
_PLAIN_WORD = r"(?!(?:an?|the|his|her|their|of|to|by|for|in|on|has|had|like|[\w-]+ing|\w+['’]s)\b)[\w-]+"
_DESCRIPTION = re.compile(
    rf"(?:is |was )?(?:an? |the )?{_PLAIN_WORD}(?: {_PLAIN_WORD}){{0,5}}"
    rf"(?: (?:of|from|in) (?:the )?(?:{_NAME}|\d+ years old))?",
    re.IGNORECASE,
)
_OWN_VERB = re.compile(r"(?:is|was|has) ", re.IGNORECASE)
_OTHER_CLAUSE = re.compile(
    r"\b(?:who|whose|whom|which|that|but|because|whereas|unlike|though|although)\b|[(\"“]"
)
_PHRASE_END = re.compile(r",? (?:and|with) |[,;] ")
_UNCERTAIN_WORDS = (
    HEDGES | OCCASIONS | {"not", "never", "t", "once", "formerly", "used", "longer", "wears", "as"}
)
_PRONOUN = re.compile(r"(?:he|she) |(?P<owner>his|her) ", re.IGNORECASE)
_OWN_LOOK = re.compile(r"(eyes|hair) (?:is|are) (?:an? )?([\w -]+?)(?:(?:,| and) .*)?")
# Notes leave the subject out: "Works as a nurse."
_FRAGMENT = re.compile(r"(?:Is|Was|Has|Born|Raised|Aged|Works|Lives|Wears|Likes|Loves|Hates|\d+) ")
_FIELD = re.compile(
    r"(?:^|[\n;|\[{]|\. )[ *•-]{0,8}(?P<label>[\w'’ ]{2,40}?)\** *(?:[:=]\**|\() *"
    r"(?P<value>[^\n;|\])]{1,500}?)(?=[\n;|\])]|(?<!\b[MD]r)(?<!\bMrs)(?<!\bSt)\. |\.?$)"
)
_APPEARANCE_LABELS = ("appearance", "body", "looks", "features", "physical description")
# A field's label, and the statement that its value completes.
_FIELDS = {
    "eyes?(?: colou?r)?": "has {} eyes",
    "hair(?: colou?r)?": "has {} hair",
    "age": "aged {}",
    "birth ?place|place of birth|born(?: in)?": "born in {}",
    "father|mother|parents?": "child of {}",
    "spouse|husband|wife|married to": "married to {}",
    "brothers?|sisters?|siblings?": "sibling of {}",
    "handedness|dominant hand": "{}-handed",
}
_MANY_VALUED = ("child of {}", "sibling of {}")
_UNIT = re.compile(r"[- ](?:eyes|hair|handed|years?(?: old)?)$", re.IGNORECASE)
# As spreadsheets show whole numbers: "1,200", "31.0".
_NUMBER_FORMATTING = re.compile(r"(?<=\d)(?:[, ](?=\d{3}\b)|[.,]00?$)")


def stated_facts(names: Sequence[str], text: str, properties: Mapping[str, str]) -> list[str]:
    """Worded without their subject: "has green eyes"."""
    text = text[:_SEARCHED_CHARACTERS].replace("\N{NO-BREAK SPACE}", " ")
    own = either(re.escape(form) for name in names for form in (name, *short_forms(name)[1:2]))
    fields = [*properties.items(), *((found["label"], found["value"]) for found in _FIELD.finditer(text))]
    found = [
        fact for label, value in fields for fact in _in_field(re.sub(rf"^(?:{own})['’]s ", "", label), value)
    ]
    found += (fact for predicate in _predicates(own, text) for fact in _in_predicate(predicate))
    return list(dict.fromkeys(found))


def _in_field(label: str, value: str) -> list[str]:
    if len(value) > _LONGEST_VALUE or _UNCERTAIN_WORDS.intersection(words(value)):
        return []
    label = " ".join(words(label))
    value = _NUMBER_FORMATTING.sub("", without_exponent(unicodedata.normalize("NFKC", value).strip()))
    items = [tidy(item).strip("\"“”'. ") for item in re.split(r"[,;+]| and ", value)]
    if label in _APPEARANCE_LABELS:
        return [fact for item in items for fact in _in_phrase(item)]
    statement = next((said for pattern, said in _FIELDS.items() if re.fullmatch(pattern, label)), None)
    bare = (_UNIT.sub("", item) for item in items)
    facts = [fact for item in bare for fact in _in_phrase(statement.format(item))] if statement else []
    # Hair that is "black and white" is neither.
    return facts if len(facts) == 1 or statement in _MANY_VALUED else []


def _predicates(own: str, text: str) -> Iterator[str]:
    """What the sentences say of the subject. A pronoun means the subject until the topic changes."""
    by_name = re.compile(rf"[\"“]?(?:{own})[\"”]?(?:(?P<owner>['’]s) |[,:]? )")
    in_focus = True
    for number, sentence in enumerate(_sentences(text)):
        subject = by_name.match(sentence) or (_PRONOUN.match(sentence) if in_focus else None)
        rest = sentence[subject.end() :] if subject else sentence
        if subject and subject["owner"]:
            in_focus = not re.match(_RELATIVE, rest)
            if (look := _OWN_LOOK.fullmatch(rest)) and not _UNCERTAIN_WORDS.intersection(words(rest)):
                yield f"has {look[2]} {look[1]}"
        elif subject:
            in_focus = True
            if _OWN_VERB.match(rest) or subject[0].endswith((", ", ": ")):
                yield rest
        elif in_focus and _FRAGMENT.match(sentence):
            yield sentence[0].lower() + sentence[1:]
        elif number == 0 and not re.search(r"\b(?:is|was|has|had|are|were|him|her)\b|:", sentence):
            # An entry may open without its subject: "A ranger with green eyes."
            in_focus = sentence.startswith(("A ", "An "))
            yield sentence
        elif not re.fullmatch(own, sentence):
            in_focus = False


def _sentences(text: str) -> Iterator[str]:
    for line in text.splitlines():
        yield from (tidy(line[start:end]).rstrip(".") for start, end in sentence_spans(line, (0, len(line))))


def _in_predicate(predicate: str) -> Iterator[str]:
    clause = _OTHER_CLAUSE.split(predicate)[0].strip(" ,")
    if _UNCERTAIN_WORDS.intersection(words(clause)):
        return
    about_subject = True
    for phrase in _PHRASE_END.split(_TWO_TIES.sub(r"\1 \2, is \1 \3", clause)):
        # After "has a dog", "with blue eyes" is the dog's. Only a verb of its own leads back.
        if about_subject or _OWN_VERB.match(phrase):
            yield from _in_phrase(phrase)
            is_own = _DESCRIPTION.fullmatch(phrase) or _LOOK.fullmatch(phrase.removeprefix("has "))
            about_subject = bool(is_own or _BORN.fullmatch(phrase))
        elif re.search(r"\b(?:is|was|has)\b", phrase):
            return


def _in_phrase(phrase: str) -> Iterator[str]:
    if look := _LOOK.fullmatch(phrase.removeprefix("has ")):
        yield f"has {look['colour']} {look['part']}".lower()
    elif tie := _TIE.fullmatch(phrase):
        said = tie["tie"]
        needs_article = re.match(rf"{_RELATIVE} (?:of|to) ", said, re.IGNORECASE)
        named_first = re.match(rf"{_NAME}['’]s ", said)
        yield f"is {'the ' if needs_article else ''}{said if named_first else said[0].lower() + said[1:]}"
    elif born := _BORN.fullmatch(phrase):
        # Not "born in May".
        if interpret(fact := f"was born {born['where']}")[0].attribute:
            yield fact
    elif _DESCRIPTION.fullmatch(phrase):
        if age := _AGE.search(with_digits(phrase)):
            yield f"is {int(age[1] or age[2])} years old"
        for colour, part in _COLOURED.findall(phrase.lower()):
            yield f"has {colour} {'eyes' if part == 'eyed' else 'hair'}"
        if hand := _HANDED.search(phrase):
            yield f"is {hand[1].lower()}-handed"
