"""The data of the pages for revising and importing. They use the whole story, spoilers and all."""

import json
from collections.abc import Callable

from kg.canon.retcons.report_text import form_text
from kg.canon.story import Story
from kg.canon.views import facts, profiles, ranking, time_travel
from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.model.bible import Citation, Profile
from kg.model.errors import BadInputError, LoregraphError
from kg.model.merging import Candidate, CandidateKind
from kg.model.retcon import Retcon, RetconKind
from kg.model.slips import DEFAULT_CONFIDENCE, PASSAGE_SCENE
from kg.model.text import listed, sentence, shorten
from kg.web.addresses import Query
from kg.web.choices import Choice, position_choices
from kg.web.messages import without_command_line_advice
from kg.web.model_page import model_page
from kg.web.rendering import Context, grouped

_CANDIDATES_AT_ONCE = 12
_MAX_FACT_CHOICES = 300
_LONGEST_CHOICE = 80
_ON_A_FACT = (RetconKind.CHANGE_FACT, RetconKind.REMOVE_FACT)
_ON_A_SCENE = (RetconKind.CUT_SCENE, RetconKind.MOVE_SCENE)


def review(story: Story, query: Query) -> Context:
    pending = story.candidates()
    shown = pending[:_CANDIDATES_AT_ONCE]
    return {
        "report": story.check(0 if query.get("unsure") else DEFAULT_CONFIDENCE),
        "candidates": story.read(
            ViewOptions(), lambda view_filter: [(one, _sides(view_filter, one)) for one in shown]
        ),
        "pending": len(pending),
    }


def _sides(view_filter: ViewFilter, candidate: Candidate) -> list[tuple[Profile | None, Citation | None]]:
    """For each side, its profile if it is an entity, and its first quote."""
    keys = (candidate.a.id, candidate.b.id)
    if candidate.kind is CandidateKind.FACT:
        told = facts.facts_about(view_filter, [candidate.subject.id] if candidate.subject else [], ended=True)
        quotes = {fact.id: fact.evidence[0] for fact in told if fact.evidence}
        return [(None, quotes.get(key)) for key in keys]
    return [
        (
            profiles.profile(view_filter, key),
            next(
                (entry.evidence for entry in time_travel.timeline(view_filter, key) if entry.evidence), None
            ),
        )
        for key in keys
    ]


def passage(story: Story, query: Query, form: Query | None = None) -> Context:
    """With a posted form, it checks the passage. The text stays on the page, even if it is refused."""
    text, after = (form.get("text", ""), form.get("after") or None) if form else ("", None)
    try:
        report, problem = story.check_passage(text, after=after) if form else None, None
    except LoregraphError as error:
        report, problem = None, without_command_line_advice(str(error))
    return {
        "text": text,
        "after": after,
        "report": report,
        "problem": problem,
        "passage_scene": PASSAGE_SCENE,
        "positions": story.read(ViewOptions(), lambda view_filter: list(position_choices(view_filter))),
    }


def what_if(story: Story, query: Query) -> Context:
    retcon = retcon_of(query)
    return {
        "retcon": retcon,
        "report": story.preview_retcon(retcon) if retcon.target else None,
        "targets": story.read(ViewOptions(), lambda view_filter: _targets(view_filter, retcon)),
        "positions": story.read(ViewOptions(), lambda view_filter: list(position_choices(view_filter))),
        "to_do": len(story.to_do()),
        "form_text": form_text,
    }


def retcon_of(query: Query) -> Retcon:
    kind = query.get("kind") or RetconKind.KILL
    if kind not in list(RetconKind):
        raise BadInputError(f'There is no retcon called "{kind}". Use {listed(RetconKind, "or")}.')
    since, to, beside = (query.get(key) or None for key in ("since", "to", "beside"))
    before, after = (beside, None) if query.get("side") == "before" else (None, beside)
    return Retcon(
        RetconKind(kind), query.get("thing", "").strip() or query.get("target", ""), since, to, before, after
    )


def _targets(view_filter: ViewFilter, retcon: Retcon) -> list[Choice]:
    if retcon.kind in _ON_A_SCENE:
        return list(position_choices(view_filter))
    if retcon.kind not in _ON_A_FACT:
        return [(entity.id, entity.name) for entity in view_filter.cast.entities.values()]
    ranked = ranking.ranked(facts.facts_about(view_filter, view_filter.cast.entities, ended=True))
    offered = (fact for n, fact in enumerate(ranked) if n < _MAX_FACT_CHOICES or fact.id == retcon.target)
    choices = ((f.id, shorten(sentence(f.entity.name, f.text), _LONGEST_CHOICE)) for f in offered)
    return sorted(choices, key=lambda choice: choice[1])


def to_do(story: Story, query: Query) -> Context:
    """By retcon, and then by scene."""
    retcons = grouped(story.to_do(), lambda need: need.broken_by)
    return {"retcons": {name: grouped(needs, lambda need: need.position) for name, needs in retcons.items()}}


def drafts(story: Story, query: Query) -> Context:
    history = story.history()
    imports = [change for change in history if json.loads(change.after)["drafts"]]
    chosen = next((change for change in imports if str(change.revision) == query.get("draft")), None)
    shown = chosen or next(iter(imports), None)
    # The first draft has none before it: all of it would be listed as new.
    comparable = imports[:-1]
    return {
        "history": history,
        "comparable": comparable,
        "shown": shown,
        "changes": story.diff(after=shown.revision) if shown and shown in comparable else None,
        "outdated": story.needs_rereading(),
        "lapsed": story.lapsed(),
        "books": story.books(),
    }


PAGES: dict[str, Callable[[Story, Query], Context]] = {
    "review": review,
    "passage": passage,
    "model": model_page,
    "what-if": what_if,
    "to-do": to_do,
    "drafts": drafts,
}
