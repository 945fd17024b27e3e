"""A story's part of the graph, apart from the database that it came from."""

from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

_Plain = bool | Annotated[int, Field(ge=-(2**63), lt=2**63)] | float | str
Properties = dict[str, _Plain | list[str] | list[bool] | list[int] | list[float]]
_Name = Annotated[str, Field(min_length=1, max_length=200)]


class StoredNode(BaseModel):
    # The `until` of an edge that never ends is Infinity.
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, ser_json_inf_nan="constants")

    # Its uid without the story's id. Empty for the story's own node.
    key: str
    labels: list[_Name]
    properties: Properties
    times: dict[str, AwareDatetime]
    # (type, the target's key, properties)
    edges: list[tuple[_Name, str, Properties]]


class BackedUpStory(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    revision: int
    nodes: int
