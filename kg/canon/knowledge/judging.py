"""The chance that a segment tells a topic, from its words and from pretrained models."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from kg.canon.base.caches import cache_folder
from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Segment, segment_index
from kg.canon.knowledge.shortlist import WordMatch, read_weights
from kg.canon.knowledge.topic import Topic
from kg.canon.knowledge.wording import resolved, with_context, without_names
from kg.canon.views.like_terms import like_terms
from kg.canon.views.view_filter import ViewFilter
from kg.judges.cache import Cache, content_key
from kg.judges.embeddings import embed
from kg.judges.pair_models import NLI, RERANKER, PairModel
from kg.model.bible import Fact, Named
from kg.model.text import words
from kg.model.vocabulary import Attribute, EntityType
from kg.reading.claims.kinship import role_of
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON

# Made by `python -m training.knowledge`.
WEIGHTS = Path(__file__).with_name("judging_weights.json")

# As `inference` gives them: chances of about 0.9 and 0.1.
_ENTAILED, _MAY_BE_ENTAILED = 0.25, -0.25
# Taken off the log odds each time that a story is e times longer than those of the training.
_FOR_LENGTH = 0.5
# As `like_terms` gives it: how near a word of a fact must be to stand for a word of the topic.
_ALIKE = 0.3
_RELEVANCE_SCALE = 5

Features = dict[str, float]
Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Verdict:
    chance: float
    # It has every word of the topic, and entails it.
    is_sure: bool
    # It may be shown as the closest passage, but is too weak a ground to say that anyone knows.
    is_doubtful: bool


def verdicts(
    view_filter: ViewFilter, topic: Topic, match: WordMatch, segments: Sequence[Segment]
) -> list[Verdict]:
    found = zip(segments, features(view_filter, topic, match, segments), strict=True)
    return [_verdict(one, match, segment) for segment, one in found]


def _verdict(features: Features, match: WordMatch, segment: Segment) -> Verdict:
    weights = read_weights(WEIGHTS)
    score = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    chance = (1 + math.tanh((score - _FOR_LENGTH * match.length) / 2)) / 2
    is_verbatim = match.verbatim[segment.number]
    if is_verbatim and features["contradiction"] >= _ENTAILED:
        return Verdict(0.0, is_sure=False, is_doubtful=True)
    # Its neighbours' words are not enough. Nor is one word of like meaning: a pilot is not a captain.
    least = 1 if len(match.keywords) == 1 else _ALIKE
    lacks_words = bool(match.keywords) and all(one[segment.number] < least for one in match.keywords)
    is_doubtful = bool(features["of someone else"]) or (
        lacks_words and features["entailment"] < _MAY_BE_ENTAILED
    )
    return Verdict(chance, bool(is_verbatim and features["entailment"] >= _ENTAILED), is_doubtful)


def states(view_filter: ViewFilter, topic: Topic, text: str, involved: Sequence[Named]) -> bool:
    """Whether a fact or a belief, as a sentence, tells the topic."""
    said = set(terms(text))
    entities = {one.id: one.name for one in involved}
    if not all(name.entity in entities or said.issuperset(terms(name.text)) for name in topic.names):
        return False
    if topic.is_one_entity:
        return True
    missing = [one for one in topic.keywords if not said.issuperset(terms(one.text))]
    if 2 * len(missing) > len(topic.keywords) + 1:
        return False
    texts = segment_index(view_filter).texts.values()
    if any(
        said.isdisjoint(term for term, near in like_terms(view_filter, texts, one.text) if near >= _ALIKE)
        for one in missing
    ):
        return False
    for entity, name in topic.names_by_entity().items():
        text = text.replace(entities[entity], name) if entity in entities else text
    return inference(view_filter, [(f"{text}.", topic.sentence)])[0][0] >= _ENTAILED


def states_converse(topic: Topic, fact: Fact) -> bool:
    """ "Mara is Oren's daughter" tells that Oren is Mara's father."""
    role = role_of(fact.value or "") if fact.attribute == Attribute.KIN and not fact.negated else None
    if not (role and fact.other and topic.entities[:1] == [fact.other.id]):
        return False
    names = [name.text for name in topic.names if name.entity == fact.entity.id] + [fact.entity.name]
    asked = re.fullmatch(r".+ (?:is|was) (.+)['’]s (\S+)", topic.text)
    return bool(asked and asked[1] in names and role_of(asked[2].lower()) == role.converse)


def features(
    view_filter: ViewFilter, topic: Topic, match: WordMatch, segments: Sequence[Segment]
) -> list[Features]:
    if not segments:
        return []
    index = segment_index(view_filter)
    alone = [resolved(view_filter, topic, segment, stated_only=True) for segment in segments]
    among = [
        " ".join(resolved(view_filter, topic, one) for one in with_context(index, segment))
        for segment in segments
    ]
    inferred = inference(view_filter, [(text, topic.sentence) for text in alone])
    relevance = _logits(view_filter, RERANKER, [(topic.text, text) for text in among])
    nameless = [topic.without_names(view_filter), *(without_names(view_filter, one) for one in segments)]
    vectors = embed(nameless, cache_folder(view_filter.story), view_filter.progress)
    return [
        {
            **{name: float(values[segment.number]) for name, values in match.features.items()},
            "number of keywords": math.log1p(len(match.keywords)),
            "entailment": inferred[n][0],
            "contradiction": inferred[n][1],
            "relevance": relevance[n][0] / _RELEVANCE_SCALE,
            "cosine": float(vectors[n + 1] @ vectors[0]),
            "of someone else": is_of_someone_else(view_filter, topic, match, segment),
        }
        for n, segment in enumerate(segments)
    ]


def is_of_someone_else(view_filter: ViewFilter, topic: Topic, match: WordMatch, segment: Segment) -> bool:
    """The topic's subject is not mentioned, and another character is named before the topic's words.

    A pronoun is no proof, since it may have been misread. Nor is "Dad", who may have another name too.
    """
    if not (topic.names and topic.names[0].is_name) or match.names[0][segment.number] > 0:
        return False
    if _is_present_but_unnamed(view_filter, topic, segment):
        return True
    wanted = {term for keyword in topic.keywords for term in terms(keyword.text)}
    cast = view_filter.cast
    for start, end, key in segment.mentions:
        before, name, after = (
            segment.text[a:b] for a, b in pairwise((0, start - segment.start, end - segment.start, None))
        )
        entity = cast.entities.get(cast.shown(key))
        is_other = entity and entity.type is EntityType.CHARACTER and entity.id not in topic.entities
        is_name = name[:1].isupper() and terms(name) and not role_of(name.lower())
        # A comma follows someone who is only spoken to.
        if is_other and is_name and not after.startswith(",") and wanted.isdisjoint(terms(before)):
            return not wanted.isdisjoint(terms(after))
    return False


def _is_present_but_unnamed(view_filter: ViewFilter, topic: Topic, segment: Segment) -> bool:
    """When two people talk, neither of them is "he" or "she"."""
    ids = view_filter.cast.ids(filter(None, [topic.names[0].entity]))
    is_party = segment.is_speech and len(segment.contacts) <= 2 and segment.contact(ids) is not None
    said = set(words(segment.text))
    return is_party and not said.isdisjoint(("he", "she")) and said.isdisjoint(FIRST_PERSON | SECOND_PERSON)


def inference(view_filter: ViewFilter, pairs: Pairs) -> list[tuple[float, float]]:
    """For each premise and hypothesis, the log odds of entailment and of contradiction, divided by 8."""

    def odds(own: float, *others: float) -> float:
        return (own - math.log(sum(map(math.exp, others)))) / 8

    logits = _logits(view_filter, NLI, pairs)
    return [
        (odds(entails, denies, neutral), odds(denies, entails, neutral))
        for denies, entails, neutral in logits
    ]


def _logits(view_filter: ViewFilter, model: PairModel, pairs: Pairs) -> list[list[float]]:
    store = Cache(cache_folder(view_filter.story), "knowledge")
    keys = {pair: content_key(model.weights_sha256, *pair) for pair in pairs}
    found = store.read(list(keys.values()))
    missing = [pair for pair, key in keys.items() if key not in found]
    outputs = model.run(missing, view_filter.progress)
    fresh = {
        keys[pair]: json.dumps(one.logits.tolist()).encode()
        for pair, one in zip(missing, outputs, strict=True)
    }
    store.write(fresh)
    found |= fresh
    return [json.loads(found[keys[pair]]) for pair in pairs]
