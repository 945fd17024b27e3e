"""Time imports and small commands with the server warm, each beside its baseline.

usage: imports.py NOVEL.txt LONG-NOVEL.txt [--runs N] [--only PART]

The 200 short stories are the first chapters of the long novel.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

import kg
from kg.canon.importing.incoming import load_paths
from kg.runtime.models import spacy_model

_SHORT_STORIES = 200
# As Loregraph runs it: without the name finder.
_BARE_PARSE = """
import sys, spacy
nlp = spacy.load(sys.argv[1], exclude=["ner"])
text = open(sys.argv[2], encoding="utf-8").read()
for _ in nlp.pipe(" ".join(paragraph.split()) for paragraph in text.split("\\n\\n")):
    pass
"""
_PREFIX = f"bench-{uuid.uuid4().hex[:8]}"


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of its processes' memory together in GB."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while True:
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                assert process.wait(0.25) == 0, arguments
                return time.perf_counter() - started, peak / 1e9
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))


def first_import(*arguments: object) -> tuple[float, float]:
    try:
        return run("-m", "kg", "import", *arguments)
    finally:
        with kg.Library() as library:
            for story in library.stories():
                if story.name.startswith(_PREFIX):
                    library.delete(story.name)


def novels(novel: Path, long_novel: Path, runs: int) -> None:
    pairs = [
        (run("-c", _BARE_PARSE, spacy_model(), novel)[0], first_import(novel, "--story", _PREFIX)[0])
        for _ in range(runs)
    ]
    parse, whole = map(statistics.median, zip(*pairs, strict=True))
    print(f"novel: import {whole:.1f} s, bare parse {parse:.1f} s, {whole / parse:.2f}×", flush=True)
    seconds, memory = first_import(long_novel, "--story", _PREFIX)
    words, more_words = (len(path.read_text(encoding="utf-8").split()) for path in (novel, long_novel))
    ratio = seconds / more_words / (whole / words)
    print(f"long novel: {seconds:.1f} s, {ratio:.2f}× the novel's import per word, peak {memory:.2f} GB")


def short_stories(long_novel: Path) -> None:
    chapters = [chapter for _, chapter in load_paths([long_novel], None).chapters][:_SHORT_STORIES]
    texts = ["\n\n".join(scene.text for scene in chapter.scenes) for chapter in chapters]
    with tempfile.TemporaryDirectory() as folder:
        apart, together = Path(folder, "apart"), Path(folder, "together.md")
        apart.mkdir()
        for number, text in enumerate(texts):
            (apart / f"{_PREFIX}-{number}.md").write_text(text, encoding="utf-8")
        together.write_text(
            "\n\n".join(f"# Chapter {n}\n\n{t}" for n, t in enumerate(texts, 1)), encoding="utf-8"
        )
        one = first_import(together, "--story", _PREFIX)[0]
        each = first_import("--each", apart)[0]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts)} stories, {words:,} words: {each:.1f} s; as one {one:.1f} s; {each / one:.2f}×")


def commands(novel: Path) -> None:
    def median(*arguments: str) -> float:
        def once() -> float:
            started = time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
            return time.perf_counter() - started

        return statistics.median(once() for _ in range(9))

    with kg.Library() as library:
        library.import_files(novel, story=_PREFIX)
        name = library.story(_PREFIX).view().entities()[0].name
        show = median("-m", "kg", "show", name, "--story", _PREFIX)
        library.delete(_PREFIX)
    print(
        f"kg --help {median('-m', 'kg', '--help'):.2f} s; kg show {show:.2f} s; "
        f"Python alone {median('-c', ''):.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("novel", type=Path)
    parser.add_argument("long_novel", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["novels", "stories", "commands"])
    args = parser.parse_args()
    first_import(args.novel, "--story", _PREFIX)  # Warms the server, and fetches the models.
    if args.only in (None, "novels"):
        novels(args.novel, args.long_novel, args.runs)
    if args.only in (None, "stories"):
        short_stories(args.long_novel)
    if args.only in (None, "commands"):
        commands(args.novel)


if __name__ == "__main__":
    main()
