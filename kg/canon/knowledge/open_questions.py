"""Turn "where the key is" into "the key is in the drawer", so that it can be looked for as a statement."""

from dataclasses import replace

from kg.canon.derive.questions import UNKNOWN
from kg.canon.knowledge.segments import segment_index
from kg.canon.knowledge.shortlist import WordMatch
from kg.canon.knowledge.topic import Topic, read_topic
from kg.canon.knowledge.wording import resolved, with_context
from kg.canon.views.time_travel import state
from kg.canon.views.view_filter import ViewFilter
from kg.judges.spans import find_answers
from kg.model.text import words

# The answer stands for the subject after these, and follows the rest after any other.
_SUBJECTS = ("who", "what", "which")
# Their answers are too long to put in a statement.
_EXPLANATIONS = ("why", "how")


def with_answer(view_filter: ViewFilter, topic: Topic) -> Topic:
    """The story's own answer, if it has one. Otherwise the answer is "someone" or "somewhere"."""
    asked = topic.interrogative
    if asked is None or asked in _EXPLANATIONS:
        return topic
    answer = _whereabouts(view_filter, topic) or _extracted(view_filter, topic)
    is_subject = asked in _SUBJECTS and not any(topic.text.startswith(name.text) for name in topic.names)
    if answer is None:
        blank = {"who": "someone", "where": "somewhere"}.get(asked, "something")
        return replace(topic, text=f"{blank} {topic.text}" if is_subject else f"{topic.text} {blank}")
    return read_topic(view_filter, f"{answer} {topic.text}" if is_subject else f"{topic.text} {answer}")


def _whereabouts(view_filter: ViewFilter, topic: Topic) -> str | None:
    if not topic.is_whereabouts:
        return None
    chain = state(view_filter, topic.entities[0]).whereabouts
    return chain[0].text.removeprefix("is ") if chain and chain[0].value != UNKNOWN else None


def _extracted(view_filter: ViewFilter, topic: Topic) -> str | None:
    index = segment_index(view_filter)
    passages = [
        " ".join(resolved(view_filter, topic, one) for one in with_context(index, segment))
        for segment in WordMatch(view_filter, topic).best(index.in_hindsight(view_filter))
    ]
    question = f"{topic.interrogative} {topic.text}?".capitalize()
    spans = find_answers(question, passages, view_filter.progress)
    answers = [
        (span.score - span.no_answer_score, passage[span.start : span.end])
        for span, passage in zip(spans, passages, strict=True)
    ]
    margin, answer = max(answers, default=(0, ""))
    return answer if margin > 0 and not set(words(answer)) <= set(words(topic.text)) else None
