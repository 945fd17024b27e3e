"""Ask before an import that looks like a mistake: the wrong file, or half of the right one."""

from collections.abc import Iterator, Sequence

from kg.canon.base.drafts import words_dropped
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.revisions.decision_diff import entry_id
from kg.canon.revisions.writing import Edit
from kg.canon.views.visible_cast import VisibleCast
from kg.model.decisions import Body, Decision, ImportOptions
from kg.model.entries import BeliefEntry, EntityEntry, FactEntry
from kg.model.errors import NeedsConfirmationError
from kg.model.text import listed, name_key, without_article, words

# A source smaller than these may be replaced without confirmation.
_FEW_WORDS = 300
_FEW_SCENES = 3
_FEW_ENTRIES = 10
_NEARLY_ALL = 0.9
# Notes are asked about if no more than one in this many of their entities is connected to the story.
_UNRELATED_RATIO = 3
_MOST_NAMED = 3


def refuse_large_loss(story: str, edit: Edit, inputs: StoryInputs) -> None:
    if losses := list(_losses(edit, inputs)):
        raise NeedsConfirmationError(
            f'This would remove {listed(losses)} from "{story}".',
            "If it is another book, name it with --source. If you mean it, add --yes.",
        )


def _losses(edit: Edit, inputs: StoryInputs) -> Iterator[str]:
    for name, draft in edit.drafts.items():
        if draft and (old := inputs.drafts.get(name)) and old.chapters:
            dropped, count = words_dropped(old, draft), old.words()
            nothing_left = len(old.scenes()) >= _FEW_SCENES and dropped >= _NEARLY_ALL * count
            if dropped > count / 2 and (dropped >= _FEW_WORDS or nothing_left):
                yield f"about {dropped:,} of the {count:,} words of {name}"
        had = {entry_id(decision.body) for decision in inputs.decisions if decision.source == name} - {""}
        gone = had & {entry_id(d.body) for d in edit.withdrawn} - {entry_id(d.body) for d in edit.made}
        if len(gone) > len(had) / 2 and len(gone) >= _FEW_ENTRIES:
            yield f"{len(gone):,} of the {len(had):,} entries of {name}"


def displaced_entities(bodies: Sequence[Body], standing: Sequence[Decision], folder: str | None) -> list[str]:
    """The entities that a source would lose, if these notes are another file that merely has its name.

    `standing` are that source's decisions. Without both folders to compare, most entities must differ.
    """
    had = {name_key(name): name for name in _subjects([decision.body for decision in standing])}
    aliases = (alias for body in bodies if isinstance(body, EntityEntry) for alias in body.aliases)
    has = {name_key(name) for name in (*_subjects(bodies), *aliases)}
    gone = [name for key, name in had.items() if key not in has]
    last = next((d.body.folder for d in standing if isinstance(d.body, ImportOptions)), None)
    is_another = last != folder if last and folder else len(gone) > len(had) / 2
    return gone if is_another else []


def _subjects(bodies: Sequence[Body]) -> list[str]:
    """The names of the entities that have an entry, a fact or a belief among these."""
    entries = {body.id: body.name for body in bodies if isinstance(body, EntityEntry)}
    named = [body.entity for body in bodies if isinstance(body, FactEntry)]
    named += [body.holder for body in bodies if isinstance(body, BeliefEntry)]
    return [*entries.values(), *(who for who in named if isinstance(who, str) and who not in entries)]


def refuse_displacing(story: str, source: str, displaced: Sequence[str]) -> None:
    if displaced:
        raise NeedsConfirmationError(
            f'"{story}" has other notes called {source}. This file would replace them, and remove the '
            f"entries of {_some(displaced)}.",
            "To keep both, give this one another name with --source. To replace them, add --yes.",
        )


def refuse_unrelated(
    story: str, source: str, bodies: Sequence[Body], inputs: StoryInputs, cast: VisibleCast
) -> None:
    """An entry is connected if the story has its name, or it names one of the story's entities."""
    entries = [body for body in bodies if isinstance(body, EntityEntry)]
    texts = [scene.text.casefold() for draft in inputs.drafts.values() for scene in draft.scenes()]

    def is_connected(entry: EntityEntry) -> bool:
        own = set(words(entry.name))
        namesakes = (found for name in (entry.name, *entry.aliases, *own) for found in cast.matching(name))
        if cast.matching(entry.name) or any(own >= set(words(found.name)) for found in namesakes):
            return True
        facts = (body.text for body in bodies if isinstance(body, FactEntry) and body.entity == entry.id)
        described = " ".join([*entry.aliases, entry.synopsis or "", *entry.properties.values(), *facts])
        others = (one.name for one in cast.names_in(described) if not own.issuperset(one.name.split()))
        if any(not found.name.islower() for name in others for found in cast.matching(name)):
            return True
        return any(without_article(entry.name).casefold() in text for text in texts)

    unknown = []
    for count, entry in enumerate(entries, 1):
        unknown += [] if is_connected(entry) else [entry.name]
        if (count - len(unknown)) * _UNRELATED_RATIO > len(entries):
            return
    if len(unknown) > 1:
        raise NeedsConfirmationError(
            f'{source} seems to have little to do with "{story}": of its {len(entries):,} entries, '
            f"{_some(unknown)} are not in the story.",
            "If it belongs to another story, name that with --story. If you mean it, add --yes.",
        )


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more:,} more"] if more > 0 else names)
