"""Time a generated branching story with loops, and check the Twine samples whose right reading is known.

usage: python bench/branching.py [--passages N] [--formats FOLDER]

FOLDER holds expected.json and the twee/ and twine-html/ samples that it describes. The story is imported
into the database, and deleted afterwards.
"""

import argparse
import json
import random
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import kg
from kg.formats.inputs import open_inputs
from kg.formats.manuscripts import read_manuscript
from kg.formats.twine import published, twee
from kg.formats.twine.story import TwineStory

PEOPLE = ("Ilka", "Oren", "Tobin", "Dessa", "Brannoc", "Wren")
PLACES = ("Karn", "Tessaly", "Weirmouth", "Ashby")
LINES = (
    "{who} arrived in {place}.",
    '"{other} is a thief," said {who}.',
    "{who} had a scar.",
    "{who} waited.",
)
FARTHEST_LINK = 12
LOOP_SHARE = 0.1


def generate(size: int) -> str:
    dice = random.Random(0)
    passages = [":: Start\n[[p0]]"]
    for n in range(size - 1):
        who, other = dice.sample(PEOPLE, 2)
        text = dice.choice(LINES).format(who=who, other=other, place=dice.choice(PLACES))
        # Each is linked from three before it, so that all can be reached.
        targets = [n + 3, n + dice.randint(1, FARTHEST_LINK), *[1, 2] * (n == 0)]
        targets += [n - dice.randint(1, FARTHEST_LINK)] * (dice.random() < LOOP_SHARE)
        links = " ".join(f"[[p{target}]]" for target in targets if 0 <= target < size - 1)
        passages.append(f":: p{n}\n{text}\n{links}")
    return "\n\n".join(passages)


def timed(what: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{what:24}{wall:7.2f} s, {cpu:6.2f} s of it our CPU: {result}", flush=True)


def time_story(size: int) -> None:
    name = f"bench-{uuid.uuid4().hex[:8]}"
    with kg.Library() as library:
        timed("import", lambda: f"{library.import_data(generate(size), story=name).scenes} scenes")
        try:
            story = library.story(name)
            view = story.view(at=f"p{size * 9 // 10}")
            timed("first view", lambda: f"{len(view.chapters())} passages lead there")
            timed("facts", lambda: len(view.facts()))
            timed("beliefs", lambda: len(view.beliefs(PEOPLE[0])))
            timed("search", lambda: len(view.search("thief")))
            timed("question", lambda: view.ask(f"Where is {PEOPLE[0]}?").text.splitlines()[0])
            timed("constant facts", lambda: sum(bool(f.constant) for f in story.view().facts(ended=True)))
        finally:
            library.delete(name)


def described(story: TwineStory) -> dict[str, Any]:
    names = [passage.name for passage in story.passages]
    return {
        "title": story.title,
        "story_format": story.story_format,
        "start": story.start,
        "passages": len(names),
        "first_title": names[0],
        "last_title": names[-1],
        "titles": names,
        "tagged": {passage.name: list(passage.tags) for passage in story.passages if passage.tags},
    }


def check_sample(path: Path, expected: dict[str, Any]) -> bool:
    [given] = open_inputs([path])
    stories = published.read_stories(given) if "stories" in expected else [twee.read_story(given)]
    wanted = expected.get("stories", [expected])
    wrong = [
        key
        for story, right in zip(stories, wanted, strict=True)
        for key, value in described(story).items()
        if right.get(key, value) != value
    ]
    wrong += ["scenes"] * (len(read_manuscript([path]).chapters) != sum(one["passages"] for one in wanted))
    print(f"{'WRONG' if wrong else 'ok':6}{path.name} {' '.join(wrong)}")
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--passages", type=int, default=2000, help="0 to time nothing")
    parser.add_argument("--formats", type=Path)
    args = parser.parse_args()
    samples = json.loads((args.formats / "expected.json").read_text("utf-8")) if args.formats else {}
    results = [
        check_sample(args.formats / name, expected)
        for name, expected in samples.items()
        if name.startswith(("twee/", "twine-html/"))
    ]
    if args.passages:
        time_story(args.passages)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
