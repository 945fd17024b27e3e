"""An import goes where the author meant, keeps the ids, and asks before what looks like a mistake."""

from pathlib import Path

import pytest

from kg.canon.base.drafts import Draft
from kg.canon.importing.confirming import displaced_entities
from kg.canon.importing.old_names import with_current_names
from kg.canon.revisions.book_order import restored, with_new_book
from kg.formats.lore.surname_first import given_name_first
from kg.model.decisions import Decision
from kg.model.entries import EntityEntry, FactEntry
from kg.model.errors import NeedsConfirmationError
from kg.model.manuscript import ChapterText
from tests.stories import markdown, texts

FAULTS = Path(__file__).parents[1] / "revisions" / "decision_faults"
QUAY = (FAULTS / "quay.md").read_text()


def ids(story):
    return {one.id for one in (*story.view().entities(), *story.view().facts())}


@pytest.mark.parametrize("table", ["cast-after-manuscript.csv", "surname-first.csv"])
def test_a_table_describes_the_entity_that_was_read(library, load, table):
    story = load(QUAY)
    before = ids(story)
    changes = library.import_files(FAULTS / table, story=story.name).changes
    assert not (changes.entities_gained or changes.entities_lost or changes.facts_lost)
    assert texts(changes.facts_gained) == ["Nessa Harrow has brown eyes"]
    assert texts(changes.entries_changed) == ['Nessa Harrow: Eyes "brown"']
    assert (len(ids(story) - before), before - ids(story), len(story.check().slips)) == (1, set(), 1)
    assert story.diff() == changes
    assert not library.import_files(FAULTS / table, story=story.name).changed


def test_an_entity_that_two_files_describe_keeps_its_id_when_one_changes(library, load):
    story = load(QUAY)
    nessa = story.view().entity("Nessa").id
    for name, rank in (("cast.csv", "mate"), ("more.csv", "cook"), ("cast.csv", "captain")):
        library.import_data(f"Name,Rank\nNessa Harrow,{rank}\n", story=story.name, name=name)
        assert story.view().entity("Nessa").id == nessa


@pytest.mark.parametrize(
    ("listed", "name"),
    [
        ("Harrow, Nessa", "Nessa Harrow"),
        ("HARROW, Nessa J.", "Nessa J. Harrow"),
        ("van Dyke, Dr. Jan", "Dr. Jan van Dyke"),
        ("Lloyd George, David", "David Lloyd George"),
        ("Ash, Tom, Jr.", "Tom Ash Jr."),
        *(
            (name, name)
            for name in ("Tom Ash, Jr.", "Aldric, Prince of Karn", "Oren, the miller", "Nessa Harrow, Pilot")
        ),
    ],
)
def test_a_name_that_is_listed_surname_first(listed, name):
    assert given_name_first(listed) == name


def test_notes_on_another_story_ask_first_and_take_nobodys_lines(library, load):
    story = load(QUAY.replace("Corwin shrugged", "Corwin Marrack shrugged").replace("Corwin", "Abel"))
    for name in ("other-lorebook.json", "bank.csv"):
        with pytest.raises(NeedsConfirmationError, match=r"little to do with.*--yes"):
            library.import_files(FAULTS / name, story=story.name)
    changes = library.import_files(FAULTS / "other-lorebook.json", story=story.name, force=True).changes
    assert {one.name for one in changes.entities_gained} == {"Abel Stone", "Zorg"}
    assert story.view().speech(1)[0].speaker.name == "Abel Marrack"


def test_notes_keep_their_setting_and_are_not_replaced_by_a_namesake(library, load, tmp_path):
    story = load(QUAY)
    first, second = tmp_path / "cast.csv", tmp_path / "other" / "cast.csv"
    second.parent.mkdir()
    first.write_text("Name,Hair\nNessa,red\nCorwin,black\n")
    library.import_files(first, story=story.name, background=True)
    first.write_text("Name,Hair\nNessa,red\nCorwin,grey\n")
    library.import_files(first, story=story.name)
    assert texts(story.view(1).facts("Corwin"))[0] == "has grey hair"
    second.write_text("Name,Hair\nNessa,red\n")
    with pytest.raises(NeedsConfirmationError, match=r"remove the entries of Corwin.*--source"):
        library.import_files(second, story=story.name)
    library.import_files(first, story=story.name, background=False)
    assert "has grey hair" not in texts(story.view(1).facts("Corwin"))


def test_a_draft_under_another_file_name_finds_its_story(library, story_name):
    first = markdown(
        *(f"Then came {story_name[5:]} barge number {n} down the long grey water." for n in range(8))
    )
    library.import_data(first, story=story_name, name="mill.md")
    report = library.import_data(first.replace("number 3", "three") + " It rained.", name="mill-v2.md")
    assert (report.story, report.sources) == (story_name, ("mill",))
    assert "new draft of" in report.notices[0]


def test_books_keep_their_order_through_undo_and_can_be_ordered(load):
    load(markdown("mark two, the longer book."), source="Book 2")
    story = load(markdown("mark one."), source="Book 1")
    assert story.books() == ["Book 1", "Book 2"]
    ordered = story.order_books(["book 2", "Book 1"])
    with pytest.raises(NeedsConfirmationError, match=r"5 of the story's 7 words.*--yes"):
        story.undo(1)
    story.undo(story.undo(1, force=True).revision)
    assert story.books() == ["Book 2", "Book 1"]
    story.undo(ordered.revision)
    assert story.books() == ["Book 1", "Book 2"]


@pytest.mark.parametrize(
    "order",
    [["Book One", "book-two", "III"], ["saga1", "saga2", "saga10"], ["01 Salt", "02 Iron", "03 Ash"]],
)
def test_a_numbered_book_goes_in_its_place(order):
    book = Draft((ChapterText("", ()),))
    assert with_new_book({order[0]: book, order[2]: book}, order[1], book) == order


def test_undoing_an_import_keeps_a_later_change_of_order():
    assert restored(["b", "a", "c"], before=["a", "b"], after=["a", "b", "c"]) == ["b", "a", "c"]


def test_notes_with_a_name_that_was_changed_since_do_not_bring_it_back(library, load):
    story = load(QUAY)

    def import_cast(hair):
        table = f"Name,Hair,Description\nNessa Harrow,{hair},Nessa keeps the quay.\n"
        return library.import_data(table, story=story.name, name="cast.csv")

    import_cast("red")
    cast = {one.id for one in story.view().entities()}
    load(QUAY.replace("Nessa", "Ysolde"))
    assert not import_cast("red").changed
    load(QUAY.replace("Nessa", "Maud"))
    assert "has since changed" in import_cast("black").notices[-1]
    view = story.view()
    assert ({one.id for one in view.entities()}, view.entity("Maud").note) == (cast, "Maud keeps the quay.")
    assert "has black hair" in texts(view.facts("Maud"))


@pytest.mark.parametrize(
    ("entered", "text", "expected"),
    [
        (["Nessa"], "Maud ran.", ["Maud"]),
        (["Nessa", "Maud"], "Maud ran.", ["Nessa", "Maud"]),
        (["Nessa"], "Maud met Nessa.", ["Nessa"]),
    ],
)
def test_an_old_name_stays_where_it_means_someone_else(entered, text, expected):
    entries = [EntityEntry(name=name) for name in entered]
    history = [{"Nessa": "Ysolde"}, {"Ysolde": "Maud"}]
    assert [one.name for one in with_current_names(entries, history, [text])] == expected


def test_a_file_of_facts_is_not_replaced_by_a_namesake():
    standing = [Decision("r1", FactEntry(entity="Bram", text="whistles"), "facts")]
    assert displaced_entities([FactEntry(entity="Odile", text="hums")], standing, None) == ["Bram"]
    assert displaced_entities([FactEntry(entity="Bram", text="hums")], standing, None) == []
