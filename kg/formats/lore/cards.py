"""Character cards, V1 to V3, as JSON, inside a PNG picture or zipped as CHARX."""

import base64
import re
import struct
from collections.abc import Iterator
from dataclasses import replace

from kg.formats.decoding import decode
from kg.formats.inputs import Input
from kg.formats.json_text import load_json
from kg.formats.lore.book import Fields, Lorebook, LoreEntry, text_in, tidy
from kg.formats.lore.world_info import BEFORE_CHARACTER, read_book
from kg.model.errors import BadInputError
from kg.model.lore import KEYS, OUR_FIELD, POSITION, TEXT, TITLE
from kg.model.vocabulary import EntityType

_PNG = b"\x89PNG\r\n\x1a\n"
_CHUNK_HEADER = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
# The newer first: a picture may hold both.
_KEYWORDS = (b"ccv3", b"chara")
_IN_ZIP = "card.json"
_OWN_NAME = re.compile(r"\{\{char\}\}|<BOT>", re.IGNORECASE)


def matches(given: Input) -> bool:
    if given.data.startswith(_PNG) or _IN_ZIP in given.files:
        return True
    card = given.json
    return isinstance(card, dict) and (
        str(card.get("spec")).startswith("chara_card") or card.keys() >= {"name", "first_mes"}
    )


def read(given: Input) -> Lorebook:
    """The card's character, then the entries of its book."""
    card = _card(given)
    name = tidy(text_in(given.name, card, "name"))
    parts = (text_in(given.name, card, part).strip() for part in ("description", "personality"))
    text = _OWN_NAME.sub(lambda found: name or found[0], "\n\n".join(filter(None, parts)))
    nickname = tidy(text_in(given.name, card, "nickname"))
    aliases = (nickname,) if nickname else ()
    fields = _character_fields(name, aliases, text) if name and text else None
    character = LoreEntry(name, text, category=EntityType.CHARACTER, aliases=aliases, fields=fields)
    own_book = card.get("character_book") or {}
    if not isinstance(own_book, dict):
        raise BadInputError(f'{given.name}: "character_book" should be an object. Export the card again.')
    book = read_book(given.name, own_book)
    return replace(book, entries=(character, *book.entries))


def _character_fields(name: str, aliases: tuple[str, ...], text: str) -> Fields:
    """An entry for chats with other characters. The card's own chats have its text already."""
    return {
        KEYS: [name, *aliases],
        TITLE: name,
        TEXT: text,
        "order": 100,
        POSITION: BEFORE_CHARACTER,
        "characterFilter": {"isExclude": True, "names": [name], "tags": []},
        "excludeRecursion": True,
        "preventRecursion": True,
        OUR_FIELD: {"type": EntityType.CHARACTER.value},
    }


def _card(given: Input) -> Fields:
    content = load_json(given.name, _text(given))
    card = content.get("data", content) if isinstance(content, dict) else None
    if not isinstance(card, dict) or "name" not in card:
        raise BadInputError(f'{given.name}: not a character card, as it has no "name". Export it again.')
    return card


def _text(given: Input) -> str:
    if given.is_zip:
        return decode(given.name, given.tree.read(_IN_ZIP)).text
    return _text_in_picture(given) if given.data.startswith(_PNG) else given.text


def _text_in_picture(given: Input) -> str:
    texts = dict(_text_chunks(given.data))
    encoded = next(filter(None, map(texts.get, _KEYWORDS)), None)
    if encoded is None:
        raise BadInputError(
            f"{given.name}: this picture holds no character card. Editors and chat apps strip it: "
            "use the original file, or export the card as JSON."
        )
    try:
        return decode(given.name, base64.b64decode(encoded + b"==")).text
    except (ValueError, BadInputError):
        raise BadInputError(f"{given.name}: the card in this picture is damaged. Export it again.") from None


def _text_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = len(_PNG)
    while start + _CHUNK_HEADER.size <= len(data):
        length, kind = _CHUNK_HEADER.unpack_from(data, start)
        start += _CHUNK_HEADER.size
        if kind == b"tEXt":
            keyword, _, text = data[start : start + length].partition(b"\0")
            yield keyword.lower(), text
        start += length + _CHECKSUM_BYTES
