"""Decisions outlive a new reader, and its reading is a revision of its own."""

from pathlib import Path

import pytest

import kg
from kg.model.errors import ConflictError
from kg.model.progress import Progress
from kg.model.reading import Voice
from kg.reading import pipeline
from kg.runtime import folders
from tests.readers import Finds, use_reader
from tests.stories import markdown, texts

FIRST = '"Come in," said Ilka. She had green eyes and green boots, and she kept bees. "Thanks," said Oren.'
SECOND = '"Help," said Tobin. That night the river took him. Ilka was Oren\'s aunt. "Hush," said Ilka.'
EYES = Finds("Ilka", "green eyes", "has green eyes", "looks", "eye colour", "green")
BOOTS = Finds("Ilka", "green boots", "wears green boots", "looks")
BEES = Finds("Ilka", "kept bees", "keeps bees", "role")
AUNT = Finds("Ilka", "Oren's aunt", "is Oren's aunt", "kinship", "kin", "aunt", "Oren")
WIDE = Finds("Ilka", "had green eyes and green boots", category="looks")
ATTRIBUTES = {"eyes": "eye colour", "hair": "hair colour"}


@pytest.fixture
def read_by(load, monkeypatch):
    """Import with the first reader that is given. Each later one is an upgrade."""
    stories = []

    def read_by(*finds):
        use_reader(monkeypatch, *finds)
        stories[:] = stories or [load(markdown(FIRST, SECOND))]
        return stories[0]

    return read_by


def shown(story):
    view = story.view()
    claims = [claim["text"] for claim in view.export()["claims"]]
    return [*texts(view.facts()), *claims, *(excerpt.words for excerpt in view.excerpts())]


def id_of(story, text):
    view = story.view()
    found = [(fact.text, fact.id) for fact in view.facts()] + [(one.words, one.id) for one in view.excerpts()]
    return dict(found)[text]


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        pytest.param(
            [EYES, BOOTS],
            [Finds("Ilka", "had green eyes", "is emerald-eyed", "description", quote="green eyes"), BOOTS],
            ["wears green boots"],
            id="reworded, refiled and quoted more briefly",
        ),
        pytest.param([EYES, BOOTS], [BOOTS], ["wears green boots"], id="only its neighbour is found"),
        pytest.param([EYES], [BOOTS, BEES], ["wears green boots", "keeps bees"], id="only new neighbours"),
        pytest.param(
            [BEES],
            [Finds("Ilka", "she kept bees", category="past"), WIDE],
            [WIDE.words],
            id="a fact becomes an excerpt",
        ),
        pytest.param(
            [BEES],
            [Finds("Ilka", "kept bees", "is a beekeeper", voice=Voice.SAID)],
            [],
            id="a fact becomes a claim",
        ),
        pytest.param(
            [Finds("Ilka", "kept bees", category="past"), BOOTS],
            [BEES, BOOTS],
            ["wears green boots"],
            id="an excerpt becomes a fact",
        ),
        pytest.param([WIDE, BOOTS], [BOOTS], ["wears green boots"], id="a fact inside a dismissed excerpt"),
        pytest.param(
            [Finds("Tobin", "the river took him", "is dead", "life", "life", "dead")],
            [Finds("Tobin", "That night", "drowned", "life", "life", "dead")],
            [],
            id="the same stake in other words",
        ),
        pytest.param(
            [AUNT],
            [Finds("Oren", "aunt", "is Ilka's nephew", "kinship", "kin", "nephew", "Ilka")],
            [],
            id="told from the other side",
        ),
        pytest.param(
            [AUNT],
            [Finds("Ilka", "Oren's aunt", "is Tobin's aunt", "kinship", "kin", "aunt", "Tobin")],
            ["is Tobin's aunt"],
            id="another party is another statement",
        ),
    ],
)
def test_a_removal_takes_the_same_statement_and_no_other(read_by, old, new, left):
    story = read_by(*old)
    story.remove(id_of(story, old[0].text or old[0].words))
    assert shown(story) == [one.text for one in old[1:]]
    read_by(*new).reread()
    assert (shown(story), story.lapsed()) == (left, [])


def test_a_dismissal_outlives_a_light_edit_but_not_a_change_of_its_words(read_by, load):
    story = read_by(Finds("Ilka", "kept bees"), Finds("Ilka", "kept goats"))
    story.dismiss(id_of(story, "kept bees"))
    load(markdown(FIRST.replace("green boots", "old boots"), SECOND))
    assert (shown(story), story.lapsed()) == ([], [])
    load(markdown(FIRST.replace("bees", "goats"), SECOND))
    assert shown(story) == ["kept goats"]
    assert [lapse.why for lapse in story.lapsed()] == ['nothing is read as "kept bees" any more']


def test_a_promoted_excerpt_is_not_doubled_by_a_reader_that_is_sure_of_it(read_by):
    story = read_by(Finds("Ilka", "kept bees", category="past"))
    story.promote(id_of(story, "kept bees"), "has hives")
    read_by(BEES).reread()
    assert shown(story) == ["has hives"]


def test_what_rests_on_a_fact_stands_when_it_is_no_longer_read(read_by):
    again = Finds("Ilka", "Hush", "keeps bees", "role")
    story = read_by(BEES, again)
    bees = id_of(story, "keeps bees")
    story.apply_retcon(kg.Retcon(kg.RetconKind.REMOVE_FACT, bees))
    need = story.add(kg.DependencyEntry(scene="2", assumption="There is honey", fact=bees)).items[0]
    line, broken = story.to_do()
    read_by(Finds("Ilka", "kept bees", category="role")).reread()
    assert [(one.assumption, one.evidence) for one in story.to_do()] == [
        ("tells that Ilka keeps bees", line.evidence),
        ("Ilka keeps bees", broken.evidence),
    ]
    story.edit(need, assumption="There is mead")
    story.remove(story.to_do()[1].id)
    assert story.to_do() == [line]


def test_one_of_two_slips_in_the_same_sentences_stays_open(load, monkeypatch):
    def looks(part, colour, wording):
        return Finds("Ilka", f"{colour} {part}", wording.format(colour), "looks", ATTRIBUTES[part], colour)

    def reader(eyes, hair):
        colours = (
            ("eyes", "green", eyes),
            ("eyes", "brown", eyes),
            ("hair", "red", hair),
            ("hair", "black", hair),
        )
        use_reader(monkeypatch, *(looks(*one) for one in colours))

    reader("has {} eyes", "has {} hair")
    story = load(
        markdown('"Go," said Ilka. Ilka had green eyes and red hair.', "Ilka had brown eyes and black hair.")
    )
    story.mark_intentional(next(slip.id for slip in story.check().slips if slip.attribute == "eye colour"))
    reader("is {}-eyed", "is {}-haired")
    story.reread()
    assert [slip.attribute for slip in story.check().slips] == ["hair colour"]


def test_reading_again_says_what_changed_and_happens_once(read_by):
    story = read_by(BEES, BOOTS)
    assert (story.needs_rereading(), story.reread().changed) == (False, False)
    read_by(Finds("Ilka", "kept bees", "is a beekeeper"), AUNT, WIDE)
    assert story.reread(dry_run=True).changed
    assert (story.needs_rereading(), shown(story)) == (True, ["wears green boots", "keeps bees"])
    changes = story.reread().changes
    assert (texts(changes.facts_gained), texts(changes.facts_lost)) == (
        ["Ilka is Oren's aunt"],
        ["Ilka wears green boots"],
    )
    assert [change.after.text for change in changes.facts_changed] == ["Ilka is a beekeeper"]
    assert [change.summary for change in story.history()][:-1] == [
        "Read the story again with a new reader: 1 fact gained, 1 lost and 1 changed; "
        "0 entities gained and 0 lost; 1 excerpt in all"
    ]
    assert (story.needs_rereading(), story.reread().changed) == (False, False)


def test_the_first_change_after_an_upgrade_backs_up_the_old_bible(library, read_by, monkeypatch):
    story = read_by(BEES)
    read_by(EYES)
    notices = []
    monkeypatch.setattr(Progress, "notice", lambda _, message: notices.append(message))
    story.save_scene("new", "It rained.")
    assert shown(story) == ["has green eyes"]
    backup = Path(notices[0].partition("before reading it again: ")[2])
    assert backup.parent == folders.home() / "backups"
    library.restore(backup, replace=True)
    assert shown(library.story(story.name)) == ["keeps bees"]


def test_a_new_draft_reports_only_what_its_text_changed(library, read_by):
    story = read_by(BEES)
    read_by(EYES, Finds("Ilka", "rowed", "rows"))
    report = library.import_data(markdown(FIRST, SECOND + " She rowed."), story=story.name)
    assert (texts(report.changes.facts_gained), report.changes.facts_lost) == (["Ilka rows"], ())
    assert [change.kind for change in story.history()] == ["import", "reread", "import"]


def test_an_app_that_saw_the_last_revision_is_not_refused_and_a_refusal_changes_nothing(read_by):
    story = read_by(BEES)
    read_by(EYES)
    with pytest.raises(ConflictError, match="is at revision 1"):
        story.save_scene("new", "It rained.", revision=7)
    assert story.needs_rereading()
    assert story.save_scene("new", "It rained.", revision=1).revision == 3


def test_a_merge_holds_though_the_reader_now_gives_one_side_another_type(read_by, monkeypatch):
    def read(scenes, **options):
        reading = dictated(scenes, **options)
        next(one for one in reading.entities.values() if "Tobin" in one.names).type = kg.EntityType.ITEM
        return reading

    story = read_by(BEES)
    story.merge("Tobin", into="Oren")
    read_by(EYES)
    dictated = pipeline.read
    monkeypatch.setattr(pipeline, "read", read)
    story.reread()
    assert story.view().entity("Tobin").name == "Oren"
