"""Check the manuscript reader against sample files whose right reading is known.

usage: python bench/formats.py FORMATS [--books FOLDER ...]

FORMATS holds expected.json and the manuscript samples that it describes. Each
--books folder holds one folder a book, with text.txt or text.md, and chapter_count in meta.json.
"""

import argparse
import json
import sys
import time
from itertools import groupby
from pathlib import Path
from typing import Any

from kg.canon.importing.incoming import load_paths
from kg.formats.decoding import decode
from kg.formats.file_bytes import read_file
from kg.formats.manuscripts import read_manuscript
from kg.formats.plain_text import read_plain_text
from kg.formats.structure.chapters import OPENING_TITLE

SAMPLE_FOLDERS = ("gutenberg/", "markdown/")
PROJECT_FOLDERS = (
    "docx/",
    "epub/",
    "fountain/",
    "novelwriter/",
    "obsidian/",
    "scrivener/",
    "sillytavern-chat/",
)
MIN_WORDS_KEPT = 0.9


def count_scene_breaks(path: Path) -> int:
    """Counted in the blocks, since a break at the very end of a chapter opens no scene."""
    blocks = read_plain_text(path.name, decode(path.name, read_file(path))).blocks
    return sum(is_break for is_break, _ in groupby(block.is_break for block in blocks))


def check_sample(path: Path, expected: dict[str, Any]) -> tuple[bool, str]:
    chapters = read_manuscript([path]).chapters
    parts = [(part, len(list(group))) for part, group in groupby(c.parts for c in chapters) if part]
    found = {
        "chapters": len(chapters),
        "titles": [chapter.title for chapter in chapters],
        "parts": len(parts),
        "part_titles": [part[-1] for part, _ in parts],
        "chapters_per_part": [count for _, count in parts],
        "scene_breaks": count_scene_breaks(path) if "scene_breaks" in expected else None,
        "rule_lines_per_chapter": [len(chapter.scenes) - 1 for chapter in chapters],
    }
    wrong = [f"{key} {value}" for key, value in found.items() if expected.get(key, value) != value]
    return not wrong, "; ".join(wrong) or f"{len(chapters)} chapters"


def read_project(path: Path, expected: dict[str, Any]) -> dict[str, Any]:
    """The sample as expected.json describes it, where text above the first heading is no chapter."""
    incoming = load_paths([path])
    chapters = [chapter for _, chapter in incoming.chapters if chapter.title != OPENING_TITLE]
    scenes = [scene for chapter in chapters for scene in chapter.scenes]
    parts = [len(list(group)) for part, group in groupby(chapter.parts for chapter in chapters) if part]
    # An EPUB's contents may list a chapter's number apart from its name.
    titles = [c.title.split(": ", 1)[-1] if path.suffix == ".epub" else c.title for c in chapters]
    found: dict[str, Any] = {
        "chapters": len(chapters),
        "scenes": sum(scene.title is not None for scene in scenes),
        "parts": len(parts),
        "chapters_per_part": parts,
        "titles": titles,
        "messages": len(chapters),
        "speakers": list(dict.fromkeys(scene.voices.author for scene in scenes)),
        "paragraphs_accepted": [text for scene in scenes for text in scene.text.split("\n\n")],
    }
    if "notes" in expected:
        entities = {entity.name: entity for _, file in incoming.files for entity in file.entities}
        titles = sorted(entities)
        found["notes"] = len(entities)
        found["aliases"] = {
            file: [a for a in aliases if a in (Path(file).stem, *entities[Path(file).stem].aliases)]
            for file, aliases in expected["aliases"].items()
        }
    return found | {"first_title": titles[:1], "last_title": titles[-1:]}


def check_project(path: Path, expected: dict[str, Any]) -> tuple[bool, str]:
    def plain(value: object) -> str:
        """The reference for tracked changes adds a space where it joins paragraphs, and Word does not."""
        return json.dumps(value).strip("[]").replace(" ", "")

    found = {key: value for key, value in read_project(path, expected).items() if key in expected}
    wrong = [f"{key} {value}" for key, value in found.items() if plain(expected[key]) != plain(value)]
    return not wrong, "; ".join(wrong) or ", ".join(found)


def check_book(folder: Path) -> tuple[bool, str]:
    meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    path = next(folder.glob("text.*"))
    started = time.process_time()
    chapters = read_manuscript([path]).chapters
    seconds = time.process_time() - started
    numbered = sum(chapter.numbered for chapter in chapters)
    # Some books' counts include a prologue, which has no number in a story.
    prologues = sum(chapter["heading"].lower() == "prologue" for chapter in meta["chapters"])
    words = sum(len(scene.text.split()) for chapter in chapters for scene in chapter.scenes)
    kept = words / len(path.read_text(encoding="utf-8").split())
    wanted = meta["chapter_count"] - prologues
    report = f"{numbered} of {wanted} numbered, {len(chapters) - numbered} unnumbered, {kept:.1%} of words"
    return numbered == wanted and kept >= MIN_WORDS_KEPT, f"{report}, {seconds:.2f} s of CPU"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formats", type=Path)
    parser.add_argument("--books", type=Path, nargs="+", default=[])
    args = parser.parse_args()
    samples = json.loads((args.formats / "expected.json").read_text(encoding="utf-8"))
    results = {
        name: (check_sample if name.startswith(SAMPLE_FOLDERS) else check_project)(
            args.formats / name, expected
        )
        for name, expected in samples.items()
        if name.startswith(SAMPLE_FOLDERS + PROJECT_FOLDERS)
    }
    results |= {book.name: check_book(book) for shelf in args.books for book in sorted(shelf.iterdir())}
    for name, (right, report) in results.items():
        print(f"{'ok' if right else 'WRONG':6}{name:42}{report}")
    return 0 if all(right for right, _ in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
