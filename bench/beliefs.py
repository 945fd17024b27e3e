"""Import the bAbI and ToMi stories as prose, ask their questions, and score the answers.

An answer is right if its first line names the right place and none of the set's other answers.
"""

import argparse
import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kg
from kg.model.answers import Answer, QuestionKind
from kg.model.text import words

Question = dict[str, Any]

# The kinds that are scored, and the figure that each counts towards.
KINDS = {
    "babi": {kind: kind for kind in ("person_location", "object_location")},
    "tomi": {"first_order_no_tom": "first_order", "first_order_tom": "first_order"},
}
OTHER_KINDS = {
    "babi": {"object_location_before": "object_location_before"},
    "tomi": {"memory": "memory", "reality": "reality"},
}


def phrase(text: str) -> str:
    return f" {' '.join(words(text))} "


def is_right(answer: Answer, wanted: str, places: set[str]) -> bool:
    if answer.kind in (QuestionKind.SEARCH, QuestionKind.UNCLEAR):
        return False
    said = phrase(answer.lines[0].text)
    return {place for place in places if place in said} == {phrase(wanted)}


def by_story(questions: list[Question], limit: int | None) -> dict[str, list[Question]]:
    """With a limit, that many stories spread evenly through the set."""
    stories = defaultdict(list)
    for question in questions:
        stories[question["story"]].append(question)
    step = max(len(stories) // limit, 1) if limit else 1
    return dict(list(stories.items())[::step][:limit])


def answers(library: kg.Library, text: str, questions: list[Question]) -> Iterator[Answer]:
    name = f"bench-{uuid.uuid4().hex[:8]}"
    library.import_data(text, story=name, name="story.txt")
    try:
        view = library.story(name).view()
        yield from [view.ask(question["question"]) for question in questions]
    finally:
        library.delete(name)


def score(library: kg.Library, path: Path, kinds: dict[str, str], arguments: argparse.Namespace) -> None:
    everything = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    places = {phrase(question["answer"]) for question in everything}
    wanted = [one for one in everything if one["kind"] in kinds and one.get("replay_agrees", True)]
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for text, questions in by_story(wanted, arguments.limit).items():
        for question, answer in zip(questions, answers(library, text, questions), strict=True):
            correct = is_right(answer, question["answer"], places)
            asked[kinds[question["kind"]]] += 1
            right[kinds[question["kind"]]] += correct
            if arguments.verbose and not correct:
                print(
                    f"{text}\n  {question['question']} {question['answer']}\n  {answer.lines[0].text}",
                    flush=True,
                )
    for kind, count in asked.items():
        print(f"{path.stem} {kind}: {right[kind]} of {count} ({right[kind] / count:.1%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("beliefs", type=Path, help="the folder with babi.jsonl and tomi.jsonl")
    parser.add_argument("--set", choices=KINDS, help="only this set")
    parser.add_argument("--limit", type=int, help="the most stories of each set")
    parser.add_argument(
        "--more", action="store_true", help="also ask where things were before, and really are"
    )
    parser.add_argument("--verbose", action="store_true", help="print the wrong answers")
    arguments = parser.parse_args()
    with kg.Library() as library:
        for name in [arguments.set] if arguments.set else KINDS:
            kinds = KINDS[name] | (OTHER_KINDS[name] if arguments.more else {})
            score(library, arguments.beliefs / f"{name}.jsonl", kinds, arguments)


if __name__ == "__main__":
    main()
