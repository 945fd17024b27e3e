"""A hit has the line that grep gives, however its file is wrapped and marked up."""

import re
import textwrap

import pytest

from kg.formats.blocks import moved_offsets

PARAGRAPH = (
    "The ferry lay at the quay, and _the old bell_ of the ferry rang over the water as it had rung for "
    "years. Nobody on the ferry heard it (A/N: thanks for reading!) and the ferry left on a half-"
    "ebb tide with **the** ferry master at the wheel of the ferry, asleep."
)
WRAPPED = textwrap.fill(PARAGRAPH, 58)
assert "and the\nferry" in WRAPPED
LINKED = WRAPPED.replace("quay", "[quay](https://the.old/bell)").replace("rang", "<!-- Check\nthis. --> rang")
FILES = {
    "1.txt": f"PART ONE. The ferry\n\nChapter 1\n\n{WRAPPED}\n\n{WRAPPED}\n\n* * *\n\n{WRAPPED}\n",
    "2.md": f"---\ntags: draft\n---\n# Chapter 2: The ferry\n\n{WRAPPED}\n\n## A ferry scene\n\n{LINKED}\n",
    "3.txt": f"Chapter 3\n\n{PARAGRAPH}\n\n\n{PARAGRAPH}\n",
}


@pytest.fixture(scope="module")
def story(library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrapped")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    report = library.import_files(folder, story=f"test-lines/{folder.parent.name}")
    yield library.story(report.story)
    library.delete(report.story)


def grep(phrase):
    pattern = r"[\s_*]+".join(phrase.split())
    return [
        (name, text.count("\n", 0, match.start()) + 1)
        for name, text in FILES.items()
        for match in re.finditer(pattern, text, re.IGNORECASE)
    ]


def places(hits):
    return [(hit.file.rpartition("/")[2], hit.line) for hit in hits]


@pytest.mark.parametrize("phrase", ["ferry", "and the ferry", "the ferry master", "asleep", "chapter"])
def test_a_hit_has_its_own_line(story, phrase):
    assert places(story.view().find(phrase).hits) == grep(phrase)


def test_a_breach_has_its_own_line_after_a_story_file_too(story, load):
    copy = load(story.view().export())
    copy.add_term(None, ["wheel"])
    assert places(breach.hit for breach in copy.check().breaches) == grep("wheel")


def test_an_offset_inside_what_is_removed_moves_to_what_follows():
    assert moved_offsets([0, 4, 8, 13], "one [12345] two", "one two") == (0, 4, 4, 5)
