"""Keep the edges that are drawn from mentions, facts and beliefs up to date, in a write's transaction."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kg.graph.periods import ChapterIndex, Period, Timing, superseded_period
from kg.graph.store import Record, Transaction
from kg.graph.ties import tie_rows
from kg.model.bible import Accuracy
from kg.model.moments import AUTHOR_ONLY, END, STRIDE
from kg.model.vocabulary import Attribute

# The parameters of the author's view of the whole story.
_WHOLE_STORY: Record = {"since": AUTHOR_ONLY, "told": END, "when": END, "hindsight": END}
_WHOLE_STORY |= {"unseen": {}, "off_route": {}, "stride": STRIDE}


class EdgeUpdate:
    """Make one before a write changes any node, `note` what it changes, and `redraw` at its end."""

    def __init__(self, tx: Transaction, story: str, *, changes_scenes: bool) -> None:
        self._tx = tx
        self._story = story
        self._earlier = self._chapters()[0] if changes_scenes else None
        # By id: the entities that changed, and those whose mentions or whose facts did.
        self._entities: set[str] = set()
        self._mentioned: set[str] = set()
        self._subjects: set[str] = set()
        # Of the entities that changed, those that were or are merged into another.
        self._merged: set[str] = set()
        # The topic and slot of each belief that changed, and of whatever beliefs are judged by.
        self._questions: set[tuple[str, str]] = set()

    def note(self, label: str, values: Mapping[str, Any]) -> None:
        """Call it with a node's properties before it is rewritten or deleted, and with those it is given."""
        if label == "Entity":
            self._entities.add(values["id"])
            if values.get("same_as"):
                self._merged.add(values["id"])
        elif label == "Mention":
            self._mentioned.add(values["entity"])
            self._questions.add((values["entity"], Attribute.LIFE.value))
        if label in ("Fact", "Evidence"):
            self._subjects.add(values["subject"])
        if label in ("Evidence", "Belief"):
            self._questions.add((values.get("topic") or "", values["slot"]))

    def redraw(self, *, everything: bool) -> None:
        if mentioned := self._mentioned | self._entities:
            self._run("edges/draw_presence", entities=list(mentioned))
        subjects = self._subjects | self._entities
        if not (everything or subjects or self._questions or self._earlier):
            return
        chapters, branches = self._chapters()
        everything = everything or bool(self._earlier and chapters.renumbers(self._earlier))
        entities = self._run("edges/entities")[0]["ids"] if everything else list(subjects)
        rows = [
            row
            for found in self._run("edges/clear_ties", entities=entities)
            for row in tie_rows(found["entity"], found["facts"], chapters, branches=branches)
        ]
        if rows:
            self._run("edges/draw_ties", rows=rows)
        self._date_beliefs(chapters, everything=everything)

    def _date_beliefs(self, chapters: ChapterIndex, *, everything: bool) -> None:
        """Their accuracy comes from the query that views use, so that the two cannot differ."""
        same = {row["id"]: row["into"] for row in self._run("view/identities", **_WHOLE_STORY)}
        members: dict[str, list[str]] = {}
        for merged, survivor in same.items():
            members.setdefault(survivor, [survivor]).append(merged)
        entities = [one for key in self._entities for one in members.get(same.get(key, key), [key])]
        questions = self._run(
            "edges/beliefs",
            same=same,
            all=everything,
            questions={f"{same.get(topic, topic)}/{slot}": True for topic, slot in self._questions},
            entities=entities,
            # A survivor's beliefs change only on the questions that a merged entity has answered too.
            holders=[one for one in entities if one in same or one in self._merged],
        )
        beliefs = [pair for row in questions for pair in _belief_periods(row["answers"], chapters)]
        if not beliefs:
            return
        judged = self._run(
            "knowledge/beliefs",
            **_WHOLE_STORY,
            same=same,
            members=members,
            holders=list({belief["holder"] for belief, _ in beliefs}),
            ended=True,
            only={belief["id"]: True for belief, _ in beliefs if belief["is_held"]},
        )
        accuracies = {
            row["belief"]["id"]: Accuracy.of(row["belief"]["confidence"], right=row["right"]).value
            for row in judged
        }
        rows = [
            {"id": one["id"], "accuracy": accuracies.get(one["id"]), "period": chapters.properties(period)}
            for one, period in beliefs
        ]
        self._run("edges/date_beliefs", rows=rows)

    def _chapters(self) -> tuple[ChapterIndex, bool]:
        """And whether the story branches."""
        [row] = self._run("edges/scenes")
        return ChapterIndex(row["scenes"]), row["branches"]

    def _run(self, query: str, /, **parameters: object) -> list[Record]:
        return self._tx.run(query, story=self._story, **parameters)


def _belief_periods(answers: Sequence[Record], chapters: ChapterIndex) -> Iterator[tuple[Record, Period]]:
    """For one holder's answers to one question, in order. One that is never held has an empty period."""
    for place, belief in enumerate(answers):
        # "Not in Velm" supersedes only "in Velm", and a lie supersedes nothing.
        later = (
            _timing(one)
            for one in answers[place + 1 :]
            if not one["is_lie"] and (not one["negated"] or one["answer"] == belief["answer"])
        )
        period = superseded_period(chapters, _timing(belief), later)
        yield belief, period if belief["is_held"] else Period(period.start, period.start)


def _timing(belief: Record) -> Timing:
    return Timing(belief["told"], belief["when"], belief["until_told"], belief["until"])
