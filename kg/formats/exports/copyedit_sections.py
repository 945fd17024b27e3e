"""The copy editor's lists as plain text, which the Word and Markdown exports each lay out."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from kg.model.bible import Citation, Named, Position
from kg.model.concordance import Hit, text_strip
from kg.model.first_look import LOOK_HEADINGS
from kg.model.style import CopyeditExport, ListedName
from kg.model.summaries import SceneSummary
from kg.model.text import counted, listed, shorten
from kg.model.threads import THREAD_HEADINGS
from kg.model.vocabulary import EntityType

# A headword, which is set in bold, and what is said of it.
Entry = tuple[str, str]
# A heading and its entries. One with no entries is left out.
Section = tuple[str, list[Entry]]

_LONGEST_QUOTE = 300
_NAME_HEADINGS = {
    EntityType.CHARACTER: "Characters",
    EntityType.LOCATION: "Places",
    EntityType.FACTION: "Groups",
    EntityType.ITEM: "Objects",
    EntityType.EVENT: "Events",
    EntityType.LORE: "Lore",
}


def word_sections(export: CopyeditExport) -> Iterator[Section]:
    sheet = export.sheet
    yield "The author’s rules", [(rule.text, rule.reason or "") for rule in sheet.rules]
    yield (
        "Breaches",
        [(one.hit.words, f"{one.rule.text}: {_cited(one.hit.evidence)}") for one in export.breaches],
    )
    for kind, group in groupby(sheet.variants, lambda one: one.kind):
        entries = [
            (
                " / ".join(form.words for form in one.forms),
                "; ".join(f"{form.words}: {_uses(form.count, form.first)}" for form in one.forms),
            )
            for one in group
        ]
        yield f"Written in two ways: {kind}", entries
    yield "Invented and unusual words", [(w.words, _uses(w.count, w.first)) for w in sheet.invented]


def name_sections(export: CopyeditExport, synopses: Mapping[str, str]) -> Iterator[Section]:
    """`synopses` are by entity id."""
    for entity_type, heading in _NAME_HEADINGS.items():
        names = (one for one in export.sheet.names if one.entity.type is entity_type)
        yield heading, [_name(one, synopses.get(one.entity.id, "")) for one in names]


def thread_sections(export: CopyeditExport) -> Iterator[Section]:
    for kind, threads in groupby(export.threads, lambda one: one.kind):
        entries = [(one.entity.name, " ".join((one.text, *map(_cited, one.evidence)))) for one in threads]
        yield THREAD_HEADINGS[kind], entries


def first_look_sections(export: CopyeditExport) -> Iterator[Section]:
    for kind, items in groupby(export.first_look, lambda one: one.kind):
        yield LOOK_HEADINGS[kind], [(one.text, "(confirmed)" * one.confirmed) for one in items]


def strips(export: CopyeditExport) -> list[Entry]:
    return [(one.entity.name, text_strip(one.chapters)) for one in export.strips]


def forms_of_address(export: CopyeditExport) -> list[Entry]:
    return [
        (
            f"{speaker.name} to {addressee.name}",
            "; ".join(f"“{f.words}”{' (guessed)' * f.guessed}: {_uses(f.count, f.first)}" for f in forms),
        )
        for (speaker, addressee), forms in groupby(export.forms, lambda form: (form.speaker, form.addressee))
    ]


def numbers(export: CopyeditExport) -> list[Entry]:
    return [(f"{one.entity.name}: {one.hit.words}", _cited(one.hit.evidence)) for one in export.quantities]


def outline(export: CopyeditExport) -> list[Entry]:
    def entry(scene: SceneSummary) -> Entry:
        people_and_places = {
            "viewpoint": _names([scene.viewpoint] if scene.viewpoint else []),
            "present": _names(scene.present),
            "places named" if scene.places_guessed else "where": _names(scene.places),
        }
        notes = [f"{label}: {names}" for label, names in people_and_places.items() if names]
        return _scene(scene, [counted(scene.words, "word"), *notes], scene.summary)

    return list(map(entry, export.outline))


def timeline(export: CopyeditExport, *, brief: bool = False) -> list[Entry]:
    """With `brief`, each scene has only its headline."""
    return [
        _scene(scene, [], scene.headline.text if brief and scene.headline else scene.summary)
        for scene in export.timeline
    ]


def _scene(scene: SceneSummary, first_notes: list[str], text: str) -> Entry:
    notes = [*first_notes, *(time.quote for time in scene.times)]
    notes += ["told out of order"] * scene.out_of_order + ["changed since this summary"] * scene.outdated
    return scene.position.label, f"({'; '.join(notes)}) {text}" if notes else text


def _name(name: ListedName, synopsis: str) -> Entry:
    also = f"Also {listed(name.entity.aliases)}." if name.entity.aliases else ""
    first = f"First in {_place(name.first.position, name.first.line)}." if name.first else ""
    return name.entity.name, " ".join(filter(None, (also, synopsis, first)))


def _names(entities: Iterable[Named]) -> str:
    return ", ".join(one.name for one in entities)


def _uses(count: int, first: Hit) -> str:
    return f"{counted(count, 'use')}, first in {_place(first.position, first.line)}"


def _cited(citation: Citation) -> str:
    return f"“{shorten(citation.quote, _LONGEST_QUOTE)}” ({_place(citation.position, citation.line)})"


def _place(position: Position, line: int | None) -> str:
    return position.label.rstrip(".") + (f", line {line}" if line else "")
