"""Describe a text by its differences from another."""

import re

# In order, the text's parts: (start, end) of a stretch of the base, or characters that the base lacks.
Delta = list[tuple[int, int] | str]

# Texts are compared in pieces that end a sentence, a paragraph or a string of a draft's JSON.
_PIECE_END = re.compile(r'(\. |\\n\\n|", ")')


def make_delta(base: str, text: str) -> Delta:
    starts: dict[str, int] = {}
    offset = 0
    for piece in _pieces(base):
        starts.setdefault(piece, offset)
        offset += len(piece)
    delta: Delta = []
    for piece in _pieces(text):
        last = delta[-1] if delta else None
        if isinstance(last, tuple) and base.startswith(piece, last[1]):
            delta[-1] = (last[0], last[1] + len(piece))
        elif piece in starts:
            delta.append((starts[piece], starts[piece] + len(piece)))
        else:
            delta.append(piece)
    return delta


def apply_delta(base: str, delta: Delta) -> str:
    return "".join(part if isinstance(part, str) else base[part[0] : part[1]] for part in delta)


def _pieces(text: str) -> list[str]:
    parts = _PIECE_END.split(text)
    return [body + end for body, end in zip(parts[::2], [*parts[1::2], ""], strict=True)]
