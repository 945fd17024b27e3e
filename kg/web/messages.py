"""Errors and notices are worded for the command line. The pages leave out the advice that needs one."""

import re

_SENTENCE_BREAK = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
_QUOTED = re.compile(r'"[^"]*"')
# Only a terminal can repair the database, so `kg doctor` and `kg db` are still worth naming.
_COMMAND_OR_OPTION = re.compile(r"(?:`|: )kg (?!doctor|db)[a-z]|\s--[a-z]{2}")


def without_command_line_advice(message: str) -> str:
    """The first sentence names the cause, and always stays."""
    sentences = _SENTENCE_BREAK.split(message)
    while len(sentences) > 1 and _COMMAND_OR_OPTION.search(_QUOTED.sub("", sentences[-1])):
        sentences.pop()
    return " ".join(sentences)
