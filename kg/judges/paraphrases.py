"""Put the common ways of saying one thing into one form, so that rules need to know only that form."""

import re

from kg.judges.lexicon import BODY, KIN, MULTIPLES, SENIORITY, TENS, UNITS, either

# A run of capitalised words, in a pattern that minds case.
NAME = r"(?:the )?[^\Wa-z\d][\w.-]*(?: (?:of |the )*[^\Wa-z\d][\w.-]*)*"

_NUMBER_WORD = either(UNITS | TENS | MULTIPLES)
_NUMBER = re.compile(
    rf"\b(?:a (?={either(MULTIPLES)}))?(?:{_NUMBER_WORD})"
    rf"(?:(?:[ -]|(?<=hundred) and |[ -]and[ -](?={either(TENS)}))(?:{_NUMBER_WORD}))*\b"
)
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
    (r"^(?:is no longer|used to be|was (?:once|formerly)|is (?=an? (?:former|retired|ex)\b)) ?", "was once "),
    (r"^was once (an?) (?:former |retired |ex-)", r"was once \1 "),
    (r"^(?:is (?:unable|not able) to|does not know how to)\b", "cannot"),
    (r"^(?:is able to|knows how to)\b", "can"),
    (r"^(?:can speak(?= [A-Z])|is fluent in|speaks fluent)\b", "speaks"),
    (r"^speaks (\w+) fluently$", r"speaks \1"),
    (r"^does not have (?:any |an? )?", "has no "),
    (r"^(?:works as|serves as|is employed as)\b", "is"),
    (r"^(is an? \w+) by (?:trade|profession)$", r"\1"),
    (r"^is (?:afraid|scared|frightened) of\b|^has a fear of\b", "fears"),
    (r"^is not (?:afraid|scared|frightened) of\b|^has no fear of\b", "does not fear"),
    (r"^(?:frightens|scares|terrifies)\b", "is feared by"),
    (r"^(?:loathes|detests|abhors)\b", "hates"),
    (r"^is in love with\b", "loves"),
    (r"^(?:dis|mis)(trust|like|believe)s\b", r"does not \1"),
    (r"^is (?:the )?owner of\b", "owns"),
    (r"^(?:resides|dwells|makes (?:his|her|their) home)\b", "lives"),
    (r"^belongs to the\b", "is a member of the"),
    (r"^is (?:the )?(?:killer|murderer|slayer) of\b|^slew\b", "killed"),
    (r"^is (?:the )?founder of\b", "founded"),
    (r"^comes from\b|^hails from\b", "is from"),
    (r"^is a native of\b", "was born in"),
    (r"^birthplace is\b", "was born in"),
    (r"^was (?:slain|murdered) by\b", "was killed by"),
    (rf"\bcalled (?={NAME})", "named "),
    (r"^is (?:aged )?(\d+)(?: years(?: old| of age)?)?$", r"is \1 years old"),
    (r"^stands (?=\d.* tall$)", "is "),
    (rf"^({_PART}) (?:is|are) (?!not )(?:an? )?((?:[\w,-]+ ){{0,2}}[\w-]+)$", r"has \2 \1"),
    (r"^is ([\w-]+)[- ]haired$", r"has \1 hair"),
    (r"^is (?!wide|\d)([\w-]+)[- ]eyed$", r"has \1 eyes"),
    (r"^is (\d)-eyed$", r"has \1 eye"),
    (r"^is (?!thick|thin)(\w+)[- ]skinned$", r"has \1 skin"),
    (r"^is a redhead$", "has red hair"),
    (r"^is (?:a )?blond$", "has blond hair"),
    (r"^has a twin$", "is a twin"),
    (r"^is bearded$", "has a beard"),
    (r"^(?:favou?rs|writes with) (?:the|his|her|their) (left|right) hand$", r"is \1-handed"),
    (r"^is (left|right) handed$", r"is \1-handed"),
    (rf"^(is|was) (?:an? |the )?({_BOND}) (?:of|to) ({NAME})$", r"\1 \3's \2"),
    (rf"^is (?:married|wed|wedded) to ({NAME})$", r"is \1's spouse"),
    (rf"^has a (?:son|daughter|child)(?:,| named) ({NAME})$", r"is \1's parent"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) (\d+)$", r"has \1 children"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) twins$", "has twin children"),
    (r"^is (?:the |a )?(?:mother|father) (?:of|to) (\d+ \w+)$", r"has \1"),
    # Words that are denials in disguise.
    (r"^is an only child$", "has no siblings"),
    (r"^has (?:no|neither) (?:brothers n?or sisters|sisters n?or brothers)$", "has no siblings"),
    (r"^is childless$", "has no children"),
    (r"^is (?:completely |totally )?bald$", "has no hair"),
    (r"^is (?:clean[- ]shaven|beardless)$", "has no beard"),
    (r"^is (?:completely |totally )?blind$", "cannot see"),
    (r"^is (?:completely |totally |stone[- ])?deaf$", "cannot hear"),
    (r"^is mute$", "cannot speak"),
    (r"^is illiterate$", "cannot read"),
    (r"^is (?:unmarried|unwed|a bachelor|a spinster)$", "is not married"),
    (r"^is (?:a )?(?:strict )?vegetarian$", "does not eat meat"),
    (r"^is (?:teetotal|a teetotall?er)$", "does not drink alcohol"),
    (r"^is immortal$", "is not mortal"),
])  # fmt: skip


def _tidy(text: str) -> str:
    """The same words in one spelling, with contractions opened and numbers in digits."""
    line = " ".join(text.split()).rstrip(".!")
    if not _OPENS_WITH_NAME.match(line):
        line = line[:1].lower() + line[1:]
    return with_digits(_rewrite(line, _SPELLINGS))


def with_digits(text: str) -> str:
    return _NUMBER.sub(_in_digits, text)


def usual_form(text: str) -> str:
    """ "hair is red" and "is red-haired" both give "has red hair"."""
    return _rewrite(_tidy(text), _FORMS)


def _rewrite(text: str, rewrites: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return text


def _in_digits(number: re.Match[str]) -> str:
    parts = re.findall(_NUMBER_WORD, number[0])
    if len(parts) > 1 and all(part in UNITS for part in parts):  # "six two" is no sum.
        return " ".join(str(UNITS[part]) for part in parts)
    total = 0
    for part in parts:
        if part in MULTIPLES:
            multiplied = total % MULTIPLES[part]
            total += (multiplied or 1) * MULTIPLES[part] - multiplied
        else:
            total += (UNITS | TENS)[part]
    return str(total)
