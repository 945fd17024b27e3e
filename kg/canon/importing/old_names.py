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
    ids = {entry_id(body) for body in bodies}
    found = list(bodies)
    for names in history:
        entries = (body for body in found if isinstance(body, EntityEntry))
        entered = [name for entry in entries for name in (entry.name, *entry.aliases)]
        outdated = {
            old: new
            for old, new in names.items()
            if old == new or not (is_in(old, texts) or is_in(new, entered))
        }
        if renames := Renames(outdated):
            found = [with_new_names(body, renames, ids) for body in found]
    return found
