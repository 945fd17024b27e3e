"""Find the positions that a question names, and put a mark in the place of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.canon.base.outline import OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.judges.numbers import NUMERAL
from kg.model.bible import Chapter
from kg.model.errors import LoregraphError, NotFoundError
from kg.model.moments import moment

MARK = "§"
_UNIT = r"(?:book|bk|volume|vol|part|pt|chapters?|chap|ch|scene|sc)"
_ORDINAL = rf"(?=[\w-]*(?:st|nd|rd|th)\b){NUMERAL}"
_STEP = rf"(?:{_UNIT}(?:\.\s*|\s+|(?=\d))#?{NUMERAL}|(?:the )?{_ORDINAL} {_UNIT}\b)"
_NUMBERED = rf"{_STEP}(?:(?:,? | (?:of|in) ){_STEP})*"
_LAST = r"the (?:last|final) (?:chapter|scene)|the end(?: of the (?:story|book|novel))?(?! of)"
_EDGE = r"(?:the )?(?:end|close|start|beginning|opening) of"
_CUE = r"in|at|by|of|from|since|to|and|between|before|after|during|until|cut|delete|remove|move|drop"
# A number alone is a chapter only where nothing else could be meant: "at 5", "between 2 and 5".
_BARE_NUMBER = (
    rf"(?:(?<=\bat )|(?<=\bby )|(?<=\bsince )|(?<=\bbetween )|(?<=\bfrom ))\d{{1,3}}(?=,|$| (?:and|to) )"
    rf"|(?:(?<={MARK} and )|(?<={MARK} to )|(?<={MARK} before )|(?<={MARK} after )){NUMERAL}(?=,|$)"
)
_HEADING_NUMBER = re.compile(rf"^(?:{_UNIT}\.?\s*{NUMERAL}|\d+\b|[ivxlc]+(?=[.:]))\W*", re.IGNORECASE)
_POSITION_PHRASE = re.compile(
    rf",? ?\b(?:(?:as )?(?:in|at|by|of|on|during|after|before|until|till|through|up to|prior to)"
    rf"(?: {_EDGE})?) {MARK},?",
    re.IGNORECASE,
)
_BEFORE_CUE = re.compile(r"before|prior|start|beginning|opening", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class MarkedQuestion:
    """A question with `MARK` in the place of each position."""

    text: str
    # One for each mark, as `Outline.find` takes them.
    positions: tuple[str, ...]


def marked(view_filter: ViewFilter, question: str) -> MarkedQuestion:
    # A spoiler-safe view must not reveal a later chapter's title by recognising it.
    scenes = view_filter.visible_scenes() if view_filter.spoiler_safe else view_filter.outline.scenes
    titles = {_title(scene.chapter).casefold(): scene.chapter for scene in scenes if _title(scene.chapter)}
    ids = [re.escape(scene.id) for scene in scenes if scene.id in question and re.search(r"\D\d", scene.id)]
    plain = (
        rf"\b(?:{'|'.join([_NUMBERED, *(rf'(?:scene )?{key}' for key in ids), _LAST])})(?!\w)|{_BARE_NUMBER}"
    )
    named = [_title_pattern(view_filter, title) for title in titles if title in question.casefold()]
    pattern = re.compile("|".join([plain, *sorted(named, key=len, reverse=True)]), re.IGNORECASE)
    text, positions, start = question.replace(MARK, " "), [], 0
    while match := pattern.search(text, start):
        start = match.end()
        title = re.sub(r"^(?:the )?chapter (?:called |titled )?", "", match[0].casefold()).strip("\"'")
        chapter = titles.get(title) or titles.get(title.removeprefix("the "))
        if chapter and not re.search(rf"\b(?:{_CUE}) $", text[: match.start()], re.IGNORECASE):
            continue
        positions.append(chapter.label if chapter else _normalised(match[0]))
        text, start = text[: match.start()] + MARK + text[match.end() :], match.start() + 1
    return MarkedQuestion(text, tuple(positions))


def _title(chapter: Chapter) -> str:
    return _HEADING_NUMBER.sub("", chapter.title).replace("’", "'").strip(" .?!")


def _title_pattern(view_filter: ViewFilter, title: str) -> str:
    """A title that is also a name means the chapter only if the question shows that it does."""
    name, chapter = re.escape(title), r"(?:the )?chapter (?:called |titled )?"
    shown = rf"(?:{chapter})?[\"']{name}[\"']|(?:{chapter}|(?<=end of )|(?<=start of )){name}\b"
    return (
        shown
        if view_filter.cast.matching(title)
        else rf"{shown}|\b(?:the )?{name}(?=,|$| (?:{_CUE}|wh\w+)\b)"
    )


def _normalised(position: str) -> str:
    if re.fullmatch(_LAST, position, re.IGNORECASE) and "chapter" not in position.lower():
        return "end"
    position = re.sub(r"(?i)^scene (?=\S*\D\d)(?!\d)", "", position)
    position = re.sub(rf"(?i)(?:the )?\b({_ORDINAL}) ({_UNIT})\b(?! \w*\d)", r"\2 \1", position)
    return re.sub(r"(?i) (?:of|in) ", " ", re.sub(r"(?i)chapters", "chapter", position))


def without_edges(text: str) -> str:
    """ "At the start of §" as "at §"."""
    return re.sub(rf"(?i)\b{_EDGE} {MARK}", MARK, text)


def spelled_out(view_filter: ViewFilter, position: str) -> str:
    """The position, with "the last chapter" replaced by that chapter's label."""
    last = re.fullmatch(_LAST, position, re.IGNORECASE) and view_filter.outline.chapters
    return view_filter.outline.chapters[-1].label if last else position


def reached_scenes(view_filter: ViewFilter, position: str) -> list[OutlineScene]:
    """The scenes of a position that the view may go to. A later position and a missing one both have none."""
    position = spelled_out(view_filter, position)
    if not view_filter.spoiler_safe or view_filter.last_scene is None:
        return view_filter.outline.find(position)
    try:
        scenes = view_filter.outline.find(position)
    except LoregraphError:
        return []
    return [scene for scene in scenes if view_filter.bounds.has_told(moment(scene.order))]


def scene_before(view_filter: ViewFilter, scenes: Sequence[OutlineScene]) -> OutlineScene | None:
    earlier = reversed(view_filter.outline.scenes[: view_filter.outline.scenes.index(scenes[0])])
    leads = view_filter.outline.routes.leads
    return next((scene for scene in earlier if leads(moment(scene.order), moment(scenes[0].order))), None)


@dataclass(frozen=True, slots=True)
class PlacedQuestion:
    """A question without its position, and the view from there."""

    text: str
    view_filter: ViewFilter
    # The scenes that it named, if it did.
    scenes: tuple[OutlineScene, ...] = ()
    # It named a position that a spoiler-safe view has not reached.
    held_back: bool = False


def placed(view_filter: ViewFilter, question: MarkedQuestion) -> PlacedQuestion:
    if not question.positions:
        return PlacedQuestion(question.text, view_filter)
    phrase = _POSITION_PHRASE.search(question.text)
    text = " ".join(_POSITION_PHRASE.sub(" ", question.text).replace(MARK, " ").split())
    scenes = reached_scenes(
        view_filter, question.positions[question.text.count(MARK, 0, phrase.start()) if phrase else 0]
    )
    if not scenes:
        return PlacedQuestion(text, view_filter, held_back=True)
    if not (phrase and _BEFORE_CUE.search(phrase[0])):
        return PlacedQuestion(text, view_filter.moved_to(scenes[-1].id), tuple(scenes))
    if before := scene_before(view_filter, scenes):
        return PlacedQuestion(text, view_filter.moved_to(before.id))
    raise NotFoundError(f"Nothing has been told before {scenes[0].position.label}. Ask about its end.")


def placed_at_later(view_filter: ViewFilter, question: MarkedQuestion) -> PlacedQuestion:
    """For changes between two positions. With only one, they run from there to the view's own."""
    if len(question.positions) < 2:
        return PlacedQuestion(question.text, view_filter)
    views = [placed(view_filter, MarkedQuestion("", (position,))) for position in question.positions]
    return replace(max(views, key=lambda at: (at.view_filter.bounds.told, at.held_back)), text=question.text)
