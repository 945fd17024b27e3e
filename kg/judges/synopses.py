"""Join two descriptions of one entity, in their own sentences, without saying anything twice."""

from kg.judges import nli
from kg.model.progress import SILENT, Progress
from kg.model.text import paragraph_spans, sentence_spans, words

_ENTAILED = 0.9
# Two wordings of one statement share at least this much of the shorter one's words.
_SHARED_WORDS = 0.5
_MOST_PAIRS = 64


def joined(old: str, new: str, progress: Progress = SILENT) -> str:
    """`old`, followed by the sentences that `new` adds. One that extends a sentence takes its place."""
    ours = _sentences(old)
    known = {tuple(words(sentence)) for sentence in ours}
    theirs = [sentence for sentence in dict.fromkeys(_sentences(new)) if tuple(words(sentence)) not in known]
    pairs = sorted(((a, b) for a in ours for b in theirs), key=lambda pair: -_overlap(*pair))
    pairs = [pair for pair in pairs[:_MOST_PAIRS] if _overlap(*pair) >= _SHARED_WORDS]
    asked = [*pairs, *((b, a) for a, b in pairs)]
    chances = nli.infer(asked, progress) if asked else []
    follows = {pair for pair, one in zip(asked, chances, strict=True) if one.entailment >= _ENTAILED}

    def covers(fuller: str, sentence: str) -> bool:
        """The model alone would let a detail go, so the words must all be there, or each imply the other."""
        has_words = set(words(sentence)) <= set(words(fuller))
        return (fuller, sentence) in follows and (has_words or (sentence, fuller) in follows)

    text, added = old.strip(), []
    for sentence in theirs:
        if any(covers(one, sentence) for one in ours):
            continue
        if extended := next((one for one in ours if covers(sentence, one) and text.count(one) == 1), None):
            text = text.replace(extended, sentence)
            ours[ours.index(extended)] = sentence
        else:
            added.append(sentence)
    if not text or not added:
        return text or new.strip()
    return " ".join([f"{text}." if text[-1].isalnum() else text, *added])


def _sentences(text: str) -> list[str]:
    return [
        text[start:end]
        for paragraph in paragraph_spans(text)
        for start, end in sentence_spans(text, paragraph)
    ]


def _overlap(one: str, other: str) -> float:
    ours, theirs = set(words(one)), set(words(other))
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)
