"""How well a supposition finds the chapters that show a trait, on the tuning stories.

Each line of data/suppositions.txt has a story's number, a supposition, and the chapters that bear on it
(model-labelled).
"""

from collections import Counter
from pathlib import Path

import kg

DATA = Path(__file__).parent / "data"


def main() -> None:
    cases = [line.split("|") for line in (DATA / "suppositions.txt").read_text(encoding="utf-8").splitlines()]
    tally: Counter[str] = Counter()
    with kg.Library() as library:
        for path in sorted((DATA / "stories" / "tuning").glob("*.md")):
            name = library.import_files(path, story=f"bench-retcons-{path.stem}").story
            try:
                for _, supposed, chapters in (case for case in cases if path.name.startswith(case[0])):
                    report = library.story(name).preview_retcon(kg.Retcon(kg.RetconKind.SUPPOSE, supposed))
                    found, true = {scene.position.chapter for scene in report.scenes}, set(map(int, chapters))
                    tally.update(
                        found=len(found), true=len(true), right=len(found & true), exact=found == true
                    )
            finally:
                library.delete(name)
    print(f"precision {tally['right'] / tally['found']:.2f}, recall {tally['right'] / tally['true']:.2f}")
    print(f"exactly the right chapters: {tally['exact']} of {len(cases)}")


if __name__ == "__main__":
    main()
