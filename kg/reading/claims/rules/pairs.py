"""What is said of two characters together: "Mara and Tam were twins", "Mara was older than Tam"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.bonds import spouse, tie
from kg.reading.claims.wording import is_former
from kg.reading.claims.words import words

_MUTUAL = words(
    "twin cousin sibling brother sister friend enemy rival lover partner neighbour colleague ally"
)


def paired(passage: Passage, clause: Clause) -> list[Finding]:
    if not clause.happens or not passage.character(clause.subject):
        return []
    return _compared(passage, clause) or _mutual(passage, clause)


def _compared(passage: Passage, clause: Clause) -> list[Finding]:
    word = clause.verb.child("acomp")
    if clause.lemma != "be" or word is None or word.lower not in ("older", "younger", "taller", "shorter"):
        return []
    category = Category.AGE if word.lower in ("older", "younger") else Category.LOOKS
    return [finding for finding in holding(passage, clause, category) if finding.other]


def _mutual(passage: Passage, clause: Clause) -> list[Finding]:
    second = clause.subject.child("conj")
    other = passage.character(second)
    if second is None or other is None or other == clause.who or not (name := passage.name(other, second)):
        return []
    noun = clause.verb.child("attr")
    statement: Statement | None = None
    if _are_wed(passage, clause):
        statement = spouse(passage, clause.who, name)
    elif clause.passive and clause.verb.lower in ("engaged", "betrothed") and not clause.phrases:
        statement = Statement(f"is engaged to {name}", Category.RELATIONSHIP, Attribute.ALLY, "betrothed")
    elif (
        clause.lemma in ("be", "become") and noun and noun.lemma in _MUTUAL and not noun.child("poss", "prep")
    ):
        statement = tie(
            noun.lemma, name, former=is_former(clause) and clause.lemma == "be" and not clause.phrases
        )
    return [Finding(clause.who, clause.subject, statement, other)] if statement else []


def _are_wed(passage: Passage, clause: Clause) -> bool:
    if clause.object or clause.noun_after("to") or (clause.is_plan and clause.lemma != "be"):
        return False
    following = passage.words_after(clause.verb, 3)
    is_said_so = following.startswith("married") or following in ("husband and wife", "man and wife")
    return clause.lemma in ("marry", "wed") or (clause.lemma == "be" and is_said_so)
