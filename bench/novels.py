"""Read annotated novels with no database, and write the story files that their scorer needs."""

import argparse
import json
import tempfile
import time
from pathlib import Path

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.formats.manuscripts import read_manuscript
from kg.model.likeness import EntityRecord
from kg.model.manuscript import Manuscript
from kg.model.progress import SILENT
from kg.model.reading import Reading, SceneInput
from kg.reading.pipeline import read


def scenes_of(manuscript: Manuscript) -> list[SceneInput]:
    return [
        SceneInput(scene.text, number, chapter.title)
        for number, chapter in enumerate(manuscript.chapters)
        for scene in chapter.scenes
    ]


def story_file(manuscript: Manuscript, reading: Reading) -> dict[str, object]:
    mentions = dict.fromkeys(reading.entities, 0)
    for scene in reading.scenes:
        for mention in scene.mentions:
            mentions[mention.entity] += 1
    entities = sorted(reading.entities.values(), key=lambda entity: -mentions[entity.key])
    numbers = iter(range(1, len(manuscript.chapters) + 1))
    return {
        "chapters": [
            {
                "number": next(numbers) if chapter.numbered else None,
                "scenes": [{"text": scene.text} for scene in chapter.scenes],
            }
            for chapter in manuscript.chapters
        ],
        "entities": [
            {"id": entity.key, "type": entity.type, "name": entity.names[0], "aliases": entity.names[1:]}
            for entity in entities
        ],
        "speech": [
            {"text": scene.text[speech.start : speech.end], "speaker": speech.speaker}
            for scene, found in zip(scenes_of(manuscript), reading.scenes, strict=True)
            for speech in found.speech
        ],
    }


def candidates(manuscript: Manuscript, reading: Reading, parses: Path | None) -> list[dict[str, object]]:
    """The pairs that an import leaves for review, under the reader's keys."""
    inputs = StoryInputs({"book": next_draft("book", manuscript.chapters, Draft(), [])})
    with tempfile.TemporaryDirectory() as folder:
        if parses:
            Path(folder, "parses").symlink_to(parses.resolve())
        pairs = derive(inputs, Path(folder), SILENT).open_matches
    keys = {(entity.type, frozenset(entity.names)): key for key, entity in reading.entities.items()}
    by_name = {(kind, name): key for (kind, names), key in reversed(keys.items()) for name in names}

    def key_of(side: EntityRecord) -> str:
        return keys.get((side.type, frozenset(side.names))) or by_name[side.type, side.names[0]]

    return [{"a": key_of(one), "b": key_of(other)} for one, other in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path, help="a folder with NAME/text.txt or NAME/text.md for each")
    parser.add_argument("exports", type=Path, help="where to write NAME.json")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses in")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="read only these")
    parser.add_argument("--scan", action="store_true", help="also derive the bible, for its merge candidates")
    args = parser.parse_args()
    args.exports.mkdir(parents=True, exist_ok=True)
    for path in sorted(args.novels.glob("*/text.*")):
        name = path.parent.name
        if args.only and name not in args.only:
            continue
        manuscript = read_manuscript([path])
        began = time.process_time()
        reading = read(scenes_of(manuscript), cache_folder=args.cache)
        print(f"{name:32} {time.process_time() - began:5.1f} s of CPU", flush=True)
        story = story_file(manuscript, reading)
        if args.scan:
            story["candidates"] = candidates(manuscript, reading, args.cache)
        (args.exports / f"{name}.json").write_text(json.dumps(story))


if __name__ == "__main__":
    main()
