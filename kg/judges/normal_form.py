"""Put a statement into one spelling and one grammatical form. What its words mean is left to the models."""

import re

from kg.judges.lexicon import BODY, KIN, SENIORITY, either
from kg.judges.numbers import with_digits

# A run of capitalised words, in a pattern that minds case.
NAME = r"(?:the )?[^\Wa-z\d][\w.-]*(?: (?:of |the )*[^\Wa-z\d][\w.-]*)*"

_RANK = f"{SENIORITY}|best|close|old|sworn"
_BOND = rf"(?:(?:{_RANK}) )?(?:{KIN}|friend|enemy|rival|ally|servant|apprentice|mentor|heir)"
_OPENS_WITH_NAME = re.compile(
    rf"(?!(?i:{KIN}|{either(BODY)}|he|she|it|birthday|birthplace|surname|capital)\b)\w+(?:['’]s| is| was) "
)
_PART = "hair|eyes|skin"


def _compiled(rewrites: list[tuple[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rewrites]


_SPELLINGS = _compiled([
    (r"’", "'"),
    (r"(?<=\w)s'(?= )", "s's"),
    (r"\bcan(?:'t| not)\b", "cannot"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"(?<=\d),(?=\d{3})", ""),
    (r"\bgray\b", "grey"),
    (r"\bblonde\b", "blond"),
    (r"^(?:he|she|it|his|her|its|their) ", ""),
])  # fmt: skip
_FORMS = _compiled([
    # Tense and auxiliaries.
    (r"^(?:is no longer|used to be|was (?:once|formerly)|is (?=an? (?:former|retired|ex)\b)) ?", "was once "),
    (r"^was once (an?) (?:former |retired |ex-)", r"was once \1 "),
    (r"^is (?:unable|not able) to\b", "cannot"),
    (r"^is able to\b", "can"),
    (r"^does not have (?:any |an? )?", "has no "),
    # Measures.
    (r"^is (?:aged )?(\d+)(?: years(?: old| of age)?)?$", r"is \1 years old"),
    (r"^stands (?=\d.* tall$)", "is "),
    # A part of the body as the subject, or in an adjective.
    (rf"^({_PART}) (?:is|are) (?!not )(?:an? )?((?:[\w,-]+ ){{0,2}}[\w-]+)$", r"has \2 \1"),
    (r"^is ([\w-]+)[- ]haired$", r"has \1 hair"),
    (r"^is (?!wide|\d)([\w-]+)[- ]eyed$", r"has \1 eyes"),
    (r"^is (\d)-eyed$", r"has \1 eye"),
    (r"^is (?!thick|thin)(\w+)[- ]skinned$", r"has \1 skin"),
    (r"^is (?:a )?blond$", "has blond hair"),
    (r"^is (left|right) handed$", r"is \1-handed"),
    # Kinship, from either end.
    (r"^has (?:no|neither) (?:brothers n?or sisters|sisters n?or brothers)$", "has no siblings"),
    (r"^is an only child$", "has no siblings"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) twins$", "has twin children"),
    (rf"\bcalled (?={NAME})", "named "),
    (rf"^(is|was) (?:an? |the )?({_BOND}) (?:of|to) ({NAME})$", r"\1 \3's \2"),
    (rf"^is married to ({NAME})$", r"is \1's spouse"),
    (rf"^has a (?:son|daughter|child)(?:,| named) ({NAME})$", r"is \1's parent"),
    (r"^has a twin$", "is a twin"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) (\d+)$", r"has \1 children"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) (\d+ \w+)$", r"has \1"),
    # Denials that are made with a prefix or a suffix.
    (r"^(?:dis|mis)(trust|like|believe)s\b", r"does not \1"),
    (r"^is un(married|wed)$", r"is not \1"),
    (r"^is childless$", "has no children"),
])  # fmt: skip


def _tidy(text: str) -> str:
    """The same words in one spelling, with contractions opened and numbers in digits."""
    line = " ".join(text.split()).rstrip(".!")
    if not _OPENS_WITH_NAME.match(line):
        line = line[:1].lower() + line[1:]
    return with_digits(_rewrite(line, _SPELLINGS))


def normal_form(text: str) -> str:
    """ "hair is red" and "is red-haired" both give "has red hair"."""
    return _rewrite(_tidy(text), _FORMS)


def _rewrite(text: str, rewrites: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return text
