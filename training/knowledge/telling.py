"""Fit whether a segment tells a topic. It needs the database, in which it imports the labelled stories."""

import random
from collections.abc import Iterator
from contextlib import suppress

from kg.canon.knowledge.account import account_of
from kg.canon.knowledge.judging import Features, features
from kg.canon.knowledge.open_questions import with_answer
from kg.canon.knowledge.segments import Segment
from kg.canon.knowledge.shortlist import WordMatch
from kg.canon.knowledge.topic import Topic, read_topic
from kg.canon.library import Library
from kg.canon.views.appearances import cast_of
from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.model.errors import NotFoundError
from kg.model.moments import moment
from kg.model.vocabulary import EntityType
from training.knowledge.labels import News, plain, read_news
from training.knowledge.regression import fit_weights

_STRENGTH = 3.0
_LEADS = 5


def fit_telling(library: Library) -> dict[str, float]:
    found = []
    for file, news in read_news().items():
        name = f"training-{file.stem}"
        library.import_files(file, story=name)
        for one in news:
            # The reader may have missed the character.
            with suppress(NotFoundError):
                found += examples(library.story(name).view_filter(ViewOptions()), one)
        library.delete(name)
    return fit_weights(*zip(*found, strict=True), strength=_STRENGTH)


def examples(view_filter: ViewFilter, news: News) -> Iterator[tuple[Features, bool]]:
    """Of the shortlist: the labelled segment that best fits the words, and those of earlier scenes."""
    account = account_of(view_filter, news.knower)
    topic = with_answer(view_filter, read_topic(view_filter, news.about, account.character))
    match = WordMatch(view_filter, topic)
    labelled = [one for one in account.index.segments if any(q in plain(one.text) for q in news.quotes)]
    shortlist = match.best(account.possibly_known)
    right = sorted((one for one in labelled if one in shortlist), key=lambda one: -match.scores[one.number])[
        :1
    ]
    wrong = [one for one in shortlist if not labelled or one.told < _start(view_filter, labelled[0].scene)]
    labels = [True] * len(right) + [False] * len(wrong)
    yield from zip(features(view_filter, topic, match, [*right, *wrong]), labels, strict=True)
    yield from _of_someone_else(view_filter, topic, right)


def _of_someone_else(
    view_filter: ViewFilter, topic: Topic, right: list[Segment]
) -> Iterator[tuple[Features, bool]]:
    """The same words do not tell the same thing of another character."""
    subject = next((name for name in topic.names if name.is_name and topic.text.startswith(name.text)), None)
    if not (subject and right):
        return
    cast = [one for one in cast_of(view_filter, EntityType.CHARACTER) if one.id not in topic.entities]
    other = random.Random(topic.text).choice(cast[:_LEADS])
    swapped = read_topic(view_filter, other.name + topic.text.removeprefix(subject.text))
    yield features(view_filter, swapped, WordMatch(view_filter, swapped), right)[0], False


def _start(view_filter: ViewFilter, scene: str) -> int:
    return moment(view_filter.outline.by_id[scene].order)
