"""Read annotated novels with no database, and write the story files that their scorer needs."""

import argparse
import json
import time
from pathlib import Path

from kg.formats.manuscripts import read_manuscript
from kg.model.manuscript import Manuscript
from kg.model.reading import Reading, SceneInput
from kg.reading.pipeline import read

CANDIDATE_SCORE = 0.75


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
        "candidates": [
            {"a": likeness.a, "b": likeness.b, "score": likeness.score}
            for likeness in reading.likenesses
            if likeness.score >= CANDIDATE_SCORE
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path, help="a folder with NAME/text.txt or NAME/text.md for each")
    parser.add_argument("exports", type=Path, help="where to write NAME.json")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses in")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="read only these")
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
        (args.exports / f"{name}.json").write_text(json.dumps(story_file(manuscript, reading)))


if __name__ == "__main__":
    main()
