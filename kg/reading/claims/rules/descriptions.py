"""What someone or something is said to be: "Oren was a smith", "Mara was tall"."""

from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.ages import measure_after
from kg.reading.claims.rules.bonds import Said
from kg.reading.claims.rules.looks import quality, whole_word
from kg.reading.claims.rules.nouns import by_noun, details
from kg.reading.claims.wording import MAX_WORDS, extent, is_former, phrase, render
from kg.reading.claims.words import DEGREES, MANNERS, MOODS, NATURES, PEOPLE, TRAITS, USUALLY, words
from kg.reading.tokens import Token

_LINEAGE = words("family birth blood descent stock")
_OCCASIONS = words("at on during after when while that this all with")
_FOR_NOW = words("still now suddenly again soon")
_TENDING = {("apt", "to"), ("wont", "to"), ("given", "to")}
# Adjectives that last when this preposition follows.
_LASTING = {
    tuple(pair.split("_")): category
    for category, pairs in (
        (Category.TRAIT, "afraid_of terrified_of fond_of allergic_to famous_for known_for renowned_for"),
        (Category.TRAIT, "addicted_to prone_to notorious_for celebrated_for noted_for obsessed_with"),
        (Category.LOOKS, "blind_in deaf_in lame_in"),
        (Category.ABILITY, "good_at good_with skilled_in skilled_at skilled_with fluent_in immune_to"),
        (Category.ABILITY, "adept_at expert_in expert_at versed_in proficient_in bad_at hopeless_at"),
        (
            Category.RELATIONSHIP,
            "loyal_to attached_to devoted_to jealous_of engaged_to betrothed_to apprenticed_to",
        ),
        (Category.KINSHIP, "related_to descended_from"),
    )
    for pair in pairs.split()
}


def described(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal or clause.ongoing or (clause.verb.dep == "advcl" and is_former(clause)):
        return []
    is_person = passage.entities[clause.who].type is EntityType.CHARACTER
    if (
        is_person
        and clause.lemma in ("be", "turn", "stand")
        and (measure := measure_after(passage, clause.verb))
    ):
        is_dated = clause.verb.dep == "advcl" or clause.verb.child("advcl") or is_former(clause)
        is_dated = is_dated and not (clause.lemma == "turn" and "just" in clause.adverbs)
        return [] if is_dated or clause.negated else [Finding(clause.who, clause.subject, measure)]
    if clause.passive:
        # The parser takes "was left-handed" and "was terrified of" for passives.
        said = _by_adjective(passage, clause.verb, clause)
    elif clause.lemma in ("be", "become") and passage.word(clause.verb, -1) not in ("so", "as", "nor"):
        said = list(_predicates(passage, clause))
    elif clause.lemma == "grow" and (noun := clause.noun_after("into")) and noun.lower in PEOPLE:
        said = by_noun(passage, noun, clause.who)
    else:
        return []
    found = [
        Finding(clause.who, clause.subject, _inflect(statement, clause), other)
        for statement, other in (said[:1] if clause.negated else said)
    ]
    if clause.passive or not is_person:
        return found
    beside = () if clause.negated or is_former(clause) else details(passage, clause.verb, clause.who)
    return (found or _by_preposition(passage, clause)) + [
        Finding(clause.who, clause.subject, s) for s in beside
    ]


def _predicates(passage: Passage, clause: Clause) -> Iterator[Said]:
    # "He was a clerk, being too frail for the army"
    verbs = [clause.verb, *(c for c in clause.verb.children if c.lower == "being" and not c.child("nsubj"))]
    for first in (child for verb in verbs for child in verb.children if child.index > verb.index):
        if first.dep not in ("attr", "acomp"):
            continue
        listed = [first] if clause.negated else list(_listed(first))
        is_portrait = any(whole_word(passage, word) in TRAITS for word in listed)
        for word in listed:
            if word.lower in PEOPLE and any(c.subtree()[0].lower == "when" for c in clause.verb.children):
                continue
            # The subject of the next clause: "was a favourite, and even the nurses came".
            if word is not first and word.tag == "NNS" and not clause.plural:
                continue
            if passage.words_after(word, 2) == "of those" and word.lower == "one":
                yield from _one_of_those(passage, word, clause)
            elif word.pos in ("NOUN", "PROPN") or word.lower == "one":
                yield from by_noun(passage, word, clause.who)
            else:
                yield from _by_adjective(passage, word, clause, is_portrait=is_portrait)


def _one_of_those(passage: Passage, one: Token, clause: Clause) -> list[Said]:
    """A type that the narrator puts someone in: "one of those men who never forgive"."""
    kind = passage.tokens[one.index + 1].child("pobj")
    if kind is None or kind.lemma not in PEOPLE | {"those", "people"} or not kind.child("relcl"):
        return []
    rest = extent(passage, kind)[1:]
    is_whole = len(rest) < MAX_WORDS and rest[-1:] == kind.subtree()[-1:]
    text = render(passage, rest, clause.who) if is_whole and passage.character(clause.subject) else None
    return [(Statement(f"is one of those {text}", Category.TRAIT), None)] if text else []


def _listed(first: Token) -> Iterator[Token]:
    """The parser takes the later items of "a banker, a merchant, a bully" for appositions."""
    yield first
    for child in first.children:
        is_next = child.dep == "conj" or (child.dep in ("appos", "amod") and child.index > first.index + 1)
        is_next = is_next and not (child.tag == "NNS" and first.tag == "NN")
        # "A man with round shoulders, a big head and..." lists what he has.
        is_had = child.pos == "NOUN" and any(
            c.lower == "with" and c.index < child.index for c in first.children
        )
        if is_next and not is_had and not child.child("nsubj", "nsubjpass") and child.pos != "PROPN":
            yield from _listed(child)


def _inflect(statement: Statement, clause: Clause) -> Statement:
    if not statement.text.startswith("is "):
        return statement
    has_ceased = clause.negated and "longer" in clause.adverbs
    former = has_ceased or (is_former(clause) and clause.lemma not in ("become", "grow"))
    # Whoever "was my father" still is.
    former = former and (statement.attribute != Attribute.KIN or statement.value in ("wife", "husband"))
    negated = clause.negated and not has_ceased
    verb = (("is", "are"), ("was", "were"))[former][clause.plural]
    text = f"{verb}{' not' * negated}{statement.text.removeprefix('is')}"
    return replace(statement, text=text, negated=negated, former=former)


def _by_adjective(passage: Passage, word: Token, clause: Clause, *, is_portrait: bool = False) -> list[Said]:
    if any(
        child.lower in DEGREES | {"perhaps"} or (child.dep == "neg" and word is not clause.verb)
        for child in word.children
    ):
        return []
    # "Not needlessly cruel", "not adept at it until then"
    is_qualified = passage.word(word, -1).endswith("ly") or any(w.lower == "until" for w in passage.run(word))
    if clause.negated and is_qualified:
        return []
    after = passage.word(word, 1)
    if word.lower == "dressed" and after == "in" and clause.adverbs & USUALLY:
        return [(found.statement, None) for found in holding(passage, clause, Category.LOOKS)]
    if (word.lower, after) in _TENDING and word is not clause.verb and not clause.negated:
        return [(found.statement, None) for found in holding(passage, clause, Category.TRAIT)]
    if category := _LASTING.get((word.lower, after)):
        noun = passage.tokens[word.index + 1].child("pobj")
        text = noun and phrase(passage, noun, clause.who)
        statement = Statement(f"is {word.lower} {after} {text}", category)
        other = passage.entity(noun)
        is_passing = word.lower == "jealous" and other is None
        return [(statement, other)] if text and other != clause.who and not is_passing else []
    if not passage.character(clause.subject) or is_former(clause):
        return []
    # "Was proud of her" and "was wise to leave" describe nobody.
    if word.child("prep", "xcomp", "ccomp") or after in (
        "of",
        "to",
        "with",
        "that",
        "about",
        "enough",
        "lived",
    ):
        return []
    adjective = f"{word.lower}-{passage.word(word, 2)}" if after == "-" else whole_word(passage, word)
    # Older books write "good looking" and "well bred".
    unjoined = (f"{word.lower}-{after}", f"{passage.word(word, -1)}-{word.lower}")
    adjective = next((joined for joined in unjoined if quality(joined)), adjective)
    is_usual = bool(USUALLY & (clause.adverbs | {child.lower for child in word.children}))
    if known := quality(adjective):
        is_passing = bool(clause.adverbs & _FOR_NOW) or (clause.time is Time.RESULT and not is_usual)
        is_passing = is_passing or (_is_one_occasion(clause) and not is_usual)
        return [] if known.category is Category.TRAIT and is_passing else [(known, None)]
    is_portrait = is_portrait and not _is_one_occasion(clause)
    is_trait = (is_usual and word.tag == "JJ" and word.lower not in MOODS) or (
        is_portrait and adjective in MANNERS
    )
    return [(Statement(f"is {adjective}", Category.TRAIT), None)] if is_trait else []


def _is_one_occasion(clause: Clause) -> bool:
    """As in "at dinner he was taciturn" and "she was shy that evening"."""
    openings = (
        child.subtree()[0] for child in clause.verb.children if child.dep in ("prep", "advcl", "npadvmod")
    )
    return any(word.lower in _OCCASIONS or (word.tag == "VBG" and word.lower != "being") for word in openings)


def _is_plainly_described(noun: Token) -> bool:
    return noun.child("amod") is not None and not any(word.tag in ("JJR", "RBR") for word in noun.subtree())


def _by_preposition(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.verb.child("attr", "acomp"):
        return []
    if passage.entity(clause.noun_after("from"), EntityType.LOCATION):
        return holding(passage, clause, Category.ORIGIN)
    noun = clause.noun_after("in")
    if noun and noun.lower == "love" and passage.word(noun, 1) == "with":
        return [found for found in holding(passage, clause, Category.RELATIONSHIP) if found.other]
    is_of = (
        noun is not None and noun.lower in ("habit", "charge", "command", "service") and noun.child("prep")
    )
    if noun and not clause.negated and (is_of or noun.lower in ("debt", "trade", "army", "navy")):
        return holding(passage, clause, Category.TRAIT if noun.lower == "habit" else Category.ROLE)
    noun = clause.noun_after("of")
    if noun and noun.lower in NATURES | _LINEAGE and _is_plainly_described(noun) and not clause.negated:
        return holding(passage, clause, Category.TRAIT if noun.lower in NATURES else Category.ORIGIN)
    return holding(passage, clause, Category.LOOKS) if noun and noun.lower in ("height", "build") else []
