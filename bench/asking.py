"""Time questions on War and Peace in a warm server.

usage: python bench/asking.py TEXT [--story NAME]

TEXT is imported unless the story exists. The story is kept, as importing it takes minutes.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from serving import Client, serving

import kg

ASK = "query($story: String, $question: String!) { ask(story: $story, question: $question) { kind text } }"
# The first ones load every model and index the passages.
WARMING = ["Who gives the first party?", "Does Pierre know about the will?", "What if I cut chapter 2?"]
QUESTIONS = [
    "Why does Pierre challenge Dolokhov to a duel?",
    "How much does Nikolay lose at cards?",
    "What does Princess Marya give her brother before he leaves?",
    "Who tries to elope with Natasha?",
    "Where is Prince Andrey wounded?",
    "What is the name of the Bolkonskys' estate?",
    "What did Pierre tie to the bear?",
    "Who is the French companion of Princess Marya?",
    "Who does Berg marry?",
    "What does Karataev's dog look like?",
    "Who steals Denisov's purse?",
    "Which society does Pierre join?",
    "What instrument does Uncle play?",
    "Why do the Rostovs unload their carts?",
    "Whom does Pierre rescue from the fire?",
    "What does Kutuzov decide at Fili?",
    "What is the name of Napoleon's dentist?",
    "How many horses does Anna Pavlovna own?",
    "What does Boris want from Prince Andrey in chapter 60?",
    "Can Sonya play the piano?",
    "How does Petya die?",
    "Who killed Vereshchagin?",
    "Is Prince Andrey alive in chapter 100?",
    "Where is Pierre in chapter 200?",
    "Who has the portfolio?",
    "What does Natasha look like?",
    "How old is Sonya?",
    "Who is Natasha's father?",
    "How are Pierre and Natasha related?",
    "Who is Dolokhov?",
    "Who is present in chapter 12?",
    "Who is dead?",
    "When does Denisov first appear?",
    "What changed between chapters 20 and 30?",
    "What does Pierre know in chapter 80?",
    "When does Natasha learn that Prince Andrey is wounded?",
    "Does Princess Marya know that Lise is dead?",
    "Who knows about the duel?",
    "What breaks if I delete Denisov?",
    "What breaks if I cut chapter 40?",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("--story", default="war-and-peace")
    options = parser.parse_args()
    with kg.Library() as library:
        if all(story.name != options.story for story in library.stories()):
            library.import_files(options.text, story=options.story)
    with serving() as url:
        client = Client(url)

        def timed(question: str) -> float:
            start = time.perf_counter()
            reply = json.loads(client.send(ASK, {"story": options.story, "question": question}))
            seconds = time.perf_counter() - start
            if reply.get("errors"):
                raise SystemExit(f"{question} {reply['errors']}")
            answer = reply["data"]["ask"]
            print(f"{seconds:6.2f} s  {answer['kind']:12} {question}  {answer['text'].splitlines()[0][:70]}")
            return seconds

        print(f"Warming took {sum(map(timed, WARMING)):.0f} s.\n")
        times = list(map(timed, QUESTIONS))
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"\n{len(times)} questions: median {statistics.median(times):.2f} s, 95th percentile {slow:.2f} s.")


if __name__ == "__main__":
    main()
