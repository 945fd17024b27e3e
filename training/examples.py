"""Turn a labelled passage into targets on the parser's tokens, and those into one window's arrays."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.model.reading import Hints
from kg.reading.book import Book, BookScene
from kg.reading.encoder import scheme
from kg.reading.encoder.scheme import ChangeKind, Grade, Pointer, PredicateStart, Stance, StatementKind
from kg.reading.encoder.windows import Window
from kg.reading.parse import parse_scenes
from kg.reading.quotes import find_quotes
from kg.reading.tokens import ParsedScene, Token
from training import sheets
from training.sheets import NOBODY, PRONOUNS, Label, LabelledParty, LabelledPassage, Span

IGNORED = -100
NO_TYPE = len(scheme.TYPES)
PARSES = Path("build/training/parses")
_THIRD_PERSON = set().union(*(PRONOUNS[word] for word in ("he", "she", "it", "they")))
_AUXILIARY_LEADS = {
    **dict.fromkeys(("is", "was", "am", "are", "were", "'m", "'re"), PredicateStart.BE),
    **dict.fromkeys(("has", "had", "have", "'ve"), PredicateStart.HAVE),
}
_STANCES = {
    "if": Stance.SUPPOSED,
    "fig": Stance.FIGURATIVE,
    "knows": Stance.KNOWN,
    "suspects": Stance.SUSPECTED,
    "thinks": Stance.BELIEVED,
    "says": Stance.REPORTED,
    "told": Stance.REPORTED,
    "rumour": Stance.RUMOUR,
}
# What an unnamed party to each kind must be, as an index into `scheme.TYPES`.
_SUBJECT_TYPES = {"place": 1, "thing": 2, "holds": 2, "lost": 2, "destroyed": 2, "at": 2}
_OTHER_TYPES = {"at": 1, "left": 1}


@dataclass(slots=True)
class PointerQuery:
    """A pointer's right answers, by token index. With none in the window, the answer is "no word"."""

    token: int
    pointer: Pointer
    targets: Sequence[int]
    change: ChangeKind | None = None
    stance: int = IGNORED
    denied: bool = False
    weight: float = 1.0


@dataclass
class TrainingExample:
    """A labelled passage, parsed, with the network's targets for each token."""

    passage: LabelledPassage
    parsed: ParsedScene
    # The letter of the entity that each token mentions.
    entity: dict[int, str] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    queries: list[PointerQuery] = field(default_factory=list)
    # For each group of `scheme.WORD_OUTPUTS`, a row for each token.
    words: dict[str, NDArray[np.int64]] = field(default_factory=dict)

    def tokens_at(self, span: Span) -> list[Token]:
        tokens = self.parsed.tokens
        first = bisect_right(tokens, span[0], key=lambda token: token.end)
        return tokens[first : bisect_left(tokens, span[1], key=lambda token: token.start)]


def load_examples(names: Sequence[str]) -> list[TrainingExample]:
    passages = [passage for name in names for passage in sheets.read_sheet(name) if passage.is_labelled]
    parses = parse_scenes([passage.text for passage in passages], cache_folder=PARSES)
    return [
        _ExampleBuilder(passage, parsed).build() for passage, parsed in zip(passages, parses, strict=True)
    ]


class _ExampleBuilder:
    def __init__(self, passage: LabelledPassage, parsed: ParsedScene) -> None:
        self.passage, self.tokens = passage, parsed.tokens
        self.example = TrainingExample(passage, parsed)
        self.scene = BookScene(0, 0, "", parsed)
        find_quotes(Book([self.scene], Hints()))
        self.mentions: dict[str, list[int]] = defaultdict(list)
        count = len(parsed.tokens)
        self.words = self.example.words
        self.words |= {group: np.full(count, NO_TYPE) for group in ("name", "noun")}
        self.words |= {group: np.zeros(count, dtype=np.int64) for group in ("speech", "statement")}
        self.words |= {group: np.full(count, IGNORED) for group in ("kind", "lead", "grade")}
        self.words["change"] = np.zeros((count, len(scheme.CHANGES)), dtype=np.int64)

    def build(self) -> TrainingExample:
        self._find_names()
        turns = list(self._turns())
        self._find_references(turns)
        for index, letter in sorted(self.example.entity.items()):
            self.mentions[letter].append(index)
        self._link_mentions()
        for first, speaker, listener in turns:
            self._add_query(first, Pointer.SPEAKER, self._third_person(speaker))
            self._add_query(first, Pointer.LISTENER, self._third_person(listener))
        for label in self.passage.labels:
            if label.kind in sheets.CHANGES:
                self._add_change(label)
            else:
                self._add_statement(label)
        return self.example

    def _type(self, letter: str) -> int:
        return sheets.TYPES.index(self.passage.types[letter])

    def _find_names(self) -> None:
        listed = [(name, letter) for letter, names in self.passage.names.items() for name in names]
        ordinary = {start for (start, _), letter in self.passage.meant.items() if letter == NOBODY}
        text = self.passage.text
        for name, letter in sorted(listed, key=lambda pair: -len(pair[0])):
            for token in self.tokens if name not in ("I", "you") else ():
                end = token.start + len(name)
                if text[token.start : end] not in (name, name.upper()) or text[end : end + 1].isalnum():
                    continue
                run = [part.index for part in self.example.tokens_at((token.start, end))]
                if token.start not in ordinary and self.example.names.keys().isdisjoint(run):
                    self.example.names |= dict.fromkeys(run, name)
                    self.example.entity |= dict.fromkeys(run, letter)
                    self.words["name" if not name.islower() else "noun"][run] = self._type(letter)

    def _turns(self) -> Iterator[tuple[int, str, str]]:
        """The first token of each quoted span whose speaker is labelled."""
        starts = {self.passage.sentences[number][0]: turn for number, turn in self.passage.turns.items()}
        for span in self.scene.found.speech:
            first = self.example.tokens_at((span.start, span.end))[0]
            self.words["speech"][first.index] = 1
            opening = self.scene.parsed.paragraphs[first.sentence.paragraph][0]
            own = [start for start in sorted(starts) if opening <= start <= first.start]
            if own:
                yield first.index, *starts[own[-1]]

    def _find_references(self, turns: list[tuple[int, str, str]]) -> None:
        entity, speech_at = self.example.entity, self.scene.speech_at
        voices = {speech_at.get(first): (speaker, listener) for first, speaker, listener in turns}
        named = {name: letter for letter, names in self.passage.names.items() for name in names}
        voices[None] = (named.get("I", NOBODY), named.get("you", NOBODY))
        for token in self.tokens:
            speaker, listener = voices.get(speech_at.get(token.index), (NOBODY, NOBODY))
            who = (
                speaker
                if token.lower in PRONOUNS["i"]
                else listener
                if token.lower in PRONOUNS["you"]
                else NOBODY
            )
            if who != NOBODY:
                entity.setdefault(token.index, who)
        for span, letter in self.passage.meant.items():
            for token in self.example.tokens_at(span)[:1] if letter != NOBODY else ():
                entity[token.index] = letter
                if token.index not in self.example.names and not _is_pronoun(token):
                    self.words["noun"][token.index] = self._type(letter)

    def _third_person(self, letter: str) -> list[int]:
        """The mentions that do not depend on knowing who speaks."""
        return [
            index
            for index in self.mentions.get(letter, ())
            if index not in self.scene.speech_at or not _is_i_or_you(self.tokens[index])
        ]

    def _link_mentions(self) -> None:
        entity, names = self.example.entity, self.example.names
        for token in self.tokens:
            index = token.index
            same = self._third_person(entity.get(index, NOBODY))
            if index in names:
                if names.get(index + 1) != names[index]:
                    others = [i for i in same if names.get(i, names[index]) != names[index]]
                    narrator = [i for i in same if self.tokens[i].lower in PRONOUNS["i"]]
                    self._add_query(index, Pointer.ALIAS, others + narrator)
            elif token.lower in _THIRD_PERSON or (index in entity and not _is_i_or_you(token)):
                self._add_query(index, Pointer.ANTECEDENT, [i for i in same if i < index or i in names])

    def _add_query(
        self, token: int, pointer: Pointer, targets: Sequence[int], change: ChangeKind | None = None
    ) -> PointerQuery:
        self.example.queries.append(PointerQuery(token, pointer, targets, change))
        return self.example.queries[-1]

    def _add_change(self, label: Label) -> None:
        change = ChangeKind(label.kind)
        trigger = _anchor([token for span in label.words for token in self.example.tokens_at(span)])
        column = scheme.CHANGES.index(change)
        if not self.words["change"][trigger.index, column]:
            self.words["change"][trigger.index, column] = 1
            self._add_parties(label, trigger, change)
            others = self._mention_tokens(label, label.others, _OTHER_TYPES.get(label.kind))
            self._add_query(trigger.index, Pointer.OTHER, others, change)

    def _add_statement(self, label: Label) -> None:
        kept = list(dict.fromkeys(token for span in label.words for token in self.example.tokens_at(span)))
        lead, kept = _with_lead(PredicateStart(label.lead.replace("was", "is")), kept)
        anchor = _anchor(kept).index
        if self.words["statement"][anchor]:
            return
        grade = Grade(label.mark)
        self.words["statement"][anchor] = 1
        self.words["kind"][anchor] = scheme.KINDS.index(StatementKind(label.kind))
        self.words["grade"][anchor] = scheme.GRADES.index(grade)
        self.words["lead"][anchor] = IGNORED if grade is Grade.EXCERPT else scheme.LEADS.index(lead)
        self._add_parties(label, self.tokens[anchor], None)
        wording = self._add_query(anchor, Pointer.WORDING, [token.index for token in kept])
        wording.weight = 0.3 if grade is Grade.EXCERPT else 1.0

    def _add_parties(self, label: Label, anchor: Token, change: ChangeKind | None) -> None:
        subjects = self._mention_tokens(label, label.subjects, _SUBJECT_TYPES.get(label.kind))
        query = self._add_query(anchor.index, Pointer.SUBJECT, subjects, change)
        stance = next(
            (stance for extra, stance in _STANCES.items() if extra in {*label.flags, *label.parties}),
            Stance.PLAIN,
        )
        query.stance, query.denied = scheme.STANCES.index(stance), "not" in label.flags
        if label.parties:
            holders = [party for role, listed in label.parties.items() if role != "says" for party in listed]
            self._add_query(anchor.index, Pointer.HOLDER, self._mention_tokens(label, holders), change)
            self._add_query(
                anchor.index,
                Pointer.SOURCE,
                self._mention_tokens(label, label.parties.get("says", [])),
                change,
            )

    def _mention_tokens(
        self, label: Label, parties: list[LabelledParty], noun_type: int | None = None
    ) -> list[int]:
        """Where the parties are mentioned: in the label's sentence if they are, and otherwise anywhere."""
        start, end = self.passage.sentences[label.sentence]
        found = []
        for party in parties:
            if isinstance(party, str):
                mentions = self.mentions.get(party, [])
                found += [i for i in mentions if start <= self.tokens[i].start < end] or mentions
                continue
            for token in self.example.tokens_at(party)[:1]:
                found.append(token.index)
                if (
                    noun_type is not None
                    and token.index not in self.example.entity
                    and not _is_pronoun(token)
                ):
                    self.words["noun"][token.index] = noun_type
        return found


def _is_i_or_you(token: Token) -> bool:
    return token.lower in PRONOUNS["i"] or token.lower in PRONOUNS["you"]


def _is_pronoun(token: Token) -> bool:
    return token.lower in _THIRD_PERSON or _is_i_or_you(token)


def _with_lead(lead: PredicateStart, kept: list[Token]) -> tuple[PredicateStart, list[Token]]:
    """ "was tall" and "[is] tall" are one wording, so an opening "be" or "have" becomes the lead."""
    first = kept[0]
    short = {
        "'s": PredicateStart.HAVE if first.lemma == "have" else PredicateStart.BE,
        "'d": PredicateStart.HAVE if first.tag == "VBD" else None,
    }
    own = (_AUXILIARY_LEADS | short).get(first.lower)
    if lead is PredicateStart.NONE and own and len(kept) > 1:
        return own, kept[1:]
    if lead in (PredicateStart.BE_A, PredicateStart.HAVE_A, PredicateStart.BE_THE) and len(kept) > 1:
        before = first.sentence.tokens[max(0, first.index - first.sentence.tokens[0].index - 1)]
        if before.lower in (("the",) if lead is PredicateStart.BE_THE else ("a", "an")):
            return PredicateStart.HAVE if lead is PredicateStart.HAVE_A else PredicateStart.BE, [
                before,
                *kept,
            ]
    return lead, kept


def _anchor(kept: list[Token]) -> Token:
    """The head of the kept words, skipping over "be" and "have"."""
    inside = set(kept)
    tops = [token for token in kept if token.head not in inside or token.head is token]
    top = max(
        tops, key=lambda t: (t.pos not in ("DET", "PART", "PUNCT"), len(inside.intersection(t.subtree())))
    )
    while top.lemma in ("be", "have"):
        below = [
            c
            for c in top.children
            if c in inside and c.index > top.index and c.dep not in ("neg", "advmod", "punct")
        ]
        if not below:
            break
        top = below[0]
    return top


def window_targets(example: TrainingExample, window: Window) -> dict[str, NDArray[np.generic]]:
    first, last = window.tokens[0].index, window.tokens[-1].index
    queries = [query for query in example.queries if first <= query.token <= last]
    answers = np.zeros((len(queries), len(window.tokens) + 1), dtype=bool)
    for answer, query in zip(answers, queries, strict=True):
        rows = [window.row(index) for index in query.targets if first <= index <= last]
        answer[rows or 0] = True
    rows = np.array([window.row(query.token) for query in queries], dtype=np.int64)
    return {
        **{group: targets[first : last + 1] for group, targets in example.words.items()},
        "rows": rows,
        "pointers": np.array([query.pointer for query in queries], dtype=np.int64),
        "topics": np.array([scheme.topic_of(query.change) for query in queries], dtype=np.int64),
        "pairs": window.pair_features(rows),
        "answers": answers,
        "stances": np.array([query.stance for query in queries], dtype=np.int64),
        "denials": np.array([query.denied for query in queries], dtype=np.float32),
        "weights": np.array([query.weight for query in queries], dtype=np.float32),
    }
