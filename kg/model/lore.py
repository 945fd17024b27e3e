"""A lorebook as it was written, kept beside the entities that were made from it."""

from typing import Literal

from pydantic import Field, JsonValue, field_validator

from kg.model.entries import Model, Name

# Field names of a World Info entry.
UID = "uid"
TITLE = "comment"
TEXT = "content"
KEYS = "key"
SECONDARY_KEYS = "keysecondary"
DISABLED = "disable"
POSITION = "position"
# The one field that an export adds to an entry.
OUR_FIELD = "loregraph"


class LoreRecord(Model):
    """One entry of a lorebook."""

    kind: Literal["lore_record"] = "lore_record"
    book: Name
    entity: Name | None = Field(default=None, description="Its entity's id. Housekeeping has none.")
    type_guessed: bool = Field(default=False, description="Nothing in it says what kind of thing it is.")
    fields: dict[str, JsonValue] = Field(description="Its text and settings, named as in World Info.")

    @field_validator("fields")
    @classmethod
    def _has_text_and_keys(cls, fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
        """A story file may have been edited by hand."""
        lists = (fields.get(KEYS), fields.get(SECONDARY_KEYS, []))
        are_words = all(isinstance(keys, list) and all(isinstance(k, str) for k in keys) for keys in lists)
        if not (are_words and isinstance(fields.get(TEXT), str)):
            raise ValueError(f'"{TEXT}" should be text, and "{KEYS}" a list of words')
        return fields


class LoreSettings(Model):
    """What a lorebook holds besides its entries."""

    kind: Literal["lore_settings"] = "lore_settings"
    book: Name
    fields: dict[str, JsonValue]
