"""What each continuity check finds, and what it leaves alone. No database is needed."""

import pytest

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.graph import nodes
from kg.model.decisions import Decision, WorldTime
from kg.model.entries import Anchor, DependencyEntry, EntityEntry, FactEntry
from kg.model.manuscript import ChapterText, SceneText
from kg.model.progress import SILENT
from kg.model.slips import DEFAULT_CONFIDENCE

MET = '"Good morning," said Ilka. She sat down.\n\n"Good morning," said Oren. He shut the door.'
DIES = f"{MET}\n\nOren died that night."
GHOST = [DIES, *['"Beware the ford," Oren whispered.'] * 10, "Oren came back to life.", "Oren ate."]


@pytest.fixture(scope="module")
def slips_in(tmp_path_factory):
    cache = tmp_path_factory.mktemp("slips")

    def slips_in(texts, *decided):
        written = [ChapterText(f"Chapter {n}", (SceneText(t, id=f"s{n}"),)) for n, t in enumerate(texts, 1)]
        decisions = tuple(Decision(f"r{n}", body) for n, body in enumerate(decided))
        rows = derive(
            StoryInputs({"book": next_draft("book", written, Draft(), ())}, decisions), cache, SILENT
        ).rows
        found = (row.values for row in rows if row.node is nodes.Conflict)
        return [one for one in found if one["confidence"] >= DEFAULT_CONFIDENCE]

    return slips_in


def quotes(slip):
    return [one["quote"] for side in slip["sides"] for one in side["evidence"]]


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("facts", "Ilka had green eyes.", "Ilka narrowed her brown eyes."),
        ("facts", "Ilka was born in Karn.", "Ilka was born in Velmar."),
        ("facts", "Ilka was Oren's sister.", "Oren was Ilka's uncle."),
        ("facts", "Ilka was twenty years old.", "Ilka was sixteen years old."),
        ("facts", "Ilka was an only child.", "Ilka had two brothers."),
        ("facts", "Ilka had black hair.", "Ilka had grey hair."),
        ("facts", "Oren had a scar on his left cheek from the war.", "Oren had a scar on his right cheek."),
        ("facts", "Ilka drove a red car.", "Oren saw Ilka's car at the gate, blue and dusty."),
        ("facts", "Ilka wore a silver locket.", "Ilka opened the brass locket."),
        ("facts", "Oren had broken his left wrist.", "The cast on Oren's right wrist itched."),
        ("facts", "Oren had kept bees for thirty years.", "Twelve years Oren had kept bees."),
        ("facts", '"I was an only child," said Ilka.', '"My brother sent me these," said Ilka.'),
        ("facts", "Ilka grew up in Hull.", "Ilka thought of York, where she had grown up."),
        ("facts", "Ilka was twelve.", "Twenty years later the war ended. Ilka was twenty-one."),
        ("facts", "Ilka was nine when the mill burned, ten years ago.", "Ilka was thirty years old."),
        ("facts", "Ilka could not drive.", "Ilka drove into town."),
        ("facts", "Ilka had never learned to drive.", "Ilka drove to the coast."),
        ("facts", "Oren's wife, Anna, kept the shop.", "Oren wrote to his wife, Edith."),
        ("facts", "Ilka's father had drowned in the weir.", "Ilka's father had died of a fever."),
        ("facts", "Dr. Sayle took off his hat. Dr. Sayle shut his bag.", "Dr. Sayle washed her hands."),
        ("dead", "Oren died that night.", "Oren walked into the yard."),
        ("dead", "Oren died that night.", "Oren had finished, and walked into the yard."),
        ("dead", "Ilka killed Oren.", '"Pass the salt," said Oren.'),
        ("dead", "Oren died that night.", "Oren, still yawning, was saddling the mare."),
        ("item", "Ilka smashed the blue jug.", "Oren filled the blue jug."),
        ("item", "Ilka threw the iron key into the river.", "Ilka opened the gate with the iron key."),
        ("item", "Ilka gave her silver ring to Oren.", "Ilka twisted her silver ring."),
        ("item", "Ilka smashed the blue jug.", "A jug stood there. Oren filled the blue jug."),
        ("item", "The glass flute was destroyed in the fire.", "Oren played the glass flute."),
        ("knowledge", '"The ferry has sunk," said Ilka.', "Ilka learned that the ferry had sunk."),
        ("knowledge", '"Ask Captain Brede," said Ilka.', "Ilka had never heard of Captain Brede."),
        ("knowledge", '"The ferry has sunk," said Ilka.', "Oren told Ilka that the ferry had sunk."),
        ("knowledge", "Only Oren knew that the well was poisoned.", '"The well is poisoned," said Ilka.'),
        (
            "knowledge",
            '"The ferry sank," said Ilka.',
            '"The ferry sank," said Oren.\n\n"I had no idea," said Ilka.',
        ),
        ("lie", '"I was born in Karn," said Oren.', '"I was born in Velmar," said Oren.'),
        ("lie", "Ilka had green eyes.", '"Ilka has blue eyes," said Oren.'),
    ],
)
def test_a_slip_is_found_with_both_quotes(slips_in, kind, first, second):
    [found] = slips_in([f"{MET}\n\n{first}", "The rain went on.", second])
    assert found["kind"] == kind
    for passage in (first, second):
        assert any(quote in passage for quote in quotes(found))


@pytest.mark.parametrize(
    "texts",
    [
        ("Oren has a sword.", "Oren has a wolf."),
        ("Oren was a brave man.", "Oren was a fearless man."),
        ("Oren arrived in Tessaly.", "Oren arrived in Karn."),
        ("Ilka rode to Hull.", "Ilka rode to York."),
        ("Ilka had green eyes.", "Ilka's eyes turned red with anger."),
        ("Ilka had green eyes.", "Ilka's eyes were black with rage."),
        ("Ilka had black hair.", "Twenty years later the war was over. Ilka had grey hair."),
        ("Ilka had black hair.", "Ilka's hair was white now."),
        ("Ilka was twelve years old.", "Four years later she left. Ilka was sixteen years old."),
        ("Ilka was forty.", '"I was nine," said Ilka.'),
        ("Ilka drove a red car.", "Oren drove his grey car."),
        ("Ilka drove a red car.", "Ilka's new car was blue."),
        ("Oren raised his right hand.", "Oren held the reins in his left hand."),
        ("Oren had three brothers.", "Oren's two younger brothers were at school."),
        ("Ilka could not sleep.", "Ilka slept until nine."),
        ("Oren's brother, Colin, was at sea.", "Oren's brother, Neil, kept a shop."),
        ("Ilka had never met Oren.", "Ilka met Oren."),
        ("Ilka had never married.", "Ilka was Oren's wife."),
        ("Ilka had no children.", "Ilka had a daughter."),
        ("Ilka was Oren's sister.", "Oren was Ilka's brother."),
        ("Oren died that night.", "Ilka remembered the fair. Oren laughed and bought her a pear."),
        ("Oren died that night.", "Ilka dreamed.\n\nOren stood at the gate."),
        ("Oren died that night.", "Oren had built the wall himself. Oren's dog howled."),
        ("Oren died that night.", "Oren had bound the handle with cord and burned his initials into it."),
        ("Oren died that night.", 'Ilka opened the letter. "Sell the mare," Oren had written.'),
        ("Oren died that night.", '"Oren walked here every day," said Ilka.'),
        ("Oren died that night.", "Oren lay on the bier. The men who carried Oren stumbled."),
        ("Oren died that night.", "Oren came back to life.", "Oren walked into the yard."),
        ("Oren died that night.", '"Oren faked his death," said Ilka.', "Oren walked into the yard."),
        ('"If Oren dies, I will burn the city," said Ilka.', "Oren walked into the yard."),
        ("Ilka lost the iron key.", "Oren found the iron key.", "Ilka turned the iron key."),
        ("Ilka smashed the blue jug.", "Oren bought a new blue jug.", "Ilka filled the blue jug."),
        ("Ilka smashed the blue jug.", "Ilka filled the brown jug. She missed the blue jug."),
        ("Ilka nearly smashed the blue jug.", "Ilka filled the blue jug."),
        ("Ilka gave the silver ring to Oren.", "Oren twisted the silver ring."),
        ("Ilka lost her temper.", "Ilka held her temper."),
        ("Ilka learned that the ferry had sunk.", '"The ferry has sunk," said Ilka.'),
        ('"Perhaps the ferry has sunk," said Ilka.', "Ilka learned that the ferry had sunk."),
        ('"The ferry has sunk," said Oren.', "Ilka learned that the ferry had sunk."),
        (
            "Only Oren knew that the well was dry.",
            '"The well is dry," said Oren.',
            '"The well is dry," said Ilka.',
        ),
        ("Tomas Marden waved. Tomas Marden sat.", "Edda Marten laughed. The Mardens left."),
        ("Sallie McBride waved. Sallie McBride sat.", "Dr. Brice came. Dr. Brice sat. Dr. Brice left."),
        ("February 15.\n\nIlka wrote to Oren.", "February 27.\n\nOren wrote to Ilka."),
    ],
    ids=" ".join,
)
def test_no_slip(slips_in, texts):
    assert slips_in([MET, *texts]) == []


@pytest.mark.parametrize(
    ("usual", "rare"), [("Katrin", "Catrin"), ("Maribel", "Marible"), ("Stephen", "Steven")]
)
def test_a_name_spelled_two_ways(slips_in, usual, rare):
    [found] = slips_in([f'"Wait," said {usual}. {usual} sat down.', f"{usual} slept.", f"Then {rare} left."])
    assert (found["kind"], [side["text"] for side in found["sides"]]) == ("spelling", [usual, rare])


@pytest.mark.parametrize(
    ("usual", "rare"), [("Voronin", "Voronina"), ("Belyakova", "Belyakovs"), ("Marksman", "Marksmen")]
)
def test_an_inflected_name_is_no_other_spelling(slips_in, usual, rare):
    assert (
        slips_in([f'"Wait," said {usual}. {usual} sat down.', f"{usual} slept.", f"Then {rare} left."]) == []
    )


def test_a_thing_that_the_author_has_ended_is_not_used_again(slips_in):
    item = EntityEntry(id="e", name="Moonblade", type="item")
    end = FactEntry(id="f", entity="Moonblade", text="is destroyed", since=Anchor(scene="s2"))
    [found] = slips_in([f"{MET} Ilka drew Moonblade.", "It rained.", "Ilka raised Moonblade."], item, end)
    assert (found["kind"], quotes(found)) == ("item", ["Ilka raised Moonblade."])


def test_a_flashback_may_show_the_dead(slips_in):
    texts = [DIES, "Oren walked into the yard.", "Ilka wept."]
    assert len(slips_in(texts)) == 1
    assert slips_in(texts, WorldTime(scene=Anchor(scene="s2"), before=Anchor(scene="s1"))) == []
    assert slips_in([DIES, "Ten years earlier.\n\nThe sun rose. It was hot.\n\nOren walked in."]) == []


def test_a_ghost_is_one_slip_and_none_once_the_author_sets_the_state(slips_in):
    [found] = slips_in(GHOST)
    assert found["name"] == "Oren is dead, but acts or speaks in 10 later scenes"
    assert (
        slips_in(GHOST, FactEntry(id="f", entity="Oren", text="is a ghost", since=Anchor(scene="s2"))) == []
    )


def test_three_accounts_of_a_death_are_one_lie(slips_in):
    said = [
        '"Hadrik drowned," said Ilka.',
        '"Hadrik died of a fever," said Oren.',
        '"Oren killed Hadrik," said Tam.',
    ]
    [found] = slips_in([f'{MET}\n\n"Hello," said Hadrik.\n\n"Hello," said Tam.', *said])
    assert (found["kind"], len(found["sides"])) == ("lie", 3)


@pytest.mark.parametrize(
    "note",
    [
        FactEntry(id="f", entity="Ilka", text="has blue eyes"),
        EntityEntry(id="e", name="Ilka", properties={"Eyes": "Blue"}),
        EntityEntry(id="e", name="Ilka", synopsis="A blue-eyed ferrywoman."),
    ],
)
def test_a_note_that_the_manuscript_contradicts(slips_in, note):
    [found] = slips_in([MET, "Ilka had green eyes."], note)
    assert (found["kind"], found["attribute"], quotes(found)) == (
        "notes",
        "eye colour",
        ["Ilka had green eyes."],
    )
    assert slips_in([MET, "Ilka had blue eyes."], note) == []


@pytest.mark.parametrize(("scene", "expected"), [("s1", []), ("s2", ["dependency"])])
def test_a_scene_that_needs_someone_who_is_dead_by_then(slips_in, scene, expected):
    need = DependencyEntry(
        id="d", scene=Anchor(scene=scene), assumption="Oren pays", entity="Oren", alive=True
    )
    assert [found["kind"] for found in slips_in([DIES, "The rent came."], need)] == expected
