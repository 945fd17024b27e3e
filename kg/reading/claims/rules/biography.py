"""The set phrases in which a life is told: "worked at the mill", "had been in prison", "never drank"."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import past, third_person
from kg.reading.claims.wording import holding_verb, is_former
from kg.reading.claims.words import ROLES

_REACH = 8  # tokens
_OWN = "(?:his|her|my)"
_END = r"(?= [.,;!]| and | but | *$)"
_ROLE = rf"(?:an? |the )?(?:\w+ )?(?:{'|'.join(sorted(ROLES))})\b"
_WORKPLACE = (
    r"(?:an?|the) (?:\w+ )?(?:mill|mine|factory|shop|store|bank|school|hospital|diner|cafe|restaurant|bar|inn"
    r"|farm|docks|library|museum|university|college|office|firm|company|palace|army|navy|bakery|forge)\b"
)
_SUBJECT = (
    r"(?:medicine|law|mathematics|maths?|history|music|art|science|physics|chemistry|philosophy|magic|theology"
    r"|literature|engineering|languages|english|latin|french)\b"
)
_CUSTODY = r"(?:prison|jail|gaol|exile|the army|the navy|an orphanage|a convent|a monastery)\b"
_FEARED = (
    r"the (?:sea|dark|water|cold|woods|forest|city|country|(?:smell|taste|sight) of (?!the|his|her|it|th)\w+)"
)
_LODGING = "(?:flat|apartment|room|house|cottage)"
_PURSUIT = "(?:read|dance|sing|cook|swim|ride|draw|paint|travel|gamble|gossip|hunt|fish|sail)"
_CREED = "(?:God|ghosts|magic|fate|luck|miracles|omens|the gods)"
_YEARS = "(?:years|childhood|youth|life)"
_WEEKDAY = r"[A-Z][a-z]+day"


@dataclass(frozen=True, slots=True)
class _Phrase:
    verbs: str
    # The words after the verb. A group named "all" is the whole statement; otherwise the parse gives it.
    following: str
    category: Category
    is_event: bool = False


_PHRASES = (
    _Phrase("work", rf"(?:nights )?(?:at|in|on|for) {_WORKPLACE}", Category.ROLE),
    _Phrase("work serve practise practice", rf"for (?:\w+ ){{1,3}}as {_ROLE}", Category.ROLE, is_event=True),
    _Phrase("teach study practise practice", _SUBJECT, Category.ROLE),
    _Phrase("make elect appoint name crown", rf"(?!an? |the ){_ROLE}", Category.EVENT, is_event=True),
    _Phrase("know", r"as an? ", Category.TRAIT),
    _Phrase("know", r"\w+ (?:since|all \w+ life|for \w* ?years|from childhood)", Category.RELATIONSHIP),
    _Phrase("owe", r"(?:\w+ ){1,3}(?:money|life|pounds|crowns|gold|dollars)\b", Category.RELATIONSHIP),
    _Phrase("be", rf"(?P<all>in {_CUSTODY}){_END}", Category.OTHER),
    _Phrase("spend", rf"(?:\w+ ){{1,3}}{_YEARS} (?:in|at|as|on) ", Category.EVENT, is_event=True),
    _Phrase("be", rf"(?P<all>in {_OWN} (?:early |mid - |late )?(?:teens|\w+ties))\b", Category.AGE),
    _Phrase(
        "be",
        r"(?P<all>the (?:young|eld|old)est of \w+ (?:children|sons|daughters))",
        Category.KINSHIP,
    ),
    _Phrase("miss", r"(?P<all>\w+ (?:fingers?|teeth|tooth|eye|arm|leg|ear|hand|toes?))\b", Category.LOOKS),
    _Phrase("wear", r"an? (?:\w+ )?(?:patch|wig|mask|veil|beard|moustache)\b", Category.LOOKS),
    _Phrase("drink smoke gamble", r"(?P<all>heavily|too much|like a \w+)", Category.TRAIT),
    _Phrase("go attend", rf"(?P<all>(?:to )?\w+ every (?:{_WEEKDAY}|week|year))\b", Category.TRAIT),
    _Phrase("fear hate love dread loathe", rf"(?P<all>{_FEARED}){_END}", Category.TRAIT),
    _Phrase("set", r"(?:the fire|fire to) ", Category.EVENT, is_event=True),
    _Phrase("agree promise refuse consent", r"to marry ", Category.EVENT, is_event=True),
    _Phrase("settle", r"(?:down )?(?:in|at) [A-Z]", Category.EVENT, is_event=True),
    _Phrase("drop", r"out of (?:\w+ )?(?:school|college|university)\b", Category.EVENT, is_event=True),
    _Phrase(
        "quit leave resign",
        rf"{_OWN} (?:job|post|wife|husband)(?: at | for |{_END})",
        Category.EVENT,
        is_event=True,
    ),
    _Phrase("break split", r"(?:up|it off) with ", Category.EVENT, is_event=True),
    _Phrase("come", r"(?:from|of) an? (?:\w+ ){0,2}(?:family|line)\b", Category.ORIGIN),
    _Phrase("share rent", rf"an? (?:\w+ )?{_LODGING} (?:with|in|above|over|on|near) ", Category.OTHER),
    _Phrase("drive", r"an? (?:\w+ ){1,2}(?:pickup|truck|van|sedan|jeep|hatchback)\b", Category.POSSESSION),
    _Phrase("be", rf"(?P<all>in {_OWN} (?:first|second|third|fourth|final) year) at ", Category.ROLE),
    _Phrase("be", r"an expert (?:at|in|on|with) ", Category.ABILITY),
    _Phrase("be", r"accustomed to (?!be |have )\w+ (?:at|every|early|late)\b", Category.TRAIT),
    _Phrase("like love hate", rf"(?P<all>to {_PURSUIT}){_END}", Category.TRAIT),
    _Phrase(
        "enjoy", rf"(?P<all>(?:gardening|cooking|reading|fishing|hunting|painting)){_END}", Category.TRAIT
    ),
    _Phrase("collect", r"(?P<all>stamps|coins|butterflies|fossils|antiques|records)\b", Category.TRAIT),
    _Phrase("believe", rf"(?P<all>in {_CREED}){_END}", Category.TRAIT),
    _Phrase("disapprove", rf"(?P<all>of (?!it|th|him|her|me|us|you)\w+){_END}", Category.TRAIT),
    _Phrase(
        "want dream", rf"(?P<all>(?:to (?:be|become)|of (?:being|becoming)) {_ROLE}){_END}", Category.TRAIT
    ),
)
# What someone never does, by the words after "never".
_NEVER = re.compile(
    rf"(?P<verb>drink|smoke|swear|lie|gamble|marry|forget|speak|talk|go|touch)"
    rf"(?P<rest>| a face| (?:of|about) (?:the war|the past|{_OWN} \w+)"
    r"| to church| (?:drink|alcohol|meat|wine))"
    rf"(?= [.;!]| *$)"
)
_NEEDS_MORE = ("forget", "speak", "talk", "go", "touch")


def _by_verb() -> dict[str, list[tuple[re.Pattern[str], _Phrase]]]:
    index = defaultdict(list)
    for phrase in _PHRASES:
        for verb in phrase.verbs.split():
            index[verb].append((re.compile(phrase.following), phrase))
    return dict(index)


_BY_VERB = _by_verb()


def biography(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal or not (clause.relative or passage.character(clause.subject)):
        return []
    if clause.negated and clause.lemma != "believe":
        return _never(passage, clause)
    if clause.lemma not in _BY_VERB:
        return _proposal(passage, clause)
    if clause.ongoing != (clause.lemma == "miss"):
        return []
    tokens = passage.tokens[clause.verb.index + 1 : clause.verb.index + _REACH]
    following = " ".join(token.text for token in tokens)
    for pattern, phrase in _BY_VERB[clause.lemma]:
        if (match := pattern.match(following)) and _has_its_voice(clause):
            return _worded(passage, clause, phrase, match.groupdict().get("all"))
    return []


def _has_its_voice(clause: Clause) -> bool:
    is_conferred = clause.lemma in ("make", "elect", "appoint", "name", "crown")
    return clause.passive == is_conferred or clause.lemma == "know"


def _worded(passage: Passage, clause: Clause, phrase: _Phrase, whole: str | None) -> list[Finding]:
    if phrase.is_event:
        found = [] if clause.is_plan else happening(passage, clause, phrase.category)
        return [replace(finding, visible=False) for finding in found]
    if whole is None:
        return holding(passage, clause, phrase.category)
    verb = "is missing" if clause.lemma == "miss" else holding_verb(clause)
    own = "her" if passage.entities[clause.who].gender == "female" else "his"
    text = f"{verb} {whole.replace('my ', f'{own} ').replace(' - ', '-')}"
    statement = Statement(text, phrase.category, negated=clause.negated, former=is_former(clause))
    return [Finding(clause.who, clause.subject, statement)]


def _never(passage: Passage, clause: Clause) -> list[Finding]:
    if passage.word(clause.verb, -1) != "never" or clause.verb.dep not in ("ROOT", "conj", "ccomp"):
        return []
    match = _NEVER.match(f"{clause.lemma} {passage.words_after(clause.verb, 4)}")
    if match is None or (clause.lemma in _NEEDS_MORE and not match["rest"]) or " my " in match["rest"]:
        return []
    is_past = clause.lemma == "marry" or clause.time is not Time.NOW
    text = f"never {past(clause.lemma) if is_past else third_person(clause.lemma)}{match['rest']}"
    return [Finding(clause.who, clause.subject, Statement(text, Category.TRAIT, negated=True))]


def _proposal(passage: Passage, clause: Clause) -> list[Finding]:
    asked = (
        passage.character(clause.object) if clause.lemma in ("ask", "beg") and not clause.is_plan else None
    )
    if asked is None or clause.object is None or asked == clause.who:
        return []
    name = passage.name(asked, clause.object)
    if name is None or not re.match(
        r"to (marry (him|her|me)|be (his|my) wife)", passage.words_after(clause.object, 4)
    ):
        return []
    return [Finding(clause.who, clause.subject, Statement(f"proposed to {name}", Category.EVENT), asked)]
