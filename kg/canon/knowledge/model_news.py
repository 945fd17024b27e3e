"""What a model read that characters learn, and which of it a topic means, however it is worded."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from kg.canon.base.caches import cache_folder
from kg.canon.base.terms import terms
from kg.canon.derive.model_reading.statements import NEWS_CONFIDENCE
from kg.canon.knowledge.account import Account
from kg.canon.knowledge.judging import inference
from kg.canon.knowledge.segments import Segment
from kg.canon.knowledge.topic import Topic
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.judges.embeddings import embed
from kg.model.text import CAPITALISED_WORD, name_pattern, sentence
from kg.model.vocabulary import Learned

_MOST_JUDGED = 12
# A wording scores its cosine with the topic, this much for having the topic's words, and its entailment.
_WORDS_WEIGHT = 0.4
_LEAST_SCORE = 0.2
# One that is this far behind the best is other news on the same matter: "is ill" for "is dead".
_MOST_BEHIND = 0.6


@dataclass(frozen=True, slots=True)
class ModelNews:
    # The first segment of each thing that one character learns.
    learned: Set[Segment] = frozenset()
    # The scenes in which a model has listed what anyone learns.
    scenes: Set[str] = frozenset()


def model_news_of(account: Account) -> ModelNews:
    """Without what they only heard said, which is not always news to them."""
    rows = (row["news"] for row in account.view_filter.read("knowledge/model_news"))
    listed = [one for one in rows if one["confidence"] >= NEWS_CONFIDENCE or one["learned"] == Learned.RUMOUR]
    learned = set()
    for news in (one for one in listed if one["holder"] in account.ids):
        segments = account.index.overlapping(news["scene"], news["start"], news["end"])
        learned.update([one for one in segments if account.known[one.number]][:1])
    return ModelNews(learned, {one["scene"] for one in listed})


def news_telling(view_filter: ViewFilter, topic: Topic) -> list[Record]:
    """In the order told. The author's view has those of later chapters too."""
    if topic.is_one_entity:
        return []
    by_wording: dict[str, list[Record]] = defaultdict(list)
    for row in view_filter.read("knowledge/model_news"):
        wording = _worded(view_filter, topic, row["news"])
        if _has_names(topic, wording, row["news"]):
            by_wording[wording].append(row["news"])
    if not by_wording:
        return []
    closeness = dict(zip(by_wording, _closeness(view_filter, topic, by_wording), strict=True))
    shortlist = sorted(closeness, key=lambda wording: -closeness[wording])[:_MOST_JUDGED]
    inferred = inference(view_filter, [(f"{wording}.", topic.sentence) for wording in shortlist])
    scores = {one: closeness[one] + entails for one, (entails, _) in zip(shortlist, inferred, strict=True)}
    least = max(_LEAST_SCORE, max(scores.values()) - _MOST_BEHIND)
    return [news for wording, rows in by_wording.items() if scores.get(wording, -1) >= least for news in rows]


def _worded(view_filter: ViewFilter, topic: Topic, news: Record) -> str:
    """As a sentence, in which an entity of the topic goes by the topic's first name for it.

    It has no subject if the view has not yet come to that entity.
    """
    cast = view_filter.cast
    subject = cast.named(news["subject"])
    text = sentence(subject.name, news["text"]) if subject else str(news["text"])
    called = {name.entity: name.phrase or name.text for name in reversed(topic.names) if name.entity}
    for key, name in called.items():
        names = [cast.entities[key].name, *cast.entities[key].aliases]
        pattern = name_pattern([*names, *(f"the {one}" for one in names)])
        text = pattern.sub(name.replace("\\", ""), text)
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
