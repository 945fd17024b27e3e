"""Say in one line what is wrong with an entry."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kg.model.errors import BadInputError

M = TypeVar("M", bound=BaseModel)


def explain(error: ValidationError) -> str:
    """ "facts[2].text: it is missing. Add it." """
    first = error.errors()[0]
    # Pydantic also names the branch of a union that it tried, which means nothing to a writer.
    steps = [step for step in first["loc"] if re.fullmatch(r"[a-z_0-9-]+", str(step))]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    problem = {
        "missing": "it is missing. Add it",
        "extra_forbidden": "there is no such field. Check its spelling",
        "string_too_short": "it is empty. Fill it in",
        "tuple_type": "it should be a list",
        "model_type": "it should be an object",
    }.get(first["type"], first["msg"].replace("Input should", "it should"))
    return f"{place}: {problem}."


def build(kind: type[M], /, **fields: Any) -> M:
    try:
        return kind(**fields)
    except ValidationError as error:
        raise BadInputError(explain(error)) from None
