"""JSON files to values that can be stored."""

import json
from typing import Any

from kg.model.errors import BadInputError

# Far deeper than any real file, and well within what the stored decisions can be read back at.
MAX_DEPTH = 64


def load_json(name: str, text: str) -> Any:
    try:
        content = json.loads(text)
        # A lone surrogate escape is valid JSON, but is not text and cannot be stored.
        json.dumps(content, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadInputError(f"{name}, {place}: not valid JSON ({_cause(error)}). Fix it there.") from None
    except UnicodeEncodeError:
        raise BadInputError(f"{name}: a \\u escape stands for half a character. Retype it.") from None
    except RecursionError:
        raise too_deep(name) from None
    except ValueError:
        raise BadInputError(f"{name}: a number is far too long. Put it in quotation marks.") from None
    check_depth(name, content)
    return content


def check_depth(place: str, content: object) -> None:
    if _depth(content) > MAX_DEPTH:
        raise too_deep(place)


def too_deep(place: str) -> BadInputError:
    return BadInputError(f"{place}: a value is too deeply nested, over {MAX_DEPTH} levels. Simplify it.")


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if rest.startswith("```"):
        return "it is inside a Markdown code fence"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if rest.startswith(("}", "]")) and error.doc[: error.pos].rstrip().endswith(","):
        return "the comma before this bracket must go"
    return error.msg


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while nested := [one for one in level if isinstance(one, dict | list)]:
        depth += 1
        level = [child for one in nested for child in (one.values() if isinstance(one, dict) else one)]
    return depth
