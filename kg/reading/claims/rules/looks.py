"""Looks, and the adjectives that describe a person for good."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.wording import phrase, with_article
from kg.reading.claims.words import COLOURS, LOOKS, TRAITS, words
from kg.reading.tokens import Token

_SHADES = words("dark light pale bright deep")
_HAIR = frozenset(COLOURS) | words("dark long short curly straight thick thin wavy cropped bushy frizzy")
_FACE = words("""
    round thin long square freckled narrow broad handsome wrinkled scarred oval plain bearded sharp honest
    angular gaunt lined weathered heart-shaped
""")
# For each feature, the words that describe it for good. Faces and cheeks change colour with the mood.
_FEATURES = {
    **dict.fromkeys(
        words("hair curls locks braids fringe mane beard moustache mustache whiskers eyebrows"), _HAIR
    ),
    "eyes": frozenset(COLOURS) - {"red", "pink", "white", "fair"}
    | words("dark large small big deep-set tawny"),
    **dict.fromkeys(
        words("skin complexion"), words("dark fair olive brown tanned freckled sallow pale black")
    ),
    "face": _FACE,
    "nose": words("long hooked snub crooked aquiline broad large big small sharp straight pointed"),
    **dict.fromkeys(words("chin jaw"), words("square pointed double cleft long weak")),
    "mouth": words("wide thin large small expressive"),
    "hands": words("tiny small large big huge slender calloused callused gnarled"),
    "ears": words("pointed pointy large big long"),
    "shoulders": words("broad narrow"),
    **dict.fromkeys(words("figure frame build"), LOOKS),
    **dict.fromkeys(words("wings scales fur"), frozenset(COLOURS)),
}
_MARKS = words("scar tattoo birthmark limp freckle beard moustache mustache")
_COUNTABLE = words(
    "fringe mane mouth beard moustache mustache complexion face nose chin jaw figure frame build"
)
_COLOUR_OF = {
    "eyes": Attribute.EYE_COLOUR,
    **dict.fromkeys(("hair", "curls", "locks", "braids"), Attribute.HAIR_COLOUR),
}
_HAVING = {"haired": "hair", "eyed": "eyes", "bearded": "beard", "skinned": "skin"}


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
    if any(word.lower in ("false", "fake", "no") for word in noun.children):
        return []
    allowed = _FEATURES.get(noun.lower, frozenset())
    kept = [word for word in sorted(adjectives, key=lambda word: word.index) if word.lower in allowed]
    found = [_feature(noun.lower, word.lower, passage.word(word, -1)) for word in kept]
    if sum(word.lower in COLOURS for word in kept) > 1:
        return [statement for statement in found if not statement.attribute]
    is_shade = {word.index for word in kept if word.lower in _SHADES and passage.word(word, 1) in COLOURS}
    found = [statement for word, statement in zip(kept, found, strict=True) if word.index not in is_shade]
    if found or describing or noun.lemma not in _MARKS:
        return found
    is_new = any(child.lower in ("a", "an") for child in noun.children)
    text = phrase(passage, noun, who) if is_new else None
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
