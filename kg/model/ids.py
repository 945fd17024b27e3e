"""Ids that are hashes of content: stable, and revealing none of it."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Container

_GENERATED = re.compile(r"[a-z]+-[0-9a-f]{12}")


def content_id(prefix: str, *parts: object) -> str:
    return f"{prefix}-{hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()}"


def random_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(6)}"


def is_generated(key: str) -> bool:
    """As opposed to an id that the author chose."""
    return _GENERATED.fullmatch(key) is not None


class IdSeries:
    """Content ids that tell repeats of the same content apart by their order."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._seen: Counter[tuple[object, ...]] = Counter()

    def next(self, *parts: object, avoid: Container[object] = ()) -> str:
        while True:
            self._seen[parts] += 1
            if (key := content_id(self._prefix, *parts, self._seen[parts])) not in avoid:
                return key
