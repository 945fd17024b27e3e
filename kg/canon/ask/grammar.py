"""Turn the table of phrasings into rules, and tidy a question so that it can fit one."""

import re
from dataclasses import dataclass
from functools import cache

from kg.canon.ask.asked import Answerer
from kg.canon.ask.phrasings import TABLE, WORDS
from kg.canon.ask.positions import MARK
from kg.model.answers import QuestionKind as Kind

_TIDYING = [
    (r"[‘’`]", "'"),
    (r"[“”]", '"'),
    (r"\s+", " "),
    (r"^[ ?!.]+|[ ?!.]+$", ""),
    (r"\b(what|who|where|how|when)'s\b", r"\1 is"),
    (r"(?<=\ws)'(?= \w)", "'s"),
    (r"\b(does|did|do|is|was|are|were|has|had)n'?t\b", r"\1 not"),
    (r"^(?:(?:please|so|and|(?:can|could) you|(?:tell|show|give|remind) me|show|list),? )+|,? please$", ""),
    (r",? and (?:since when|when|how|from whom)$", ""),
    (r" (?:really|actually|exactly|still|already|yet|ever)\b", ""),
    (r" (?:currently|(?:right )?now|so far|at this point)\b", ""),
]


@dataclass(frozen=True, slots=True)
class Rule:
    kind: Kind
    answerer: Answerer
    pattern: re.Pattern[str]

    @property
    def takes_positions(self) -> bool:
        return self.kind in (Kind.RETCON, Kind.CHANGES)

    def slots(self, question: str) -> dict[str, str] | None:
        match = self.pattern.fullmatch(question)
        return match and {name: said for name, said in match.groupdict().items() if said}


@cache
def rules() -> list[Rule]:
    return [
        Rule(kind, answerer, _compiled(line.strip()))
        for kind, answerer, lines in TABLE
        for line in lines.strip().splitlines()
    ]


def _compiled(phrasing: str) -> re.Pattern[str]:
    spelled = re.sub(r"\b[A-Z]{2,}\b", lambda word: f"({WORDS[word[0]]})", phrasing)
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", rf"(?P<\1>[^{MARK}]+?)", spelled), re.IGNORECASE)


def tidied(question: str) -> str:
    """Without the differences of typing and politeness that change nothing."""
    for pattern, replacement in _TIDYING:
        question = re.sub(pattern, replacement, question, flags=re.IGNORECASE)
    return question
