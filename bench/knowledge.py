"""Ask when characters of whole novels learn things, and check the chapter that each answer cites first.

The questions and their chapters, in knowledge_questions.json, are model-labelled.
"""

import argparse
import json
from pathlib import Path

import kg
from kg.model.answers import Answer, QuestionKind

QUESTIONS = Path(__file__).with_name("knowledge_questions.json")


def cited_chapter(answer: Answer) -> int | None:
    cited = [line.evidence for line in answer.lines if line.evidence]
    return cited[0].position.chapter if cited and answer.kind is QuestionKind.KNOWS else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path, help="a folder with NAME/text.txt for each")
    parser.add_argument("--prefix", default="bench-", help="of the stories' names")
    parser.add_argument("--imported", action="store_true", help="use the stories of an earlier run")
    parser.add_argument("--verbose", action="store_true", help="print the answers")
    arguments = parser.parse_args()
    questions = json.loads(QUESTIONS.read_text(encoding="utf-8"))["questions"]
    right = silent = 0
    with kg.Library() as library:
        for novel in () if arguments.imported else dict.fromkeys(one["novel"] for one in questions):
            library.import_files(arguments.novels / novel / "text.txt", story=arguments.prefix + novel)
        for one in questions:
            story = library.story(arguments.prefix + one["novel"])
            views = (story.view(at, spoiler_safe=False) for at in (None, one["unknown_at"]))
            answer, early = (view.ask(one["question"]) for view in views)
            chapter, too_soon = cited_chapter(answer), cited_chapter(early)
            right += chapter == one["chapter"]
            silent += too_soon is None
            print(one["question"], f"Wanted {one['chapter']}, cited {chapter}; earlier, {too_soon}.")
            if arguments.verbose:
                print(answer.text, end="\n\n")
    print(
        f"Right chapter: {right} of {len(questions)}. Nothing found too early: {silent} of {len(questions)}."
    )


if __name__ == "__main__":
    main()
