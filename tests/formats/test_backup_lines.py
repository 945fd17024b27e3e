import io
import json
import math

import pytest

from kg.formats.backup import write_nodes
from kg.model.backups import StoredNode


def test_an_open_edge_is_written_as_standard_json():
    edges = [("IS_IN", "Entity/karn", {"until": math.inf})]
    node = StoredNode(
        key="a", labels=["Entity"], properties={"name": '"until":Infinity'}, times={}, edges=edges
    )
    spool = io.BytesIO()
    write_nodes(spool, [node])
    json.loads(spool.getvalue(), parse_constant=pytest.fail)
    assert StoredNode.model_validate_json(spool.getvalue()) == node
