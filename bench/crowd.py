"""Have many clients read a story while two drafts of it are imported in turn, and check every answer.

usage: crowd.py NOVEL.txt [--clients N] [--seconds N] [--workers N]

The second draft renames the main character and adds a chapter. An answer takes several trips to the
database, and must be exactly what one draft or the other gives when nothing is being written.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from serving import Client, serving

import kg

QUERY = """query($story: String) { story(name: $story) {
    revision
    chapters(first: 1) { totalCount nodes { scenes { text } } }
    entities(first: 3) { totalCount nodes { name mentionCount facts { nodes { text evidence { quote } } } } }
    search(text: "letter") { text }
} }"""
_EPILOGUE = "\n\nEPILOGUE\n\nThe last letter was burned.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--workers", default="1")
    args = parser.parse_args()
    story, stop = f"bench-{uuid.uuid4().hex[:8]}", Event()

    def save(number: int) -> None:
        draft.write_text(drafts[number % 2], encoding="utf-8")
        command = [sys.executable, "-m", "kg", "import", str(draft), "--story", story, "--yes"]
        subprocess.run(command, check=True, capture_output=True)

    def ask(client: Client) -> tuple[int | None, object]:
        answer = json.loads(client.send(QUERY, {"story": story}))
        found = None if "errors" in answer else answer["data"]["story"]
        return found and found.pop("revision"), found

    def read(_: int) -> list[tuple[str, int | None, float]]:
        client, seen = Client(url), []
        while not stop.is_set():
            started = time.perf_counter()
            revision, found = ask(client)
            outcome = "error" if revision is None else "whole" if found == expected[revision % 2] else "torn"
            seen.append((outcome, revision, time.perf_counter() - started))
        return seen

    with (
        kg.Library() as library,
        tempfile.TemporaryDirectory() as folder,
        serving("--workers", args.workers) as url,
    ):
        draft, drafts, expected = (
            Path(folder, args.novel.name),
            {1: args.novel.read_text(encoding="utf-8")},
            {},
        )
        save(1)
        name = library.story(story).view().entities()[0].name.split()[0]
        drafts[0] = drafts[1].replace(name, "Ottoline") + _EPILOGUE
        expected[1] = ask(Client(url))[1]
        save(2)
        expected[0] = ask(Client(url))[1]
        assert expected[0] != expected[1]
        with ThreadPoolExecutor(args.clients) as pool:
            readers, started, revision = pool.map(read, range(args.clients)), time.monotonic(), 2
            try:
                while time.monotonic() - started < args.seconds:
                    save(revision := revision + 1)
                time.sleep(1)
            finally:
                stop.set()
            seen = [answer for answers in readers for answer in answers]
        lasted = time.monotonic() - started
        library.delete(story)
    counts = Counter(outcome for outcome, _, _ in seen)
    print(
        f"{args.clients} clients, {lasted:.0f} s, {revision - 2} imports: {len(seen):,} answers from "
        f"{len({at for _, at, _ in seen})} revisions, {counts['error']} errors, {counts['torn']} torn; "
        f"median {1e3 * statistics.median(seconds for _, _, seconds in seen):.0f} ms"
    )
    sys.exit(counts["whole"] != len(seen))


if __name__ == "__main__":
    main()
