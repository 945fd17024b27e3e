"""Store each draft as its differences from an earlier one, and load it again.

Drafts are numbered from the last one that is stored whole. The base of draft n is the draft whose number is n
with its lowest binary 1 cleared, so loading one reads at most log2(n) others.
"""

import base64
import json
import zlib
from collections.abc import Sequence

from kg.canon.base.deltas import apply_delta, make_delta
from kg.canon.base.drafts import Draft, draft_id
from kg.graph import nodes
from kg.graph.rows import Row
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey
from kg.model.errors import ConflictError

# A draft with a greater share of new text than this is stored whole.
_MOST_NEW = 0.5


class DamagedDraftError(ConflictError):
    """A stored draft does not decode to the text that its id is the hash of."""


def load_draft(store: Store, story: StoryKey, key: str) -> Draft:
    chain = _chain(store, story, key)
    if not chain:
        raise ConflictError(f'"{story.name}" has lost an earlier draft. Run `kg doctor`.')
    if (text := _text_of(chain)) and draft_id(text) == key:
        return Draft.from_json(text)
    raise DamagedDraftError(f'"{story.name}" has a draft that cannot be read. Run `kg doctor`.')


def draft_row(
    store: Store, story: StoryKey, draft: Draft, previous: Draft | None, caption: str
) -> Row | None:
    """The node for a draft that follows `previous`. None if the store has it already."""
    if story.revision and _chain(store, story, draft.id):
        return None
    if previous and (chain := _chain(store, story, previous.id)) and _text_of(chain) == previous.json:
        number = (chain[-1]["number"] or 0) + 1
        bases = chain[: number.bit_count()]
        delta = make_delta(_text_of(bases) or "", draft.json)
        if sum(len(part) for part in delta if isinstance(part, str)) < _MOST_NEW * len(draft.json):
            return Row(
                nodes.Draft,
                id=draft.id,
                name=caption,
                packed=_pack(json.dumps(delta, ensure_ascii=False)),
                bases=[base["id"] for base in bases],
                number=number,
            )
    return Row(nodes.Draft, id=draft.id, name=caption, packed=_pack(draft.json))


def _chain(store: Store, story: StoryKey, key: str) -> list[Record]:
    """The draft's bases and then itself. Empty if any of them is missing."""
    chain = store.read("history/draft", story=story.id, id=key)
    return chain if all(link["packed"] for link in chain) else []


def _text_of(chain: Sequence[Record]) -> str | None:
    """None if a draft of the chain is damaged."""
    try:
        text = _unpack(chain[0]["packed"])
        for link in chain[1:]:
            text = apply_delta(text, json.loads(_unpack(link["packed"])))
    except (ValueError, LookupError, TypeError, zlib.error):
        return None
    return text


def _pack(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _unpack(packed: str) -> str:
    return zlib.decompress(base64.b64decode(packed)).decode()
