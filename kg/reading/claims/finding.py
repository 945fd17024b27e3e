"""What a rule finds, before it is known who vouches for it."""

from dataclasses import dataclass

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.passage import Passage
from kg.reading.claims.wording import complement, event_verb, holding_verb, is_former, other_entity
from kg.reading.tokens import Token


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    # The word that mentions the subject.
    token: Token
    statement: Statement
    other: str | None = None
    # Those present would see it, if the narration tells it.
    visible: bool = False
    actor: str | None = None


def holding(
    passage: Passage,
    clause: Clause,
    category: Category,
    attribute: str | None = None,
    value: str | None = None,
) -> list[Finding]:
    """The clause in its own words, as something that holds."""
    rest = complement(passage, clause)
    if not rest:
        return []
    text = f"{holding_verb(clause)} {rest}"
    statement = Statement(text, category, attribute, value, clause.negated, is_former(clause))
    return [Finding(clause.who, clause.subject, statement, other_entity(passage, clause, rest))]


def happening(
    passage: Passage, clause: Clause, category: Category = Category.EVENT, *, may_be_bare: bool = False
) -> list[Finding]:
    """The clause in its own words, as something that happened."""
    rest = complement(passage, clause)
    if not rest and not (may_be_bare and clause.object is None):
        return []
    statement = Statement(f"{event_verb(clause)} {rest or ''}".strip(), category, negated=clause.negated)
    other = other_entity(passage, clause, rest or "")
    return [Finding(clause.who, clause.subject, statement, other, visible=True)]
