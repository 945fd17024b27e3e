"""Which names are found, and what they name."""

import pytest

from tests.reading.small_casts import NOVEL, cast, characters, entity_named, entry, types


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Zhevik laughed. The rain fell.", "Zhevik", "character"),
        ("They waited for Dr. J. R. Pell.", "Dr. J. R. Pell", "character"),
        ("He bowed to Inès de Varenne, who smiled.", "Inès de Varenne", "character"),
        ("She nodded at Mr. O’Dare.", "Mr. O’Dare", "character"),
        ('"ODRIC!" she cried, and Odric turned.', "Odric", "character"),
        ('"It was when Tansy was with us," he said.', "Tansy", "character"),
        ('"I miss Miss Wren\'s stew," he said.', "Miss Wren", "character"),
        ('"Sit down," said the Ferryman.', "Ferryman", "character"),
        ('"Sit down," said the stranger.', "the stranger", "character"),
        ("They rode to Vhalmor and slept in Vhalmor.", "Vhalmor", "location"),
        ("They met on Agnes Street.", "Agnes Street", "location"),
        ("He swore to serve the Order of the Thorn.", "Order of the Thorn", "faction"),
        ("Her father fell at the Battle of Ostrel.", "Battle of Ostrel", "event"),
        (
            "Ostrel declared war. The king of Ostrel sailed, and the people of Ostrel cheered.",
            "Ostrel",
            "location",
        ),
        (
            "Vhalmor slept. They had lived in Vhalmor. Vhalmor knew it. It rained in Vhalmor.",
            "Vhalmor",
            "location",
        ),
        ("She was a member of the Council, and the Council had many members.", "Council", "faction"),
        ("They supped at the Silver Key, and slept at the Silver Key.", "Silver Key", "location"),
        ("They slept at the Two Otters, an inn by the river.", "Two Otters", "location"),
        ('The cook was called Monday. "Eat," said Monday.', "Monday", "character"),
        ("Nobody on Tarn locked a door. Tarn did not forgive. She was born on Tarn.", "Tarn", "location"),
        ("She joined the Iron Watch, whose men patrolled the docks.", "Iron Watch", "faction"),
        ("They had a drink at the Golden Lantern, a tavern by the docks.", "Golden Lantern", "location"),
        ("She drew the Ember Blade.", "Ember Blade", "item"),
        ("She believed in the Prophecy of Ashes.", "Prophecy of Ashes", "lore"),
    ],
)
def test_finds_a_name_and_its_type(text, name, kind):
    assert types(cast(text)).get(name) == kind


@pytest.mark.parametrize(
    "text",
    [
        "No one came. Luck was with her.",
        "It rained on Tuesday, and all through October.",
        "She spoke French to the Italians and bought Venetian glass.",
        '"Oh! Good God! Thank Heaven," she said.',
        "Silence fell. Nothing moved.",
        '"D\'you know?" he said. "STOP THAT NOW!"',
        "He gave a shrug and took a deep breath.",
    ],
)
def test_finds_no_junk(text):
    assert types(cast(text)) == {}


def test_a_family_is_not_a_character():
    assert characters(cast("Mr. Pell bowed. She had never liked the Pells.")) == {frozenset(["Mr. Pell"])}


def test_a_word_is_a_name_only_where_it_is_used_as_one():
    text = "Everyone agreed that Will was late. Will you stay? They will."
    [scene] = cast(text).scenes
    assert [mention.start for mention in scene.found.mentions] == [text.index("Will")]


def test_a_mention_leaves_out_the_possessive():
    text = "Odric’s horse was lame, so Odric walked."
    [scene] = cast(text).scenes
    assert [(text[m.start : m.end], m.name) for m in scene.found.mentions] == [("Odric", "Odric")] * 2


def test_things_and_rooms_in_a_very_short_story():
    book = cast("Mary went to the kitchen. She picked up the knife. Isla gave the red_basket to Mary.")
    assert types(book) == {
        "Mary": "character",
        "Isla": "character",
        "kitchen": "location",
        "knife": "item",
        "red_basket": "item",
    }


def test_colours_tell_things_apart():
    book = cast("Mary put the key in the red box. Then she opened the blue box and took out a ring.")
    assert {"red box", "blue box", "key"} <= types(book).keys()


def test_a_longer_story_keeps_only_the_things_that_recur():
    found = types(
        cast(
            "Mara picked up the spoon. Mara carried the lantern.",
            NOVEL,
            "Mara gave the lantern to Odric. Odric hid the lantern.",
        )
    )
    assert (found.get("lantern"), found.get("spoon")) == ("item", None)


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Zhevik smiled and raised her hand. Zhevik knew that she was late.", "female"),
        ("Zhevik, a tall man, smiled.", "male"),
        ("Lady Zhevik Voss smiled. Later Zhevik slept.", "female"),
        ("Zhevik smiled.", None),
    ],
)
def test_gender(text, gender):
    assert entity_named(cast(text), "Zhevik").gender == gender


def test_the_authors_type_and_names_win():
    known = [entry("item", "Whisper", "the old sword"), entry("location", "Nowhere Else")]
    [entity] = cast("Whisper sang. She cleaned the old sword.", known=known).entities.values()
    assert (entity.type, entity.known, set(entity.names)) == ("item", 0, {"Whisper", "the old sword"})


def test_two_entries_are_never_joined():
    known = [entry("character", "Mara"), entry("character", "Mara Voss")]
    book = cast("Mara Voss came in. Mara sat down.", known=known)
    assert {entity.names[0]: entity.known for entity in book.entities.values()} == {"Mara": 0, "Mara Voss": 1}


@pytest.mark.parametrize(
    ("name", "text"),
    [("Mara", "Mara Voss came in. Mara sat. Miss Voss smiled."), ("Mara Voss", "Mara sat. Mara smiled.")],
)
def test_other_names_join_an_entry(name, text):
    [entity] = cast(text, known=[entry("character", name)]).entities.values()
    assert entity.known == 0


def test_an_entry_does_not_claim_a_common_word():
    book = cast("They will go. Will you come? She rose.", known=[entry("character", "Will", "Rose")])
    assert book.entities == {}


@pytest.mark.parametrize(
    "text",
    [
        "Aquella noche llegó Ramiro a la casa, y nadie quiso abrirle la puerta.",
        "Am Abend kam Ramiro in das Haus, und niemand wollte ihm die Tür öffnen.",
    ],
)
def test_other_languages_get_names_and_one_notice(text):
    book = cast(text, text)
    assert (list(types(book)), book.english, len(book.notices)) == (["Ramiro"], False, 1)


@pytest.mark.parametrize("text", ["", "* * *", "Mara slept.", "A. B. C. " * 500])
def test_scant_text_is_taken_for_english(text):
    assert cast(text).notices == []


def test_a_noise_that_only_opens_speeches_is_no_name_in_a_novel():
    book = cast(
        NOVEL, '"Hrmf is what I say," said Odric. "Hrmf! Hrmf! Hrmf! It was when Ysolde was with us."'
    )
    assert characters(book) == {frozenset(["Odric"]), frozenset(["Ysolde"])}


def test_a_role_that_many_fill_is_no_character():
    scenes = [f'A soldier came to gate {n}. "Halt," said the soldier.' for n in range(10)]
    assert characters(cast(*scenes)) == set()
    assert characters(cast(scenes[0])) == {frozenset(["the soldier"])}


def test_a_name_that_is_broken_off_is_nobody():
    book = cast("Hugh Varley smiled. " * 4 + 'The note said, "I was killed by Hugh Var..." and no more.')
    assert characters(book) == {frozenset(["Hugh Varley"])}


def test_a_title_opens_a_name():
    book = cast("Prince Odric smiled. " * 4 + "On reaching Vhalmor Prince Odric slept.")
    assert [mention.name for mention in book.scenes[0].found.mentions].count("Prince Odric") == 5


def test_a_place_before_a_name_is_no_part_of_it():
    book = cast(
        "They met at Ostrel. They fought at Ostrel. " + "Zhevik smiled. " * 4 + "After Ostrel Zhevik slept."
    )
    assert types(book) == {"Zhevik": "character", "Ostrel": "location"}


@pytest.mark.parametrize(
    "text",
    [
        "She had no hope, and wrote a poem about Hope.",
        "They drank to Equality. They died for Equality. They sang with Equality.",
        "He was as rich as the Sultan, and as idle as the Sultan.",
        "The joke was as old as Moses.",
        '"It is late, by George!" she said.',
        "He was a sort of Peter Quill.",
        "She took a house in Agnes-street.",
    ],
)
def test_a_rarely_capitalised_word_is_no_name_in_a_novel(text):
    assert types(cast(NOVEL, text)) == {}


def test_a_thing_with_two_events_is_an_item():
    filler = "It rained, and then it stopped. " * 200
    book = cast(f"The charter was burned, they said. {filler} But the charter was hidden.")
    assert types(book) == {"charter": "item"}


@pytest.mark.parametrize("name", ["Jo", "Al", "JJ", "Q", "Mr. K"])
def test_a_very_short_name_or_an_initial_is_a_character(name):
    book = cast(f'"Sit down," said {name}. Then {name} opened the door, and {name} smiled at Mara.')
    assert {found for found, kind in types(book).items() if kind == "character"} == {name, "Mara"}


def test_an_initial_that_ends_a_sentence_is_no_part_of_the_next_name():
    book = cast(
        '"Sit down," said Mr. K. Mara looked at Mr. K and laughed. '
        "Mara liked Mr. K, and Mr. K liked Mara. Mara sat. Then Mara stood."
    )
    assert types(book) == {"Mr. K": "character", "Mara": "character"}


def test_a_ship_is_no_character():
    book = cast(
        "The Marigold sailed at dawn. Mara stood on the deck of the Marigold. "
        "The Marigold was a fast ship, and she carried forty guns."
    )
    assert (characters(book), types(book)["Marigold"]) == ({frozenset(["Mara"])}, "item")


def test_a_named_animal_is_a_character():
    book = cast("Mara had a dog called Biscuit. Biscuit barked at the door, and Biscuit wagged his tail.")
    assert characters(book) == {frozenset(["Mara"]), frozenset(["Biscuit"])}


def test_someone_unnamed_is_a_character_only_if_they_keep_coming_back():
    book = cast(
        'Mara came in from the rain. "We are full," said the innkeeper.',
        NOVEL,
        'Mara asked again at noon. "There is the loft," said the innkeeper. "Mind the step," said the maid.',
        'In the morning the innkeeper brought the bill. "Come again," said the innkeeper.',
    )
    assert characters(book) == {frozenset(["Mara"]), frozenset(["the innkeeper"])}


def test_the_swords_of_several_people_are_not_one_sword():
    book = cast(
        "Odric drew his sword. Mara drew her sword. Odric dropped his sword. Mara sheathed her sword."
    )
    assert {name for name, kind in types(book).items() if kind == "item"} == {"Odric's sword", "Mara's sword"}
