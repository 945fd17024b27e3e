"""The whole story as sentences, each with who is mentioned and who speaks in it."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from kg.canon.base.caches import cache_folder
from kg.canon.base.outline import OutlineScene
from kg.canon.base.terms import terms
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Citation
from kg.model.names import TITLES
from kg.model.text import paragraph_spans, sentence_spans
from kg.model.vocabulary import EntityType

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_BEFORE_NAME = re.compile(r"\b(\w+) (?=[A-Z])")
_SHORT_STORY_SENTENCES = 250
_MARGIN_PER_LOG = 0.035


@dataclass(eq=False)
class IndexedSentence:
    # Its place among all the story's sentences.
    number: int
    scene: OutlineScene
    paragraph: int
    start: int
    text: str
    # (start, end, entity). These offsets count from the start of the sentence.
    mentions: list[tuple[int, int, str]] = field(default_factory=list)
    speakers: tuple[str, ...] = ()

    @property
    def entities(self) -> set[str]:
        return {*self.speakers, *(entity for _, _, entity in self.mentions)}

    @cached_property
    def citation(self) -> Citation:
        lines, end = self.scene.lines, self.start + len(self.text)
        line = lines[min(self.paragraph, len(lines) - 1)] if lines else None
        return Citation(self.scene.position, self.text, self.start, end, self.scene.file, line)


class SentenceIndex:
    """Finds the sentences that a retcon may touch. It is loaded once for each revision."""

    def __init__(self, view_filter: ViewFilter) -> None:
        self.sentences: list[IndexedSentence] = []
        self.by_scene: dict[str, list[IndexedSentence]] = {}
        self.by_entity: dict[str, list[IndexedSentence]] = defaultdict(list)
        # (scene, entity) for each character who is present.
        self.present: set[tuple[str, str]] = set()
        self.texts: dict[str, str] = {}
        self._cast = view_filter.cast
        rows = {row["scene"]: row for row in view_filter.read("retcon/sentences")}
        for scene in view_filter.outline.scenes:
            self._add(scene, rows[scene.id])
        for sentence in self.sentences:
            for entity in sentence.entities:
                self.by_entity[entity].append(sentence)

    @staticmethod
    def of(view_filter: ViewFilter) -> "SentenceIndex":
        # It holds the outline's scenes, whose labels may be hidden from readers.
        name = "sentences for readers" if view_filter.spoiler_safe else "sentences"
        return view_filter.shared(name, lambda: SentenceIndex(view_filter))

    def at(self, scene: str, offset: int) -> IndexedSentence | None:
        """None only if the scene is empty."""
        found = self.by_scene[scene]
        return found[max(bisect_right(found, offset, key=lambda one: one.start) - 1, 0)] if found else None

    def between(self, scene: str, start: int, end: int) -> list[IndexedSentence]:
        """Those that overlap this span."""
        first, last = self.at(scene, start), self.at(scene, end - 1)
        return self.sentences[first.number : last.number + 1] if first and last else []

    def in_scenes(self, scenes: Iterable[OutlineScene]) -> list[IndexedSentence]:
        return [sentence for scene in scenes for sentence in self.by_scene[scene.id]]

    def without_names(self, sentence: IndexedSentence) -> str:
        """With "they" for each character's name, since a shared name makes any two sentences look alike."""
        text = sentence.text
        limit = len(text)
        for start, end, key in sorted(sentence.mentions, reverse=True):
            entity = self._cast.entities.get(key)
            is_name = entity and text[start:end] in (entity.name, *entity.aliases)
            if entity and is_name and entity.type is EntityType.CHARACTER and end <= limit:
                text, limit = f"{text[:start]}they{text[end:]}", start
        return text

    @cached_property
    def by_term(self) -> dict[str, list[IndexedSentence]]:
        found = defaultdict(list)
        for sentence in self.sentences:
            for term in set(terms(sentence.text)):
                found[term].append(sentence)
        return dict(found)

    @cached_property
    def own_titles(self) -> dict[str, list[str]]:
        """By entity: titles such as "uncle" or "captain" that the text puts before its name and no other."""
        bearers: dict[str, set[str]] = defaultdict(set)
        for sentence in (one for one in self.sentences if one.mentions):
            for found in _BEFORE_NAME.finditer(sentence.text):
                if (title := found[1].lower()) in TITLES:
                    bearers[title] |= {who for a, b, who in sentence.mentions if a <= found.end() < b}
        titles = defaultdict(list)
        for title in sorted(bearers):
            if len(bearers[title]) == 1:
                titles[bearers[title].pop()].append(title)
        return dict(titles)

    @property
    def chance_margin(self) -> float:
        """How much higher a score must be than in a short story, since a long one has more chance matches."""
        return _MARGIN_PER_LOG * math.log(max(len(self.sentences) / _SHORT_STORY_SENTENCES, 1))

    def rarity(self, term: str) -> float:
        """From 0 for a term that every sentence has, to 1 for one that only one has."""
        count = len(self.by_term.get(term, ())) or 1
        return 1 - math.log(count) / math.log(max(len(self.sentences), 1) + 1)

    def _add(self, scene: OutlineScene, row: Record) -> None:
        text, first = row["text"], len(self.sentences)
        for number, paragraph in enumerate(paragraph_spans(text)):
            for start, end in sentence_spans(text, paragraph):
                self.sentences.append(
                    IndexedSentence(len(self.sentences), scene, number, start, text[start:end])
                )
        self.by_scene[scene.id], self.texts[scene.id] = self.sentences[first:], text
        for stored, starts, ends, present in row["mentions"]:
            entity = self._cast.shown(stored)
            if present:
                self.present.add((scene.id, entity))
            for start, end in zip(starts, ends, strict=True):
                if one := self.at(scene.id, start):
                    one.mentions.append((start - one.start, end - one.start, entity))
        for speaker, start, end in row["speech"]:
            for one in self.between(scene.id, start, end):
                one.speakers += (self._cast.shown(speaker),)


def vectors_of(view_filter: ViewFilter, texts: Sequence[str]) -> "NDArray[np.float32]":
    # Imported late, so that a retcon which needs no model does not wait for one.
    from kg.judges.embeddings import embed

    return embed(texts, cache_folder(view_filter.story), view_filter.progress)
