"""Have a language model answer from the same retrieval, with further searches if it needs them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from kg.canon.ask import trust
from kg.canon.ask.answering import HELD_BACK, ask
from kg.canon.ask.model_evidence import ModelEvidence
from kg.canon.base import result_text
from kg.canon.views.view_filter import ViewFilter
from kg.judges.llm.answers import AnswerStep, answer_step
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.settings import Profiles
from kg.model.answers import Answer, Line, QuestionKind

_MOST_STEPS = 3


class _RepliesInMemory(dict[str, str]):
    def keep(self, key: str, reply: str) -> None:
        self[key] = reply


class ModelAnswerer:
    """Keeps the model's replies, so that a read that a write overtook is repeated with no new calls."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._replies = _RepliesInMemory()

    def ask(self, view_filter: ViewFilter, question: str) -> Answer:
        """If the model fails, the answer without it stands, with a warning."""
        plain = ask(view_filter, question)
        if plain.kind is QuestionKind.UNCLEAR:
            return plain
        evidence = ModelEvidence(view_filter, plain)
        if evidence.is_empty:
            return plain
        consultation, profile = Consultation(self._replies), self._profiles.by_task["answers"]
        view_filter.progress.step(f"Asking {profile.model}")
        step = _last_step(consultation, profile, question, evidence)
        if step is None or step.refusal:
            cause = f"{profile.model}'s answer was refused: {step.refusal}." if step else consultation.warning
            return replace(plain, warning=" ".join(filter(None, [plain.warning, cause])))
        if step.answer is None and (trust.is_plain(plain.lines[0]) or trust.is_no_answer(plain.lines[0])):
            return plain
        lines = tuple(_lines(step.answer, evidence.cited_lines(step), plain))
        return replace(plain, text=result_text.as_text(lines), lines=lines, worded_by=profile.model)


def _last_step(
    consultation: Consultation, profile: ModelProfile, question: str, evidence: ModelEvidence
) -> AnswerStep | None:
    """Ask until the model answers, gives up or runs out of steps. None if a call fails."""
    ask_model = partial(answer_step, consultation, profile, question)
    step = ask_model(evidence.results, is_last=False)
    for steps_left in reversed(range(_MOST_STEPS - 1)):
        if step is None or not (step.refusal or evidence.extend(step)):
            break
        step = ask_model(evidence.results, is_last=not steps_left, refusal=step.refusal)
    return step


def _lines(answer: str | None, cited: Sequence[Line], plain: Answer) -> Iterator[Line]:
    first, *rest = plain.lines
    if answer is None:
        yield Line(f"{trust.NO_ANSWER}.", 0)
    else:
        # Its quotes are verified, but not that they bear the answer out.
        yield trust.first_line(answer, sure=False)
        yield from cited
    if trust.is_no_answer(first):
        yield from (line for line in rest if line.text == HELD_BACK)
    else:
        yield replace(first, text=f"Without the model: {first.text}")
        yield from rest
