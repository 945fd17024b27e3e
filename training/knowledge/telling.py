"""Fit whether a segment tells a topic. It needs the database, in which it imports the labelled stories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kg.canon.knowledge.account import Account, account_of
from kg.canon.knowledge.judging import Features, features
from kg.canon.knowledge.open_questions import with_answer
from kg.canon.knowledge.segments import Segment
from kg.canon.knowledge.shortlist import WordMatch
from kg.canon.knowledge.topic import Topic, read_topic
from kg.canon.library import Library
from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.model.errors import NotFoundError
from training.knowledge.labels import News, plain, read_news
from training.knowledge.regression import fit_weights

_STRENGTH = 3.0

Example = tuple[Features, bool]


@dataclass(frozen=True, slots=True)
class Question:
    account: Account
    topic: Topic
    # Those in which the character learns it. There are none if they never do.
    labelled: list[Segment]

    def sides(self, match: WordMatch, segments: Sequence[Segment]) -> tuple[list[Segment], list[Segment]]:
        """The labelled segment that best fits the words, and those of earlier scenes."""
        rarity = match.features["rarity"] + match.features["possible names"]
        right = sorted((one for one in segments if one in self.labelled), key=lambda one: -rarity[one.number])
        first = self.labelled[0] if self.labelled else None
        wrong = [s for s in segments if not first or (s.number < first.number and s.scene != first.scene)]
        return right[:1], wrong


@contextmanager
def labelled_questions(library: Library) -> Iterator[list[Question]]:
    stories = {f"training-{file.stem}": (file, news) for file, news in read_news().items()}
    found = []
    for name, (file, news) in stories.items():
        library.import_files(file, story=name)
        for one in news:
            # The reader may have missed the character.
            with suppress(NotFoundError):
                found.append(question(library.story(name).view_filter(ViewOptions()), one))
    try:
        yield found
    finally:
        for name in stories:
            library.delete(name)


def question(view_filter: ViewFilter, news: News) -> Question:
    account = account_of(view_filter, news.knower)
    topic = with_answer(account.view_filter, read_topic(account.view_filter, news.about, account.character))
    labelled = [one for one in account.index.segments if any(q in plain(one.text) for q in news.quotes)]
    return Question(account, topic, labelled)


def fit_shortlist(questions: Sequence[Question]) -> dict[str, float]:
    found = [example for one in questions for example in shortlist_examples(one)]
    return fit_weights(*zip(*found, strict=True), strength=_STRENGTH)


def fit_judging(questions: Sequence[Question]) -> dict[str, float]:
    """It uses the shortlist's weights, which must be written first."""
    found = [example for one in questions for example in judging_examples(one)]
    return fit_weights(*zip(*found, strict=True), strength=_STRENGTH)


def shortlist_examples(asked: Question) -> Iterator[Example]:
    account = asked.account
    match = WordMatch(account.view_filter, asked.topic)
    right, wrong = asked.sides(match, account.index.chosen(match.candidates & account.possibly_known))
    for one in (*right, *wrong):
        yield {name: float(values[one.number]) for name, values in match.features.items()}, one in right


def judging_examples(asked: Question) -> Iterator[Example]:
    view_filter = asked.account.view_filter
    match = WordMatch(view_filter, asked.topic)
    right, wrong = asked.sides(match, match.best(asked.account.possibly_known))
    labels = [True] * len(right) + [False] * len(wrong)
    yield from zip(features(view_filter, asked.topic, match, [*right, *wrong]), labels, strict=True)
