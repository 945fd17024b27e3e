"""What one character is shown to do to another that the story will remember: a blow, a letter, a visit."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import past
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_DONE_TO = words("slap punch kick thrash flog visit insult threaten interrogate")
# These need a word more, or they may be "struck her as odd" and a peck at the door.
_BLOW = re.compile(r"\b(face|jaw|mouth|nose|head|stomach|ribs|chest|fist|hard|blow)\b")
_IF_SHOWN = {
    "strike": _BLOW,
    "hit": _BLOW,
    "kiss": re.compile(r"\b(lips|mouth|passion\w*|deeply|hungrily|fiercely|first time)\b"),
}
_DONE_WITH = {
    verb: preposition
    for preposition, verbs in {
        "to": "write apologise apologize",
        "with": "flirt argue correspond",
        "in": "confide",
        "on": "spy",
    }.items()
    for verb in verbs.split()
}
_FRIENDLY = re.compile(
    r"\b(on|in) the (back|shoulder|arm|knee)\b|\bunder the table\b|\b(playfully|lightly)\b"
)
_VERBS = {*_DONE_TO, *_IF_SHOWN, *_DONE_WITH, "introduce", "meet"}
_REACH = 6  # tokens


def dealing(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.lemma not in _VERBS or not clause.happens or clause.relative or passage.speech(clause.verb):
        return []
    deed, noun = _deed(passage, clause)
    other = passage.character(noun)
    if noun is None or other is None or other == clause.who or not (name := passage.name(other, noun)):
        return []
    if not (passage.is_unrivalled(noun) and passage.is_unrivalled(clause.subject)):
        return []
    statement = Statement(deed.format(name), Category.EVENT)
    is_first = passage.memory.is_new(clause.who, Statement(deed.format(other)))
    return [Finding(clause.who, clause.subject, statement, other)] * is_first


def _deed(passage: Passage, clause: Clause) -> tuple[str, Token | None]:
    """The wording, with a gap for the other's name, and the word that stands for them."""
    lemma, noun = clause.lemma, clause.object
    if clause.passive:
        return "was introduced to {}", clause.noun_after("to") if lemma == "introduce" else None
    if preposition := _DONE_WITH.get(lemma):
        nouns = (noun for word, noun in clause.all_phrases if word == preposition)
        return f"{past(lemma)} {preposition} {{}}", next(nouns, None)
    if noun is None or clause.has("prt", "xcomp", "oprd", "ccomp"):
        return "", None
    following = passage.words_after(noun, _REACH)
    if lemma == "meet":
        return "met {} for the first time", noun if "for the first time" in following else None
    is_deed = lemma in _DONE_TO or (lemma in _IF_SHOWN and _IF_SHOWN[lemma].search(following))
    return f"{past(lemma)} {{}}", noun if is_deed and not _FRIENDLY.search(following) else None
