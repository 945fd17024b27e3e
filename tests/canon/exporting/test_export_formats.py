"""The exports that people read or take elsewhere."""

import csv
import io
import re
import uuid
from pathlib import PurePosixPath

import pytest
import yaml
from markdown_it import MarkdownIt
from pathvalidate import is_valid_filename
from typer.testing import CliRunner

from kg.canon.exporting.saving import Export
from kg.cli.app import app
from kg.formats.exports.escaping import NoteNames, paragraphs
from kg.model.errors import BadInputError, ConflictError
from tests.stories import chapters

FORMATS = ["lorebook", "markdown", "obsidian", "csv"]
FORMULA = '=HYPERLINK("x")'
AWKWARD_NAMES = [
    "../../up",
    "CON",
    "nul.tar.gz",
    "a/b",
    "A\\B",
    "Zoë",
    "ZOE\u0308",
    "...",
    "x]] [[y",
    "é" * 400,
]


@pytest.fixture(scope="module")
def story(library):
    file = {
        "chapters": chapters(
            'Ilka had green eyes. Ilka opened the door.\n\n"The well is dry," Tobin said to Ilka.',
            "Oren stood alone in the barn. Oren had red hair.",
            "Ilka had brown eyes. Ilka smiled at Oren. Vesna had grey eyes. Vesna smiled.",
        ),
        "entities": [
            {"name": "Tobin", "synopsis": "He sells the town.", "told": 2},
            {"name": "Karn", "type": "location", "synopsis": FORMULA, "background": True},
            {"name": "Bell", "type": "item", "told": 1},
            {"name": "Iron Key", "type": "item", "aliases": ["Doombringer"]},
        ],
        "facts": [
            {"entity": "Ilka", "text": "is the traitor"},
            {"entity": "Bell", "text": "is held by Tobin", "evidence": [{"quote": "The well is dry"}]},
            {"entity": "Bell", "text": "is held by Ilka", "evidence": [{"quote": "Ilka smiled at Oren."}]},
            {"entity": "Tobin", "text": "is Ilka's brother", "background": True},
        ],
    }
    name = library.import_data(file, story=f"test-{uuid.uuid4().hex[:8]}").story
    yield library.story(name)
    library.delete(name)


def found_in(export, *wanted):
    return [one for one in wanted if one in str(export.files)]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_holds_nothing_later_or_private(story, format):
    told = ["green eyes", "Karn", "sells the town", "red hair", "brown eyes", "Vesna", "traitor"]
    assert found_in(story.view().export_as(format), *told) == told
    assert found_in(story.view(1).export_as(format), *told, "Oren", "Doombringer") == told[:2]
    assert found_in(story.view(2).export_as(format), *told, "Doombringer") == told[:4]


@pytest.mark.parametrize("format", [*FORMATS, "json"])
def test_an_export_for_a_character_holds_what_they_met_and_the_background(story, format):
    export = story.view().export_as(format, character="Ilka")
    hidden = ["red hair", "sells the town", "traitor", "Iron Key"]
    assert found_in(export, "brother", "Karn", *hidden) == ["brother", "Karn"]


def test_a_thing_has_one_holder_at_a_time(story):
    assert "is held by Tobin, until Chapter 3" in story.view().export_as("markdown").text
    for_ilka = story.view().export_as("markdown", character="Ilka")
    assert found_in(for_ilka, "held by Tobin", "held by Ilka") == ["held by Ilka"]


def test_the_bible_cites_its_facts_and_lists_what_clashes(story):
    text = story.view().export_as("markdown").text
    assert "- has red hair — “Oren had red hair.” (Chapter 2)" in text
    assert "Ilka had brown eyes." in text.partition("## Continuity")[2]


def test_every_link_in_a_vault_leads_to_a_note(story):
    files = story.view().export_as("obsidian").files
    links = set(re.findall(r"\[\[(.*?)]]", "".join(files.values())))
    assert links == {PurePosixPath(path).stem for path in files} - {"Story bible"}
    assert "is [[Ilka]]'s brother" in files["Characters/Tobin.md"]
    front_matter = yaml.safe_load(files["Items/Iron Key.md"].split("---")[1])
    assert front_matter == {"type": "item", "aliases": ["Doombringer"]}


def test_a_table_runs_no_formula_and_imports_as_the_same_text(library, story, story_name):
    text = story.view().export_as("csv").text
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(text))}
    assert rows["Karn"]["Description"] == f"'{FORMULA}"
    library.import_data(text, story=story_name, name="bible.csv")
    karn = library.story(story_name).view().entity("Karn")
    assert (karn.type, karn.note, karn.properties) == ("location", FORMULA, {})


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &lt; &#60;",
        "![x](http://localhost/x.png) [[note]] <http://localhost>",
        "# Heading\n- item\n1. item\n> quote\n---\n===\n```\n~~~",
        "**a** _b_ `c` \\",
        "a | b\n:-- | --",
        "[label]: /target",
    ],
)
def test_a_writers_words_stay_text_in_markdown(text):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(paragraphs(text))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert {child.type for child in tokens[1].children} <= {"text", "hardbreak"}
    assert "".join(child.content or "\n" for child in tokens[1].children) == text


def test_note_names_are_valid_and_distinct_on_every_disk():
    names = NoteNames()
    stems = [names.claim(name) for name in AWKWARD_NAMES * 2]
    assert len({stem.casefold() for stem in stems}) == len(stems)
    for stem in stems:
        assert is_valid_filename(f"{stem}.md", platform="universal")
        assert not re.search(r"^\.|[\[\]#|^]|^(?i:con|nul)(?:\.|$)", stem)


def vault(**notes):
    return Export({f"Notes/{name}.md": text for name, text in notes.items()}, is_folder=True)


def notes_in(folder):
    return {path.stem: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_saving_again_replaces_the_last_export_and_nothing_else(tmp_path):
    vault(kept="1", later="spoiler", edited="1").save(tmp_path)
    (tmp_path / "Notes/mine.md").write_text("mine")
    (tmp_path / "Notes/edited.md").write_text("my words")
    assert [path.name for path in vault(kept="2").save(tmp_path)] == ["edited.md"]
    after = {"kept": "2", "mine": "mine", "edited": "my words"}
    assert notes_in(tmp_path) == after
    for name, why in (("mine", "was not made by an export"), ("edited", "has been edited")):
        with pytest.raises(ConflictError, match=why):
            vault(kept="3", **{name: "new"}).save(tmp_path)
    assert notes_in(tmp_path) == after


def test_saving_does_not_follow_a_link_out_of_the_folder(tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "outside").mkdir()
    (tmp_path / "vault/Notes").symlink_to(tmp_path / "outside")
    with pytest.raises(ConflictError, match="leads out"):
        vault(a="1").save(tmp_path / "vault")
    assert notes_in(tmp_path / "outside") == {}


def test_the_command_writes_to_a_file_or_to_standard_output(story, tmp_path):
    def export(*arguments):
        return CliRunner().invoke(app, ["export", "--story", story.name, "--at", "1", "--format", *arguments])

    assert export("csv", "-o", str(tmp_path / "a.csv")).exit_code == 0
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + export("csv").stdout_bytes
    (tmp_path / "draft.md").write_text("my novel")
    assert isinstance(export("markdown", "-o", str(tmp_path / "draft.md")).exception, ConflictError)
    for arguments, fix in ((["obsidian"], "-o FOLDER"), (["pdf"], "lorebook, markdown")):
        error = export(*arguments).exception
        assert isinstance(error, BadInputError)
        assert fix in str(error)
