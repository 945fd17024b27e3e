"""What spoiler-safe views show of the author's working labels."""

from tests.formats.projects import zipped

FILES = {
    "1 Casimir in disguise.md": '"The bridge is down," said Tinker. "Go home," said Tinker.',
    "2 Tinker is the thief.md": '# The Mill\n\n"Good morning," said Tinker.',
    "3 Casimir at court.md": '# Casimir at court\n\n"Kneel," said Casimir. "Rise," said Casimir.',
}
GAME = """
:: Start
"The bridge is down," said Tinker. "Go home," said Tinker.
[[Follow him->Casimir in disguise]] [[Court]]

:: Court
"Kneel," said Casimir. "Rise," said Casimir.

:: Casimir in disguise
"Good morning," said Tinker.
[[Barn]]

:: Barn
"Sleep here," said Tinker.
"""


def shown(view):
    scenes = [view.scenes(key) for chapter in view.chapters() for key in chapter.scene_ids]
    found = [view.chapters(), scenes, view.find("Tinker"), view.lines("Tinker"), view.outline()]
    return repr([*found, view.profile("Tinker"), view.export()]).lower()


def test_a_files_name_tells_a_reader_no_secret(library, story_name):
    library.import_data(zipped(FILES), story=story_name, name="book.zip")
    story = library.story(story_name)
    for word in ("casimir", "thief"):
        assert word in shown(story.view(2, spoiler_safe=False))
        assert word not in shown(story.view(2))
    assert [chapter.title for chapter in story.view(3).chapters()] == ["", "The Mill", "Casimir at court"]
    assert story.view(3).scenes(3)[0].file == "3 Casimir at court.md"


def test_a_passages_name_tells_a_reader_no_name_from_another_branch(load):
    story = load(GAME)
    assert "casimir" in shown(story.view("Barn", spoiler_safe=False))
    assert "casimir" not in shown(story.view("Barn"))
    start, masked = story.view("casimir in disguise").chapters()
    assert [target.scene for target in story.view("Barn").scenes(start.title)[0].leads_to] == [
        *masked.scene_ids
    ]
    assert story.view(masked.title).chapters() == [start, masked]
