"""What lasts, told by a verb: homes, origins, belongings, abilities, loves and hates."""

from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.looks import feature, is_feature, whole_word
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.whereabouts import held
from kg.reading.claims.wording import complement, holding_verb, is_former, phrase
from kg.reading.claims.words import BELONGINGS, EYEWEAR, KIN, NATURES, words
from kg.reading.tokens import Token

_DWELLING = words("live dwell reside lodge")
_HOMES = words("""
    house cottage farm village town city country castle tower flat apartment room street cave forest wood
    hut cabin palace mansion manor lighthouse island valley mountain neighbourhood neighborhood
""")
_FEELINGS = words("love hate adore despise detest loathe dislike distrust trust admire resent envy fear like")
_BELONGINGS = _HOMES - {"room"} | BELONGINGS | words("fortune income")
_GIFTS = words("talent gift knack aptitude genius")
_WAYS = NATURES | words("""
    habit reputation passion weakness accent lisp stammer voice mind heart imagination memory tongue spirits
    horror
""")
_BENTS = words("turn taste ear head eye flair")
_APPEARANCES = words("countenance face figure complexion features smile")
_SKILLS = words("swim read write fly ride sing dance cook sew fight hunt drive heal shapeshift teleport")
_CRAFTS = words("speak play control conjure cast wield heal")
_LIGHT_VERBS = words("be think feel know say find see do get make")
_WORKING = words("qualify train practise practice work serve teach study rule command govern lead")


def lasting(passage: Passage, clause: Clause) -> list[Finding]:
    if passage.entities[clause.who].type is not EntityType.CHARACTER:
        return []
    if clause.modal:
        return _ability(passage, clause)
    if clause.ongoing and (clause.time is Time.BEFORE or clause.lemma not in _DWELLING | {"study", "wear"}):
        return []
    if clause.passive or (clause.lemma == "grow" and "up" in clause.adverbs):
        return _origin(passage, clause)
    if clause.lemma in _DWELLING:
        return _home(passage, clause)
    if clause.lemma in ("have", "own", "possess", "wear"):
        return _having(passage, clause)
    if clause.lemma in _FEELINGS:
        return _feeling(passage, clause)
    if clause.lemma in ("join", "belong"):
        return _membership(passage, clause)
    if clause.lemma in _WORKING:
        word = happening if clause.lemma in ("qualify", "train") else holding
        return word(passage, clause, Category.ROLE) if _is_post(passage, clause) else []
    if clause.habit or _is_custom(clause):
        return holding(passage, clause, Category.TRAIT)
    knows_how = clause.lemma == "know" and passage.words_after(clause.verb, 2) == "how to"
    return holding(passage, clause, Category.ABILITY) if knows_how and not clause.negated else []


def _is_custom(clause: Clause) -> bool:
    """Whether it is like "always carried a knife"."""
    if (
        clause.lemma in _LIGHT_VERBS
        or clause.verb.child("ccomp", "xcomp", "advcl")
        or clause.verb.dep == "advcl"
    ):
        return False
    return "always" in clause.adverbs and clause.time is Time.NOW and clause.object is not None


def _ability(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal not in ("can", "could") or clause.passive or clause.verb.tag != "VB":
        return []
    if clause.modal == "could" and passage.speech(clause.verb):
        return []
    noun = clause.object
    is_skill = clause.lemma in _SKILLS and not clause.verb.child("dobj", "prep", "prt", "ccomp", "advcl")
    is_craft = (
        clause.lemma in _CRAFTS and noun is not None and noun.pos != "PRON" and not noun.child("poss", "det")
    )
    rest = complement(passage, clause)
    if rest is None or not (is_skill or is_craft) or clause.adverbs - {"well", "also", "even"}:
        return []
    text = f"{'cannot' if clause.negated else 'can'} {clause.lemma} {rest}".strip()
    return [Finding(clause.who, clause.subject, Statement(text, Category.ABILITY, negated=clause.negated))]


def _origin(passage: Passage, clause: Clause) -> list[Finding]:
    is_reared = clause.lemma in ("raise", "educate", "rear") or (
        clause.lemma in ("bring", "grow") and "up" in clause.adverbs
    )
    if clause.verb.lower != "born" and not is_reared:
        return []
    found = [replace(finding, visible=False) for finding in happening(passage, clause, Category.ORIGIN)]
    noun = clause.noun_after("in", "at", "on")
    place = passage.entity(noun, EntityType.LOCATION)
    if is_reared or noun is None or not (place or noun.pos == "PROPN"):
        return found
    value = ((place and passage.name(place, noun)) or noun.text).lower()
    return [
        replace(f, statement=replace(f.statement, attribute=Attribute.BIRTHPLACE, value=value), other=place)
        for f in found
    ]


def _home(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.noun_after("in", "at", "on", "near", "by")
    place = passage.entity(noun, EntityType.LOCATION)
    if noun and (place or noun.lemma in _HOMES or noun.pos == "PROPN"):
        found = holding(passage, clause, Category.WHEREABOUTS, Attribute.HOME)
        return [replace(finding, other=place) for finding in found]
    noun = clause.noun_after("with")
    is_housemate = noun is not None and (passage.character(noun) or noun.lemma in KIN)
    return holding(passage, clause, Category.RELATIONSHIP) if is_housemate else []


def _having(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.object is None or clause.verb.child("xcomp", "ccomp", "prt") or clause.negated:
        return []
    if clause.lemma == "wear":
        return _wearing(passage, clause, clause.object)
    nouns = (noun for noun in conjuncts(clause.object) if not noun.child("poss"))
    return [finding for noun in nouns for finding in _had(passage, clause, noun)]


def _wearing(passage: Passage, clause: Clause, noun: Token) -> list[Finding]:
    is_usual = "always" in clause.adverbs or whole_word(passage, noun) in EYEWEAR
    return holding(passage, clause, Category.LOOKS) if is_usual and not noun.child("poss") else []


def _had(passage: Passage, clause: Clause, noun: Token) -> list[Finding]:
    former = is_former(clause)
    if noun.lemma in ("scar", "tattoo", "birthmark") and clause.phrases:
        return holding(passage, clause, Category.LOOKS)
    if is_feature(noun) and not former and (looks := feature(passage, noun, clause.who)):
        return [Finding(clause.who, clause.subject, look) for look in looks]
    item = passage.entity(noun, EntityType.ITEM)
    lacks = any(child.lower in ("no", "neither", "not") for child in noun.children)
    if item and clause.lemma == "have" and not (former or lacks):
        return held(passage, item, noun, clause.subject)
    category = Category.POSSESSION if clause.lemma == "own" else _kind_had(noun)
    text = phrase(passage, noun, clause.who, without=("conj", "cc"))
    if category is None or text is None or noun.child("acl", "relcl"):
        return []
    attribute = Attribute.OWNS if category is Category.POSSESSION and not lacks else None
    statement = Statement(f"{holding_verb(clause)} {text}", category, attribute, former=former)
    return [Finding(clause.who, clause.subject, statement, passage.entity(noun))]


def _kind_had(noun: Token) -> Category | None:
    if noun.lemma in _BELONGINGS:
        return Category.POSSESSION
    if noun.lemma in KIN:
        return Category.KINSHIP
    is_for = any(child.lower == "for" for child in noun.children)
    if (noun.lemma in _GIFTS and noun.child("prep", "amod")) or (noun.lemma in _BENTS and is_for):
        return Category.ABILITY
    if noun.lower in _WAYS and noun.child("prep", "amod") and not any(c.lower == "to" for c in noun.children):
        return Category.TRAIT
    return Category.LOOKS if noun.lower in _APPEARANCES and noun.child("amod") else None


def _feeling(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.object
    if noun is None or clause.ongoing or clause.verb.child("xcomp", "ccomp", "advcl", "oprd"):
        return []
    if clause.negated and clause.lemma not in ("love", "trust", "like"):
        return []
    other = passage.character(noun)
    if other and other != clause.who:
        return holding(passage, clause, Category.RELATIONSHIP)
    # "Hates spiders" lasts; "hated the idea" does not.
    is_general = noun.pos in ("NOUN", "PROPN") and not noun.child("det", "poss", "relcl", "acl")
    if other is None and (is_general or passage.is_name(noun) or noun.lower in KIN):
        return holding(passage, clause, Category.TRAIT)
    return []


def _membership(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.object or clause.noun_after("to")
    faction = passage.entity(noun, EntityType.FACTION)
    if noun is None or faction is None or clause.negated or not (name := passage.name(faction, noun)):
        return []
    former = clause.lemma == "belong" and is_former(clause)
    text = f"{'was' if former else 'is'} a member of {name}"
    statement = Statement(text, Category.MEMBERSHIP, Attribute.MEMBER, former=former)
    return [Finding(clause.who, clause.subject, statement, faction)]


def _is_post(passage: Passage, clause: Clause) -> bool:
    if clause.lemma in ("qualify", "train", "practise", "practice"):
        return clause.noun_after("as") is not None
    if clause.lemma in ("work", "serve"):
        noun = clause.noun_after("for", "at", "in", "under") or clause.object
        return bool(clause.noun_after("as") or (noun and passage.is_name(noun) and noun.text.istitle()))
    if clause.lemma in ("teach", "study"):
        school = passage.entity(clause.noun_after("at"), EntityType.LOCATION, EntityType.FACTION)
        return bool(school or passage.entity(clause.object, EntityType.LORE))
    types = [EntityType.FACTION] if clause.lemma == "lead" else [EntityType.FACTION, EntityType.LOCATION]
    return bool(passage.entity(clause.object, *types)) and not clause.phrases
