import pytest

from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def shape(manuscript):
    return [(chapter.title, chapter.numbered, len(chapter.scenes)) for chapter in manuscript.chapters]


def test_files_come_in_natural_order_and_are_titled_from_their_names(tmp_path):
    names = ["10 The Weir.txt", "2_the_mill.MD", "1-Ford.md", "0 Prologue.txt", "11/Chapter 4.txt"]
    manuscript = read_manuscript([fill(tmp_path, dict.fromkeys(names, "It rained."))])
    assert shape(manuscript) == [
        ("Prologue", False, 1),
        ("Ford", True, 1),
        ("the mill", True, 1),
        ("The Weir", True, 1),
        ("Chapter 4", True, 1),
    ]
    assert manuscript.chapters[-1].scenes[0].file == "11/Chapter 4.txt"


def test_headings_and_front_matter_beat_file_names(tmp_path):
    files = {
        "1.md": "# Ford\n\nIt rained.",
        "2.md": "---\ntitle: Mill\n---\nIt stopped.",
        "3.md": "# Weir\nGo.",
    }
    assert shape(read_manuscript([fill(tmp_path, files)])) == [(t, True, 1) for t in ("Ford", "Mill", "Weir")]


def test_headings_inside_headless_files_are_scenes(tmp_path):
    files = dict.fromkeys(["Ford.md", "Mill.md"], "It rained.\n\n## Dusk\n\nIt stopped.")
    assert shape(read_manuscript([fill(tmp_path, files)])) == [("Ford", True, 2), ("Mill", True, 2)]


def test_skipped_files_get_a_notice_unless_hidden_or_temporary(tmp_path):
    quiet = [".draft.md", ".git/notes.txt", "~$one.txt", "one.md~", "#one.md#", "Thumbs.db"]
    files = dict.fromkeys(["one.md", "cover.png", "README.md", *quiet], "It rained.") | {"two.md": "\n"}
    manuscript = read_manuscript([fill(tmp_path, files)])
    assert shape(manuscript) == [("one", True, 1)]
    assert manuscript.notices == (
        f"{tmp_path}: skipped what is not a .txt, .md, .docx or .odt chapter: cover.png, README.md.",
        f"{tmp_path}: skipped what is empty: two.md.",
    )


def test_paths_keep_their_order_and_like_names_stay_apart(tmp_path):
    fill(tmp_path, {"b/1.txt": "It rained.", "a/1.txt": "It stopped."})
    scenes = [chapter.scenes[0] for chapter in read_manuscript([tmp_path / "b", tmp_path / "a"]).chapters]
    assert [(scene.file, scene.text) for scene in scenes] == [
        ("b/1.txt", "It rained."),
        ("a/1.txt", "It stopped."),
    ]


def test_a_folder_of_other_formats_says_what_to_save_them_as(tmp_path):
    with pytest.raises(BadInputError, match=r"\(only one\.pdf\)\. Save or export it as Word"):
        read_manuscript([fill(tmp_path, {"one.pdf": "x"})])


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        (["Chapter 1/1 Dawn", "Chapter 1/2 Dusk", "Chapter 2/1 Rain"], ["Chapter 1", "Chapter 2"]),
        (["01 Ford/1 Dawn", "01 Ford/2 Dusk", "02 Mill/1 Rain"], ["Ford", "Mill"]),
        (["Ford/Scene 1", "Ford/Scene 2", "Mill/Scene 1"], ["Ford", "Mill"]),
        (["Part 1/Ch 1/a", "Part 1/Ch 1/b", "Part 2/Ch 1/a"], ["Ch 1", "Ch 1"]),
        (["Chapter 1 - Scene 1", "Chapter 1 - Scene 2", "Chapter 2 - Scene 1"], ["Chapter 1", "Chapter 2"]),
        (["ch01_sc01", "ch01_sc02", "ch02_sc01"], ["Chapter 1", "Chapter 2"]),
        (["1.1 Dawn", "1.2 Dusk", "2.1 Rain"], ["Chapter 1", "Chapter 2"]),
    ],
)
def test_files_that_are_named_as_scenes_make_one_chapter(tmp_path, names, titles):
    manuscript = read_manuscript([fill(tmp_path, {f"{name}.md": "It rained." for name in names})])
    assert shape(manuscript) == [(titles[0], True, 2), (titles[1], True, 1)]
    assert [scene.file for one in manuscript.chapters for scene in one.scenes] == [f"{n}.md" for n in names]


def test_a_file_between_two_chapter_headings_goes_on_with_the_first(tmp_path):
    texts = ["# Chapter 1\n\nIt rained.", "It stopped.", "# Chapter 2\n\nIt snowed.", "It thawed."]
    manuscript = read_manuscript([fill(tmp_path, {f"{n} text.md": text for n, text in enumerate(texts)})])
    assert shape(manuscript) == [("Chapter 1", True, 2), ("Chapter 2", True, 2)]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["Part 1/1 Dawn", "Part 1/2 Dusk", "Part 2/1 Rain"], 1),
        (["1 Spring/Chapter 1", "1 Spring/Chapter 2", "2 Summer/Chapter 3"], 1),
        (["1 Spring/1 Dawn", "1 Spring/2 Dusk", "2 Summer/1 Rain"], 3000),
        (["2026 draft/1 Dawn", "2026 draft/2 Dusk", "2026 draft/3 Rain"], 1),
        (["01 Dawn", "01.5 Dusk", "02 Rain"], 1),
        (["03-15", "03-16", "04-02"], 1),
        (["2024-01-05", "2024-01-06", "2024-02-01"], 1),
    ],
)
def test_the_files_of_a_part_stay_chapters(tmp_path, names, words):
    files = {f"{name}.md": "It rained. " * words for name in names}
    assert len(read_manuscript([fill(tmp_path, files)]).chapters) == 3
