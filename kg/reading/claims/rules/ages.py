"""Ages and heights, read from the words as they stand, since the parser makes little of numbers."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.tokens import Token

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split(), 1)} | {
    word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
_NUMBER = rf"(?:{'|'.join(_NUMBERS)}|hundred|\d{{1,3}})\b"
# "Four-thirty" is the time of day.
_JOINT = r"(?:[- ]and[- ]|(?<=ty)[- ]|(?<=hundred) | (?=hundred))"
_YEARS = rf"(?P<years>(?:a (?=hundred))?(?<![\w-]){_NUMBER}(?:{_JOINT}{_NUMBER})*)"
_ROUGH = r"(?P<rough>(?:about|nearly|almost|barely|over|under|around|(?:hardly |little |no )?more than) )?"
_OLD = r"[- ](?:years?|winters|summers)[- ](?:old|of age)\b"

_AGE = re.compile(
    rf" (?:(?:only|just|now|already|then|all of|but|still) )?{_ROUGH}{_YEARS}"
    rf"(?:{_OLD}|(?=\s*(?:[.,;!\"”]|$"
    r"|(?:when|and|now|that|last|this|in the|then|today|but|summers|winters)\b)))"
)
_HEIGHT = re.compile(
    rf" {_ROUGH}(?P<height>(?:four|five|six|seven|[4-7]) f(?:ee|oo)t(?:,? {_NUMBER}(?: inches)?)?)"
    r"(?= tall| high|[.,;])"
)
# "Mara, nineteen, ..."
_HOUSE_NUMBER = re.compile(r", \d+,? (\w+ ){1,2}(road|street|lane|square|avenue)\b", re.IGNORECASE)
_AGE_AFTER_NAME = re.compile(rf", (?:aged |now )?{_ROUGH}{_YEARS}(?:{_OLD})?[,.]")
# "Nineteen-year-old Mara"; "At nineteen, Mara", though "at nine" is more often the hour.
_AGE_BEFORE_NAME = re.compile(rf"(?P<at>\bat (?:the age of )?)?{_ROUGH}{_YEARS}(?(at),?|{_OLD}) $")
_ORDINALS = {
    **{f"{word.removesuffix('y')}{'ie' * word.endswith('y')}th": n for word, n in _NUMBERS.items()},
    **{"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12},
}
_BIRTHDAY = re.compile(
    rf" ?(?:(?P<tens>\w+ty)-)?(?P<last>{'|'.join(_ORDINALS)}|\d\d?(?=st|nd|rd|th))\w* birthday"
)
_YEARS_LIVED = re.compile(rf" ?{_ROUGH}{_YEARS} (?:years|winters|summers)(?: of life|[.,;])")
_AGE_BEFORE_NOUN = re.compile(rf"{_ROUGH}{_YEARS}{_OLD} (?:\w+ )?$")
_AGE_AFTER_NOUN = re.compile(rf",? {_ROUGH}{_YEARS}{_OLD}")
_MAY_END_AGE = re.compile(rf"(?:{_NUMBER},?|old) $")
_LAST_HOUR = 12
_SPAN = 60  # characters


def measure_after(passage: Passage, token: Token) -> Statement | None:
    """The age or the height that the words after this one give: "five-and-twenty", "six feet tall"."""
    following = _text(passage, token.end, token.end + _SPAN)
    if match := _HEIGHT.match(following):
        return Statement(f"is {match['rough'] or ''}{match['height'].replace(',', '')} tall", Category.LOOKS)
    return _age(_AGE.match(following))


def aged(passage: Passage, token: Token) -> list[Finding]:
    """The age in "Mara, nineteen," and "at nineteen she knew"."""
    mention, who = passage.mention(token), passage.character(token)
    age = _age_beside(passage, token) if mention and who and token.end >= mention.end else None
    return [Finding(who, token, age)] if who and age else []


def _age_beside(passage: Passage, name: Token) -> Statement | None:
    mention = passage.mention(name)
    if mention is None:
        return None
    if mention.name and (after := _AGE_AFTER_NAME.match(_text(passage, mention.end, mention.end + _SPAN))):
        # "Mara, 117, Mill Road" is an address.
        is_address = _HOUSE_NUMBER.match(_text(passage, mention.end, mention.end + _SPAN))
        return None if is_address else _age(after)
    preceding = _text(passage, max(0, mention.start - _SPAN), mention.start)
    before = _AGE_BEFORE_NAME.search(preceding) if _MAY_END_AGE.search(preceding[-12:]) else None
    if before and before["at"] and _count(before["years"]) <= _LAST_HOUR and "age of" not in before["at"]:
        return None
    # "At nineteen she had left home" tells how old she was then.
    return None if before and before["at"] and _is_done_once(name.head) else _age(before)


def _is_done_once(verb: Token) -> bool:
    is_state = verb.lemma in ("be", "know", "have", "look", "stand") or verb.tag == "VBZ"
    return not any(child.lower in ("could", "can", "still", "already") for child in verb.children) and (
        not is_state or verb.child("aux", "auxpass") is not None
    )


def age_around(passage: Passage, noun: Token) -> Statement | None:
    """The age in "a nine-year-old boy" and "a woman forty years of age"."""
    before = _text(passage, max(0, noun.start - _SPAN), noun.start)
    found = _AGE_BEFORE_NOUN.search(before) if "old " in before else None
    return _age(found or _AGE_AFTER_NOUN.match(_text(passage, noun.end, noun.end + _SPAN)))


def counted_years(passage: Passage, noun: Token) -> list[Finding]:
    """The age in "it was her nineteenth birthday" and "in all his forty years"."""
    owner = noun.child("poss") if noun.lower in ("birthday", "years", "winters", "summers") else None
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    start = (owner.child("case") or owner).end
    following = _text(passage, start, start + _SPAN)
    age = _age(_YEARS_LIVED.match(following)) if noun.head.lower in ("in", "for", "despite") else None
    is_today = noun.dep == "attr" or noun.head.lemma == "celebrate"
    if is_today and not noun.head.child("aux", "neg") and (day := _BIRTHDAY.match(following)):
        years = _NUMBERS.get(day["tens"], 0) + (_ORDINALS.get(day["last"]) or int(day["last"]))
        age = Statement(f"is {years} years old", Category.AGE, Attribute.AGE, str(years))
    return [Finding(who, owner, age)] if age else []


def _text(passage: Passage, start: int, end: int) -> str:
    return passage.scene.parsed.text[start:end].lower().replace("\n", " ")


def _count(number: str) -> int:
    total = 0
    for word in re.findall(_NUMBER, number):
        total = max(total, 1) * 100 if word == "hundred" else total + (_NUMBERS.get(word) or int(word))
    return total


def _age(match: re.Match[str] | None) -> Statement | None:
    if match is None or match["years"] == "one":
        return None
    text = f"is {match['rough'] or ''}{match['years']} years old"
    return Statement(text, Category.AGE, Attribute.AGE, str(_count(match["years"])))
