"""The order that a list had when a cursor was given out, kept on disk for all of a computer's workers."""

import json
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from kg.canon.base.caches import cache_folder
from kg.graph.stories import StoryKey
from kg.judges.cache import Cache, content_key

_FOLDER = "page-orders"
_DIGEST_BYTES = 9


def digest_of(order: Sequence[str]) -> str:
    return content_key(order)[:_DIGEST_BYTES].hex()


def save_orders(story: StoryKey, orders: Mapping[str, Sequence[str]]) -> None:
    """By their digests. Each day has its own file, and those before yesterday's are deleted."""
    folder, days = cache_folder(story) / _FOLDER, _days_kept()
    cache = Cache(folder, days[0])
    saved = cache.read([digest.encode() for digest in orders])
    new = {digest.encode(): order for digest, order in orders.items() if digest.encode() not in saved}
    cache.write({key: zlib.compress(json.dumps(order).encode(), 1) for key, order in new.items()})
    with suppress(OSError):
        for file in folder.iterdir():
            if file.stem < days[-1]:
                file.unlink()


def load_order(story: StoryKey, digest: str) -> list[str] | None:
    folder = cache_folder(story) / _FOLDER
    for day in _days_kept():
        for stored in Cache(folder, day).read([digest.encode()]).values():
            order: list[str] = json.loads(zlib.decompress(stored))
            return order
    return None


def _days_kept() -> list[str]:
    today = datetime.now(UTC).date()
    return [today.isoformat(), (today - timedelta(days=1)).isoformat()]
