"""What colour a thing is, what it is made of, and which side it is on."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kg.judges.lexicon import MATERIALS, SHADES
from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.reading import MentionKind
from kg.reading.details.grammar import NOUNS, clause_head, is_indefinite, is_verb, lemma, subject_of
from kg.reading.details.scene import DetailScene
from kg.reading.tokens import Token

_SPELLINGS = {"gray": "grey", "blonde": "blond", "wooden": "wood", "woollen": "wool", "woolen": "wool"}
_MODIFYING = ("amod", "compound", "nmod", "npadvmod", "advmod")
_PREDICATES = ("acomp", "attr", "oprd")
# In tokens: how far before a colour its noun may be, where the parse does not join them.
_REACH = 8


class _Bearer(NamedTuple):
    """What has the quality."""

    noun: Token
    cues: frozenset[Cue] = frozenset()
    pronoun: Token | None = None


def colours_and_materials(scene: DetailScene) -> Iterator[ReadDetail]:
    found: dict[tuple[Aspect, Token], list[tuple[Token, _Bearer]]] = defaultdict(list)
    for token in scene.tokens:
        value = _value(token)
        if (value not in SHADES and value not in MATERIALS) or _is_in_a_name(scene, token):
            continue
        if part := _part_described(scene, token):
            yield from [part] * (value in SHADES)
            continue
        if _is_of_a_part(scene, token):
            continue
        for aspect, values in ((Aspect.COLOUR, SHADES), (Aspect.MATERIAL, MATERIALS)):
            for bearer in _bearers(scene, token, aspect) if value in values else ():
                if _value(bearer.noun) not in values and not scene.is_person(bearer.noun):
                    found[aspect, bearer.noun].append((token, bearer))
    for (aspect, noun), own in found.items():
        word, bearer = own[0]
        alike = dict.fromkeys(_value(token) for token, _ in own)
        yield scene.detail(aspect, word, *alike, noun=noun, pronoun=bearer.pronoun, cues=bearer.cues)


def sides(scene: DetailScene) -> Iterator[ReadDetail]:
    for token in scene.tokens[:-1]:
        if token.lower not in ("left", "right") or token.index == 0:
            continue
        before, after = scene.tokens[token.index - 1], scene.tokens[token.index + 1]
        noun = token.head if token.dep in _MODIFYING and token.head.pos == "NOUN" else after
        if noun.pos == "NOUN" and (before.tag in ("DT", "PRP$", "POS") or token.dep == "amod"):
            owner = scene.owner(noun) or _last_person(scene, token)
            yield scene.detail(Aspect.SIDE, token, token.lower, noun=noun, owner=owner)
        elif before.lower == "the" and (host := _noun_before(scene, token)) and after.lower != "of":
            # "his arm, the left,"
            owner = scene.owner(host) or _last_person(scene, token)
            yield scene.detail(Aspect.SIDE, token, token.lower, noun=host, owner=owner, cues=[Cue.GUESSED])


def _value(token: Token) -> str:
    return _SPELLINGS.get(token.lower, token.lower)


def _is_in_a_name(scene: DetailScene, token: Token) -> bool:
    mention = scene.scene.mention_at.get(token.index)
    is_capitalised = token.text[0].isupper() and token.pos == "PROPN"
    return is_capitalised or bool(mention and mention.kind is MentionKind.NAME and token.text[0].isupper())


def _part_described(scene: DetailScene, colour: Token) -> ReadDetail | None:
    """ "red-haired" is about someone's hair, and "blue-eyed" about their eyes."""
    after = scene.tokens[colour.index + 1 : colour.index + 3]
    if [word.text for word in after[:1]] != ["-"] or after[-1].lower not in ("haired", "eyed", "bearded"):
        return None
    adjective = after[-1]
    owner = scene.person(adjective.head) or scene.marked_person(colour)
    cues = [Cue.GUESSED] * (owner is not adjective.head)
    part = "eye" if adjective.lower == "eyed" else adjective.lower.removesuffix("ed")
    return scene.detail(Aspect.COLOUR, colour, _value(colour), called=part, owner=owner, cues=cues)


def _is_of_a_part(scene: DetailScene, value: Token) -> bool:
    """ "Gold-rimmed" glasses are not gold."""
    after = scene.tokens[value.index + 1 : value.index + 3]
    return (
        [word.text for word in after[:1]] == ["-"]
        and after[-1].lower.endswith("ed")
        and after[-1].lower != "red"
    )


def _bearers(scene: DetailScene, value: Token, aspect: Aspect) -> Iterator[_Bearer]:
    word = value
    while word.dep in (*_MODIFYING, "conj") and word.head.index > word.index and word.head.pos != "VERB":
        word = word.head
        if word.pos in NOUNS and _value(word) not in SHADES and word.dep not in _MODIFYING:
            cues = frozenset([Cue.ASSERTED] * is_indefinite(word))
            yield _Bearer(word, cues)
            if word.dep == "appos" and word.head.pos == "NOUN":
                yield _Bearer(word.head, cues - {Cue.ASSERTED})
            # "a white Volvo estate" is a white Volvo.
            makes = (child for child in word.children if child.dep == "compound" and child.pos == "PROPN")
            yield from (_Bearer(make, cues) for make in makes if make.index > value.index)
            return
    while word.dep == "conj" and word.head.pos == "ADJ":
        word = word.head
    if word.dep in _PREDICATES and is_verb(word.head):
        yield from _predicated(scene, word)
    elif aspect is Aspect.MATERIAL:
        yield from _made_of(scene, word)
    elif word.dep == "amod" and word.head.pos == "NOUN":
        yield _Bearer(word.head)
    elif (
        (of := word.child("prep")) and of.lower == "of" and (noun := of.child("pobj")) and noun.child("poss")
    ):
        yield _Bearer(noun)
    else:
        near = (_noun_before(scene, value), *scene.marked_subjects(value), subject_of(clause_head(value)))
        for noun in dict.fromkeys(near):
            if noun and noun.pos in NOUNS:
                yield _Bearer(noun, frozenset({Cue.GUESSED}))


def _predicated(scene: DetailScene, word: Token) -> Iterator[_Bearer]:
    """ "The van was green", "painted it green"."""
    verb = word.head
    target = verb.child("dobj") or subject_of(verb)
    is_for_a_while = any(child.lower in ("now", "with", "from") for child in (*verb.children, *word.children))
    is_changing = is_for_a_while or (verb.lemma != "be" and not verb.child("auxpass"))
    yield from _standing_for(scene, target, {Cue.ASSERTED, *[Cue.CHANGING] * is_changing})


def _made_of(scene: DetailScene, material: Token) -> Iterator[_Bearer]:
    """ "a cup of tin", "carved it out of horn", "rubbed it until the brass shone"."""
    if material.dep == "pobj" and material.head.lower in ("of", "from"):
        host = material.head.head
        host = host.head if host.lower == "out" else host
        if is_verb(host):
            yield from _standing_for(scene, host.child("dobj") or subject_of(host), {Cue.ASSERTED})
        elif host.pos == "NOUN":
            yield _Bearer(host)
    elif material.dep == "appos" and material.head.pos == "NOUN":
        yield _Bearer(material.head, frozenset({Cue.GUESSED}))
    elif (article := material.child("det")) and article.lower == "the":
        before = (word for word in material.sentence.tokens if word.index < material.index)
        its = next((word for word in before if word.lower == "it" and word.dep != "nsubj"), None)
        yield from _standing_for(scene, its, {Cue.GUESSED})


def _standing_for(scene: DetailScene, word: Token | None, cues: set[Cue]) -> Iterator[_Bearer]:
    for noun, is_guess in scene.things(word):
        pronoun = word if word and word.tag == "PRP" else None
        yield _Bearer(noun, frozenset(cues | {Cue.GUESSED} if is_guess else cues), pronoun)


def _noun_before(scene: DetailScene, token: Token) -> Token | None:
    first = max(token.index - _REACH, token.sentence.tokens[0].index)
    before = reversed(scene.tokens[first : token.index])
    nouns = (word for word in before if word.pos == "NOUN" and lemma(word) not in SHADES)
    # "Eyes of a pale blue": the parser may take any word after the article for a noun.
    return next((word for word in nouns if not _is_in_phrase(scene, word, token)), None)


def _is_in_phrase(scene: DetailScene, word: Token, last: Token) -> bool:
    between = scene.tokens[word.index + 1 : last.index]
    return word.head.lower == "of" and all(one.pos in ("ADJ", "VERB", "NOUN") for one in between)


def _last_person(scene: DetailScene, token: Token) -> Token | None:
    before = (word for word in reversed(token.sentence.tokens) if word.index < token.index)
    return scene.doer(token) or next(filter(None, map(scene.person, before)), None)
