"""Ids that are hashes of content: stable, and revealing none of it."""

import hashlib
import re
import secrets
from collections.abc import Container
from functools import lru_cache

_GENERATED = re.compile(r"[a-z]+-[0-9a-f]{12}")


def content_id(prefix: str, *parts: object) -> str:
    return f"{prefix}-{hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()}"


# For short parts that every derivation hashes again.
recurring_id = lru_cache(maxsize=65_536)(content_id)


def random_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(6)}"


def is_generated(key: str) -> bool:
    """As opposed to an id that the author chose."""
    return _GENERATED.fullmatch(key) is not None


class IdSeries:
    """Content ids that tell repeats of the same content apart by their order."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._seen: dict[tuple[object, ...], int] = {}

    def next(self, *parts: object, avoid: Container[object] = ()) -> str:
        while True:
            count = self._seen[parts] = self._seen.get(parts, 0) + 1
            if (key := recurring_id(self._prefix, *parts, count)) not in avoid:
                return key
