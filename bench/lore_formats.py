"""Check the lore readers against sample files whose right reading is known.

usage: python bench/lore_formats.py FORMATS [--show]

FORMATS holds expected.json and the lorebooks and cards that it describes.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from kg.formats.detect import parse
from kg.formats.inputs import open_inputs
from kg.formats.story_file import StoryFile
from kg.model.lore import KEYS, OUR_FIELD, TITLE, LoreRecord

SAMPLE_FOLDERS = ("character-card/", "novelai/", "sillytavern-world-info/")


def wrong_in(file: StoryFile, expected: dict[str, Any]) -> list[str]:
    entries: list[dict[str, Any]] = [one.fields for one in file.decisions if isinstance(one, LoreRecord)]
    # A card's own character is an entry that we add.
    entries = [entry for entry in entries if OUR_FIELD not in entry]
    titles = [entry.get(TITLE) or entry[KEYS][0] for entry in entries] or [None]
    found = {
        "entries": len(entries),
        "first_title": titles[0],
        "last_title": titles[-1],
        "keys": [entry[KEYS] for entry in entries],
        "name": file.entities[0].name if file.entities else None,
    }
    return [f"{key} {value}" for key, value in found.items() if expected.get(key, value) != value]


def show(file: StoryFile) -> None:
    for entity in file.entities:
        facts = "; ".join(fact.text for fact in file.facts if fact.entity == entity.id)
        print(f"        {entity.type:10}{' = '.join((entity.name, *entity.aliases))}  {facts}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formats", type=Path)
    parser.add_argument("--show", action="store_true", help="list the entities and facts that were found")
    args = parser.parse_args()
    samples = json.loads((args.formats / "expected.json").read_text(encoding="utf-8"))
    failed = False
    for name in (name for name in samples if name.startswith(SAMPLE_FOLDERS)):
        file = parse(open_inputs([args.formats / name])[0]).story_file or StoryFile()
        wrong = wrong_in(file, samples[name])
        failed |= bool(wrong)
        print(f"{'WRONG' if wrong else 'ok':6}{name:46}{'; '.join(wrong)}")
        if args.show:
            show(file)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
