"""What lasts, told by a verb: homes, origins, work, customs, loves and hates."""

import re
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.abilities import SKILLS, ability
from kg.reading.claims.rules.having import having
from kg.reading.claims.wording import is_former, phrase
from kg.reading.claims.words import HOMES, KIN, words

_DWELLING = words("live dwell reside lodge")
_FEELINGS = words("love hate adore despise detest loathe dislike distrust trust admire resent envy fear like")
_TRADES = words(
    "inn tavern shop bakery mill forge farm school store business lighthouse bees sheep goats chickens"
)
_SET_PHRASES = (
    (re.compile(r"walk with a (\w+ )?(limp|cane|stick|crutch) "), Category.LOOKS),
    (re.compile(r"speak with an? (\w+ )?(accent|lisp|stammer|stutter) "), Category.TRAIT),
    (re.compile(r"know how to "), Category.ABILITY),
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
    if clause.passive or (clause.lemma == "grow" and "up" in clause.adverbs):
        return _origin(passage, clause)
    if category := _set_phrase(passage, clause):
        return holding(passage, clause, category)
    if clause.negated and passage.word(clause.verb, -1) == "never" and clause.time is not Time.NOW:
        return _never(passage, clause)
    if clause.lemma in _DWELLING:
        return _home(passage, clause)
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
        return Category.ORIGIN if _hails_from(passage, clause) else None
    if clause.lemma in ("keep", "run", "manage") and noun.lower in _TRADES:
        return None if clause.verb.child("oprd") else Category.ROLE
    is_language = noun.lower in ("languages", "tongues") or (
        noun.text.istitle() and not passage.character(noun)
    )
    return Category.ABILITY if clause.lemma == "speak" and is_language else None


def _hails_from(passage: Passage, clause: Clause) -> bool:
    """With nothing more said, "came from Karn" is an origin rather than a journey."""
    place = clause.noun_after("from")
    if clause.lemma not in ("come", "hail") or place is None or clause.time is not Time.NOW:
        return False
    is_bare = passage.word(clause.verb, 1) == "from" and passage.word(place, 1) in (".", ",")
    return is_bare and place.text.istitle() and passage.entity(place, EntityType.LOCATION) is not None


def _never(passage: Passage, clause: Clause) -> list[Finding]:
    """What someone has gone without all their life."""
    skill = clause.verb.child("xcomp")
    if clause.lemma == "learn" and skill and skill.lemma in SKILLS:
        statement = Statement(f"cannot {skill.lemma}", Category.ABILITY, negated=True)
        return [Finding(clause.who, clause.subject, statement)]
    noun = clause.object or clause.noun_after("to")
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
    return "always" in clause.adverbs and clause.time is Time.NOW and noun is not None and noun.pos == "NOUN"


def _origin(passage: Passage, clause: Clause) -> list[Finding]:
    is_reared = clause.lemma in ("raise", "educate", "rear") or (
        clause.lemma in ("bring", "grow") and "up" in clause.adverbs
    )
    if clause.verb.lower != "born" and not is_reared:
        return []
    told = happening(passage, clause, Category.ORIGIN)
    found = [
        replace(finding, visible=False) for finding in told if not finding.statement.text.endswith(" up")
    ]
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
    if noun and (place or noun.pos == "PROPN" or noun.lemma in HOMES):
        found = holding(passage, clause, Category.WHEREABOUTS, Attribute.HOME)
        return [replace(finding, other=place) for finding in found]
    noun = clause.noun_after("with")
    is_housemate = noun is not None and (passage.character(noun) or noun.lemma in KIN)
    return holding(passage, clause, Category.RELATIONSHIP) if is_housemate else []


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
