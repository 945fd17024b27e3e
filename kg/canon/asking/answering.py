"""From a question to its answer."""

from kg.canon import prose
from kg.canon.lens import Lens
from kg.canon.search import search
from kg.model.answers import Answer, Line, QuestionKind


def ask(lens: Lens, question: str) -> Answer:
    lines = (Line("Search results", 0), *map(prose.hit_line, search(lens, question)))
    return Answer(question, QuestionKind.SEARCH, lens.position, prose.as_text(lines), lines)
