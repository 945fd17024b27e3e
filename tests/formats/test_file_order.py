"""A folder's files are read in the book's order, however they are numbered."""

import pytest

from kg.formats.manuscripts import read_manuscript
from tests.formats.projects import RAIN, read, written


def files_of(manuscript):
    return [chapter.scenes[0].file for chapter in manuscript.chapters]


@pytest.mark.parametrize(
    "names",
    [
        "Prologue, Chapter 1, Chapter 2, Chapter 10, Epilogue",
        "Chapter One, Chapter Two, Chapter Three, Chapter Twenty, Chapter Twenty-One, The Last Chapter",
        "Chapter IV, Chapter V, Chapter IX, Chapter X",
        "IV, V. The Ford, IX - The Mill, X",
        "One, Two, Three - The Ford, Four",
        "The First Chapter, The Second Chapter, The Third Chapter, The Fourth Chapter",
        "Chapter 1, Ch. 2, ch03, 4 The Ford, chapter-five, Chapter_Six",
        "Saga prologue, Saga One, Saga Two, Saga Three, Saga epilogue",
        "Prelude, 01 Rain, 01.5 Interlude, 02 Ford, Epilogue, Coda",
        "1 Epilogue, 2 Prologue",
        "Chapter 1, Chapter 1b, Chapter 2",
        "Rain - Chapter 1, Ford - Chapter 2, Mill - Chapter 4",
        "v2 Chapter 1, v1 Chapter 2",
        "2024-03-01 Chapter Two, 2024-02-01 Chapter Three",
        "Rain (1), Ford (2), Mill (3)",
        "One Rain, Two Ford, Three Mill, Four Weir",
        "Prologue, Part One/Chapter Two, Part One/Chapter Three, Part Two/One, Part Three/One, Epilogue",
        "Book Two Chapter Nine, Book Three Chapter One, Book Three Chapter Two",
    ],
)
def test_names_give_the_order(names):
    files = [f"{name}.md" for name in names.split(", ")]
    manuscript = read(dict.fromkeys(sorted(files), RAIN))
    assert (files_of(manuscript), manuscript.notices) == (files, ())


def test_headings_give_it_where_names_do_not():
    headings = {
        "Rain.md": "Prologue",
        "Weir.md": "Chapter One",
        "The 39 Steps.md": "Chapter 2",
        "Ash.md": "Epilogue",
    }
    manuscript = read({name: f"# {heading}\n\n{RAIN}" for name, heading in headings.items()})
    assert (files_of(manuscript), manuscript.notices) == (list(headings), ())


@pytest.mark.parametrize(
    "names", [["Ford", "Mill"], ["Ford 7", "Mill 2"], ["Chapter 1", "Chapter 2", "Interlude", "Epilogue"]]
)
def test_a_guess_is_shown(names):
    files = [f"{name}.md" for name in names]
    [notice] = read(dict.fromkeys(files, RAIN)).notices
    assert f"so it is a guess: {', '.join(files)}. To set it" in notice


def test_a_vaults_chapters_too():
    files = [f"Manuscript/{name}.md" for name in ("Prologue", "Chapter Two", "Chapter Three", "Epilogue")]
    vault = dict.fromkeys(files, RAIN) | {".obsidian/app.json": "{}", "People/Zoë.md": "A smith."}
    assert files_of(read(vault)) == files


def test_files_from_a_wildcard_are_put_in_order_and_a_chosen_order_stands(tmp_path):
    files = ["Prologue.md", "Chapter 2.md", "Chapter 10.md", "Epilogue.md"]
    written(tmp_path, dict.fromkeys(files, RAIN))
    assert files_of(read_manuscript([tmp_path / name for name in sorted(files)])) == files
    assert files_of(read_manuscript([tmp_path / name for name in files[::-1]])) == files[::-1]
