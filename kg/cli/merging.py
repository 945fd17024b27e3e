"""Commands that find, review, merge and part entities and facts that are one."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.changing import change
from kg.cli.options import AsJson, Llm, StoryName, open_story, term_option
from kg.cli.output import emit, say
from kg.model.errors import BadInputError, ConflictError, NotFoundError
from kg.model.merging import Candidate, CandidateKind, Status
from kg.model.verdicts import Certainty
from kg.model.vocabulary import EntityType

if TYPE_CHECKING:
    from kg import Story

commands = typer.Typer()

Item = Annotated[str, typer.Argument(metavar="NAME_OR_ID", help="An entity, or a fact's id.")]
CandidateId = Annotated[str, typer.Argument(metavar="ID", help="`kg candidates` lists them.")]
Reason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the record.")]


@commands.command()
def scan(
    threshold: Annotated[float | None, typer.Option(help="The least score to list; at first 0.75.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most entity pairs to list; at first 50.")] = None,
    merge_from: Annotated[
        Certainty | None, typer.Option(help="How sure a verdict must be to merge facts; at first medium.")
    ] = None,
    auto_merge: Annotated[
        bool, typer.Option("--auto-merge", help="Merge the entities that score over 0.9.")
    ] = False,
    llm: Llm = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Look for entities and facts that are one. The story keeps the first three options."""
    from kg.cli import render_merging

    with open_story(story) as opened:
        report = opened.scan(
            threshold=threshold, limit=limit, merge_from=merge_from, auto_merge=auto_merge, llm=llm
        )
    emit(report, as_json, render_merging.scan)


@commands.command()
def resolve(
    name: str,
    text: Annotated[str, typer.Argument(help="What the entry says.")] = "",
    type: Annotated[EntityType | None, term_option(EntityType, "By default, any.")] = None,
    keys: Annotated[list[str] | None, typer.Option("--key", help="A word that calls the entry up.")] = None,
    into: Annotated[
        str | None, typer.Option(metavar="NAME", help="The entity that it is, if you know.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="It is none of the candidates.")] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Add it to that entity, or as a new one.")] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Say which entity an entry describes, or that it is new."""
    from kg.cli import render_merging

    with open_story(story) as opened:
        found = opened.resolve(name, text, type=type, keys=keys or (), into=into, new=new, apply=apply)
    emit(found, as_json, lambda _: render_merging.resolution(name, found, applied=apply))


@commands.command()
def candidates(
    status: Status = Status.PENDING,
    kind: CandidateKind | None = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """List pairs that may be one, or those already merged or rejected."""
    from kg.cli import render_merging

    with open_story(story) as opened:
        found = opened.candidates(status, kind)
    emit(found, as_json, render_merging.candidates)


@commands.command()
def review(story: StoryName = None) -> None:
    """Go through the candidates side by side."""
    skipped: set[str] = set()
    while True:
        # List them again each time: one merge may settle or change other pairs.
        with open_story(story) as opened:
            pending = [found for found in opened.candidates() if found.id not in skipped]
            if not pending:
                say("Nothing is left to review.")
                return
            _show(opened, pending[0], len(pending))
        answer = _choice()
        if answer == "q":
            return
        skipped.add(pending[0].id)
        if answer != "s":
            _settle(story, pending[0], merge=answer == "m")


def _show(story: "Story", candidate: Candidate, left: int) -> None:
    from kg.cli import render_merging

    view = story.view()
    if candidate.subject:
        facts = {fact.id: fact for fact in view.facts(candidate.subject.id)}
        render_merging.fact_pair(candidate, [facts[candidate.a.id], facts[candidate.b.id]], left)
    else:
        render_merging.entity_pair(
            candidate, [view.profile(candidate.a.id), view.profile(candidate.b.id)], left
        )


def _choice() -> str:
    while True:
        print("\n[m]erge, [r]eject, [s]kip or [q]uit? ", end="", flush=True)
        line = sys.stdin.readline()
        if (answer := line.strip().lower()[:1] if line else "q") in ("m", "r", "s", "q"):
            return answer


def _settle(story: str | None, candidate: Candidate, *, merge: bool) -> None:
    try:
        change(story, False, lambda opened: (opened.approve if merge else opened.reject)(candidate.id))
    except (BadInputError, ConflictError, NotFoundError) as error:
        say(str(error))


@commands.command()
def approve(
    candidates: Annotated[list[str], typer.Argument(metavar="ID...", help="`kg candidates` lists them.")],
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Merge a candidate pair, or several in one change."""
    change(story, as_json, lambda opened: opened.approve(candidates, reason=reason))


@commands.command()
def reject(
    candidate: CandidateId, reason: Reason = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Keep a candidate pair apart for good."""
    change(story, as_json, lambda opened: opened.reject(candidate, reason=reason))


@commands.command()
def merge(
    item: Item,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The one that stays.")],
    reveal: Annotated[
        str | None, typer.Option(metavar="POSITION", help="Until here, readers see two entities.")
    ] = None,
    reason: Reason = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would move.")] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Make two entities, or two facts, one."""
    from kg.cli import render_merging

    with open_story(story) as opened:
        report = opened.merge(item, into=into, reveal=reveal, reason=reason, dry_run=dry_run)
    emit(report, as_json, render_merging.merged)


@commands.command()
def unmerge(item: Item, story: StoryName = None, as_json: AsJson = False) -> None:
    """Part an entity from the one it was merged into, or a fact into its wordings."""
    change(story, as_json, lambda opened: opened.unmerge(item))


@commands.command()
def split(
    item: Item,
    aliases: Annotated[
        list[str] | None, typer.Option("--alias", "--wording", help="A name, or a fact's wording, to move.")
    ] = None,
    scenes: Annotated[
        list[str] | None, typer.Option("--scene", metavar="POSITION", help="A scene or chapter to move.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="What to call the new entity.")] = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Move some names or scenes to a new entity, or some wordings to a new fact."""
    change(
        story,
        as_json,
        lambda opened: opened.split(item, aliases=aliases or (), scenes=scenes or (), name=name),
    )
