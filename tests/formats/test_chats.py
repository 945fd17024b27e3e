import pytest

from kg.model.errors import BadInputError
from kg.reading.parse import parse_scenes
from tests.formats.projects import chat, said, texts
from tests.manuscripts import read_manuscript_bytes

MESSAGES = [
    ("Ilka", "*I open the gate.* Who goes there?"),
    ("Tobin", "A friend. The bridge is down."),
    ("Ilka", "*nods* Come in, then."),
    ("Tobin", "Thank you."),
]


def read(*messages):
    return read_manuscript_bytes("chat.jsonl", chat(*messages).encode())


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Who goes there?", [("Ilka", "Who goes there?")]),
        ("*waves* Hello. *She sits down", [("Ilka", "Hello.")]),
        ("*I stand.\n\nI sit.*\nHello.", [("Ilka", "Hello.")]),
        ("I *never* said **so**.", [("Ilka", "I never said so.")]),
        ('*grins* They call me "Fox" here.', [("Ilka", 'They call me "Fox" here.')]),
        ('I sit. "Late again," I say. *Typical.*', [("Ilka", "Late again,")]),
        ('"Halt," says the guard.\n"Run!" Ilka shouts.', [(None, "Halt,"), ("Ilka", "Run!")]),
        ("Ilka waits by the gate. *Creak.* It opens.", []),
        ("<think>Be brief.</think>Hello. ((brb))", [("Ilka", "Hello.")]),
    ],
)
def test_action_and_speech(text, speech):
    assert said(read(("Ilka", text)).chapters[0].scenes[0]) == speech


def test_an_author_who_quotes_speech_narrates_without_marks():
    assert said(read(("Ilka", '"Wait," I say.'), ("Ilka", "I sit down.")).chapters[1].scenes[0]) == []


def test_which_messages_are_the_story():
    manuscript = read(
        {"name": "Ilka", "mes": "Hello, {{user}}.", "swipes": ["Go away.", "Hello, {{user}}."]},
        {"name": "SillyTavern System", "mes": "Help.", "is_system": True},
        {"name": "Tobin", "mes": "Hidden, but said.", "is_system": True, "is_user": True},
        {"name": "System", "mes": "Night falls.", "extra": {"type": "narrator"}},
    )
    assert texts(manuscript) == [
        ("Message 1", ["Hello, Tobin."]),
        ("Message 2", ["Hidden, but said."]),
        ("Message 3", ["Night falls."]),
    ]
    assert [c.scenes[0].voices.author for c in manuscript.chapters] == ["Ilka", "Tobin", None]


@pytest.mark.parametrize("saved", [chat(*MESSAGES), "[" + chat(*MESSAGES).replace("\n", ",\n") + "]"])
def test_a_chat_is_known_by_its_content(saved):
    assert texts(read_manuscript_bytes("log.json", saved.encode())) == texts(read(*MESSAGES))


def test_a_broken_line_is_named():
    with pytest.raises(BadInputError, match=r"chat\.jsonl, line 5: not valid JSON\. Delete that line"):
        read_manuscript_bytes("chat.jsonl", chat(*MESSAGES).encode()[:-9])


def test_authors_speak_and_hear_and_a_longer_export_keeps_its_scenes(library, story_name):
    def scene_ids(messages):
        library.import_data(chat(*messages), story=story_name, name="chat.jsonl")
        return [chapter.scene_ids for chapter in library.story(story_name).view().chapters()]

    assert scene_ids(MESSAGES) == scene_ids([*MESSAGES, *MESSAGES[2:]])[:4]
    view = library.story(story_name).view()
    assert [
        (line.speaker.name, [hearer.name for hearer in line.hearers], line.text.quote)
        for position in (1, "message 2")
        for line in view.speech(position)
    ] == [("Ilka", ["Tobin"], "Who goes there?"), ("Tobin", ["Ilka"], "A friend. The bridge is down.")]


def test_a_longer_export_parses_only_its_new_messages(tmp_path):
    def parses(messages):
        scenes = [chapter.scenes[0] for chapter in read(*messages).chapters]
        parse_scenes([scene.text for scene in scenes], cache_folder=tmp_path)
        return {(path.name, path.stat().st_mtime_ns) for path in tmp_path.rglob("*") if path.is_file()}

    before, after = parses(MESSAGES[:3]), parses(MESSAGES)
    assert before < after and len(after - before) == 1


def test_i_is_the_author_and_speakers_need_no_english(library, story_name):
    english = chat(("Ilka", "*I have green eyes.* Look at me."), ("Tobin", "*I have brown eyes.* I see you."))
    french = chat(("Ilka", "Où étais-tu hier soir, mon ami? " * 30), ("Tobin", "Près du vieux moulin. " * 30))
    first, second = (
        library.story(library.import_data(text, story=f"{story_name}{n}", name="chat.jsonl").story).view()
        for n, text in enumerate((english, french))
    )
    assert [[fact.text for fact in first.facts(name)] for name in ("Ilka", "Tobin")] == [
        ["has green eyes"],
        ["has brown eyes"],
    ]
    assert [line.speaker.name for line in second.speech(2)] == ["Tobin"]


@pytest.mark.parametrize(
    ("text", "is_system", "extra", "is_story"),
    [
        (
            "[Ilka sends a picture that contains: woman, red hair].",
            True,
            {"media": [{"url": "a.png"}]},
            False,
        ),
        ("[Tobin sends Ilka a picture that contains: a cat]", False, {"image": "a.png"}, False),
        ("woman, red hair", False, {"media": [{"title": "woman, red hair"}]}, False),
        ("A picture: woman, red hair", True, {"image": "a.png", "inline_image": False}, False),
        ("Look at this.", True, {"image": "a.png", "title": "a cat", "inline_image": True}, True),
    ],
)
def test_a_pictures_prompt_is_no_message(text, is_system, extra, is_story):
    picture = {"name": "Ilka", "mes": text, "is_system": is_system, "extra": extra}
    assert len(read(*MESSAGES, picture).chapters) == len(MESSAGES) + is_story


@pytest.mark.parametrize("extra", ['<pic prompt="1girl, red hair">', "\nOOC: she is the killer"])
def test_a_picture_tag_or_an_out_of_character_line(extra):
    manuscript = read_manuscript_bytes("a.jsonl", chat(("Ilka", f"Come in. {extra}")).encode())
    assert manuscript.chapters[0].scenes[0].text == "Come in."
