"""Looks and age."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.wording import phrase, with_article
from kg.reading.claims.words import COLOURS, LOOKS, TRAITS, words
from kg.reading.tokens import Token

_SHADES = words("dark light pale bright deep")
_HAIR = frozenset(COLOURS) | words("dark long short curly straight thick thin wavy cropped bushy frizzy")
# For each feature, the words that describe it for good. Faces and cheeks change colour with the mood.
_FEATURES = {
    **dict.fromkeys(words("hair curls locks braids beard moustache mustache whiskers eyebrows"), _HAIR),
    "eyes": frozenset(COLOURS) - {"red", "pink", "white", "fair"} | words("dark large small big deep-set"),
    **dict.fromkeys(
        words("skin complexion"), words("dark fair olive brown tanned freckled sallow pale black")
    ),
    "face": words(
        "round thin long square freckled narrow broad handsome wrinkled scarred oval plain bearded"
    ),
    "nose": words("long hooked snub crooked aquiline broad large big small sharp straight pointed"),
    **dict.fromkeys(words("chin jaw"), words("square pointed double cleft long weak")),
    "ears": words("pointed pointy large big long"),
    "shoulders": words("broad narrow"),
    **dict.fromkeys(words("figure frame build"), LOOKS),
    **dict.fromkeys(words("wings scales fur"), frozenset(COLOURS)),
}
_MARKS = words("scar tattoo birthmark limp freckle beard moustache mustache")
_COUNTABLE = words("beard moustache mustache complexion face nose chin jaw figure frame build")
_COLOUR_OF = {
    "eyes": Attribute.EYE_COLOUR,
    **dict.fromkeys(("hair", "curls", "locks", "braids"), Attribute.HAIR_COLOUR),
}
_HAVING = {"haired": "hair", "eyed": "eyes", "bearded": "beard", "skinned": "skin"}

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split(), 1)} | {
    word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
_NUMBER = rf"(?:{'|'.join(_NUMBERS)}|hundred|\d{{1,4}})\b"
_AGE = re.compile(
    rf"(?:(?:only|just|now|already|then) )?(?P<rough>(?:about|nearly|almost|barely|over|around) )?"
    rf"(?P<number>(?:a (?=hundred))?{_NUMBER}(?:[- ](?:and[- ])?{_NUMBER})*)"
    r"(?P<unit>[- ]years?[- ](?:old|of age)\b|(?=\s*(?:[.,;!\"”]|$|when\b|and\b|now\b)))"
)
_HEIGHT = re.compile(
    rf"(?P<rough>(?:about|nearly|almost|barely|over|under|(?:hardly |little |no )?more than) )?"
    rf"(?P<height>(?:four|five|six|seven|[4-7]) f(?:ee|oo)t(?:,? {_NUMBER}(?: inches)?)?)"
    r"(?= tall| high|[.,;])"
)
_MEASURE_SPAN = 60


def feature(
    passage: Passage, noun: Token, who: str, describing: list[Token] | None = None
) -> list[Statement]:
    """What the adjectives on a part of the body say: "her long red hair"."""
    adjectives = describing or [
        word
        for child in noun.children
        if child.dep in ("amod", "compound", "nmod")
        for word in conjuncts(child)
    ]
    allowed = _FEATURES.get(noun.lower, frozenset())
    kept = [word for word in sorted(adjectives, key=lambda word: word.index) if word.lower in allowed]
    found = [_feature(noun.lower, word.lower, passage.word(word, -1)) for word in kept]
    if sum(word.lower in COLOURS for word in kept) > 1:
        return [statement for statement in found if not statement.attribute]
    is_shade = {word.index for word in kept if word.lower in _SHADES and passage.word(word, 1) in COLOURS}
    found = [statement for word, statement in zip(kept, found, strict=True) if word.index not in is_shade]
    if found or describing or noun.lemma not in _MARKS:
        return found
    text = None if noun.child("poss") else phrase(passage, noun, who)
    text = text or (noun.lower if noun.tag == "NNS" else with_article(noun.lower))
    return [Statement(f"has {text}", Category.LOOKS)]


def is_feature(noun: Token) -> bool:
    return noun.lower in _FEATURES or (noun.lemma in _MARKS and noun.pos == "NOUN")


def _feature(part: str, adjective: str, before: str = "") -> Statement:
    shade = f"{before} " if before in _SHADES and adjective in COLOURS else ""
    attribute = _COLOUR_OF.get(part) if adjective in COLOURS else None
    text = f"{shade}{adjective} {'hair' if attribute is Attribute.HAIR_COLOUR else part}"
    value = COLOURS[adjective] if attribute else None
    if attribute is Attribute.HAIR_COLOUR and value in ("gold", "yellow"):
        value = "blond"
    return Statement(
        f"has {with_article(text) if part in _COUNTABLE else text}", Category.LOOKS, attribute, value
    )


def whole_word(passage: Passage, token: Token) -> str:
    """The parser splits "left-handed" in three, and takes the last part for its head."""
    joined = passage.word(token, -1) == "-" and passage.tokens[token.index - 1].end == token.start
    return f"{passage.word(token, -2)}-{token.lower}" if joined else token.lower


def quality(word: str) -> Statement | None:
    """What one adjective says of a person, if it lasts."""
    first, _, last = word.partition("-")
    if last in _HAVING and first in _FEATURES[_HAVING[last]]:
        return _feature(_HAVING[last], first)
    if word in ("tall", "short"):
        return Statement(f"is {word}", Category.LOOKS, Attribute.HEIGHT, word)
    if word in ("left-handed", "right-handed"):
        return Statement(f"is {word}", Category.TRAIT, Attribute.HANDEDNESS, first)
    if word in ("young", "old", "elderly", "middle-aged"):
        return Statement(f"is {word}", Category.AGE)
    if word in LOOKS or word in TRAITS:
        return Statement(f"is {word}", Category.LOOKS if word in LOOKS else Category.TRAIT)
    return None


def measure_after(passage: Passage, verb: Token) -> Statement | None:
    """The height or the age that follows a verb."""
    match = _HEIGHT.match(_text_after(passage, verb))
    if match is None:
        return age_after(passage, verb)
    height = match["height"].replace(",", "")
    return Statement(f"is {match['rough'] or ''}{height} tall", Category.LOOKS)


def _text_after(passage: Passage, token: Token) -> str:
    return passage.scene.parsed.text[token.end : token.end + _MEASURE_SPAN].lstrip(" ,").lower()


def age_after(passage: Passage, token: Token) -> Statement | None:
    """The age that the words after this one give: "nineteen years old", "five-and-twenty"."""
    match = _AGE.match(_text_after(passage, token))
    if match is None or match["number"] == "one":
        return None
    years = 0
    for word in re.findall(_NUMBER, match["number"]):
        years = max(years, 1) * 100 if word == "hundred" else years + (_NUMBERS.get(word) or int(word))
    text = f"is {match['rough'] or ''}{match['number']} years old"
    return Statement(text, Category.AGE, Attribute.AGE, str(years))
