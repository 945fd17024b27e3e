"""What characters say, and where they may learn something."""

from collections.abc import Iterator

from kg.model.details import Aspect, Cue, ReadDetail
from kg.reading.details.grammar import clause_cues, is_verb, object_of, subject_of
from kg.reading.details.scene import DetailScene
from kg.reading.tokens import Token

_FEWEST_TERMS = 2
_NOBODY = ("nobody", "one")


def sayings(scene: DetailScene) -> Iterator[ReadDetail]:
    """Each sentence of dialogue that has two content words, or a name."""
    for sentence in scene.scene.parsed.sentences:
        spoken = [word for word in sentence.tokens if scene.is_spoken(word)]
        terms = scene.terms(spoken)
        names = tuple(word.text for word in spoken if word.pos == "PROPN" and scene.is_person(word))
        if len(terms) >= _FEWEST_TERMS or names:
            head = next((w for w in spoken if w.head is w or not scene.is_spoken(w.head)), spoken[0])
            head = next((w for w in spoken if is_verb(w) and w.dep in ("ROOT", "ccomp")), head)
            weight = max(map(scene.weight, spoken))
            yield scene.detail(Aspect.SAYING, head, *names, terms=terms, weight=weight)


def learnings(scene: DetailScene) -> Iterator[ReadDetail]:
    """A person with a that-clause, or a name that is new to someone. The check asks what the verb means."""
    for verb in scene.tokens:
        if not is_verb(verb):
            continue
        if content := _that_clause(verb):
            yield from _of_news(scene, verb, content)
        elif name := _new_name(scene, verb):
            owner = scene.doer(verb) if verb.lemma != "be" else None
            yield scene.detail(Aspect.LEARNING, verb, name.text, owner=owner, thing=name, terms=())


def _that_clause(verb: Token) -> Token | None:
    noun = verb.child("dobj")
    content = verb.child("ccomp") or (noun and noun.child("acl", "ccomp"))
    if content and Cue.UNREAL in clause_cues(content):
        return None
    return content if content and content.index > verb.index and subject_of(content) else None


def _of_news(scene: DetailScene, verb: Token, content: Token) -> Iterator[ReadDetail]:
    terms = scene.terms(content.subtree())
    if len(terms) < _FEWEST_TERMS or scene.is_spoken(verb) != scene.is_spoken(content):
        return
    subject, told = subject_of(verb), scene.person(verb.child("dobj", "dative"))
    keeper = subject and _only_one(scene, subject)
    if owner := keeper or told or scene.person(subject) or (verb.child("dobj") and _thinker(scene, verb)):
        cues = [*[Cue.SECRET] * bool(keeper), *[Cue.OBJECT] * bool(told)]
        weight = max(map(scene.weight, content.subtree()))
        yield scene.detail(
            Aspect.LEARNING, verb, owner=owner, terms=terms, weight=weight, cues=cues, clause=content
        )


def _thinker(scene: DetailScene, verb: Token) -> Token | None:
    """Whose mind it is in "never crossed my mind that"."""
    noun = verb.child("dobj")
    return scene.owner(noun) if noun else None


def _only_one(scene: DetailScene, subject: Token) -> Token | None:
    """ "Only Oren", "nobody but Oren"."""
    if any(child.lower == "only" for child in subject.children):
        return scene.person(subject)
    excepted = (word for word in subject.subtree() if scene.is_person(word))
    return next(excepted, None) if subject.lower in _NOBODY else None


def _new_name(scene: DetailScene, verb: Token) -> Token | None:
    """ "had never heard of Brede", "her name was Brede"."""
    subject = subject_of(verb)
    if subject and subject.lemma == "name":
        name = verb.child("attr")
    else:
        name = object_of(verb)
        if name and name.lemma == "name":
            name = name.child("appos")
        elif Cue.NEVER not in clause_cues(verb):
            return None
    return name if name and name.pos == "PROPN" else None
