"""Every sentence as a detail, for the check that compares sentences of any kind."""

from collections.abc import Iterator

from kg.model.details import Aspect, Cue, ReadDetail
from kg.reading.details.grammar import is_content, lemma
from kg.reading.details.scene import DetailScene
from kg.reading.tokens import Token

# In tokens. A longer sentence is cut at a punctuation mark near its middle.
_LONGEST, _SHORTEST_PART = 48, 8
_STRONG_BREAKS, _BREAKS = (";", ":", "—", "--"), (",",)


def sentences(scene: DetailScene) -> Iterator[ReadDetail]:
    for sentence in scene.scene.parsed.sentences:
        for part in _parts(sentence.tokens):
            words = [
                word
                for word in part
                if (is_content(word) or word.pos == "NUM") and not scene.is_name_of_person(word)
            ]
            if not words:
                continue
            first, span = words[0], (part[0].start, part[-1].end)
            weightiest = max(words, key=scene.weight)
            cues = [Cue.SPOKEN] * any(map(scene.is_spoken, words))
            cues += [Cue.NEGATED] * any(word.dep == "neg" or word.lower == "no" for word in part)
            yield ReadDetail(
                Aspect.SENTENCE,
                scene.kinds(words),
                (first.start, first.end),
                span,
                span,
                scene.shared_cues(cues),
                terms=tuple(dict.fromkeys(map(lemma, words))),
                owner=scene.mention(scene.marked_person(weightiest)),
                weight=round(scene.weight(weightiest), 2),
            )


def _parts(tokens: list[Token]) -> Iterator[list[Token]]:
    if len(tokens) <= _LONGEST:
        yield tokens
        return
    inner, middle = range(_SHORTEST_PART, len(tokens) - _SHORTEST_PART), len(tokens) // 2
    strong, weak = ([at for at in inner if tokens[at].text in marks] for marks in (_STRONG_BREAKS, _BREAKS))
    cut = min(strong or weak or [middle], key=lambda at: abs(at - middle)) + 1
    yield from _parts(tokens[:cut])
    yield from _parts(tokens[cut:])
