"""The lines that a retcon would make the author rewrite, and the questions that ask for them."""

import pytest

from kg import LoregraphError, Retcon
from kg import RetconKind as Kind
from kg.canon.ask.what_ifs import retcon_asked, what_if
from kg.canon.views.view_filter import ViewOptions
from tests.stories import markdown

PROSE = [
    "Nora Pike got off the bus in Selby. She had red hair. "
    '"I have a tin whistle," Nora said. '
    "She lost her house key.",
    'Mrs. Lamb looked up. "Can you get up at four?" she asked.\n\n'
    "Mrs. Lamb hired Nora on the spot as her assistant at the bakery, and gave her a brass key.",
    "Nora worked the early shift. She kneaded dough until her wrists ached, and Mrs. Lamb showed her how to "
    "slash the loaves.\n\nThe key stuck in the lock.",
    "Nora served the customers and counted the till, and on Friday she was paid her wages.\n\n"
    "Flour had settled in Nora's coppery hair. The sign said NORA PIKE. She played the whistle.",
    'Tom Pike mended a fence. "It will rain," said Tom. Tom began to whistle.',
]


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(markdown(*PROSE))


@pytest.fixture(scope="module")
def whole(story):
    return story.view_filter(ViewOptions())


def lines(report):
    return {line.evidence.quote: line for scene in report.scenes for line in scene.lines}


def chapters(report):
    return sorted(scene.position.chapter for scene in report.scenes)


def test_a_thing_is_found_by_its_noun_but_not_as_a_verb_or_another_compound(story):
    key = lines(story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "the brass key")))
    assert "The key stuck in the lock." in key
    assert any("gave her a brass key" in quote and not line.likely for quote, line in key.items())
    assert "She lost her house key." not in key
    assert chapters(story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "the tin whistle"))) == [1, 4]


def test_deleting_someone_lists_each_sentence_once_and_counts_a_paragraph_as_one_use(story):
    report = story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "Tom"))
    [scene] = report.scenes
    assert [line.kind for line in scene.lines] == ["assumes", "speaks", "appears"]
    assert report.severity == "low"


def test_a_title_that_only_one_character_bears_is_a_likely_mention(load):
    story = load(
        markdown('"Sit," said my uncle Quarles. Quarles coughed.', "It rained.", "My uncle was late.")
    )
    assert chapters(story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "Quarles"))) == [1, 3]


def test_cut_and_delete_each_take_a_person_or_a_chapter(story):
    assert story.preview_retcon(Retcon(Kind.CUT_SCENE, "Tom")).description == "Delete Tom Pike"
    assert story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "chapter 5")).description == "Cut Chapter 5"


def test_moving_a_hiring_after_the_work(story):
    report = story.preview_retcon(Retcon(Kind.MOVE_SCENE, "2", after=4))
    assert chapters(report) == [3, 4]
    [paid] = [line for quote, line in lines(report).items() if "wages" in quote]
    assert "hired Nora" in paid.source.quote
    assert chapters(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "5", before=2))) == []


def test_cutting_a_chapter_finds_who_is_then_never_introduced(story):
    found = lines(story.preview_retcon(Retcon(Kind.CUT_SCENE, "2"))).values()
    [lamb] = [line for line in found if line.reason == "Mrs. Lamb has not been introduced"]
    assert (lamb.evidence.position.chapter, lamb.source.quote) == (3, "Mrs. Lamb looked up.")


def test_changing_a_trait_finds_each_place_that_shows_it(story):
    found = lines(story.preview_retcon(Retcon(Kind.SUPPOSE, "Nora has black hair")))
    assert set(found) == {"She had red hair.", "Flour had settled in Nora's coppery hair."}


def test_finding_no_line_is_not_called_harmless(whole):
    [line] = what_if(whole, "What if the moon were nearer?")
    assert "No sign was found" in line.text
    assert "can be missed" in line.text


def test_a_rename_has_every_form(story):
    report = story.preview_retcon(Retcon(Kind.RENAME, "nora", to="Edith"))
    assert {form.old: form.new for form in report.forms}.items() >= {
        "Nora": "Edith",
        "Nora Pike": "Edith Pike",
    }.items()
    rewritten = {line.rewritten for line in lines(report).values()}
    assert {"The sign said EDITH PIKE.", "Flour had settled in Edith's coppery hair."} <= rewritten
    assert len(rewritten) == " ".join(PROSE).lower().count("nora")


def test_a_new_surname_leaves_the_first_name_and_points_out_who_shares_it(story):
    report = story.preview_retcon(Retcon(Kind.RENAME, "Nora Pike", to="Nora Webb"))
    assert {quote: line.rewritten for quote, line in lines(report).items()} == {
        "Nora Pike got off the bus in Selby.": "Nora Webb got off the bus in Selby.",
        "The sign said NORA PIKE.": "The sign said NORA WEBB.",
        "Tom Pike mended a fence.": None,
    }
    assert [form.bearer.name for form in report.forms if form.bearer] == ["Tom Pike"]
    assert "already a name of Tom Pike" in story.preview_retcon(Retcon(Kind.RENAME, "Nora", to="Tom")).advice


@pytest.mark.parametrize(
    ("retcon", "message"),
    [
        (Retcon(Kind.RENAME, "Nora"), "Say what the new name is."),
        (Retcon(Kind.RENAME, "Nora", to="Nora"), 'is called "Nora" already'),
        (Retcon(Kind.DELETE_ENTITY, "the zeppelin"), 'Nothing is called "the zeppelin".'),
        (Retcon(Kind.SUPPOSE, " ?"), "Say what the retcon changes"),
        (Retcon(Kind.SUPPOSE, "Nora"), "Say what would be different"),
    ],
)
def test_a_retcon_that_cannot_be_previewed_says_why(story, retcon, message):
    with pytest.raises(LoregraphError, match=message):
        story.preview_retcon(retcon)


def test_an_applied_rename_stays_on_the_to_do_list_until_each_line_is_rewritten(load):
    story = load(markdown('"Hello," said Oren. It rained. Oren left.'))
    story.apply_retcon(Retcon(Kind.RENAME, "Oren", to="Bram"))
    assert [need.evidence.quote for need in story.to_do()] == ['"Hello," said Oren.', "Oren left."]
    load(markdown('"Hello," said Bram. It rained. Oren left.'))
    [left] = story.to_do()
    story.remove(left.id)
    assert story.to_do() == []


@pytest.mark.parametrize(
    ("question", "described"),
    [
        ("What would I lose if the tin whistle went?", "Delete the tin whistle"),
        ("I'm thinking of dropping Mrs. Lamb. Which chapters need work?", "Delete Mrs. Lamb"),
        ("What depends on Tom?", "Delete Tom Pike"),
        ("What if I cut chapter 2, where Nora is hired?", "Cut Chapter 2"),
        ("What if I take out Nora's tin whistle?", "Delete whistle"),
        ("What if I drop the bakery subplot?", 'Suppose "I drop the bakery subplot"'),
        ("Can I cut the second chapter?", "Cut Chapter 2"),
        ("What if I cut the scene where Nora is hired at the bakery?", "Cut Chapter 2"),
        ("If chapter 4 came before chapter 2, what would break?", "Move Chapter 4 to before Chapter 2"),
        ("What if I swap chapters 2 and 3?", "Move Chapter 2 to after Chapter 3"),
        ("Suppose Tom murders Mrs. Lamb after chapter 2.", "Mrs. Lamb is dead from Chapter 3"),
        ("What if Nora doesn't die?", 'Suppose "Nora doesn\'t die"'),
        ("What if Nora could drive?", 'Suppose "Nora could drive"'),
        ("What if Nora were in Selby in chapter 3?", "Nora Pike is in Selby from Chapter 3"),
        ("What if I rename Nora to Edith?", "Rename Nora to Edith"),
        ("What if Tom's surname were Webb?", "Rename Tom Pike to Tom Webb"),
    ],
)
def test_a_question_is_read_as_the_change_that_it_states(story, whole, question, described):
    assert story.preview_retcon(retcon_asked(whole, question)).description == described
