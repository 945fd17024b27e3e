"""Find a view's passages by meaning.

An import does not embed passages. The first search by meaning does, and stores each vector on its passage.
Vectors are also cached by text, so a later draft embeds only what is new.
"""

from collections.abc import Collection, Sequence

from kg.canon.base.caches import cache_folder
from kg.canon.base.revision_cache import cached
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.errors import UnavailableError

_VECTORS_PER_WRITE = 500
# Up to this many passages, comparing with each is as fast as the vector index.
_MOST_COMPARED = 3_000
_SHORTLIST_PER_RESULT = 10


def query_vector(view_filter: ViewFilter, text: str) -> list[float] | None:
    """None, with a notice, if the embedding model cannot be downloaded."""
    from kg.judges.embeddings import embed

    try:
        return list(map(float, embed([text], None, view_filter.progress)[0]))
    except UnavailableError as error:
        view_filter.progress.notice(f"Searched by words only, not by meaning. {error}")
        return None


def nearest_passages(
    view_filter: ViewFilter, vector: Sequence[float], *, limit: int, within: Collection[str] | None = None
) -> list[Record]:
    """Rows of a `passage` and its `cosine`, the nearest first. `within` lists the only scenes to search."""
    scenes = [scene.id for scene in view_filter.visible_scenes()]
    count = cached(
        view_filter.story, ("embedded", view_filter.bounds), lambda: _embed_passages(view_filter, scenes)
    )
    if within is not None:
        scenes = [scene for scene in scenes if scene in within]
    elif count > _MOST_COMPARED:
        rows = view_filter.read(
            "view/nearest_passages_by_index",
            scenes=scenes,
            vector=vector,
            limit=limit,
            shortlist=limit * _SHORTLIST_PER_RESULT,
        )
        if len(rows) == limit:
            return rows
    return view_filter.read("view/nearest_passages", scenes=scenes, vector=vector, limit=limit)


def _embed_passages(view_filter: ViewFilter, scenes: Sequence[str]) -> int:
    """Give every passage of these scenes its vector. Returns how many passages they have."""
    from kg.judges.embeddings import embed

    [row] = view_filter.read("view/unembedded_passages", scenes=scenes)
    missing = row["missing"]
    for start in range(0, len(missing), _VECTORS_PER_WRITE):
        view_filter.progress.step("Indexing passages by meaning (once)", start, len(missing))
        batch = missing[start : start + _VECTORS_PER_WRITE]
        vectors = embed([passage["quote"] for passage in batch], cache_folder(view_filter.story))
        _store(
            view_filter,
            [{"uid": p["uid"], "vector": v.tolist()} for p, v in zip(batch, vectors, strict=True)],
        )
    return int(row["count"])


def _store(view_filter: ViewFilter, rows: Sequence[Record]) -> None:
    view_filter.store.require_room(len(rows))
    view_filter.store.write(lambda tx: tx.run("write/passage_vectors", rows=rows))
