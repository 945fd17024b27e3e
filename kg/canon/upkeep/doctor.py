"""Check the set-up and every story, and repair what can be derived again."""

from collections.abc import Iterator
from contextlib import closing

from kg.canon.story import Story
from kg.canon.upkeep.invariants import Damage, damage_to
from kg.graph.migrations import index_names, make_indexes, migrate, newest_format
from kg.graph.store import Store
from kg.graph.stories import all_stories, find_story, purge_leftovers
from kg.model.errors import ConflictError, LoregraphError
from kg.model.health import Checkup
from kg.model.progress import Progress
from kg.model.text import counted, listed
from kg.runtime import connection, server
from kg.runtime.access import load_access
from kg.runtime.health import check_computer

_ATTEMPTS = 4
_REREAD = "Another version of the reader read it: `kg reread` brings it up to date."
_REPAIR = "Run `kg doctor --repair`."


def examine(*, repair: bool, progress: Progress) -> Iterator[Checkup]:
    """Run every check. Errors, such as an unreachable database, are returned as failed checks."""
    yield _settings()
    try:
        yield from check_computer(local=connection.own_server() is None, repair=repair)
        found = server.find_database(progress)
        with closing(Store(found)) as store:
            migrate(store)
            yield Checkup("Database", True, f"{store.server} at {found.uri}, in format {newest_format()}.")
            yield _indexes(store, repair)
            yield _leftovers(store, repair)
            names = [row["name"] for row in all_stories(store)]
            yield Checkup("Stories", True, f"It has {counted(len(names), 'story', 'stories')}.")
            for done, name in enumerate(names):
                progress.step("Checking the stories", done, len(names))
                yield _story(store, name, repair, progress)
    except LoregraphError as error:
        yield Checkup("Database", False, str(error))


def _settings() -> Checkup:
    from kg.judges.llm.settings import load_profiles

    try:
        load_access()
        load_profiles("any")
    except LoregraphError as error:
        return Checkup("Settings", False, str(error))
    return Checkup("Settings", True, "They can be used.")


def _indexes(store: Store, repair: bool) -> Checkup:
    def unready() -> list[str]:
        ready = {row["name"] for row in store.read("doctor/indexes") if row["state"] == "ONLINE"}
        return sorted(index_names() - ready)

    if repair and unready():
        make_indexes(store)
    if names := unready():
        advice = "Drop it in Neo4j Browser, and repair again." if repair else _REPAIR
        return Checkup("Indexes", False, f"{names[0]} is missing or not ready. {advice}")
    return Checkup("Indexes", True, "All are ready.")


def _leftovers(store: Store, repair: bool) -> Checkup:
    if repair:
        purge_leftovers(store)
    if store.read("doctor/leftovers")[0]["count"]:
        return Checkup("Leftovers", False, f"An interrupted deletion or restore takes up room. {_REPAIR}")
    return Checkup("Leftovers", True, "There are none.")


def _story(store: Store, name: str, repair: bool, progress: Progress) -> Checkup:
    subject, detail = f'Story "{name}"', "It is whole."
    try:
        damage = _damage(store, name)
        if repair and damage.derived and not damage.lost:
            _derive_again(store, name, progress)
            damage, detail = _damage(store, name), "Its bible was built again from its drafts and decisions."
    except ConflictError as error:
        return Checkup(subject, False, str(error))
    if not damage:
        outdated = find_story(store, name) and Story(store, name, progress).needs_rereading()
        return Checkup(subject, True, f"{detail} {_REREAD}" if outdated else detail)
    restore = f'Get it from a backup: kg restore FILE --story "{name}" --as "{name} restored"'
    advice = restore if damage.lost or repair else _REPAIR
    return Checkup(subject, False, f"It has {listed(damage.lost + damage.derived)}. {advice}")


def _damage(store: Store, name: str) -> Damage:
    """Reads the store directly, since a `ViewFilter` assumes an undamaged story."""
    for _ in range(_ATTEMPTS):
        story = find_story(store, name)
        damage = damage_to(store, story) if story else Damage([], [])
        if not damage or find_story(store, name) == story:
            return damage
    raise ConflictError("It kept changing while it was being checked. Try again.")


def _derive_again(store: Store, name: str, progress: Progress) -> None:
    from kg.canon.revisions.writing import REPAIR, Edit, revise

    edit = Edit(REPAIR, "Built the bible again from the drafts and decisions")
    revise(store, name, lambda _story, _inputs: edit, progress=progress)
