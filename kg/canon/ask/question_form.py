"""What the grammar of a question says about the form of its answer."""

import re

from kg.judges.numbers import NUMERAL
from kg.model.text import words

INTERROGATIVES = frozenset("who whom whose what where when why how which".split())
_AUXILIARIES = frozenset("is was are were do does did has have had can could will would".split())
_WANTS_NAME = re.compile(r"(?i)^who(?:m|se)?\b|\b(?:name|named|called)\b")
_WANTS_NUMBER = re.compile(r"(?i)\bhow (?:many|much|old|long|far)\b")
_WANTS_REASON = re.compile(r"(?i)^(?:why|how (?:do|does|did|is|was))\b")
_NUMBER = re.compile(rf"(?i)\d|\b(?![ivxlcdm]+\b){NUMERAL}|hundred|thousand|million|dozen")


def is_question(text: str) -> bool:
    return "?" in text or asks_yes_or_no(text) or not INTERROGATIVES.isdisjoint(words(text)[:1])


def asks_yes_or_no(question: str) -> bool:
    said = words(question)
    # "Can you tell me where…" is not one.
    return not _AUXILIARIES.isdisjoint(said[:1]) and said[1:2] != ["you"]


def asks_for_name(question: str) -> bool:
    return bool(_WANTS_NAME.search(question))


def asks_for_reason(question: str) -> bool:
    return bool(_WANTS_REASON.search(question))


def has_wrong_form(question: str, answer: str) -> bool:
    """Whether a number or a name was asked for, and the answer has none."""
    if _WANTS_NUMBER.search(question):
        return not _NUMBER.search(answer)
    return asks_for_name(question) and answer.islower()
