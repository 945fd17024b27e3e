"""Answer a what-if question: work out the retcon that it asks about, and preview that."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from kg.canon.ask.change_clause import NounPhrase, clause_text, parse_clause
from kg.canon.ask.change_kinds import WhatIfKind, change_kind
from kg.canon.ask.positions import MARK, marked, spelled_out
from kg.canon.base.terms import stem, terms
from kg.canon.retcons.preview import preview
from kg.canon.retcons.report_text import retcon_lines
from kg.canon.retcons.sentence_index import SentenceIndex
from kg.canon.retcons.suppositions import names_in, sentence_of_event
from kg.canon.retcons.uses import head_noun
from kg.canon.views.items import find_item
from kg.canon.views.view_filter import ViewFilter
from kg.judges.attributes import interpret
from kg.model.answers import Line
from kg.model.bible import Entity
from kg.model.errors import BadInputError, NotFoundError
from kg.model.retcon import Retcon, RetconKind
from kg.model.vocabulary import STATE_ATTRIBUTES, EntityType

# It stands for each position while the clause is parsed and classified.
_CHAPTER = "chapter 3"
_DIVISIONS = ("scene", "chapter")
_POSITION = re.compile(
    rf",? ?\b(?:(?P<side>in|at|by|from|during|before|after|since) )"
    rf"(?:the (?P<edge>end|start|beginning) of )?{_CHAPTER}(?: onwards?| on\b)?",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_EVENT = re.compile(r"\b(before|after|when|during)\b (.+)", re.IGNORECASE)
_NEW_NAME = re.compile(r".* (?:to|as|into) (.+)|.*?((?: ?[^\Wa-z\d][\w'’.-]*)+)[^A-Z]*")


def what_if(view_filter: ViewFilter, question: str) -> Iterable[Line]:
    """`view_filter` is the author's view of the whole story."""
    return retcon_lines(preview(view_filter, retcon_asked(view_filter, question)))


def retcon_asked(view_filter: ViewFilter, question: str) -> Retcon:
    return _Change(view_filter, question).retcon()


class _Change:
    """The change that a question states. Its kind is read by a model, and its arguments by grammar."""

    def __init__(self, view_filter: ViewFilter, question: str) -> None:
        self._view_filter = view_filter
        found = marked(view_filter, " ".join(question.replace("’", "'").split()).rstrip("?.!"))
        clause = clause_text(found.text)
        earlier = found.text.count(MARK, 0, found.text.find(clause))
        positions = found.positions[earlier : earlier + clause.count(MARK)]
        self._positions = [spelled_out(view_filter, position) for position in positions]
        self._text = clause.replace(MARK, _CHAPTER)
        self._clause = parse_clause(self._text)
        self._names = names_in(view_filter, self._text)
        # Without the "chapter" of each position.
        self._nouns = [noun for noun in self._clause.nouns if not self._text.startswith(" 3", noun.end)]

    def retcon(self) -> Retcon:
        """A change whose arguments are not found is taken as a supposition."""
        builders: dict[WhatIfKind, Callable[[], Retcon | None]] = {
            WhatIfKind.REMOVE: self._removal,
            WhatIfKind.KILL: self._death,
            WhatIfKind.MOVE: self._move,
            WhatIfKind.RENAME: self._renaming,
            WhatIfKind.HAND_OVER: self._handing_over,
            WhatIfKind.OTHER: self._supposition,
        }
        kind = change_kind(self._masked())
        return self._fact_by_id(kind) or self._new_state() or builders[kind]() or self._supposition()

    def _masked(self) -> str:
        masks = {
            (start, end): "Paris" if entity.type is EntityType.LOCATION else "it"
            for start, end, entity in self._names
        }
        people = [(start, end) for start, end, one in self._names if one.type is EntityType.CHARACTER]
        masks |= {span: "Tom" if n else "Anna" for n, span in enumerate(people)}
        masks |= {
            found.span(): "Tom"
            for found in _CAPITALISED.finditer(self._text, people[0][1] if people else len(self._text))
            if not any(start < found.end() and found.start() < end for start, end in masks)
        }
        noun = next(iter(self._nouns), None)
        if noun and noun.head in _DIVISIONS and not self._positions:
            return self._text[: noun.start] + _CHAPTER
        if (
            noun
            and not noun.has_owner
            and not any(start <= noun.start or end == noun.end for start, end in people)
        ):
            masks = {span: mask for span, mask in masks.items() if not noun.start <= span[0] < noun.end}
            masks[noun.start, noun.end] = "it"
        text, limit = self._text, len(self._text)
        for (start, end), mask in sorted(masks.items(), reverse=True):
            if end <= limit:
                text, limit = text[:start] + mask + text[end:], start
        return text

    def _fact_by_id(self, kind: WhatIfKind) -> Retcon | None:
        for word in re.findall(r"\w+(?:-\w+)+", self._text):
            if (item := find_item(self._view_filter, word)) and item.label == "Fact":
                to = self._text.partition(f"{word} to ")[2] or None
                wanted = (
                    RetconKind.CHANGE_FACT if to or kind is not WhatIfKind.REMOVE else RetconKind.REMOVE_FACT
                )
                return Retcon(wanted, word, self._since(), to)
        return None

    def _new_state(self) -> Retcon | None:
        """ "The key is lost", "Mara were in Karn"."""
        if not self._names:
            return None
        _, end, entity = self._names[0]
        rest = re.sub(r"^(?:is|was|were|are|to be|to) ", "", _POSITION.sub("", self._text[end:]).strip())
        said = interpret(f"is {rest}")[0]
        is_state = said.attribute in STATE_ATTRIBUTES and said.value != "alive" and not said.negated
        is_place_known = said.value or any(start > end for start, _, _ in self._names)
        if is_state and is_place_known:
            return Retcon(RetconKind.CHANGE_STATE, entity.id, self._since(), f"is {rest}")
        return None

    def _removal(self) -> Retcon | None:
        noun = next(iter(self._nouns), None)
        is_division = noun is not None and noun.head in _DIVISIONS
        others = [*(start for start, _, _ in self._names), *(one.start for one in self._nouns)]
        if self._positions and (is_division or all(start > self._text.index(_CHAPTER) for start in others)):
            return Retcon(RetconKind.CUT_SCENE, self._positions[0])
        if noun and is_division:
            return Retcon(RetconKind.CUT_SCENE, self._scene_described(noun))
        has_subject = bool(self._names) and self._names[0][0] == 0
        if noun and has_subject and noun.start and not self._entity_of(noun):
            # "Mara has no limp" is about a trait of hers.
            return None
        entity = self._entity_of(noun) if noun else next((one for _, _, one in self._names), None)
        if entity and (noun is None or noun.has_owner or entity.type is EntityType.CHARACTER):
            return Retcon(RetconKind.DELETE_ENTITY, entity.id, self._since())
        thing = noun and self._text[noun.start : noun.end].removeprefix("no ")
        if not thing or self._is_topic(thing):
            return None
        return Retcon(RetconKind.DELETE_ENTITY, thing, self._since())

    def _is_topic(self, phrase: str) -> bool:
        """In "the sawdust subplot", the story has the other words but not the head noun."""
        known = SentenceIndex.of(self._view_filter).by_term
        return stem(head_noun(phrase)) not in known and any(term in known for term in terms(phrase))

    def _death(self) -> Retcon | None:
        victims = [noun for noun in self._nouns if noun.role != "pobj"]
        named = next(filter(None, map(self._entity_of, victims)), self._names[0][2] if self._names else None)
        # The parser often takes "Tom murders Anna" for one noun phrase.
        for (_, end, _), (start, _, second) in pairwise(self._names[:2]):
            if re.fullmatch(r" (?:had )?(?!and )\w+ (?:off )?", self._text[end:start]):
                named = second
        if self._clause.negated or not (named or (victims and self._positions)):
            return None
        target = named.id if named else self._text[victims[0].start : victims[0].end]
        return Retcon(RetconKind.KILL, target, self._since() or self._since_event())

    def _move(self) -> Retcon | None:
        outline = self._view_filter.outline
        if not self._positions:
            return None
        moved, *others = self._positions
        start = outline.find(moved)[0].order
        between = self._text.partition(_CHAPTER)[2].partition(_CHAPTER)[0].lower()
        if not others:
            if not re.search(r"\b(?:first|start|beginning|front|open)", self._text, re.IGNORECASE):
                raise BadInputError("Say where it goes, as in “move chapter 4 before chapter 2”.")
            return Retcon(RetconKind.MOVE_SCENE, moved, before=outline.scenes[0].id)
        goes_back = outline.find(others[0])[0].order < start
        side = re.search(r"\b(?:(before|ahead|preced)|after|behind|follow)", between)
        if side[1] if side else goes_back:
            return Retcon(RetconKind.MOVE_SCENE, moved, before=others[0])
        return Retcon(RetconKind.MOVE_SCENE, moved, after=others[0])

    def _renaming(self) -> Retcon | None:
        if not self._names:
            raise NotFoundError("Say whom to rename, by a name that the story uses.")
        start, end, entity = self._names[0]
        new = _NEW_NAME.fullmatch(self._text[end:])
        if not new:
            raise BadInputError(f"Say what the new name is, as in “rename {entity.name} to Robin”.")
        old, name = self._text[start:end], (new[1] or new[2]).strip(" \"'“”‘’")
        if re.search(r"\b(?:sur|last |family )name", self._text):
            old = max((entity.name, *entity.aliases), key=lambda one: len(one.split()))
            name = " ".join([*old.split()[:-1], name.split()[-1]])
        return Retcon(RetconKind.RENAME, old, to=name)

    def _handing_over(self) -> Retcon | None:
        by_type = {entity.type: entity for _, _, entity in reversed(self._names)}
        thing, place = by_type.get(EntityType.ITEM), by_type.get(EntityType.LOCATION)
        people = [entity for _, _, entity in self._names if entity.type is EntityType.CHARACTER]
        if thing and people:
            return Retcon(RetconKind.CHANGE_STATE, thing.id, self._since(), f"is held by {people[-1].name}")
        if place and (moved := thing or next(iter(people), None)):
            return Retcon(RetconKind.CHANGE_STATE, moved.id, self._since(), f"is in {place.name}")
        return None

    def _supposition(self) -> Retcon:
        text = _POSITION.sub("", self._text)
        for position in self._positions[-text.count(_CHAPTER) :] if _CHAPTER in text else ():
            text = text.replace(_CHAPTER, position, 1)
        return Retcon(RetconKind.SUPPOSE, text, self._since())

    def _entity_of(self, noun: NounPhrase) -> Entity | None:
        """The one whose name ends the phrase, as in "old Uncle Tam" or "Mara's sword"."""
        return next((entity for start, end, entity in self._names if start < noun.end <= end), None)

    def _since(self) -> str | None:
        if not self._positions:
            return None
        scenes, found = self._view_filter.outline.scenes, _POSITION.search(self._text)
        if found and (found["side"] or "").lower() == "after":
            last = self._view_filter.outline.find(self._positions[0])[-1]
            return scenes[min(scenes.index(last) + 1, len(scenes) - 1)].id
        return self._positions[0]

    def _since_event(self) -> str | None:
        """The scene of "before Mara arrives"."""
        event = _EVENT.search(self._text)
        found = event and sentence_of_event(self._view_filter, event[2])
        return found.scene.id if found else None

    def _scene_described(self, noun: NounPhrase) -> str:
        """ "The scene where Tam drowns", "the wedding chapter"."""
        described = re.sub(rf"(?i)\b{noun.head}\b(?: (?:where|in which|when))?", "", self._text[noun.start :])
        found = sentence_of_event(self._view_filter, described)
        if found is None:
            raise NotFoundError(f"No scene was found for “{self._text[noun.start :]}”. Give its chapter.")
        return found.scene.chapter.label if noun.head == "chapter" else found.scene.id
