"""Check a reading of a passage item by item, whoever made it, and keep what passes."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from kg.judges.llm.brief import SceneBrief
from kg.judges.llm.invention import inventions
from kg.judges.llm.quotes import verified_quote
from kg.judges.llm.scene_prompt import (
    CastEntry,
    SceneNews,
    SceneReliance,
    SceneReply,
    SceneReveal,
    SceneStatement,
    WrongSpeaker,
    WrongStatement,
)
from kg.judges.numbers import with_digits
from kg.model.findings import (
    FoundAssumption,
    FoundEntity,
    FoundMisreading,
    FoundReveal,
    FoundSpeaker,
    FoundStatement,
    SceneFinding,
    owner_in,
    scene_digest,
)
from kg.model.names import NARRATOR
from kg.model.text import listed, name_key, name_pattern, shorten, words
from kg.model.vocabulary import EntityType, Learned

_LONGEST_NAME = 80
_LONGEST_TEXT = 200
_LONGEST_QUOTE = 800
_LONGEST_SUMMARY = 800
_NOBODY = ("", "none", "null")
_PRONOUNS = frozenset("i me my you your he him his she her it its we us our they them their".split())
_SENTENCE_OPENER = re.compile(r"(?:^|(?<=[.!?:] ))\w+")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")

T = TypeVar("T")
F = TypeVar("F")


class _RefusedError(Exception):
    """The message says why an item is not kept."""


class PassageCheck:
    """Verifies one reply's quotes, names and wordings against the passage and the brief."""

    def __init__(self, brief: SceneBrief, passage: str) -> None:
        self.kept = 0
        # One line for each item that was not kept.
        self.refusals: list[str] = []
        self._brief = brief
        self._passage = passage
        self._passage_words = f" {' '.join(words(passage))} "
        known = [NARRATOR, *(name for one in brief.names for name in one.names)]
        self._known = {name_key(name): name for name in known}
        # What the finding calls each name that the reply may use.
        self._names = dict(self._known)
        earlier = (line.text for scene in brief.earlier for line in scene.statements)
        summaries = (scene.summary or "" for scene in brief.earlier)
        given = "\n".join([passage, *known, *earlier, *summaries])
        self._given = {*words(given), *words(_as_digits(given))}

    def finding(self, reply: SceneReply, model: str, prompt: str, *, saw_draft: bool) -> SceneFinding:
        # The cast comes first, since it adds to the names.
        entities = self._each("cast", reply.cast, self._entity)
        if any(entity.present for entity in entities):
            entities = tuple(map(_absent_unless_marked, entities))
        self._names |= {name_key(entity.name): entity.name for entity in entities}
        news = self._each("news", reply.news, self._news)
        return SceneFinding(
            model=model,
            prompt=prompt,
            digest=scene_digest(self._brief.text),
            saw_draft=saw_draft,
            summary=next(iter(self._each("summary", filter(None, [reply.summary]), self._summary)), None),
            viewpoint=self._names.get(name_key(reply.viewpoint or "")),
            entities=entities,
            reveals=self._each("reveals", reply.reveals, self._reveal),
            statements=(
                *self._each("statements", reply.statements, self._statement),
                *(belief for beliefs in news for belief in beliefs),
            ),
            assumptions=self._each("relies_on", reply.relies_on, self._assumption),
            misreadings=self._each("wrong_statements", reply.wrong_statements, self._misreading),
            speakers=self._each("wrong_speakers", reply.wrong_speakers, self._speaker),
            not_entities=tuple(filter(None, map(self._known.get, map(name_key, reply.not_entities or ())))),
        )

    def _each(self, field: str, items: Iterable[T] | None, check: Callable[[T], F]) -> tuple[F, ...]:
        kept = []
        for number, item in enumerate(items or (), 1):
            try:
                kept.append(check(item))
            except _RefusedError as refusal:
                self.refusals.append(f"{field}, item {number}: {refusal}")
        self.kept += len(kept)
        return tuple(dict.fromkeys(kept))

    def _entity(self, entry: CastEntry) -> FoundEntity:
        given = [" ".join(name.split()) for name in (entry.name, *entry.aliases)]
        names = list(dict.fromkeys(self._known.get(name_key(n), n) for n in given if self._is_name(n)))
        described = verified_quote(self._passage, entry.described_as)
        described = described if len(entry.described_as) <= _LONGEST_NAME else None
        if not names and described and self._is_named_by_owner(given[0]):
            names = given[:1]
        if not names:
            raise _RefusedError(f'"{shorten(entry.name)}" is neither in the passage nor a known name')
        if entry.type is None:
            raise _RefusedError(f'"{names[0]}" has no valid type')
        # A name that the text lacks still tells whom the rest of the reply means.
        self._names |= dict.fromkeys(map(name_key, filter(words, given)), names[0])
        is_person = entry.type is EntityType.CHARACTER
        aliases = (n for n in names[1:] if not (is_person and n.islower()) or name_key(n) in self._known)
        return FoundEntity(
            name=names[0],
            type=entry.type,
            aliases=tuple(aliases),
            described_as=described,
            gender=entry.gender if is_person else None,
            present=entry.present if is_person else None,
        )

    def _is_name(self, name: str) -> bool:
        key = name_key(name)
        if not words(name) or key in _PRONOUNS or len(name) > _LONGEST_NAME:
            return False
        return key in self._known or f" {key} " in self._passage_words or self._is_in_earlier_scene(name)

    def _is_named_by_owner(self, name: str) -> bool:
        owner = owner_in(name)
        return bool(owner and self._is_name(owner)) and len(name) <= _LONGEST_NAME and not self._untold(name)

    def _reveal(self, reveal: SceneReveal) -> FoundReveal:
        guise, true_self = (
            self._known.get(name_key(name)) or self._who(name) for name in (reveal.guise, reveal.true_self)
        )
        return FoundReveal(guise=guise, true_self=true_self, quote=self._quote(reveal.quote))

    def _statement(self, said: SceneStatement) -> FoundStatement:
        entity, holder = self._who(said.entity), self._anyone(said.holder)
        other = self._names.get(name_key(said.other))
        value = said.value if len(said.value) <= _LONGEST_NAME and not self._untold(said.value) else ""
        return FoundStatement(
            entity=entity,
            text=self._predicate(said.text, said.entity, entity),
            quote=self._quote(said.quote),
            category=said.category,
            attribute=said.attribute,
            value=value or None,
            other=None if other == entity else other,
            negated=said.negated,
            former=said.former,
            minor=said.minor,
            speaker=self._anyone(said.speaker),
            doubtful=said.doubtful,
            holder=holder,
            learned=(said.learned if holder else None) or Learned.UNKNOWN,
        )

    def _news(self, news: SceneNews) -> tuple[FoundStatement, ...]:
        entity, quote = self._who(news.entity), self._quote(news.quote)
        text, source = self._predicate(news.text, news.entity, entity), self._names.get(name_key(news.source))
        holders = [holder for name in news.who if (holder := self._names.get(name_key(name)))]
        if not holders:
            raise _RefusedError('"who" names nobody in the cast')
        return tuple(
            FoundStatement(
                entity=entity,
                text=text,
                quote=quote,
                holder=holder,
                learned=news.how if news.how and news.how is not Learned.UNKNOWN else Learned.INFERRED,
                source=None if source == holder else source,
            )
            for holder in dict.fromkeys(holders)
        )

    def _assumption(self, reliance: SceneReliance) -> FoundAssumption:
        entity = self._who(reliance.entity)
        text = self._predicate(reliance.text, reliance.entity, entity)
        return FoundAssumption(entity=entity, text=text, quote=self._quote(reliance.quote))

    def _misreading(self, wrong: WrongStatement) -> FoundMisreading:
        if not words(wrong.text):
            raise _RefusedError("it has no text")
        entity = self._known.get(name_key(wrong.entity)) or self._who(wrong.entity)
        return FoundMisreading(entity=entity, text=shorten(wrong.text, 2 * _LONGEST_TEXT))

    def _speaker(self, wrong: WrongSpeaker) -> FoundSpeaker:
        return FoundSpeaker(quote=self._quote(wrong.quote), speaker=self._who(wrong.speaker))

    def _summary(self, summary: str) -> str:
        text = " ".join(summary.split())
        if len(text) > _LONGEST_SUMMARY:
            raise _RefusedError(f"it is over {_LONGEST_SUMMARY} characters long")
        if not words(text):
            raise _RefusedError("it has no words")
        # Any word may open a sentence with a capital, so there only the story's later names are refused.
        plain = _SENTENCE_OPENER.sub(lambda opener: opener[0].lower(), text)
        _refuse_untold("it", [*self._brief.untold.used_by(text), *self._untold(plain)])
        return text

    def _untold(self, wording: str) -> list[str]:
        """Its names and numbers that the story has not told by this passage."""
        plain = _ORDINAL_ENDING.sub("", wording)
        new = (word for word in inventions(plain, self._given) if not self._is_in_earlier_scene(word))
        return [*self._brief.untold.used_by(wording), *new]

    def _is_in_earlier_scene(self, word: str) -> bool:
        """Case counts, so that an earlier "hope" does not tell the name "Hope"."""
        texts = self._brief.earlier_texts
        searched = map(_as_digits, texts) if word.isdigit() else texts
        return any(map(name_pattern([word]).search, searched))

    def _who(self, name: str) -> str:
        if found := self._names.get(name_key(name)):
            return found
        raise _RefusedError(f'"{shorten(name)}" is neither in the cast nor a known name')

    def _anyone(self, name: str) -> str | None:
        return None if name.casefold() in _NOBODY else self._who(name)

    def _quote(self, quote: str) -> str:
        if len(quote) > _LONGEST_QUOTE:
            raise _RefusedError(f"the quote is over {_LONGEST_QUOTE} characters long")
        if found := verified_quote(self._passage, quote):
            return found
        raise _RefusedError(f'the quote "{shorten(quote)}" is not in the passage, or is a single word')

    def _predicate(self, text: str, *subjects: str) -> str:
        """Models like to write whole sentences: "Mara has red hair.", "Has red hair"."""
        text = " ".join(text.split()).rstrip(".")
        for subject in subjects:
            text = text.removeprefix(f"{subject} ")
        first = text.partition(" ")[0].lower()
        if first in ("is", "was", "has", "had") or (first and f" {first} " in self._passage):
            text = text[0].lower() + text[1:]
        if not words(text) or len(text) > _LONGEST_TEXT:
            raise _RefusedError(f"its text is empty or over {_LONGEST_TEXT} characters long")
        _refuse_untold(f'"{shorten(text)}"', self._untold(text))
        return text


def _as_digits(text: str) -> str:
    """Both "nineteen" and "19th" tell the number 19."""
    return _ORDINAL_ENDING.sub("", with_digits(text.lower()))


def _absent_unless_marked(entity: FoundEntity) -> FoundEntity:
    """The prompt says to leave out a field that would be false."""
    is_unmarked = entity.type is EntityType.CHARACTER and entity.present is None
    return entity.model_copy(update={"present": False}) if is_unmarked else entity


def _refuse_untold(wording: str, untold: Iterable[str]) -> None:
    if quoted := [f'"{word}"' for word in {name_key(word): word for word in untold}.values()]:
        raise _RefusedError(f"{wording} has {listed(quoted)}, which the story has not told so far")
