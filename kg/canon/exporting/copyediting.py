"""Gather what the Word and Markdown exports have for a copy editor."""

from collections import defaultdict

from kg.canon.concordance.quantities import quantities_of
from kg.canon.concordance.strips import mention_strips
from kg.canon.concordance.voices import forms_of_address
from kg.canon.first_look.items import first_look
from kg.canon.style.breaches import find_breaches
from kg.canon.style.sheet import style_sheet
from kg.canon.summaries.scene_summaries import outline, story_timeline
from kg.canon.threads.loose_threads import loose_threads
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import synopsis
from kg.canon.views.view_filter import ViewFilter
from kg.formats.exports.style_sheet import write
from kg.model.errors import BadInputError
from kg.model.style import CopyeditExport


def copyedit_export(view_filter: ViewFilter) -> CopyeditExport:
    return CopyeditExport(
        story=view_filter.story.name,
        position=view_filter.position,
        sheet=style_sheet(view_filter),
        breaches=find_breaches(view_filter),
        strips=mention_strips(view_filter),
        forms=forms_of_address(view_filter),
        quantities=quantities_of(view_filter),
        outline=outline(view_filter),
        timeline=story_timeline(view_filter),
        threads=loose_threads(view_filter),
        first_look=first_look(view_filter),
    )


def write_style_sheet(view_filter: ViewFilter, character: str | None) -> dict[str, bytes]:
    if character:
        raise BadInputError("A style sheet is drawn from the whole text, so it cannot be for one character.")
    entities = view_filter.cast.entities
    facts = defaultdict(list)
    for fact in facts_about(view_filter, entities):
        facts[fact.entity.id].append(fact)
    synopses = {key: synopsis(entity, facts[key]) for key, entity in entities.items()}
    return write(copyedit_export(view_filter), synopses)
