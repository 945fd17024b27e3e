"""Which decisions a story file makes and withdraws.

A file owns the decisions that it brings, and its next version replaces them. An export is different: it
holds decisions of many owners, so importing one only adds and changes, and each goes back to its owner.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kg.model.decisions import Body, Decision, EntryRemoval
from kg.model.entries import Anchor, EntityRef, Entry, Model
from kg.model.ids import IdSeries, content_id, random_id

# (made, withdrawn)
DecisionDiff = tuple[list[Decision], list[Decision]]


def entry_id(body: Body) -> str:
    return body.id or "" if isinstance(body, Entry) else ""


def export_key(body: Body) -> str:
    """What an export's `brought_by` lists a decision under."""
    return entry_id(body) or fingerprint(body)


def fingerprint(body: Body, *, places: bool = True) -> str:
    """A digest of what the author wrote, without what binding adds, which changes with the text."""

    def plain(value: object) -> object:
        if isinstance(value, EntityRef):
            return value.id
        if isinstance(value, Anchor):
            return value.quote, value.repeat, value.scene if places else None
        if isinstance(value, Model):
            return [(name, plain(getattr(value, name))) for name in type(value).model_fields]
        return [plain(part) for part in value] if isinstance(value, tuple) else str(value)

    return content_id("r", plain(body))


def diff_file(bodies: Sequence[Body], source: str, standing: Sequence[Decision]) -> DecisionDiff:
    series = IdSeries("r")
    had = {decision.id: decision for decision in standing if decision.source == source}
    wanted = (Decision(series.next(source, fingerprint(body)), body, source) for body in bodies)
    made = [decision for decision in wanted if had.pop(decision.id, None) is None]
    # A decision that followed a rename has its old id, but may already say what the file now says.
    amended = {fingerprint(decision.body): key for key, decision in had.items()}
    made = [one for one in made if had.pop(amended.pop(fingerprint(one.body), ""), None) is None]
    # A hand edit or removal of an entry stands until the file changes or drops that entry.
    now = {entry_id(body): fingerprint(body, places=False) for body in bodies}
    old = {entry_id(d.body): fingerprint(d.body, places=False) for d in had.values() if entry_id(d.body)}
    rewritten = {key for key, was in old.items() if now.get(key, was) != was}
    overruled = _by_hand(standing, edits=rewritten, removals=rewritten | (old.keys() - now.keys()))
    return made, [*had.values(), *overruled]


def diff_export(
    bodies: Sequence[Body], owners: Mapping[str, str], current: Iterable[Body], standing: Sequence[Decision]
) -> DecisionDiff:
    """`current` is what the story would export now. An entry that differs from it was edited in the file."""
    unchanged = set(map(fingerprint, current))
    changed = [body for body in bodies if fingerprint(body) not in unchanged]
    edited = {entry_id(decision.body) for decision in standing} & set(map(entry_id, changed)) - {""}
    made = [
        Decision(random_id("r"), body, None if entry_id(body) in edited else owners.get(export_key(body)))
        for body in changed
    ]
    return made, _by_hand(standing, edits=edited, removals=edited)


def _by_hand(
    standing: Sequence[Decision], *, edits: Collection[str], removals: Collection[str]
) -> list[Decision]:
    return [
        decision
        for decision in standing
        if decision.source is None
        and (
            decision.body.entry in removals
            if isinstance(decision.body, EntryRemoval)
            else entry_id(decision.body) in edits
        )
    ]
