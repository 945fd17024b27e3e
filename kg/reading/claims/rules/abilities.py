"""What a character can or cannot do. Most uses of "could" are about the moment, so the verbs are listed."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.wording import complement
from kg.reading.claims.words import words

_POWERS = re.compile(
    r"(see in the dark|breathe (under ?water|fire)|read minds|(hear|read) thoughts|(turn|become) invisible"
    r"|(see|hear|sense|raise|summon|(talk|speak) (to|with))"
    r" (ghosts|spirits|the dead|the future|magic|animals|birds))\b"
)
SKILLS = words("swim read write fly ride sing dance cook sew fight hunt drive heal shapeshift teleport")
_CRAFTS = words("speak play control conjure cast wield heal")


def ability(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal not in ("can", "could") or clause.passive or clause.verb.tag != "VB":
        return []
    if clause.modal == "could" and passage.speech(clause.verb):
        return []
    can = "cannot" if clause.negated else "can"
    if power := _POWERS.match(f"{clause.lemma} {passage.words_after(clause.verb, 3)}"):
        statement = Statement(f"{can} {power[0]}", Category.ABILITY, negated=clause.negated)
        return [Finding(clause.who, clause.subject, statement)]
    noun = clause.object
    is_skill = clause.lemma in SKILLS and not clause.has("dobj", "prep", "prt", "ccomp", "advcl")
    is_craft = (
        clause.lemma in _CRAFTS and noun is not None and noun.pos != "PRON" and not noun.child("poss", "det")
    )
    rest = complement(passage, clause)
    if rest is None or not (is_skill or is_craft) or clause.adverbs - {"well", "also", "even"}:
        return []
    text = f"{can} {clause.lemma} {rest}".strip()
    return [Finding(clause.who, clause.subject, Statement(text, Category.ABILITY, negated=clause.negated))]
