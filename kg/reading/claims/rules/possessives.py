"""What a possessive takes for granted: "his ragged cloak", "his brother", "Tam's lantern"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.bonds import bond_word
from kg.reading.claims.rules.looks import quality, whole_word
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import (
    BELONGINGS,
    COLOURS,
    EYEWEAR,
    ON_THE_PERSON,
    words,
)
from kg.reading.tokens import Token

_MARKS = words("scar tattoo birthmark mole")
_INHUMAN_PARTS = words("wings scales tail fangs claws talons horns tusks hooves gills")
# Everyone has a mother, and a cup now and then.
_SIBLINGS = words("brother sister")
_TELLING_KIN = _SIBLINGS | words("wife husband son daughter")
_TOO_COMMON = words("letter note paper cup glass plate chair seat book hat coat box bag bottle")
_GARMENTS = words("""
    cloak robe robes cape cap hat hood coat uniform mask apron shawl boots gloves waistcoat jacket scarf
    armour armor
""")
_CUSTOMARY = words("usual customary habitual trademark signature inevitable")
_CUTS = frozenset(COLOURS) | words(
    "ragged tattered shabby patched leather fur silk velvet straw woollen iron"
)
# "His future wife", "my high horse"
_UNREAL = words("future intended imaginary high supposed apparent former momentary sudden")
_DOUBTING = words("doubt question lose forget regain overcome test suspect want lack accuse")
_TRAIT_NOUNS = dict(
    pair.split(":")
    for pair in """
    stubbornness:stubborn obstinacy:obstinate arrogance:arrogant shyness:shy timidity:timid
    generosity:generous cruelty:cruel honesty:honest bravery:brave beauty:beautiful
    sagacity:shrewd shrewdness:shrewd cleverness:clever indolence:indolent
    laziness:lazy selfishness:selfish extravagance:extravagant profligacy:profligate
    liveliness:lively vivacity:vivacious modesty:modest piety:pious greed:greedy
    avarice:avaricious deafness:deaf lameness:lame baldness:bald ugliness:ugly eloquence:eloquent
    haughtiness:haughty conceit:conceited diffidence:diffident eccentricity:eccentric frugality:frugal
    ruthlessness:ruthless recklessness:reckless cowardice:cowardly
    """.split()
)


def owned(passage: Passage, noun: Token) -> list[Finding]:
    owner = noun.child("poss")
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    statement = _mark_on(passage, noun, owner) or _belonging(passage, noun)
    if statement is None or passage.speech(noun) or not passage.is_unrivalled(owner):
        return []
    # A misread "her daughter" gives a girl a child, so only siblings rest on a pronoun.
    if statement.category is Category.KINSHIP and not (passage.is_name(owner) or noun.lemma in _SIBLINGS):
        return []
    # Anyone may ride a horse or hold a knife once.
    is_slight = (
        statement.attribute == Attribute.OWNS and not passage.is_name(owner) and not noun.text.istitle()
    )
    # "His sister" is often said of a man who is not the last one named.
    is_unsure = statement.category is Category.KINSHIP and not passage.is_name(owner)
    if not passage.memory.is_new(who, statement, needs=1 + (is_slight or is_unsure)):
        return []
    return [Finding(who, owner, statement, passage.entity(noun, EntityType.ITEM))]


def _mark_on(passage: Passage, part: Token, owner: Token) -> Statement | None:
    """As in "the old scar on his right cheek"."""
    mark, side = passage.word(owner, -2), passage.word(part, -1)
    is_known = "the" in (passage.word(owner, -3), passage.word(owner, -4))
    if mark not in _MARKS or side not in ("left", "right") or owner.tag != "PRP$" or not is_known:
        return None
    return Statement(
        f"has a {mark} {passage.word(owner, -1)} {owner.lower} {side} {part.lower}", Category.LOOKS
    )


def _belonging(passage: Passage, noun: Token) -> Statement | None:
    item = passage.entity(noun, EntityType.ITEM) if passage.is_name(noun) else None
    if item and not noun.text.islower():
        return Statement(f"owns {passage.name(item, noun)}", Category.POSSESSION, Attribute.OWNS)
    word = bond_word(passage, noun)
    if (
        passage.word(noun, 1) == "-"
        or noun.child("conj")
        or any(child.lower in _UNREAL for child in noun.children)
    ):
        return None
    kind = [child.lower for child in noun.children if child.dep == "compound" and child.text.islower()]
    kind = [] if any(passage.word(noun, -back) == "-" for back in (1, 2)) else kind
    thing = " ".join([*kind, whole_word(passage, noun)])
    if noun.tag != "NNS":
        thing = with_article(thing)
    if noun.lower in _GARMENTS:
        return _garment(noun)
    if noun.lower in EYEWEAR:
        return Statement(f"wears {thing}", Category.LOOKS)
    if noun.lower in _INHUMAN_PARTS:
        return Statement(f"has {thing}", Category.LOOKS)
    if (
        word in _TELLING_KIN
        and not noun.child("appos")
        and not passage.mention(noun)
        and noun.dep not in ("attr", "poss", "oprd")
    ):
        return Statement(f"has {thing}", Category.KINSHIP)
    if noun.lower in BELONGINGS or (item and noun.lemma not in _TOO_COMMON | ON_THE_PERSON):
        return Statement(f"has {thing}", Category.POSSESSION, Attribute.OWNS)
    return None


def _garment(noun: Token) -> Statement | None:
    cut = [child.lower for child in noun.children if child.lower in _CUTS]
    usually = "usually " * any(child.lower in _CUSTOMARY for child in noun.children)
    thing = " ".join([*cut, noun.lower])
    text = f"{usually}wears {thing if noun.lower.endswith(('s', 'our', 'or')) else with_article(thing)}"
    return Statement(text, Category.LOOKS) if cut or usually else None


def known_for(passage: Passage, noun: Token) -> list[Finding]:
    """The trait that "Oren's stubbornness" takes for granted."""
    trait = _TRAIT_NOUNS.get(noun.lower)
    owner = noun.child("poss") if trait else None
    who = passage.character(owner)
    if owner is None or who is None or passage.speech(noun) or not passage.is_unrivalled(owner):
        return []
    # "Doubted his honesty", "his cruelty to Tam"
    governor = noun.head.head if noun.dep == "pobj" else noun.head
    if noun.child("prep") or governor.lemma in _DOUBTING or any(c.lower in _UNREAL for c in noun.children):
        return []
    statement = quality(trait or "")
    return [Finding(who, owner, statement)] if statement and passage.memory.is_new(who, statement) else []
