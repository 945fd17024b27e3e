"""The chance that a segment tells a topic, from its words and from pretrained models."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from kg.canon.base.caches import cache_folder
from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Segment, segment_index
from kg.canon.knowledge.shortlist import WordMatch, like_terms
from kg.canon.knowledge.topic import Topic
from kg.canon.knowledge.wording import resolved, with_context
from kg.canon.views.view_filter import ViewFilter
from kg.judges.cache import Cache, content_key
from kg.judges.embeddings import embed
from kg.judges.pair_models import NLI
from kg.model.answers import Contact
from kg.model.bible import Fact, Named
from kg.model.text import words
from kg.model.vocabulary import Attribute, EntityType
from kg.reading.claims.kinship import role_of
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON

# Made by `python -m training.knowledge`.
WEIGHTS = Path(__file__).with_name("weights.json")

# As `inference` gives them: chances of about 0.9 and 0.1.
_ENTAILED, _MAY_BE_ENTAILED = 0.25, -0.25
# Taken off the log odds each time that a story is e times longer than those of the training.
_FOR_LENGTH = 0.5
# As `like_terms` gives it: how near a word of a fact must be to stand for a word of the topic.
_ALIKE = 0.3
SURE, _MOST_UNSURE = 1.0, 0.99

Features = dict[str, float]
Pairs = Sequence[tuple[str, str]]


def chances(
    view_filter: ViewFilter, topic: Topic, match: WordMatch, segments: Sequence[Segment]
) -> list[float]:
    """`SURE` only for a segment that has every word of the topic, and entails it."""
    found = zip(segments, features(view_filter, topic, match, segments), strict=True)
    return [
        0.0 if is_of_someone_else(view_filter, topic, match, segment) else _chance(one, match, segment)
        for segment, one in found
    ]


def _chance(features: Features, match: WordMatch, segment: Segment) -> float:
    if match.verbatim[segment.number]:
        if features["entailment"] >= _ENTAILED:
            return SURE
        if min(features["contradiction"], features["contradiction in context"]) >= _ENTAILED:
            return 0.0
    weights = _weights()
    score = (
        weights["bias"]
        - _FOR_LENGTH * match.length
        + sum(weights[name] * value for name, value in features.items())
    )
    chance = min((1 + math.tanh(score / 2)) / 2, _MOST_UNSURE)
    has_a_word = not match.keywords or any(one[segment.number] >= 1 for one in match.keywords)
    if has_a_word or features["entailment"] >= _MAY_BE_ENTAILED:
        return chance
    # Words of like meaning count for less, and one alone for nothing: a pilot is not a captain.
    return chance / 2 if match.keywords[1:] else 0.0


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
    if any(
        said.isdisjoint(term for term, near in like_terms(view_filter, one.text) if near >= _ALIKE)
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
    contexts = [with_context(index, segment) for segment in segments]
    alone = [resolved(view_filter, topic, segment, stated_only=True) for segment in segments]
    among = [
        " ".join(text if one is segment else resolved(view_filter, topic, one) for one in context)
        for segment, text, context in zip(segments, alone, contexts, strict=True)
    ]
    inferred = inference(view_filter, [(text, topic.sentence) for text in (*alone, *among)])
    vectors = embed([topic.sentence, *alone], cache_folder(view_filter.story), view_filter.progress)
    found = []
    for n, (segment, context) in enumerate(zip(segments, contexts, strict=True)):
        numbers = [one.number for one in context]
        keywords = _mean([one[segment.number] for one in match.keywords], match.worth)
        names = [float(one[segment.number]) for one in match.names]
        nearby = [float(one[numbers].max()) for one in match.keywords]
        found.append(
            {
                "keywords": keywords,
                "rarity found": math.log1p(sum(a * b for a, b in zip(nearby, match.worth, strict=True))),
                "names": _mean(names),
                "names nearby": _mean([float(one[numbers].max()) for one in match.names]),
                "keywords and names": keywords * min(names, default=1.0),
                "entailment": inferred[n][0],
                "contradiction": inferred[n][1],
                "entailment in context": inferred[n + len(segments)][0],
                "contradiction in context": inferred[n + len(segments)][1],
                "cosine": float(vectors[n + 1] @ vectors[0]),
                "news": math.log(segment.weight + 0.01) / 2,
                "told": segment.is_speech or Contact.HEARD in segment.contacts.values(),
            }
        )
    return found


def is_of_someone_else(view_filter: ViewFilter, topic: Topic, match: WordMatch, segment: Segment) -> bool:
    """The topic's subject is not mentioned, and another character is named before the topic's words.

    A pronoun is no proof, since it may have been misread. Nor is "Dad", who may have another name too.
    """
    if not (topic.names and topic.names[0].is_name) or match.names[0][segment.number] >= 1:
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

    logits = _logits(view_filter, pairs)
    return [
        (odds(entails, denies, neutral), odds(denies, entails, neutral))
        for denies, entails, neutral in logits
    ]


def _logits(view_filter: ViewFilter, pairs: Pairs) -> list[list[float]]:
    store = Cache(cache_folder(view_filter.story), "knowledge")
    keys = {pair: content_key(NLI.weights_sha256, *pair) for pair in pairs}
    found = store.read(list(keys.values()))
    missing = [pair for pair, key in keys.items() if key not in found]
    outputs = NLI.run(missing, view_filter.progress)
    fresh = {
        keys[pair]: json.dumps(one.logits.tolist()).encode()
        for pair, one in zip(missing, outputs, strict=True)
    }
    store.write(fresh)
    found |= fresh
    return [json.loads(found[keys[pair]]) for pair in pairs]


def _mean(values: Sequence[float], worth: Sequence[float] | None = None) -> float:
    worth = worth or [1.0] * len(values)
    return float(sum(a * b for a, b in zip(values, worth, strict=True)) / sum(worth)) if values else 1.0


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
