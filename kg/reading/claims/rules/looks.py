"""Looks, and the adjectives that describe a person for good."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category
from kg.reading.claims.passage import Passage
from kg.reading.claims.wording import phrase, with_article
from kg.reading.claims.words import COLOURS, LOOKS, TRAITS, words
from kg.reading.tokens import Token

_SHADES = words("dark light pale bright deep")
_HAIR = frozenset(COLOURS) | words("""
    dark long short curly straight thick thin wavy cropped bushy frizzy shaggy wiry thinning greying graying
    sleek glossy lank pointed braided receding scanty tawny sparse drooping waxed
    spiky woolly silky coarse bristly
""")
_FACE = words("""
    round thin long square freckled narrow broad handsome wrinkled scarred oval plain bearded sharp honest
    angular gaunt lined weathered heart-shaped pretty beautiful ugly bony plump swarthy sunburnt ruddy
    pockmarked intelligent youthful boyish rugged craggy
""")
_NOSE = words(
    "long hooked snub crooked aquiline broad large big small sharp straight pointed roman flat broken"
)
# For each feature, the words that describe it for good. Faces and cheeks change colour with the mood.
_FEATURES = {
    **dict.fromkeys(
        words("""
            hair curls locks braids braid plaits plait ponytail tresses ringlets fringe mane beard moustache
            mustache whiskers eyebrows
        """),
        _HAIR,
    ),
    **dict.fromkeys(
        words("eyes irises"),
        frozenset(COLOURS) - {"red", "pink", "white", "fair"}
        | words("dark large small big deep-set tawny fine beautiful beady sunken slanted almond-shaped keen")
        | words("cavernous hooded bulging"),
    ),
    "gaze": words("green blue grey gray brown hazel amber emerald violet"),
    **dict.fromkeys(
        words("skin complexion"),
        words("dark fair olive brown tanned freckled sallow pale black ruddy swarthy florid weathered"),
    ),
    **dict.fromkeys(words("face features"), _FACE),
    "nose": _NOSE,
    **dict.fromkeys(words("chin jaw"), words("square pointed double cleft long weak heavy receding")),
    **dict.fromkeys(words("forehead cheekbones"), words("high broad low square prominent freckled")),
    "smile": words("crooked lopsided gap-toothed toothless"),
    **dict.fromkeys(words("legs arms limbs fingers neck"), words("long short thin fat thick bandy bony")),
    "cheeks": words("hollow sunken plump chubby freckled dimpled"),
    "mouth": words("wide thin large small expressive"),
    "teeth": words("crooked yellow rotten prominent pointed uneven"),
    "head": words("bald shaven shaved"),
    "voice": words("deep gravelly raspy reedy nasal rough musical melodious booming squeaky"),
    "hands": words("tiny small large big huge slender calloused callused gnarled"),
    "leg": words("wooden lame crippled withered"),
    "ears": words("pointed pointy large big long"),
    "shoulders": words("broad narrow"),
    **dict.fromkeys(
        words("figure frame build person"), LOOKS | words("slight spare graceful neat trim elegant")
    ),
    **dict.fromkeys(words("wings scales fur"), frozenset(COLOURS)),
}
# "A shock of red hair"
_QUANTITIES = words("mop shock mane head mass tangle crop thatch cloud halo pair lock strand wisp braid curl")
_MARKS = words("scar tattoo birthmark limp freckle dimple beard moustache mustache")
_PLURAL_OR_MASS = words("hair skin fur teeth")
_COLOUR_OF = {
    **dict.fromkeys(words("eyes irises gaze"), Attribute.EYE_COLOUR),
    **dict.fromkeys(
        words("hair curls locks braids braid plaits plait ponytail tresses ringlets"), Attribute.HAIR_COLOUR
    ),
}
_COLOURED_PART = {Attribute.EYE_COLOUR: "eyes", Attribute.HAIR_COLOUR: "hair"}
_DISGUISED = words("false fake no dyed once formerly")
_COLOUR_REACH = 7  # tokens
_BEFORE_A_COLOUR = _SHADES | words(", -- — a an as so the of colour color shade very clear vivid startling")
_BY_COLOURING = {"redhead": "red", "blonde": "blonde", "blond": "blond", "brunette": "brown"}
_HAVING = {
    "haired": "hair",
    "eyed": "eyes",
    "bearded": "beard",
    "skinned": "skin",
    "headed": "hair",
    "faced": "face",
}


def feature(
    passage: Passage, noun: Token, who: str, describing: list[Token] | None = None
) -> list[Statement]:
    """What the adjectives on a part of the body say: "her long red hair"."""
    adjectives = describing or _modifiers(passage, noun) + _colour_after(passage, noun)
    if any(word.lower in _DISGUISED for word in (*noun.children, *adjectives)):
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


def _modifiers(passage: Passage, noun: Token) -> list[Token]:
    """Taken by word order, since the parser hangs the "blue" of "ice-blue eyes" almost anywhere."""
    opener = noun.child("poss", "det")
    below = [word for word in noun.subtree() if word.index < noun.index]
    if opener and opener.index < noun.index:
        below = passage.tokens[opener.index + 1 : noun.index]
    return [word for word in below if not passage.mention(word) and passage.word(word, 2) not in _HAVING]


def _colour_after(passage: Passage, noun: Token) -> list[Token]:
    """The colour in "eyes as green as glass", "eyes, a deep green," and "hair the colour of copper"."""
    for word in passage.tokens[noun.index + 1 : noun.index + _COLOUR_REACH]:
        if word.lower in COLOURS:
            is_whole = passage.word(word, 1) in (",", ".", ";", "as", "like", "--", "—") or (
                passage.word(word, 1) == "and" and passage.word(word, 2) not in COLOURS
            )
            return [word] * is_whole
        if word.lower not in _BEFORE_A_COLOUR:
            break
    return []


def part_in(noun: Token) -> Token:
    """The hair in "a shock of red hair"; any other noun as it is."""
    inner = next((child.child("pobj") for child in noun.children if child.lower == "of"), None)
    return inner if inner and noun.lemma in _QUANTITIES and is_feature(inner) else noun


def is_feature(noun: Token) -> bool:
    return noun.lower in _FEATURES or (noun.lemma in _MARKS and noun.pos == "NOUN")


def _feature(part: str, adjective: str, before: str = "") -> Statement:
    shade = f"{before} " if before in _SHADES and adjective in COLOURS else ""
    attribute = _COLOUR_OF.get(part) if adjective in COLOURS else None
    adjective = adjective.removesuffix("s") if attribute else adjective
    part = _COLOURED_PART[attribute] if attribute else part
    text = f"{shade}{adjective} {part}"
    value = COLOURS[adjective] if attribute else None
    if attribute is Attribute.HAIR_COLOUR and value in ("gold", "yellow"):
        value = "blond"
    is_one = not part.endswith("s") and part not in _PLURAL_OR_MASS
    return Statement(f"has {with_article(text) if is_one else text}", Category.LOOKS, attribute, value)


def whole_word(passage: Passage, token: Token) -> str:
    """The parser splits "left-handed" in three, and takes the last part for its head."""
    joined = passage.word(token, -1) == "-" and passage.tokens[token.index - 1].end == token.start
    return f"{passage.word(token, -2)}-{token.lower}" if joined else token.lower


def handed(side: str) -> Statement:
    return Statement(f"is {side}-handed", Category.TRAIT, Attribute.HANDEDNESS, side)


def quality(word: str) -> Statement | None:
    """What one adjective says of a person, if it lasts."""
    first, _, last = word.partition("-")
    if word in _BY_COLOURING:
        return _feature("hair", _BY_COLOURING[word])
    if last in _HAVING and first in _FEATURES[_HAVING[last]] and (last != "headed" or first in COLOURS):
        return _feature(_HAVING[last], first)
    if word in ("tall", "short"):
        return Statement(f"is {word}", Category.LOOKS, Attribute.HEIGHT, word)
    if first in ("left", "right") and last in ("handed", "hander"):
        return handed(first)
    if word in ("young", "old", "elderly", "middle-aged"):
        return Statement(f"is {word}", Category.AGE)
    if word in LOOKS or word in TRAITS:
        return Statement(f"is {word}", Category.LOOKS if word in LOOKS else Category.TRAIT)
    return None
