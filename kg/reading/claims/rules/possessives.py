"""What a possessive takes for granted: "his ragged cloak", "his brother", "Tam's lantern"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.finding import Finding
from kg.reading.claims.granted import DOUBTING, is_called_unreal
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
_WIDER_KIN = words("uncle aunt nephew niece cousin")
_TELLING_KIN = _SIBLINGS | _WIDER_KIN | words("wife husband son daughter child kid grandson granddaughter")
_ATTACHED = words("""
    servant maid valet butler coachman footman housekeeper secretary chauffeur bodyguard apprentice servants
    boyfriend girlfriend fiancé fiancée roommate students pupils patients parishioners tenants
""")
_CARRIED = words("stick crutch")
_TOO_COMMON = words("letter note paper cup glass plate chair seat book hat coat box bag bottle")
_GARMENTS = words("""
    cloak robe robes cape cap hat hood coat uniform mask apron shawl boots gloves waistcoat jacket scarf
    armour armor
""")
_PREMISES = words("""
    study office laboratory workshop studio atelier forge garden orchard vineyard library truck pickup
    motorcycle bicycle
""")
# "Her carriage" may be a railway's, and "his car" a hired one.
_RIDDEN_IN = words("carriage car")
_OUTFITS = words("armour armor uniform")
_CUSTOMARY = words("usual customary habitual trademark signature inevitable")
_CUTS = frozenset(COLOURS) | words(
    "ragged tattered shabby patched leather fur silk velvet straw woollen iron"
)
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
    ruthlessness:ruthless recklessness:reckless cowardice:cowardly insolence:insolent
    hypocrisy:hypocritical pomposity:pompous cynicism:cynical clumsiness:clumsy punctuality:punctual
    benevolence:benevolent wickedness:wicked stinginess:stingy
    boastfulness:boastful reticence:reticent taciturnity:taciturn snobbery:snobbish gullibility:gullible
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
    # A misread "her daughter" gives a girl a child, so spouses and children never rest on a loose pronoun.
    is_firm = passage.is_firm(owner)
    if statement.category is Category.KINSHIP and not (is_firm or noun.lemma in _SIBLINGS | _WIDER_KIN):
        return []
    # Anyone may ride a horse or hold a knife once.
    is_slight = (
        statement.attribute == Attribute.OWNS or statement.category is Category.RELATIONSHIP
    ) and not noun.text.istitle()
    # "His sister" is often said of a man who is not the last one named.
    is_unsure = statement.category is Category.KINSHIP
    if not passage.memory.is_settled(who, statement, is_sure=is_firm or not (is_slight or is_unsure)):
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
    if passage.word(noun, 1) == "-" or noun.child("conj") or is_called_unreal(noun):
        return None
    kind = [child.lower for child in noun.children if child.dep == "compound" and child.text.islower()]
    kind = [] if any(passage.word(noun, -back) == "-" for back in (1, 2)) else kind
    # "Her two elder sisters" may not be all of them.
    if word in _TELLING_KIN and noun.tag == "NNS" and passage.tokens[noun.index - 1].dep == "nummod":
        kind = [passage.word(noun, -1)]
    thing = " ".join([*kind, whole_word(passage, noun)])
    if noun.tag != "NNS":
        thing = with_article(thing)
    if noun.lower in _GARMENTS:
        return _garment(noun)
    if noun.lower in _CARRIED and not noun.child("prep"):
        return Statement(f"carries {thing}", Category.POSSESSION, Attribute.OWNS)
    if noun.lower in _ATTACHED and not noun.child("appos") and noun.dep not in ("attr", "oprd", "appos"):
        return Statement(f"has {thing}", Category.RELATIONSHIP)
    if noun.lower in EYEWEAR or noun.lower == "wig":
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
    is_room = noun.lower not in ("study", "office") or noun.head.lower in ("in", "into", "to", "for", "at")
    if (noun.lower in _PREMISES and is_room and not noun.child("prep")) or (noun.lower == "house" and kind):
        return Statement(f"has {thing}", Category.POSSESSION, Attribute.OWNS)
    is_kept = noun.lower in _RIDDEN_IN and passage.word(noun, -1) == "'s"
    if is_kept or noun.lower in BELONGINGS or (item and noun.lemma not in _TOO_COMMON | ON_THE_PERSON):
        return Statement(f"has {thing}", Category.POSSESSION, Attribute.OWNS)
    return None


def _garment(noun: Token) -> Statement | None:
    cut = [child.lower for child in noun.children if child.lower in _CUTS]
    usually = "usually " * any(child.lower in _CUSTOMARY for child in noun.children)
    thing = " ".join([*cut, noun.lower])
    text = f"{usually}wears {thing if noun.lower.endswith(('s', 'our', 'or')) else with_article(thing)}"
    return Statement(text, Category.LOOKS) if cut or usually or noun.lower in _OUTFITS else None


def known_for(passage: Passage, noun: Token) -> list[Finding]:
    """The trait that "Oren's stubbornness" takes for granted."""
    trait = _TRAIT_NOUNS.get(noun.lower)
    owner = noun.child("poss") if trait else None
    who = passage.character(owner)
    if owner is None or who is None or passage.speech(noun) or not passage.is_unrivalled(owner):
        return []
    # "Doubted his honesty", "his cruelty to Tam"
    governor = noun.head.head if noun.dep == "pobj" else noun.head
    if noun.child("prep") or governor.lemma in DOUBTING or is_called_unreal(noun):
        return []
    statement = quality(trait or "")
    return [Finding(who, owner, statement)] if statement and passage.memory.is_new(who, statement) else []
