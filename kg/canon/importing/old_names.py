"""Bring a notes file up to date with the renames that the manuscript has made since it was written."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kg.canon.revisions.decision_diff import entry_id
from kg.canon.revisions.following.amending import with_new_names
from kg.canon.revisions.following.renames import Renames, is_in
from kg.model.decisions import Body
from kg.model.entries import EntityEntry


def with_current_names(
    bodies: Sequence[Body], history: Iterable[Mapping[str, str]], texts: Collection[str]
) -> list[Body]:
    """`history` has each draft's renames, oldest first.

    An old name stays if the manuscript's `texts` use it again, or if the file has an entry under the new
    one. It then means someone else, or is a deliberate alias.
    """
    latest: dict[str, str] = {}
    for names in history:
        later = Renames(names)
        latest = {old: later.apply(new) for old, new in latest.items()} | dict(names)
    entries = (body for body in bodies if isinstance(body, EntityEntry))
    entered = [name for entry in entries for name in (entry.name, *entry.aliases)]
    outdated = Renames(
        {
            old: new
            for old, new in latest.items()
            if old == new or not (is_in(old, texts) or is_in(new, entered))
        }
    )
    ids = {entry_id(body) for body in bodies}
    return [with_new_names(body, outdated, ids) for body in bodies] if outdated else list(bodies)
