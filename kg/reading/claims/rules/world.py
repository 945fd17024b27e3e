"""How the world works, and what its places and things are like."""

from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time, auxiliaries, is_negated, modal_of
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import participle
from kg.reading.claims.wording import complement, holding_verb, other_entity, phrase
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_ALWAYS = words("always never only")
_WORKINGS = words("require allow grant cost need forbid permit protect depend consist feed control")
_BANNING = words("forbid ban outlaw prohibit")
_LANDMARKS = words("river coast shore sea hill mountain valley border edge foot mouth lake cliff bay bank")
_BANES = words("kill burn weaken destroy repel poison block")
_GOVERNING = words("control rule govern own worship serve")
_COMPASS = words("north south east west")
_SITES = words("lie stand situate locate be")
_BEARINGS = ("near", "beyond", "between", "above", "beside", "on", "in")
_MODALS = {"can": "can", "could": "can", "must": "must"}


def world(passage: Passage, clause: Clause) -> list[Finding]:
    kind = passage.entities[clause.who].type
    if kind is EntityType.CHARACTER or clause.ongoing or not passage.is_name(clause.subject):
        return []
    if clause.lemma in ("seem", "sound", "look") or clause.verb.child("attr"):
        return []
    if clause.lemma == "belong" and clause.modal is None:
        return _owner(passage, clause) or holding(passage, clause, Category.POSSESSION)
    if clause.passive and clause.lemma == "make" and clause.noun_after("of", "from") and not clause.modal:
        return holding(passage, clause, Category.LOOKS)
    if clause.passive and clause.lemma in _BANNING and not clause.modal:
        text = f"{holding_verb(clause)} {complement(passage, clause) or ''}".strip()
        return [Finding(clause.who, clause.subject, Statement(text, Category.RULE, negated=clause.negated))]
    if clause.happens and _is_standing(passage, clause, kind):
        return holding(passage, clause, Category.OTHER)
    return (
        _rule(passage, clause)
        if kind is not EntityType.LOCATION and _is_general(passage, clause, kind)
        else []
    )


def _is_standing(passage: Passage, clause: Clause, kind: EntityType) -> bool:
    """Where a place lies, and who holds power or is at war."""
    if kind not in (EntityType.FACTION, EntityType.LOCATION) or not clause.subject.text.istitle():
        return False
    if clause.lemma in _GOVERNING or passage.words_after(clause.verb, 3) == "at war with":
        return kind is EntityType.FACTION or clause.passive or clause.lemma == "be"
    if kind is not EntityType.LOCATION or clause.lemma not in _SITES or clause.verb.child("acomp"):
        return False
    has_bearing = any(
        word in _COMPASS
        or (word in ("miles", "leagues", "mile") and "from" in passage.words_after(clause.verb, 6))
        for word in passage.words_after(clause.verb, 4).split()
    )
    site = clause.noun_after("at", *_BEARINGS)
    has_bearing = has_bearing or (site is not None and site.lemma in _LANDMARKS)
    return has_bearing or passage.entity(clause.noun_after(*_BEARINGS), EntityType.LOCATION) is not None


def _is_general(passage: Passage, clause: Clause, kind: EntityType) -> bool:
    """The clause is about a whole kind or a named thing, and about no one occasion."""
    if clause.time is not Time.NOW or clause.verb.dep == "advcl" or clause.subject.child("poss"):
        return False
    is_kind = kind is EntityType.LORE or (clause.plural and clause.subject.child("det") is None)
    if clause.modal:
        is_able = clause.modal != "could" or passage.speech(clause.verb) is None
        is_singled_out = clause.subject.subtree()[0].lower == "only"
        is_perfect = any(aux.lemma == "have" for aux in auxiliaries(clause.verb))
        return (
            clause.modal in _MODALS
            and is_able
            and not is_perfect
            and (is_kind or is_singled_out or kind is EntityType.ITEM)
        )
    is_present = next(iter(auxiliaries(clause.verb)), clause.verb).tag in ("VBZ", "VBP")
    if is_present and passage.word(clause.verb, -1) in _ALWAYS:
        return True
    return (is_kind and (is_present or bool(clause.adverbs & _ALWAYS))) or (
        clause.lemma in _WORKINGS and (is_kind or kind is not EntityType.FACTION)
    )


def _rule(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal is None:
        found = holding(passage, clause, Category.RULE)
        only = "only " * ("only" in clause.adverbs)
        return [replace(f, statement=replace(f.statement, text=only + f.statement.text)) for f in found]
    rest = complement(passage, clause)
    if rest is None or not (rest or clause.negated or clause.passive):
        return []
    modal = _MODALS[clause.modal]
    if clause.negated:
        modal = "cannot" if modal == "can" else "must not"
    verb = f"be {clause.verb.lower}" if clause.passive else clause.lemma
    text = f"{modal}{' only' * ('only' in clause.adverbs)} {verb} {rest}".strip()
    text = f"alone {text}" if clause.subject.subtree()[0].lower == "only" else text
    statement = Statement(text, Category.RULE, negated=clause.negated)
    return [Finding(clause.who, clause.subject, statement, other_entity(passage, clause, rest))]


def _owner(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.noun_after("to")
    owner = passage.entity(noun, EntityType.CHARACTER, EntityType.FACTION)
    name = passage.name(clause.who, clause.subject)
    if noun is None or owner is None or name is None or clause.negated:
        return []
    former = clause.time is Time.BEFORE
    text = f"{'used to own' if former else 'owns'} {name}"
    return [
        Finding(owner, noun, Statement(text, Category.POSSESSION, Attribute.OWNS, former=former), clause.who)
    ]


def law(passage: Passage, verb: Token) -> list[Finding]:
    """A rule whose entity is its object: "No one can use the Weaving twice", "Iron kills Wardens"."""
    noun, subject = verb.child("dobj"), verb.child("nsubj")
    thing = passage.entity(noun, EntityType.LORE, EntityType.ITEM, EntityType.FACTION, EntityType.LOCATION)
    if (
        not (noun and subject and thing and passage.is_name(noun))
        or passage.entity(subject)
        or is_negated(verb)
    ):
        return []
    opening = [word.lower for word in subject.subtree()]
    is_able = modal_of(verb) in ("can", "may") and verb.tag == "VB"
    done = participle(verb.lemma)
    if is_able and opening in (["no", "one"], ["nobody"], ["none"]):
        rest = "".join(f" {c.lower}" for c in verb.children if c.dep == "advmod" and c.index > noun.index)
        text = None if verb.child("prep", "advcl") or noun.child("prep") else f"cannot be {done}{rest}"
    elif is_able and opening[0] == "only" and (who := phrase(passage, subject, thing)):
        text = f"can be {done} only by {who.removeprefix('only ')}"
    elif (
        verb.tag == "VBZ" and verb.lemma in _BANES and len(opening) == 1 and subject.pos in ("NOUN", "PROPN")
    ):
        text = f"can be {done} by {subject.lower}"
    else:
        text = None
    return [Finding(thing, noun, Statement(text, Category.RULE))] if text else []
