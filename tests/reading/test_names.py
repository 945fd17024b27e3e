"""Which names are found, what they name, and which of them are one character's."""

import pytest

from kg.model.reading import Hints, KnownEntity, MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.cast import find_cast
from kg.reading.parse import parse_scenes
from kg.reading.quotes import find_quotes


def cast(*texts, known=()):
    scenes = [Scene(index, index, "", parsed) for index, parsed in enumerate(parse_scenes(texts))]
    book = Book(scenes, Hints(tuple(known)))
    find_quotes(book)
    find_cast(book)
    return book


def types(book):
    return {entity.names[0]: entity.type for entity in book.entities.values()}


def characters(book):
    return {frozenset(entity.names) for entity in book.entities.values() if entity.type == "character"}


def entity_named(book, name):
    [entity] = [entity for entity in book.entities.values() if name in entity.names]
    return entity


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
        ("Ostrel declared war. Ostrel's fleet sailed, and Ostrel wanted more.", "Ostrel", "location"),
        (
            "Vhalmor slept. They had lived in Vhalmor. Vhalmor knew it. It rained in Vhalmor.",
            "Vhalmor",
            "location",
        ),
        ('"No," said the Council. "Go," said the Council. "Now," said the Council.', "Council", "faction"),
        ("They supped at the Silver Key, and slept at the Silver Key.", "Silver Key", "location"),
        ("He was the landlord of the Two Otters.", "Two Otters", "location"),
        ('The cook was called Monday. "Eat," said Monday.', "Monday", "character"),
        ("Nobody on Tarn locked a door. Tarn did not forgive. She was born on Tarn.", "Tarn", "location"),
        ("The Iron Watch patrolled the docks.", "Iron Watch", "faction"),
        ("She walked to the Golden Lantern for a drink.", "Golden Lantern", "location"),
        ("She drew the Ember Blade.", "Ember Blade", "item"),
        ("For years she had studied Umbramancy.", "Umbramancy", "lore"),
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
    text = "She waited until Will came. Will you stay? They will."
    [scene] = cast(text).scenes
    assert [mention.start for mention in scene.found.mentions] == [text.index("Will")]


def test_a_mention_leaves_out_the_possessive():
    text = "Odric’s horse was lame, so Odric walked."
    [scene] = cast(text).scenes
    assert [(text[m.start : m.end], m.name) for m in scene.found.mentions] == [("Odric", "Odric")] * 2


def test_things_and_rooms_in_a_very_short_story():
    book = cast("Mary went to the kitchen. She picked up the apple. Isla moved the peas to the red_basket.")
    assert types(book) == {
        "Mary": "character",
        "Isla": "character",
        "kitchen": "location",
        "apple": "item",
        "peas": "item",
        "red_basket": "item",
    }


def test_colours_tell_things_apart():
    book = cast("Mary put the key in the red box. Then she moved the key to the blue box.")
    assert {"red box", "blue box", "key"} <= types(book).keys()


def test_a_longer_story_keeps_only_the_things_that_recur():
    filler = "The rain fell on and on, and nobody spoke of it at all. " * 300
    found = types(
        cast(
            "Mara picked up the spoon. Mara carried the lantern.",
            filler,
            "Mara gave the lantern to Odric. Odric hid the lantern.",
        )
    )
    assert (found.get("lantern"), found.get("spoon")) == ("item", None)


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Zhevik smiled and raised her hand. Zhevik knew that she was late.", "female"),
        ("Zhevik, a tall man, smiled.", "male"),
        ("Lady Zhevik smiled. Later Zhevik slept.", "female"),
        ("Zhevik smiled.", None),
    ],
)
def test_gender(text, gender):
    assert entity_named(cast(text), "Zhevik").gender == gender


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mara Voss came in. Mara sat down. Miss Voss smiled.", ["Mara Voss|Mara|Miss Voss"]),
        ("Mr. Pell came in. Mrs. Pell frowned. Pell sat down.", ["Mr. Pell|Pell", "Mrs. Pell"]),
        ("Captain Pell came in. The Captain smiled. The Captain sat.", ["Captain Pell|Captain"]),
        ('"Go," said the Creature. Later Creature wept.', ["Creature"]),
        ('Margaret came in.\n\n"Sit, Peggy," he said.\n\n"No," said Margaret.', ["Margaret|Peggy"]),
        ('Tesmeralda came in. "Sit down, Tessie," he said.', ["Tesmeralda|Tessie"]),
        ("Margaret and Peggy came in.", ["Margaret", "Peggy"]),
        ("Ruth Pell smiled. Ann Pell frowned.", ["Ruth Pell", "Ann Pell"]),
        ("Mrs. Pell kissed Ruth Pell.", ["Mrs. Pell", "Ruth Pell"]),
        ("Ruth Pell came in. Mrs. Pell was tired.", ["Ruth Pell|Mrs. Pell"]),
        ('"Go," said Mr. Pell.\n\n"No," said Mr. Hugh Pell.', ["Mr. Pell", "Mr. Hugh Pell"]),
        ("Greycloak smiled. Odric slept. Greycloak was Odric.", ["Greycloak", "Odric"]),
        ("Professor King came in. King smiled.", ["Professor King|King"]),
    ],
)
def test_joins_the_names_of_one_character(text, expected):
    assert characters(cast(text)) == {frozenset(names.split("|")) for names in expected}


def test_the_full_name_heads_the_entry():
    book = cast("Mara smiled. Mara sat. Miss Voss slept. MARA VOSS woke. Mara ran.")
    assert entity_named(book, "Mara").names[0] == "Mara Voss"


def test_a_shared_given_name_goes_to_the_bearer_in_its_scene():
    book = cast("Hugh Pell came in. Hugh smiled.", "Hugh Varley came in. Hugh frowned.")
    owners = [{book.entities[m.entity].names[0] for m in scene.found.mentions} for scene in book.scenes]
    assert owners == [{"Hugh Pell"}, {"Hugh Varley"}]


def test_a_shared_title_describes_its_bearer_in_each_scene():
    book = cast(
        'Captain Pell came in. "Go," said the captain.', 'Captain Varley came in. "Stay," said the captain.'
    )
    last = [scene.found.mentions[-1] for scene in book.scenes]
    assert [(book.entities[m.entity].names, m.kind) for m in last] == [
        (["Captain Pell"], MentionKind.DESCRIPTION),
        (["Captain Varley"], MentionKind.DESCRIPTION),
    ]


def test_a_doubtful_pair_is_kept_apart_and_proposed():
    book = cast("Rosalind smiled. Later Rosalynd slept, and then Rosalynd woke.")
    [likeness] = book.likenesses
    assert {book.entities[key].names[0] for key in (likeness.a, likeness.b)} == {"Rosalind", "Rosalynd"}
    assert likeness.score >= 0.75


def test_a_house_has_a_short_name():
    book = cast("They drove to Ostrel Park. They dined at Ostrel.")
    assert entity_named(book, "Ostrel").names == ["Ostrel Park", "Ostrel"]


def entry(kind, *names):
    return KnownEntity(EntityType(kind), names)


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
    filler = "The rain fell on and on, and nobody spoke of it at all. " * 600
    book = cast(
        filler, '"Hrmf is what I say," said Odric. "Hrmf! Hrmf! Hrmf! It was when Ysolde was with us."'
    )
    assert characters(book) == {frozenset(["Odric"]), frozenset(["Ysolde"])}


@pytest.mark.parametrize(
    "known", [[], [entry("faction", "Weavers Guild"), entry("location", "Ostrel Point")]]
)
def test_the_noun_of_a_name_stands_for_it(known):
    book = cast(
        "The Weavers Guild met at Ostrel Point. The Guild wanted its due. The Point looked bleak.",
        known=known,
    )
    assert entity_named(book, "Guild").names == ["Weavers Guild", "Guild"]
    assert entity_named(book, "Point").names == ["Ostrel Point", "Point"]


def test_a_short_name_goes_to_the_much_named_one():
    book = cast("He joined the Ash Guild. " * 4 + "She joined the Birch Guild. The Guild paid well.")
    assert "Guild" in entity_named(book, "Ash Guild").names


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        (
            'Susan Pell came in. Susan sat. "Come here, Thuthan," he said. "I told Thuthan to wait."',
            "Susan",
            "Thuthan",
        ),
        ("Odric, alias Zhevik, smiled. Odric left. Zhevik laughed.", "Odric", "Zhevik"),
        ("Odric, better known as Zhevik, smiled. Odric left. Zhevik laughed.", "Odric", "Zhevik"),
    ],
)
def test_another_name_for_someone_is_proposed(text, one, other):
    book = cast(text)
    [likeness] = book.likenesses
    assert {likeness.a, likeness.b} == {entity_named(book, name).key for name in (one, other)}
    assert likeness.score >= 0.75


def test_a_trade_after_a_name_is_a_name_of_its_bearer():
    book = cast('They went to Odric the baker. "Come in," said the baker. Odric smiled.')
    assert characters(book) == {frozenset(["Odric", "the baker"])}


def test_a_role_that_many_fill_is_no_character():
    scenes = [f'A soldier came to gate {n}. "Halt," said the soldier.' for n in range(10)]
    assert characters(cast(*scenes)) == set()
    assert characters(cast(scenes[0])) == {frozenset(["the soldier"])}


def test_a_bare_title_is_not_the_name_of_one_who_seldom_bears_it():
    book = cast(
        "Emperor Odric slept. " * 6,
        "Emperor Zhevik rode out. Emperor Zhevik smiled. " + '"On," said the Emperor. ' * 3,
    )
    assert all("Emperor" not in names for names in characters(book))


@pytest.mark.parametrize(
    ("last", "names"),
    [
        ('"Good night," said Mr. Pell.', [{"Mr. Pell"}, {"the late Mr. Pell"}]),
        ("The house stood empty.", [{"Mr. Pell"}]),
    ],
)
def test_the_late_is_someone_else_only_if_his_namesake_lives_on(last, names):
    book = cast('"Come in," said Mr. Pell.', "The mill was built by the late Mr. Pell.", last)
    assert characters(book) == set(map(frozenset, names))


NOVEL = "The rain fell on and on, and nobody spoke of it at all. " * 600


@pytest.mark.parametrize(
    ("scenes", "expected"),
    [
        (
            ["Colonel Garrow smiled. " * 5, "Mr. Pell sat. " * 5 + "Garrow Pell had signed it."],
            ["Colonel Garrow", "Garrow Pell|Mr. Pell"],
        ),
        (
            ["Zhevik Voss came in. Captain Zhevik sat. Zhevik smiled. Zhevik slept."],
            ["Zhevik Voss|Captain Zhevik|Zhevik"],
        ),
        (
            ["Lady Ruth Varley came in. Lady Ruth sat.", "Ruth smiled. Ruth ran. Ruth slept."],
            ["Lady Ruth Varley|Lady Ruth", "Ruth"],
        ),
        (["Lady Ruth came in. Lady Ruth sat. They bowed to lady Ruth."], ["Lady Ruth"]),
        (["Mrs. Pell smiled. Later Farmer Pell came in."], ["Mrs. Pell", "Farmer Pell"]),
        (["Hugh Pell smiled. Hugh Pell sat.", "It was signed by L. Pell."], ["Hugh Pell", "L. Pell"]),
        (["Mr. Pell sat. Mrs. Pell smiled. She was proud of the name of Pell."], ["Mr. Pell", "Mrs. Pell"]),
        (
            ["Princess Ruth sat. Ruth smiled. " * 25, "Ruth Varley came in. " * 5],
            ["Princess Ruth|Ruth", "Ruth Varley"],
        ),
        (["Mrs. Pell smiled. The Pell children ran in."], ["Mrs. Pell"]),
        (["Margaret smiled. " * 40 + "Somebody had once known Peggy."], ["Margaret", "Peggy"]),
        (
            [
                "Zhevik Voss rode. Zhevik Voss sat. "
                + "Zhevik smiled. " * 60
                + "Lucky Zhevik won. Voss slept."
            ],
            ["Zhevik Voss|Zhevik|Voss", "Lucky Zhevik"],
        ),
    ],
)
def test_a_shared_word_joins_only_its_own_bearer(scenes, expected):
    assert characters(cast(*scenes)) == {frozenset(names.split("|")) for names in expected}


def test_a_surname_after_a_kin_word_describes_that_relative():
    book = cast('Mr. Pell sat. Mrs. Pell smiled. "I wrote to my aunt Pell," she said.')
    last = book.scenes[0].found.mentions[-1]
    assert (book.entities[last.entity].names, last.kind) == (["Mrs. Pell"], MentionKind.DESCRIPTION)


def test_a_pet_name_is_joined_by_its_constant_companion():
    lead = "Odric slept. " * 20
    book = cast(lead, "Margaret and Ruth ran. " * 4 + "Peggy and Ruth sang. " * 12)
    assert set(entity_named(book, "Peggy").names) == {"Peggy", "Margaret"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mr. Pell sat. " * 4 + "Ned Pell smiled. Ned Pell ran. Edward Pell slept.", "Edward Pell"),
        ("Ned sat. " * 4 + "Ned Pell smiled. Edward Pell slept.", "Ned Pell"),
        ("They went to Odric the baker. Odric sat. " + '"Eat," said the baker. ' * 3, "Odric"),
    ],
)
def test_the_name_that_heads_an_entry(text, name):
    assert list(types(cast(text))) == [name]


def test_the_words_for_one_monster_are_one_character():
    scene = '"Go," said the monster. It rained. It was dark. "Stay," said the fiend.'
    assert characters(cast(scene, scene)) == {frozenset(["the monster", "the fiend"])}
    assert len(characters(cast(*[f"{scene} The monster attacked the fiend."] * 2))) == 2


def test_a_description_that_shadows_one_name_is_proposed():
    scenes = ["Odric looked up. The Faun smiled. The Faun shook his head. Odric left."] * 4
    book = cast(*scenes, "Mara slept. " * 8)
    [likeness] = book.likenesses
    assert {book.entities[key].names[0] for key in (likeness.a, likeness.b)} == {"Faun", "Odric"}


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
        "She stared at his Adam's apple.",
        "The joke was as old as Moses.",
        '"It is late, by George!" she said.',
        "She read it in the Sentinel.",
        "He was a sort of Peter Quill.",
        "She took a house in Agnes-street.",
    ],
)
def test_a_passing_capital_is_no_name_in_a_novel(text):
    assert types(cast(NOVEL, text)) == {}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the College of Law and Letters", "the College of Letters and Law"),
        ("the Ember Kingdom", "the Ember Kingdoms"),
        ("Varley's Bank", "Varley's"),
    ],
)
def test_variants_of_a_place_are_one(one, other):
    book = cast(f"They knew law and letters. He slept in {one}. She lived in {other}. It rained in {other}.")
    assert len(book.entities) == 1


def test_a_thing_whose_fate_is_told_twice_is_an_item():
    filler = "It rained, and then it stopped. " * 200
    book = cast(f"The charter was burned, they said. {filler} But the charter was hidden.")
    assert types(book) == {"charter": "item"}
