"""Parse a long reply so that one malformed item does not cost the rest. Not all servers enforce schemas."""

from typing import Any, get_origin

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from kg.judges.llm.consultation import ModelReply


def _none_if_invalid(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


or_none = WrapValidator(_none_if_invalid)


class LenientItem(ModelReply):
    """A null or missing field is empty, and a lone value stands for a list of one.

    The item then fails its own check, if it needs that field.
    """

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        values = dict(given) if isinstance(given, dict) else {}
        for name, field in cls.model_fields.items():
            value, is_list = values.pop(name, None), get_origin(field.annotation) is list
            if is_list:
                parts = value if isinstance(value, list) else [value]
                values[name] = [part for part in parts if isinstance(part, str)]
            elif field.annotation is bool:
                values[name] = value in (True, "true")
            elif field.annotation is str:
                values[name] = value if type(value) in (str, int, float) else ""
            else:
                values[name] = value
        return values
