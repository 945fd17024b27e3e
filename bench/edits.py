"""Time edits in a warm `kg serve`, each as a ratio to its baseline in the same run.

usage: edits.py SHORT-NOVEL.txt NOVEL.txt LONG-NOVEL.txt [--only PART...] [--keep]

Most of the time goes on importing the long novel. With --keep the stories stay, and the next run reuses the
short and the long one. The novel is always imported afresh, since its first import is a baseline.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from serving import Client, serving

import kg
from kg.canon.base.draft_store import load_draft
from kg.canon.base.story_inputs import load_inputs
from kg.graph.copies import stored_nodes
from kg.graph.stories import require_story
from kg.model.manuscript import SceneText

PARTS = ("decisions", "scenes", "store", "names")
SHORT, NOVEL, LONG, NAMES = (f"bench-edits-{name}" for name in ("short", "novel", "long", "names"))
RUNS, SAVES = 5, 100
# Dialogue is the harder case: it changes what the reader learns of each character's speech.
ADDITIONS = {
    "narration": "The clock struck {n}, and it began to rain.",
    "dialogue": '"It is {n} miles to the next town, and I shall walk them," said {name}.',
}


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def kg_import(path: Path, story: str) -> float:
    command = [sys.executable, "-m", "kg", "import", str(path), "--story", story]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def report(work: str, figures: str, *, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'} {work}: {figures}", flush=True)


class Bench:
    def __init__(self, library: kg.Library, client: Client, books: dict[str, Path]) -> None:
        self._library, self._client, self._books = library, client, books
        self._ready = cache(self._import)

    def decisions(self) -> None:
        short, long = self._decision_times(SHORT), self._decision_times(LONG)
        for work, seconds in long.items():
            ratio = seconds / short[work]
            report(f"{work}, long novel", f"{seconds:.2f} s (under 1)", met=seconds < 1)
            report(work, f"{ratio:.1f}× the short novel's {short[work]:.2f} s (at most 3)", met=ratio <= 3)

    def scenes(self) -> None:
        self.delete(NOVEL)
        first = kg_import(self._books[NOVEL], NOVEL)
        print(f"first import of the novel: {first:.1f} s", flush=True)
        text = self._books[NOVEL].read_text(encoding="utf-8")
        middle, name = text.index(".\n\n", len(text) // 2) + 1, self._characters(NOVEL)[0].name
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, self._books[NOVEL].name)
            for kind, addition in ADDITIONS.items():
                added = addition.format(n=2, name=name)
                text = f"{text[:middle]}\n\n{added}{text[middle:]}"
                copy.write_text(text, encoding="utf-8")
                share = (seconds := kg_import(copy, NOVEL)) / first
                report(f"kg import, {kind}", f"{seconds:.1f} s, {share:.1%} (at most 15%)", met=share <= 0.15)
        novel = self._save_times(NOVEL)
        for kind, seconds in novel.items():
            share = seconds / first
            report(f"save a scene, {kind}", f"{seconds:.1f} s, {share:.1%} (at most 10%)", met=share <= 0.1)
        self._ready(LONG)
        for kind, seconds in self._save_times(LONG).items():
            ratio = seconds / novel[kind]
            report(f"long novel, {kind}", f"{seconds:.1f} s, {ratio:.1f}× that (at most 2)", met=ratio <= 2)

    def store(self) -> None:
        """The shortest book is the hardest case, since each save also adds to the audit trail."""
        self._ready(SHORT)
        store, scenes = self._library._store, self._scenes(SHORT)
        scene = min((one for one in scenes if len(one.text) > 1000), key=lambda one: len(one.text))
        before = self._stored_bytes(SHORT)
        versions = [f"{scene.text}\n\nThe clock struck {n}." for n in range(SAVES)]
        for text in versions:
            self._save(SHORT, scene, text)
        copies = (self._stored_bytes(SHORT) - before) / sum(len(one.text.encode()) for one in scenes)
        key, changes = require_story(store, SHORT), self._library.story(SHORT).history(limit=SAVES)
        ids = [draft for change in reversed(changes) for draft in json.loads(change.after)["drafts"].values()]
        found = [one.text for at in ids for one in load_draft(store, key, at).scenes() if one.id == scene.id]
        whole = sum(a == b for a, b in zip(found, versions, strict=True))
        figures = f"{copies:.2f} copies of the book (under 2); {whole} drafts load as saved"
        report(f"{SAVES} saves", figures, met=copies < 2 and whole == SAVES)

    def names(self) -> None:
        for kind, make in (("manuscript", _manuscript), ("cast list", _cast_list)):
            # The first only loads the models.
            _, few, many = (self._import_names(make(_names(count))) for count in (50, 750, 3000))
            figures = f"{many:.1f} s, {many / few:.1f}× that of 750 (at most 5)"
            report(f"3,000 names in a {kind}", figures, met=many <= 5 * few)

    def delete(self, *names: str) -> None:
        for story in self._library.stories():
            if story.name in names:
                self._library.delete(story.name)

    def _import(self, story: str) -> None:
        if story not in [one.name for one in self._library.stories()]:
            kg_import(self._books[story], story)

    def _import_names(self, data: Any) -> float:
        self.delete(NAMES)
        return timed(partial(self._library.import_data, data, story=NAMES))

    def _decision_times(self, story: str) -> dict[str, float]:
        """Medians, on the main characters. The first round only warms the server."""
        self._ready(story)
        people = self._characters(story)
        times: dict[str, list[float]] = {"add a fact": [], "merge": [], "rule on a slip": []}
        for who, minor in zip(people[: RUNS + 1], people[RUNS + 1 :], strict=False):
            for colour in ("violet", "brown"):
                fact = f'fact: {{entity: "{who.id}", text: "has {colour} eyes"}}'
                seconds = self._mutate(story, "addFact", fact)
            times["add a fact"].append(seconds)
            slips = self._library.story(story).check(0).slips
            slip = next(one for one in slips if any("violet" in side.text for side in one.sides))
            times["rule on a slip"].append(self._mutate(story, "markIntentional", f'slip: "{slip.id}"'))
            times["merge"].append(self._mutate(story, "merge", f'item: "{minor.id}", into: "{who.id}"'))
            for _ in range(4):
                self._mutate(story, "undo", "")
        return {work: statistics.median(seconds[1:]) for work, seconds in times.items()}

    def _save_times(self, story: str) -> dict[str, float]:
        """Medians of three, each adding a paragraph to the middle of a scene of median length."""
        name, scenes = self._characters(story)[0].name, self._scenes(story)
        scene = sorted(scenes, key=lambda one: len(one.text))[len(scenes) // 2]
        paragraphs = scene.text.split("\n\n")

        def save(addition: str) -> float:
            paragraphs.insert(len(paragraphs) // 2, addition.format(n=len(paragraphs), name=name))
            return self._save(story, scene, "\n\n".join(paragraphs))

        save(ADDITIONS["narration"])
        return {kind: statistics.median(save(text) for _ in range(3)) for kind, text in ADDITIONS.items()}

    def _save(self, story: str, scene: SceneText, text: str) -> float:
        return self._mutate(story, "saveScene", f"id: {json.dumps(scene.id)}, text: {json.dumps(text)}")

    def _mutate(self, story: str, field: str, arguments: str) -> float:
        query = f'mutation {{ {field}(story: "{story}" {arguments}) {{ __typename }} }}'
        started = time.perf_counter()
        reply = json.loads(self._client.send(query, {}))
        assert "errors" not in reply, reply
        return time.perf_counter() - started

    def _characters(self, story: str) -> list[Any]:
        return [one for one in self._library.story(story).view().entities() if one.type == "character"]

    def _scenes(self, story: str) -> list[SceneText]:
        store = self._library._store
        drafts = load_inputs(store, require_story(store, story)).drafts
        return [scene for draft in drafts.values() for scene in draft.scenes()]

    def _stored_bytes(self, story: str) -> int:
        """Of every node and edge, as a backup has them before compression."""
        store = self._library._store
        nodes = stored_nodes(store.read, require_story(store, story))
        return sum(len(node.model_dump_json().encode()) for node in nodes)


def _names(count: int) -> list[str]:
    chance = random.Random(count)

    def word() -> str:
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3)).title()

    return [f"{word()} {word()}" for _ in range(count)]


def _manuscript(names: list[str]) -> str:
    lines = [
        f'{name} came in from the yard. "Good morning," said {name}.\n\n{name} had a scar, and sat down.'
        for name in names
    ]
    chapters = ("\n\n".join(lines[start : start + 50]) for start in range(0, len(lines), 50))
    return "\n\n".join(f"# Chapter {n}\n\n{text}" for n, text in enumerate(chapters, 1))


def _cast_list(names: list[str]) -> dict[str, object]:
    return {
        "entities": [{"type": "character", "name": name} for name in names],
        "facts": [{"entity": name, "text": f"is {20 + n % 60} years old"} for n, name in enumerate(names)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("books", type=Path, nargs=3)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--keep", action="store_true")
    args = parser.parse_args()
    with kg.Library() as library, serving() as url:
        bench = Bench(library, Client(url), dict(zip((SHORT, NOVEL, LONG), args.books, strict=True)))
        try:
            for part in args.only:
                getattr(bench, part)()
        finally:
            bench.delete(NAMES, *(() if args.keep else (SHORT, NOVEL, LONG)))


if __name__ == "__main__":
    main()
