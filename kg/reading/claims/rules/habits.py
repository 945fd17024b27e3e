"""What lasts, told by a verb: homes, origins, work, customs, loves and hates."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.abilities import SKILLS, ability
from kg.reading.claims.rules.having import having
from kg.reading.claims.rules.origins import home, origin
from kg.reading.claims.wording import is_former, phrase
from kg.reading.claims.words import KIN, USUALLY, words

_DWELLING = words("live dwell reside lodge")
_FEELINGS = words("""
    love hate adore despise detest loathe dislike distrust trust admire resent envy fear like dread abhor
    idolise idolize worship mistrust respect prefer
""")
_TRADES = words(
    "inn tavern shop bakery mill forge farm school store business lighthouse bees sheep goats chickens"
)
_SET_PHRASES = (
    (re.compile(r"walk with a (\w+ )?(limp|cane|stick|crutch) "), Category.LOOKS),
    (re.compile(r"speak with an? (\w+ )?(accent|lisp|stammer|stutter) "), Category.TRAIT),
    (re.compile(r"know how to |excel (at|in) "), Category.ABILITY),
    (
        re.compile(r"(pride|pique) (him|her|my)self (on|upon) |delight in \w+ing |suffer from "),
        Category.TRAIT,
    ),
    (re.compile(r"dote (on|upon) |take after "), Category.RELATIONSHIP),
    (re.compile(r"(earn|make) (a|his|her|my) living "), Category.ROLE),
)
_LIGHT_VERBS = words("be think feel know say find see do get make")
_WORKING = words("qualify train practise practice work serve teach study rule command govern lead")


def lasting(passage: Passage, clause: Clause) -> list[Finding]:
    if passage.entities[clause.who].type is not EntityType.CHARACTER:
        return []
    if clause.modal:
        return ability(passage, clause)
    if clause.ongoing and (clause.time is Time.BEFORE or clause.lemma not in _DWELLING | {"study", "wear"}):
        return []
    if (found := origin(passage, clause)) or clause.passive:
        return found
    if category := _set_phrase(passage, clause):
        return holding(passage, clause, category)
    if clause.negated and passage.word(clause.verb, -1) == "never" and clause.time is not Time.NOW:
        return _never(passage, clause)
    if clause.lemma in _DWELLING:
        return home(passage, clause)
    if clause.lemma in ("have", "own", "possess", "wear"):
        return having(passage, clause)
    if clause.lemma in _FEELINGS:
        return _feeling(passage, clause)
    if clause.lemma in ("join", "belong", "leave", "quit"):
        return _membership(passage, clause)
    if clause.lemma in _WORKING:
        word = happening if clause.lemma in ("qualify", "train") else holding
        return word(passage, clause, Category.ROLE) if _is_post(passage, clause) else []
    return holding(passage, clause, Category.TRAIT) if clause.habit or _is_custom(clause) else []


def _set_phrase(passage: Passage, clause: Clause) -> Category | None:
    following = f"{clause.lemma} {passage.words_after(clause.verb, 5)} "
    for pattern, category in _SET_PHRASES:
        if pattern.match(following) and not clause.negated:
            return category
    noun = clause.object
    if noun is None:
        return None
    if clause.lemma in ("bear", "enjoy") and noun.lower == "reputation" and noun.child("prep"):
        return Category.TRAIT
    if clause.lemma in ("keep", "run", "manage", "conduct") and noun.lower in _TRADES:
        return None if clause.verb.child("oprd") else Category.ROLE
    is_language = noun.lower in ("languages", "tongues") or (
        noun.text.istitle() and not passage.character(noun)
    )
    return Category.ABILITY if clause.lemma == "speak" and is_language else None


def _never(passage: Passage, clause: Clause) -> list[Finding]:
    """What someone has gone without all their life."""
    skill = clause.verb.child("xcomp")
    if clause.lemma == "learn" and skill and skill.lemma in SKILLS:
        statement = Statement(f"cannot {skill.lemma}", Category.ABILITY, negated=True)
        return [Finding(clause.who, clause.subject, statement)]
    noun = clause.object or clause.noun_after("to")
    if clause.lemma in ("like", "trust", "love") and noun and passage.is_name(noun):
        name = passage.name(other, noun) if (other := passage.character(noun)) else None
        statement = Statement(f"never {clause.verb.lower} {name}", Category.RELATIONSHIP, negated=True)
        is_whole = name and not passage.word(noun, 1).isalpha()
        return [Finding(clause.who, clause.subject, statement, other)] if is_whole else []
    if noun is None or passage.word(noun, 1) not in (".", ",", "before") or clause.verb.tag != "VBN":
        return []
    is_far = passage.entity(noun, EntityType.LOCATION) or noun.lower in ("sea", "ocean", "snow")
    verbs = ("be", "see", "leave") if is_far else ("know", "meet") if noun.lower in KIN else ()
    if clause.lemma not in verbs or not (text := phrase(passage, noun, clause.who)):
        return []
    verb = "been to" if clause.lemma == "be" else clause.verb.lower
    statement = Statement(f"has never {verb} {text}", Category.OTHER, negated=True)
    return [Finding(clause.who, clause.subject, statement, passage.entity(noun))]


def _is_custom(clause: Clause) -> bool:
    """Whether it is like "always carried a knife"."""
    if (
        clause.lemma in _LIGHT_VERBS
        or clause.verb.child("ccomp", "xcomp", "advcl")
        or clause.verb.dep == "advcl"
    ):
        return False
    noun = clause.object
    is_usual = bool(clause.adverbs & (USUALLY - {"naturally"})) and clause.time is Time.NOW
    is_usual = is_usual and not clause.adverbs & {"here", "there"}
    return is_usual and noun is not None and noun.pos == "NOUN"


def _feeling(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.object
    if noun is None or clause.ongoing or clause.has("xcomp", "ccomp", "advcl", "oprd"):
        return []
    if clause.negated and clause.lemma not in ("love", "trust", "like"):
        return []
    other = passage.character(noun)
    if other and other != clause.who and passage.is_unrivalled(noun):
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
    former = clause.lemma in ("leave", "quit") or (clause.lemma == "belong" and is_former(clause))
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
