"""Find which of the things that a model read characters to learn a topic means, however it is worded."""

from collections import defaultdict
from collections.abc import Sequence

from kg.canon.base.caches import cache_folder
from kg.canon.base.terms import terms
from kg.canon.knowledge.judging import inference
from kg.canon.knowledge.topic import Topic
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.judges.embeddings import embed
from kg.model.text import CAPITALISED_WORD, name_pattern, sentence

_MOST_JUDGED = 12
# A wording scores its cosine with the topic, this much for having the topic's words, and its entailment.
_WORDS_WEIGHT = 0.4
_LEAST_SCORE = 0.2
# One that is this far behind the best is other news on the same matter: "is ill" for "is dead".
_MOST_BEHIND = 0.6


def news_telling(view_filter: ViewFilter, topic: Topic) -> list[Record]:
    """In the order told. The author's view has those of later chapters too."""
    if topic.is_one_entity:
        return []
    by_wording: dict[str, list[Record]] = defaultdict(list)
    for row in view_filter.read("knowledge/model_news"):
        if (wording := _worded(view_filter, topic, row["news"])) and _has_names(topic, wording, row["news"]):
            by_wording[wording].append(row["news"])
    if not by_wording:
        return []
    closeness = dict(zip(by_wording, _closeness(view_filter, topic, by_wording), strict=True))
    shortlist = sorted(closeness, key=lambda wording: -closeness[wording])[:_MOST_JUDGED]
    inferred = inference(view_filter, [(f"{wording}.", topic.sentence) for wording in shortlist])
    scores = {one: closeness[one] + entails for one, (entails, _) in zip(shortlist, inferred, strict=True)}
    least = max(_LEAST_SCORE, max(scores.values()) - _MOST_BEHIND)
    return [news for wording, rows in by_wording.items() if scores.get(wording, -1) >= least for news in rows]


def _worded(view_filter: ViewFilter, topic: Topic, news: Record) -> str | None:
    """As a sentence, in which an entity of the topic goes by the topic's name for it."""
    cast = view_filter.cast
    if not (subject := cast.named(news["subject"])):
        return None
    text = sentence(subject.name, news["text"])
    for name in topic.names:
        if name.entity:
            entity = cast.entities[name.entity]
            called = (name.phrase or name.text).replace("\\", "")
            text = name_pattern([entity.name, *entity.aliases]).sub(called, text)
    return text


def _has_names(topic: Topic, wording: str, news: Record) -> bool:
    """One of the topic's names is enough, since the rest may go without saying."""
    said = set(terms(f"{wording} {news['quote']}"))
    return not topic.names or any(said.issuperset(terms(name.text)) for name in topic.names)


def _closeness(view_filter: ViewFilter, topic: Topic, by_wording: dict[str, list[Record]]) -> Sequence[float]:
    # A shared name makes any two sentences look alike.
    texts = [CAPITALISED_WORD.sub("", text) for text in (topic.text, *by_wording)]
    vectors = embed(texts, cache_folder(view_filter.story), view_filter.progress)
    wanted = {term for keyword in topic.keywords for term in terms(keyword.text)}
    shares = (
        len(wanted.intersection(terms(f"{wording} {rows[0]['quote']}"))) / max(len(wanted), 1)
        for wording, rows in by_wording.items()
    )
    return [
        float(cosine) + _WORDS_WEIGHT * share
        for cosine, share in zip(vectors[1:] @ vectors[0], shares, strict=True)
    ]
