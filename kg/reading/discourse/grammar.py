"""Grammatical relations between a pronoun and the other phrases of its sentence and paragraph."""

from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole
from kg.reading.noun_phrases import apposed, owner_of
from kg.reading.tokens import Token

_LOOK_AHEAD = 4


def agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other


def depth(phrase: Phrase) -> str:
    """The dependency label of the phrase's clause: "ROOT" for the main clause."""
    verb = phrase.head.head
    return verb.dep if verb.dep in ("ROOT", "conj", "ccomp", "advcl", "relcl") else "other"


def sentence_gap(earlier: Token, later: Token) -> str:
    one, other = earlier.sentence, later.sentence
    if one is other:
        return "same"
    adjacent = one.tokens[-1].index + 1 == other.tokens[0].index
    if one.paragraph == other.paragraph:
        return "next" if adjacent else "paragraph"
    return "next paragraph" if one.paragraph + 1 == other.paragraph else "far"


def bound_by(people: ScenePeople, pronoun: Phrase) -> Phrase | None:
    """The subject whom "himself" refers back to, or the stranger in "a porter dropped his keys"."""
    reflexive = pronoun.head.lower.endswith("self")
    token = pronoun.head.head if pronoun.head.dep == "poss" else pronoun.head
    if token.dep not in ("dobj", "dative") or (token is pronoun.head and not reflexive):
        return None
    verb = token.head
    while verb.dep == "conj" and not verb.child("nsubj"):
        verb = verb.head
    subject = verb.child("nsubj")
    found = people.at.get(subject.index) if subject else None
    if found is None or found.who is None or not agree(found.gender, pronoun.gender):
        return None
    return found if reflexive or found.form is PhraseForm.INDEFINITE else None


def ruled_out(people: ScenePeople, pronoun: Phrase) -> set[str]:
    """Those whom the grammar of its own clause forbids the pronoun to mean."""
    token = pronoun.head
    if token.lower.endswith("self"):
        return set()
    if token.dep == "poss":
        others = _equated_with(token.head) if token.head.index in people.at else []
    elif token.dep in ("nsubj", "nsubjpass"):
        others = [other for other in _objects_of(token.head) if other.index in people.scene.mention_at]
    elif token.dep == "pobj":
        others = _subjects_of(token.head.head) if token.head.lower == "at" else []
    else:
        others = _subjects_of(token.head) if token.dep in ("dobj", "dative") else []
    found = (people.at.get(other.index) for other in others)
    # Use only sure phrases: one non-entity key may cover several people, and a wrong guess would spread.
    sure = (phrase for phrase in found if phrase and phrase.quote == pronoun.quote and phrase.is_sure)
    return {phrase.who for phrase in sure if phrase.who}


def owners(people: ScenePeople, description: Phrase) -> set[str]:
    """Those whom it cannot mean: both Tom and Ann, in "Tom's wife, the mother of Ann"."""
    found = (people.at.get(word.index) for word in map(owner_of, apposed(description.head)) if word)
    return {phrase.who for phrase in found if phrase and phrase.who}


def _equated_with(noun: Token) -> list[Token]:
    """The words equated with a noun: Tom, in "Tom was his father" or "his father, Tom". "His" is not Tom."""
    if noun.dep == "attr":
        return _subjects_of(noun.head)
    if noun.dep == "appos":
        return [noun.head]
    beside = [child for child in noun.children if child.dep == "appos"]
    return beside + [child for child in noun.head.children if noun.dep == "nsubj" and child.dep == "attr"]


def _subjects_of(verb: Token) -> list[Token]:
    while verb.dep == "conj" and not verb.child("nsubj", "nsubjpass"):
        verb = verb.head
    return [child for child in verb.children if child.dep == "nsubj"]


def _objects_of(verb: Token) -> list[Token]:
    """The verb's objects and their owners, since "he" is not Tom in "he took Tom's hat"."""
    holders = (verb, *(child for child in verb.children if child.dep == "prep"))
    objects = [c for holder in holders for c in holder.children if c.dep in ("dobj", "pobj", "attr")]
    owners = [child for noun in objects for child in noun.children if child.dep == "poss"]
    named_as = verb.lemma in ("be", "call", "name", "know", "become")
    return [other for other in (owners if named_as else objects + owners) if other.index > verb.index]


def named_ahead(people: ScenePeople, place: int) -> Phrase | None:
    """The subject that follows in the same sentence: "When she woke, Ann…"."""
    pronoun = people.phrases[place]
    for phrase in people.phrases[place + 1 : place + 1 + _LOOK_AHEAD]:
        if phrase.head.sentence is not pronoun.head.sentence or phrase.quote != pronoun.quote:
            break
        if (
            phrase.form is PhraseForm.NAME
            and phrase.role is SyntacticRole.SUBJECT
            and agree(phrase.gender, pronoun.gender)
        ):
            return phrase
    return None


def syntax(other: Token, pronoun: Token) -> str:
    """The parse relation of a phrase to a later pronoun: "subject 0" is the subject of the same clause."""
    governor, clauses = pronoun, 0
    while governor.head is not governor:
        governor = governor.head
        if governor is other:
            return f"inside {min(clauses, 1)}"
        if governor is other.head:
            return f"{'subject' if other.dep.startswith('nsubj') else 'sister'} {min(clauses, 2)}"
        if governor.child("nsubj", "nsubjpass"):
            clauses += 1
    return "apart"
