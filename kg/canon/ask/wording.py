"""Have a language model put an answer into a sentence or two, above the lines that it rests on."""

from dataclasses import replace

from kg.canon.ask import trust
from kg.canon.base import result_text
from kg.judges.ollama.answers import word_answer
from kg.judges.ollama.consultation import Consultation
from kg.judges.ollama.settings import Profiles
from kg.model.answers import Answer, QuestionKind

_QUOTE_CHARACTERS = 600


def worded(answer: Answer, profiles: Profiles) -> Answer:
    """The model sees only these lines, so it has nothing that the view may not show."""
    if answer.kind is QuestionKind.UNCLEAR or not any(line.evidence or line.item for line in answer.lines):
        return answer
    consultation, profile = Consultation(), profiles.by_task["answers"]
    evidence = [
        f"{line.text} {line.evidence.shown(_QUOTE_CHARACTERS) if line.evidence else ''}"
        for line in answer.lines
    ]
    wording = word_answer(consultation, profile, answer.question, evidence)
    if wording is None:
        return replace(answer, warning=" ".join(filter(None, [answer.warning, consultation.warning])) or None)
    # The model's wording is no surer than the answer that it was given.
    lines = (trust.first_line(wording, sure=trust.is_plain(answer.lines[0])), *answer.lines)
    return replace(answer, text=result_text.as_text(lines), lines=lines, worded_by=profile.model)
