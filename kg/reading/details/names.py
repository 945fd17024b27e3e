"""What someone's relative or animal is called, the places in someone's life, and who is "he" or "she"."""

from collections import defaultdict
from collections.abc import Iterator

from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.reading import MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.details.grammar import subject_of
from kg.reading.details.numbers import is_date
from kg.reading.details.scene import DetailScene
from kg.reading.encoder.marks import NO_WORD
from kg.reading.encoder.scheme import StatementKind
from kg.reading.pronouns import THIRD_PERSON
from kg.reading.tokens import Token

_LIKELY = 0.5
# In tokens: how far after a name its pronoun may be.
_PRONOUN_REACH = 20


def given_names(scene: DetailScene) -> Iterator[ReadDetail]:
    for name in scene.tokens:
        if name.pos != "PROPN" or name.dep == "compound" or _is_addressed(scene, name):
            continue
        if noun := _noun_named(scene, name):
            yield scene.detail(Aspect.NAME, name, _written(scene, name), noun=noun, thing=name)


def _is_addressed(scene: DetailScene, name: Token) -> bool:
    """In dialogue a name after a comma may be the listener's: "Look at my dog, Marilla"."""
    return scene.is_spoken(name) and name.dep == "appos"


def _noun_named(scene: DetailScene, name: Token) -> Token | None:
    """ "her dog Biscuit", "Biscuit, her dog", "a dog called Biscuit", "her dog's name was Biscuit"."""
    before = scene.tokens[name.index - 1]
    if name.dep == "appos":
        noun: Token | None = name.head
    elif name.dep in ("oprd", "attr"):
        noun = subject_of(name.head)
    elif name.dep == "nsubj" and name.head.lemma == "be":
        noun = name.head.child("attr") or name.child("appos")
    elif before.dep == "compound" and before.pos == "NOUN" and before.head is name:
        noun = before
    else:
        noun = name.child("appos")
    if noun and noun.lemma == "name":
        noun = noun.child("poss")
    return noun if noun and noun.pos == "NOUN" else None


def _written(scene: DetailScene, last: Token) -> str:
    parts = [word for word in last.children if word.dep == "compound" and word.pos == "PROPN"]
    return scene.scene.parsed.text[min(word.start for word in (last, *parts)) : last.end]


def places(scene: DetailScene) -> Iterator[ReadDetail]:
    """Those that the trained reader finds in a lasting statement, or that follow a preposition."""
    for name in scene.tokens:
        is_place = scene.type_of(name) in (EntityType.LOCATION, None) and name.pos == "PROPN"
        if not is_place or is_date(name) or (name.dep == "compound" and name.head.pos == "PROPN"):
            continue
        origin = scene.weight(name, StatementKind.BORN)
        if name.dep != "pobj" and not origin and not name.child("poss"):
            continue
        relative = name.child("relcl") or name.head.head.child("relcl")
        if relative:
            origin = max(origin, scene.weight(relative, StatementKind.BORN))
        people = (
            relative and scene.doer(relative),
            scene.marked_person(name),
            scene.owner(name.child("appos") or name),
            scene.owner(name.head.head) if name.head.head.pos == "NOUN" else None,
            scene.doer(name),
        )
        if owner := next(filter(None, people), None):
            cues = [Cue.ASSERTED] * (not relative)
            value = _written(scene, name)
            yield scene.detail(Aspect.PLACE, name, value, owner=owner, thing=name, weight=origin, cues=cues)


def genders(scene: DetailScene) -> Iterator[ReadDetail]:
    """For each name and gender, the surest pronoun. Its weight counts all of the scene's."""
    links: dict[tuple[str | None, str], list[tuple[float, Token, Token]]] = defaultdict(list)
    for pronoun in scene.tokens:
        if (gender := THIRD_PERSON.get(pronoun.lower)) and (link := _name_of(scene, pronoun)):
            chance, name = link
            links[scene.scene.mention_at[name.index].name, gender].append((chance, pronoun, name))
    for (written, gender), own in links.items():
        chance, pronoun, name = max(own, key=lambda link: link[0])
        yield scene.detail(
            Aspect.GENDER,
            pronoun,
            gender,
            called=written,
            owner=name,
            weight=sum(link[0] for link in own),
            cues=[Cue.GUESSED] * (chance < _LIKELY),
        )


def _name_of(scene: DetailScene, pronoun: Token) -> tuple[float, Token] | None:
    """The name that the network points at or, where it finds nobody, the subject just before."""
    index, chance = scene.scene.marks.antecedents.get(pronoun.index, [(NO_WORD, 0.0)])[0]
    if index != NO_WORD and chance >= _LIKELY:
        word = scene.tokens[index]
        if _is_a_name(scene, word):
            return chance, word
        if word.pos != "PRON" or word.index < pronoun.index:
            return None
    # In "Oren kissed her" she is someone else.
    if scene.is_person(pronoun) or pronoun.dep != "nsubj":
        return None
    before = scene.tokens[max(pronoun.index - _PRONOUN_REACH, 0) : pronoun.index]
    people = [
        word
        for word in before
        if scene.is_person(word)
        and word.sentence.paragraph == pronoun.sentence.paragraph
        and scene.is_spoken(word) == scene.is_spoken(pronoun)
    ]
    if people and _is_a_name(scene, people[-1]) and people[-1].dep == "nsubj":
        return _LIKELY / 2, people[-1]
    return None


def _is_a_name(scene: DetailScene, word: Token) -> bool:
    return scene.is_person(word) and scene.scene.mention_at[word.index].kind is MentionKind.NAME
