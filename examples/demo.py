"""Import the sample story, ask about it and check it. Every answer comes from reading its prose."""

import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

STORY = "salt-lantern"
MANUSCRIPT = Path(__file__).with_name("the-salt-lantern.md")
QUESTIONS = [
    "Who has the Salt Lantern at the end of chapter 5?",
    "Is Abel alive in chapter 5?",
    "What did Wenna know in chapter three?",
    "When does Dorcas learn that Abel put out the light?",
    "Is Finch the same as Lucan Averill?",
    "What breaks if I cut chapter 3?",
]


def kg(*arguments: str, expect: tuple[int, ...] = (0,)) -> None:
    print(f"\n$ kg {shlex.join(arguments)}\n", flush=True)
    done = subprocess.run([sys.executable, "-m", "kg", *arguments, "--story", STORY], check=False)
    if done.returncode not in expect:
        sys.exit(done.returncode)


def main() -> None:
    kg("import", str(MANUSCRIPT))
    kg("show", "Wenna")
    for question in QUESTIONS:
        kg("ask", question)
    kg("recap", "--at", "3")
    kg("find", "logbook")
    kg("calls", "Wenna")
    # The story has two slips on purpose, so the check exits with 1.
    kg("check", expect=(0, 1))
    if sys.stdout.isatty():
        # On any free port, in case a server is running already.
        with suppress(KeyboardInterrupt):
            kg("serve", "--port", "0")


if __name__ == "__main__":
    main()
