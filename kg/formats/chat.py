"""SillyTavern chats. Each message is a chapter, so that it is a position.

How a message is read depends only on those before it, so a longer export leaves them as they were.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from kg.formats.inputs import Input, Parsed
from kg.formats.json_text import check_depth, too_deep
from kg.formats.layout import LONGEST_NAME, MarkedParagraph, attributed_scene, tidy
from kg.formats.paragraphs import drop_emphasis, unescape_entities
from kg.formats.web_pages.hidden import without_hidden
from kg.model.errors import BadInputError
from kg.model.manuscript import ChapterText, Manuscript
from kg.model.text import counted

_HEADER_KEYS = frozenset(("chat_metadata", "user_name", "character_name"))
_SYSTEM_NAMES = ("system", "sillytavern system")
_OPENS_BLOCK = re.compile(r"<(think|thinking|style|details)\b[^<>]{0,200}>|<!--|```", re.I)
# Reasoning whose opening tag was part of the prompt, or that was cut off.
_HALF_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.I | re.S)
_UNDERSCORED = re.compile(r"(?<![\w*])_(?=\S)([^_*\n]{1,2000})_(?![\w*])")
_NOT_STORY = re.compile(
    r"!\[[^\]]{0,200}\]\([^()]{0,2000}\)|</?(?:p|div|span|font|b|i|u|em|strong|br|img|pic|q)\b[^<>]{0,500}>"
    r"|\(\([^()]{0,2000}\)\)|[(\[]OOC\b[^()\[\]]{0,2000}[)\]]|^OOC:.*",
    re.I | re.M,
)
_PICTURE = re.compile(r"\[[^\[\]]{0,200} a picture that contains: .*\]\.?", re.S)
_MACRO = re.compile(r"\{\{(user|char)\}\}", re.I)
_BOLD = re.compile(r"\*\*(?=\S)([^*]{1,2000})\*\*")
# Models often leave the last one open.
_ACTION = re.compile(r"\*([^*]*[^*\s][^*]*)(?:\*|$)")
_QUOTED = re.compile(r'["“«]([^"“”«»]+)(?:["”»]|$)')
_ENDS_SPEECH = re.compile(r"[.,!?…—–~-]\W{0,2}$")
_SAYS = r"(?:says|said|asks|asked|replies|replied|shouts|shouted|whispers|whispered|calls|called|adds|added)"
_SOMEONE = r"(?:[Tt]he \w+|(?!(?:I|He|She|They)\b)[A-Z]\w+)"
_TAG = re.compile(rf"\b(?P<before>{_SOMEONE}) {_SAYS}\b|\b{_SAYS} (?P<after>{_SOMEONE})")


@dataclass(frozen=True, slots=True)
class _Message:
    # None for the narration that /sys adds.
    author: str | None
    text: str
    line: int
    is_user: bool


def is_chat(given: Input) -> bool:
    if given.suffix == ".jsonl":
        return True
    try:
        first = (
            next(_values(given), (0, None))[1]
            if given.text_or_empty.lstrip().startswith(("{", "["))
            else None
        )
    except BadInputError:
        return False
    return isinstance(first, dict) and not first.keys().isdisjoint(("mes", *_HEADER_KEYS))


def read_chat(given: Input) -> Parsed:
    records = list(_records(given))
    messages = [_message(record, line) for line, record in records if not _is_not_story(record)]
    if not messages:
        raise BadInputError(f"{given.name}: the chat has no messages. Export it from SillyTavern as JSONL.")
    # The greeting is already spoken to the user.
    first_two = list(dict.fromkeys(message.author for message in messages if message.author))[:2]
    present = dict.fromkeys(first_two)
    quoting: dict[str | None, bool] = {None: True}
    chapters = []
    for number, message in enumerate(_with_names(messages), start=1):
        present.update({message.author: None} if message.author else {})
        passages = list(_passages(message, quoting))
        scene = attributed_scene(passages, given.name, message.author)
        scene = replace(scene, voices=replace(scene.voices, author=message.author, present=tuple(present)))
        chapters.append(ChapterText(f"Message {number}", (scene,), printed_number=number))
    left_out = len(records) - len(messages)
    notices = (f"{given.name}: left out {counted(left_out, 'system message')}.",) if left_out else ()
    return Parsed(manuscript=Manuscript(tuple(chapters)), notices=notices)


def _values(given: Input) -> Iterator[tuple[int, object]]:
    # Some tools save the same messages as one JSON list.
    if isinstance(given.json, list):
        yield from enumerate(given.json, start=1)
        return
    for line, row in enumerate(given.text.split("\n"), start=1):
        try:
            if row.strip():
                yield line, json.loads(row, strict=False)
        except RecursionError:
            raise too_deep(f"{given.name}, line {line}") from None
        except ValueError:
            raise BadInputError(
                f"{given.name}, line {line}: not valid JSON. Delete that line, or export the chat again."
            ) from None


def _records(given: Input) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, record in _values(given):
        check_depth(f"{given.name}, line {line}", record)
        if isinstance(record, dict) and "mes" not in record and _HEADER_KEYS & record.keys():
            continue
        if not (isinstance(record, dict) and isinstance(record.get("mes", 0), str | None)):
            raise BadInputError(
                f'{given.name}, line {line}: not a chat message, which has its text in "mes". '
                "Export the chat from SillyTavern as JSONL."
            )
        yield line, record


def _kind(record: dict[str, Any]) -> object:
    extra = record.get("extra")
    return extra.get("type") if isinstance(extra, dict) else None


def _is_not_story(record: dict[str, Any]) -> bool:
    """A message that was only hidden from the model has `is_system` too, and is still part of the story."""
    extra = record.get("extra")
    is_small = isinstance(extra, dict) and extra.get("isSmallSys")
    is_programs = is_small or _kind(record) or str(record.get("name")).lower() in _SYSTEM_NAMES
    return bool(record.get("is_system") and is_programs and _kind(record) != "narrator") or _is_picture(
        record
    )


def _is_picture(record: dict[str, Any]) -> bool:
    """Its text is the prompt that made a picture. A picture added to a message leaves that message story."""
    extra, text = record.get("extra"), (record["mes"] or "").strip()
    if _PICTURE.fullmatch(text):
        return True
    if not isinstance(extra, dict) or not (extra.get("media") or extra.get("image")):
        return False
    media = extra["media"] if isinstance(extra.get("media"), list) else []
    prompts = [each.get("title") for each in (extra, *media) if isinstance(each, dict)]
    return text in prompts or bool(record.get("is_system") and extra.get("inline_image") is False)


def _message(record: dict[str, Any], line: int) -> _Message:
    is_user = bool(record.get("is_user"))
    name = tidy(str(record.get("name") or ""))[:LONGEST_NAME] or ("User" if is_user else "Character")
    return _Message(None if _kind(record) == "narrator" else name, record["mes"] or "", line, is_user)


def _with_names(messages: list[_Message]) -> Iterator[_Message]:
    """Fill in {{user}} and {{char}}, which a greeting may still hold."""
    names = {m.is_user: m.author for m in reversed(messages) if m.author}
    for message in messages:
        names |= {message.is_user: message.author} if message.author else {}
        pieces = _MACRO.split(message.text)
        pieces[1::2] = (names.get(macro.lower() == "user", "someone") for macro in pieces[1::2])
        yield replace(message, text="".join(pieces))


def _passages(message: _Message, quoting: dict[str | None, bool]) -> Iterator[MarkedParagraph]:
    """`quoting` says of each author whether their speech was last in quotation marks, and is updated here."""
    rows = _shown(message.text).split("\n")
    paragraphs = [text for text in map(tidy, rows) if any(map(str.isalnum, text))]
    # An action that runs over several paragraphs is closed only in the last.
    paragraphs = [f"*{text}" if text.find("*") == len(text) - 1 else text for text in paragraphs]
    bare = " ".join(_ACTION.sub(" ", text) for text in paragraphs)
    if any(map(_dialogue, paragraphs)) or _narrates(bare, message.author):
        quoting[message.author] = True
    elif message.author and any(map(_has_action, paragraphs)):
        quoting[message.author] = False
    for text in paragraphs:
        if quoting.get(message.author):
            yield _as_prose(text, message)
        else:
            yield from _as_action_and_speech(text, message)


def _shown(text: str) -> str:
    """With asterisks as its only markup."""
    text = _NOT_STORY.sub(" ", _HALF_REASONING.sub(" ", _without_blocks(without_hidden(text))))
    text = _UNDERSCORED.sub(r"*\1*", _BOLD.sub(r"\1", text))
    return unescape_entities(text)


def _without_blocks(text: str) -> str:
    """Reasoning, styles, comments and code, of any length. One that is never closed stays."""
    kept, unclosed = [], set()
    start = at = 0
    while opening := _OPENS_BLOCK.search(text, at):
        closing = f"</{opening[1].lower()}>" if opening[1] else opening[0].replace("<!--", "-->")
        at = opening.end()
        if closing not in unclosed and (end := re.compile(closing, re.I).search(text, at)):
            kept.append(text[start : opening.start()])
            start = at = end.end()
        else:
            unclosed.add(closing)
    return " ".join([*kept, text[start:]])


def _dialogue(text: str) -> list[re.Match[str]]:
    """Quotations, without scare quotes."""
    return [
        quote
        for quote in _QUOTED.finditer(text)
        if _ENDS_SPEECH.search(quote[1])
        or not re.search(r"\w $", text[max(0, quote.start() - 2) : quote.start()])
    ]


def _narrates(bare: str, author: str | None) -> bool:
    """Whether the text outside asterisks narrates its author: "Ilka waits by the door."."""
    name = re.escape((author or "").removeprefix("The ").partition(" ")[0])
    acts = re.search(rf"(?:^\W*|[.!?] +)(?:The )?{name}(?:['’]s \w| (?!is\b)[a-z]+(?:s|ed)\b)", bare)
    return bool(author and acts)


def _is_stress(action: re.Match[str]) -> bool:
    """One word in the middle of a sentence, as in "I *never* said so"."""
    # The text is tidy, so one space at most stands on either side.
    text, (start, end) = action.string, action.span()
    before, after = text[max(0, start - 2) : start].rstrip(), text[end : end + 2].lstrip()
    return " " not in action[1] and before[-1:].isalnum() and not after[:1].isupper() and bool(after)


def _has_action(text: str) -> bool:
    return not all(map(_is_stress, _ACTION.finditer(text)))


def _as_prose(text: str, message: _Message) -> MarkedParagraph:
    text = tidy(drop_emphasis(text).replace("*", ""))
    tagged = (tag["before"] or tag["after"] for tag in _TAG.finditer(_QUOTED.sub(" ", text)))
    # An author also voices bystanders, and the reader can work out which.
    is_own = all(who.lower() in (message.author or "").lower() for who in tagged)
    speaker = message.author if is_own else None
    return MarkedParagraph(text, message.line, tuple((*quote.span(1), speaker) for quote in _dialogue(text)))


def _as_action_and_speech(text: str, message: _Message) -> Iterator[MarkedParagraph]:
    text = _ACTION.sub(lambda action: action[1] if _is_stress(action) else action[0], text)
    for index, piece in enumerate(_ACTION.split(text)):
        if any(map(str.isalnum, piece := tidy(drop_emphasis(piece).replace("*", "")))):
            yield MarkedParagraph(
                piece, message.line, () if index % 2 else ((0, len(piece), message.author),)
            )
