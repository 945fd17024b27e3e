"""Time `kg import` after one edited scene, against the first import of the same book.

usage: reimport.py BOOK.txt [--runs N]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path


def kg(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "kg", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    text = args.book.read_text(encoding="utf-8")
    middle = text.index(".\n\n", len(text) // 2) + 1
    story = ("--story", f"bench-{uuid.uuid4().hex[:8]}")
    kg("db", "start")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, args.book.name)
        copy.write_text(text, encoding="utf-8")
        first = kg("import", str(copy), *story)
        again = []
        for run in range(args.runs):
            edit = f" The clock struck {run + 2}, and it began to rain."
            copy.write_text(text[:middle] + edit + text[middle:], encoding="utf-8")
            again.append(kg("import", str(copy), *story))
        kg("delete", *story, "--yes")
    median = statistics.median(again)
    print(f"first import {first:.1f} s; after one edited scene {median:.1f} s; ratio {median / first:.2f}")


if __name__ == "__main__":
    main()
