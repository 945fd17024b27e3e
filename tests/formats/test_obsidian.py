import pytest

from kg.canon.importing.incoming import load_paths
from kg.formats.manuscripts import read_manuscript
from tests.formats.projects import RAIN, longform, texts, written, zipped

NOTES = {
    "People/Zoë.md": '---\naliases: Zo, The Ferrywoman\nhome town: "[[Places/Karn]]"\n---\n'
    "# Zoë\n> [!note]\n> ```dataview\n> LIST FROM [[Oar]]\n\n"
    "She owes [[The Guild#Dues|them]] and [[Nobody]].\n"
    "**Age** | `INPUT[age]`\n## Empty\n",
    "Places/Karn.md": "Home of [[Zo]]. ![[map.png]] %%Secret.%%",
    "The Guild.md": "---\ntags:\n  - '#Organization'\n---\n",
    "Oar.md": "---\ntype: artifact\nowner: [[Zoë]]\n---\nAsh wood.",
    "Templates/Person.md": "---\ntype: character\n---\n",
}


def entries(folder):
    [(_, file)] = load_paths([folder]).files
    return file


def test_notes_are_entities_and_links_are_facts(tmp_path):
    file = entries(written(tmp_path, NOTES))
    assert [(e.name, e.type, e.aliases, e.synopsis) for e in file.entities] == [
        ("Oar", "item", (), "Ash wood."),
        ("Zoë", "character", ("Zo", "The Ferrywoman"), "She owes them and Nobody."),
        ("Karn", "location", (), "Home of Zo."),
        ("The Guild", "faction", (), None),
    ]
    names = {entity.id: entity.name for entity in file.entities}
    assert [(names[fact.entity], fact.text, names[fact.other]) for fact in file.facts] == [
        ("Oar", "is linked to Zoë (owner)", "Zoë"),
        ("Zoë", "is linked to Karn (home town)", "Karn"),
        ("Zoë", "is linked to The Guild", "The Guild"),
        ("Karn", "is linked to Zoë", "Zoë"),
    ]


@pytest.mark.parametrize("given", ["", "Book/Index.md"])
def test_longform_gives_the_order(tmp_path, given):
    files = {f"Book/text/{name}.md": f"{name} came." for name in ("007", "Dawn", "No", "scrap")}
    written(tmp_path, files | {"Book/Index.md": longform("[No, [[Dawn]], 007]", "text"), "Book/No.md": RAIN})
    assert texts(read_manuscript([tmp_path / given])) == [
        ("No", ["No came.", "Dawn came."]),
        ("007", ["007 came."]),
    ]


def test_one_draft_is_read_and_notes_join_it(tmp_path):
    drafts = {
        f"Draft {n}/{name}": text
        for n in (1, 2)
        for name, text in {"Index.md": longform("[a]"), "a.md": f"Try {n}."}.items()
    }
    written(tmp_path, NOTES | drafts | {"Draft 2/manuscript.md": "Try 2."})
    manuscript = read_manuscript([tmp_path])
    assert texts(manuscript) == [("a", ["Try 2."])]
    assert [notice.rpartition(": ")[2] for notice in manuscript.notices] == [
        "Draft 1/Index.md.",
        "Draft 2/manuscript.md.",
    ]
    assert len(entries(tmp_path).entities) == 4


@pytest.mark.parametrize(
    "names", [("01 Ford", "02 Mill"), ("Chapter 1", "Chapter 2"), ("Manuscript/a", "Manuscript/b")]
)
@pytest.mark.parametrize("notes", [{}, NOTES])
def test_chapters_with_wikilinks_stay_chapters(tmp_path, names, notes):
    written(tmp_path, notes | {f"{name}.md": "[[Zoë]] shut the gate." for name in names})
    assert [scenes for _, scenes in texts(read_manuscript([tmp_path]))] == [["Zoë shut the gate."]] * 2


@pytest.mark.parametrize("front_matter", ["aliases: [a", "a: &x [b]\naliases: *x"])
def test_front_matter_that_cannot_be_read_gets_a_notice(tmp_path, front_matter):
    written(tmp_path, NOTES | {"Weir.md": f"---\n{front_matter}\n---\nStone."})
    assert load_paths([tmp_path]).notices[0].endswith("not plain, valid YAML: Weir.md.")


def test_a_vault_is_imported_with_namesakes_kept_apart(library, story_name):
    library.import_data(
        zipped(NOTES | {"Lore/-1.md": "[[1]]", "Lore/1.md": ""}), story=story_name, name="vault.zip"
    )
    view = library.story(story_name).view()
    assert sorted(entity.name for entity in view.entities()) == ["-1", "1", "Karn", "Oar", "The Guild", "Zoë"]
    assert "is linked to The Guild" in [fact.text for fact in view.facts("Zo")]


def test_a_longform_index_that_lists_no_scenes_takes_the_notes_beside_it(tmp_path):
    index = longform("[]\n  ignoredFiles: ['Scrap*']")
    notes = dict.fromkeys(["Two.md", "Three.md", "Scraps.md"], RAIN) | {"Oar.md": NOTES["Oar.md"]}
    manuscript = read_manuscript([written(tmp_path, notes | {"Index.md": index})])
    assert texts(manuscript) == [("Two", [RAIN]), ("Three", [RAIN])]
    assert any(notice.endswith("in this order: Two, Three.") for notice in manuscript.notices)
