"""Find the viewpoint character of each scene."""

from collections import Counter

from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole

# Only the viewpoint character is shown doing these.
_PRIVATE_VERBS = frozenset("think feel wonder realize realise remember hope wish".split())
_INNER_VERBS = _PRIVATE_VERBS | frozenset("know notice want see hear decide fear".split())
_INNER_WEIGHT = 4


def is_thinking(phrase: Phrase) -> bool:
    return (
        phrase.quote is None
        and phrase.role is SyntacticRole.SUBJECT
        and phrase.head.head.lemma in _PRIVATE_VERBS
    )


def guess_viewpoint(people: ScenePeople, chosen: str | None) -> str | None:
    """A guess from names alone, before pronouns are resolved: the author's choice, or the only thinker."""
    if people.narrator:
        return None
    thinkers = {
        phrase.who for phrase in people.phrases if phrase.form is PhraseForm.NAME and is_thinking(phrase)
    }
    return chosen or (thinkers.pop() if len(thinkers) == 1 else None)


def find_viewpoint(people: ScenePeople, chosen: str | None) -> str | None:
    """The author's choice, else the narrator, else whoever acts and above all thinks the most."""
    if given := chosen or people.narrator:
        return given
    present = {stretch.entity for stretch in people.scene.found.presence}
    scores: Counter[str] = Counter()
    for phrase in people.phrases:
        if phrase.quote is None and phrase.role is SyntacticRole.SUBJECT and phrase.who in present:
            scores[phrase.who] += _INNER_WEIGHT if phrase.head.head.lemma in _INNER_VERBS else 1
    return max(scores, key=scores.__getitem__, default=None)
