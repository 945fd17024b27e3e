"""Which names belong to one character or place."""

from types import SimpleNamespace

import pytest

from kg.model.reading import MentionKind
from kg.reading.cast.cues import CHARACTER
from kg.reading.cast.occurrence import FoldedName
from kg.reading.cast.person import Person
from tests.reading.small_casts import cast, characters, deeds, entity_named, entry, types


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
        ('"Go," said Mr. Pell.\n\n"No," said Mr. Hugh Pell.', ["Mr. Pell", "Mr. Hugh Pell|Hugh Pell"]),
        ("Greycloak smiled. Odric slept. Greycloak was Odric.", ["Greycloak", "Odric"]),
        ("Lady Pell came in. Captain Pell was abroad.", ["Lady Pell", "Captain Pell"]),
        ("Ivor Pell bowed. Years later Mrs. Ivor Pell sold the house.", ["Ivor Pell", "Mrs. Ivor Pell"]),
        ("Great-aunt Ruth came in. Then Great-aunt Ruth sat down.", ["Ruth"]),
        ("Professor King came in. King smiled.", ["Professor King|King"]),
    ],
)
def test_joins_the_names_of_one_character(text, expected):
    assert characters(cast(text)) == {frozenset(names.split("|")) for names in expected}


def test_miss_and_mrs_of_one_surname_are_two_women():
    book = cast("Ruth Pell came in. Miss Pell sat down. Ruth smiled. Mrs. Pell was tired.")
    assert entity_named(book, "Miss Pell") is not entity_named(book, "Mrs. Pell")


@pytest.mark.parametrize(("as_miss", "is_one"), [(1, True), (8, False)])
def test_a_rare_miss_may_be_a_slip_for_mrs(as_miss, is_one):
    def person(name, uses):
        form = FoldedName.of(name)
        return Person(CHARACTER, [SimpleNamespace(name=form)] * uses, forms=[form])

    assert person("Miss Pell", as_miss).is_compatible(person("Mrs. Pell", 20)) is is_one


def test_the_full_name_is_the_main_name():
    book = cast("Mara smiled. Mara sat. Miss Voss slept. MARA VOSS woke. Mara ran.")
    assert entity_named(book, "Mara").names[0] == "Mara Voss"


@pytest.mark.parametrize(
    ("name", "names"),
    [("Inspector Ann Vale", ["Ann Vale", "Inspector Ann Vale"]), ("Mrs. John Vale", ["Mrs. John Vale"])],
)
def test_a_full_name_also_stands_without_its_title_unless_it_is_a_husbands(name, names):
    assert entity_named(cast(f"{name} came in. She sat down."), name).names == names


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
            ["Lady Ruth Varley|Ruth Varley|Lady Ruth", "Ruth"],
        ),
        (["Lady Ruth came in. Lady Ruth sat. They bowed to lady Ruth."], ["Lady Ruth"]),
        (["Mrs. Pell smiled. Later Farmer Pell came in."], ["Mrs. Pell", "Farmer Pell"]),
        (["Hugh Pell smiled. Hugh Pell sat.", "It was signed by L. Pell."], ["Hugh Pell", "L. Pell"]),
        (["Mr. Pell sat. Mrs. Pell smiled. She was proud of the name of Pell."], ["Mr. Pell", "Mrs. Pell"]),
        (
            [deeds("Princess Ruth", "Ruth", times=25), deeds("Ruth Varley", times=5)],
            ["Princess Ruth|Ruth", "Ruth Varley"],
        ),
        (["Mrs. Pell smiled. The Pell children ran in."], ["Mrs. Pell"]),
        ([deeds("Margaret", times=40) + "Somebody had once known Peggy."], ["Margaret", "Peggy"]),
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
    text = 'Mr. Pell sat. Mrs. Pell smiled. "I wrote to my aunt Pell," she said.'
    book = cast(text)
    [aunt] = [m for m in book.scenes[0].found.mentions if m.start <= text.rindex("Pell") < m.end]
    assert (book.entities[aunt.entity].names, aunt.kind) == (["Mrs. Pell"], MentionKind.DESCRIPTION)


def test_a_pet_name_is_joined_by_its_constant_companion():
    lead = deeds("Odric", times=20)
    book = cast(lead, deeds("Margaret and Ruth", times=4) + deeds("Peggy and Ruth", times=12))
    assert set(entity_named(book, "Peggy").names) == {"Peggy", "Margaret"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mr. Pell sat. " * 4 + "Ned Pell smiled. Ned Pell ran. Edward Pell slept.", "Edward Pell"),
        ("Ned sat. " * 4 + "Ned Pell smiled. Edward Pell slept.", "Ned Pell"),
        ("They went to Odric the baker. Odric sat. " + '"Eat," said the baker. ' * 3, "Odric"),
    ],
)
def test_the_main_name(text, name):
    assert list(types(cast(text))) == [name]


def test_the_words_for_one_monster_are_one_character():
    scene = '"Go," said the monster. It rained. It was dark. "Stay," said the fiend.'
    assert characters(cast(scene, scene)) == {frozenset(["the monster", "the fiend"])}
    assert len(characters(cast(*[f"{scene} The monster attacked the fiend."] * 2))) == 2


def test_a_description_used_only_near_one_name_is_proposed():
    scenes = ["Odric looked up. The Faun smiled. The Faun shook his head. Odric left."] * 4
    book = cast(*scenes, "Mara slept. " * 8)
    [likeness] = book.likenesses
    assert {book.entities[key].names[0] for key in (likeness.a, likeness.b)} == {"Faun", "Odric"}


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


@pytest.mark.parametrize("epithet", ["first", "previous", "dowager"])
def test_an_earlier_bearer_of_a_married_name_is_someone_else(epithet):
    middle = f"The rose was planted by the {epithet} Mrs. Pell."
    book = cast('"Come in," said Mrs. Pell.', middle, '"Go," said Mrs. Pell.')
    assert characters(book) == {frozenset(["Mrs. Pell"]), frozenset([f"the {epithet} Mrs. Pell"])}


def test_one_kin_word_does_not_give_the_bare_surname_to_a_woman():
    book = cast(
        "Mr. Pell sat down. Mrs. Pell poured the tea. They had seen their grandmother Pell. "
        '"Sit still, Pell," said Odric. "Why?" asked Pell. "You are tired, Pell."'
    )
    assert "Mr. Pell" in entity_named(book, "Pell").names


def test_a_relative_named_in_passing_does_not_take_a_whole_scene():
    book = cast(
        "Odric Pell rode in. Pell smiled. " * 6,
        "Hugh Pell rode in. Pell smiled. " * 4,
        "A letter had come from Hugh Pell. " + "Pell rode on. " * 12,
    )
    last = {book.entities[m.entity].names[0] for m in book.scenes[-1].found.mentions if m.name == "Pell"}
    assert last == {"Odric Pell"}


@pytest.mark.parametrize("post", ["Engineer", "Senior Constable"])
def test_a_post_before_a_full_name_is_not_the_given_name(post):
    book = cast(f"Then {post} Carla Renteria came in. Carla sat down. Carla took off her hat.")
    assert entity_named(book, "Carla").names[0] == "Carla Renteria"


_SERMON = (
    'Mr. Pell climbed into the pulpit and opened his book. "Let us pray," said the minister, and he knelt.',
    'Ruth found Mr. Pell in the vestry, taking off his gown. "Sit down," said the minister kindly.',
    'Mr. Pell walked home with his head bowed. "I am tired," said the minister to himself.',
    'Ruth watched Mr. Pell as he lit the lamp. "It is late," said the minister, and he shut his book.',
    'Mr. Pell was waiting at the gate. "Good morning," said the minister, lifting his hat.',
)


def test_a_role_that_stands_for_one_name_from_the_start_is_that_person():
    assert "the minister" in entity_named(cast(*_SERMON * 3), "Mr. Pell").names


def test_a_role_that_is_linked_to_a_name_only_late_is_only_proposed():
    book = cast(*['"Go home," said the minister. The minister shut the door.'] * 4, *_SERMON * 3)
    keys = {entity_named(book, name).key for name in ("the minister", "Mr. Pell")}
    assert len(keys) == 2
    assert keys in [{one.a, one.b} for one in book.likenesses]


def test_an_everyday_word_that_is_no_post_stays_the_given_name():
    book = cast("Then Sunny Alder Pell came in. Sunny Alder sat down, and took off his hat.")
    assert entity_named(book, "Sunny Alder").names[0] == "Sunny Alder Pell"
