"""Record the deaths that a model's statements establish without the narration saying "is dead"."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from kg.canon.base.terms import terms
from kg.judges.attributes import interpret
from kg.model.reading import ReadClaim, Reading, SceneReading, SpeechKind, Statement, Voice, line_quoted
from kg.model.vocabulary import Attribute, Category, EntityType, Learned, Origin

_DEAD = Statement("is dead", Category.LIFE, Attribute.LIFE.value, "dead")


class _Report(NamedTuple):
    """Words that tell of a death, or take it for granted."""

    scene: int
    claim: ReadClaim
    # Whether the story stands behind it, or it is only a character's word.
    is_shown: bool


def establish_deaths(reading: Reading, doubted: Set[ReadClaim]) -> None:
    """What characters say stays a claim, however many say it. A death is a fact from where the story bears
    it out, unless it is later denied or the dead appear. The fact says no more than "is dead".
    """
    reports: dict[str, list[_Report]] = defaultdict(list)
    for index, scene in enumerate(reading.scenes):
        for report in sorted(_stated(index, scene, doubted), key=lambda one: one.claim.start):
            reports[report.claim.subject].append(report)
        for report in list(_repeated(index, scene, reports)):
            reports[report.claim.subject].append(report)
    last_alive = _last_signs_of_life(reading)
    for who, told in reports.items():
        if reading.entities[who].type is not EntityType.CHARACTER:
            continue
        standing = [one for one in told if (one.scene, one.claim.start) > last_alive.get(who, (-1, 0))]
        shown = (one for one in standing if one.is_shown)
        proof = min(shown, key=lambda one: (one.scene, one.claim.start), default=None)
        if proof and not _is_recorded_by(reading, who, proof.scene):
            scene = reading.scenes[proof.scene]
            scene.claims = [*scene.claims, _fact(proof.claim)]


def is_death(said: Statement) -> bool:
    return (said.attribute, said.value, said.negated) == (Attribute.LIFE, _DEAD.value, False)


def _tells_of_death(said: Statement) -> bool:
    return is_death(said) or (said.attribute == Attribute.KILLER and not said.negated)


def _stated(index: int, scene: SceneReading, doubted: Set[ReadClaim]) -> Iterator[_Report]:
    for claim in scene.claims:
        if claim.origin is not Origin.MODEL or claim.voice is Voice.BELIEVED or claim in doubted:
            continue
        said, is_narrated = claim.statement, claim.voice is Voice.NARRATED
        if _tells_of_death(said):
            yield _Report(index, claim, is_narrated)
        elif is_narrated and claim.other and said.value in ("widow", "widower") and not said.negated:
            yield _Report(index, replace(claim, subject=claim.other), is_shown=True)


def _repeated(index: int, scene: SceneReading, reports: dict[str, list[_Report]]) -> Iterator[_Report]:
    """The sight of a reported death, and the passages that rely on one. Neither comes with an attribute."""

    def report_of(subject: str, text: str) -> _Report | None:
        """A wording that adds to the report's, as "faked his death" does, may take the death back."""
        understood, wording = interpret(text)[0], frozenset(terms(text))
        for report in reports.get(subject, ()) if wording and not understood.negated else ():
            said = report.claim.statement
            if _tells_of_death(understood) or (is_death(said) and wording <= frozenset(terms(said.text))):
                return report
        return None

    for news in scene.claims:
        is_seen = news.origin is Origin.MODEL and news.learned is Learned.SAW
        if is_seen and not news.statement.negated and report_of(news.subject, news.statement.text):
            yield _Report(index, news, not line_quoted(scene.speech, (news.start, news.end)))
    for need in scene.assumptions:
        if (report := report_of(need.subject, need.text)) and report.scene < index:
            line = line_quoted(scene.speech, (need.start, need.end))
            claim = replace(report.claim, start=need.start, end=need.end, mention=need.start)
            yield _Report(index, claim, line is None)


def _last_signs_of_life(reading: Reading) -> dict[str, tuple[int, int]]:
    """For each character, the scene and offset where they last appear, speak or are said to live."""
    last: dict[str, tuple[int, int]] = {}
    for index, scene in enumerate(reading.scenes):
        signs = [
            (claim.start, claim.subject)
            for claim in scene.claims
            if claim.origin is Origin.MODEL and claim.voice is not Voice.BELIEVED and _denies_death(claim)
        ]
        if not scene.flashback:
            # One may be there for a whole scene, and die in it.
            signs += [(-1, stay.entity) for stay in scene.presence]
            spoken = (line for line in scene.speech if line.kind is SpeechKind.SPOKEN and not line.guessed)
            signs += [(line.start, line.speaker) for line in spoken if line.speaker]
        last |= {who: (index, offset) for offset, who in sorted(signs)}
    for reveal in (one for scene in reading.scenes for one in scene.reveals):
        if both := [last[who] for who in (reveal.guise, reveal.true_self) if who in last]:
            last[reveal.guise] = last[reveal.true_self] = max(both)
    return last


def _denies_death(claim: ReadClaim) -> bool:
    said = claim.statement
    lives = said.value in ("alive", "returned") and not (said.negated or said.former)
    return said.attribute == Attribute.LIFE and (lives or (said.value == _DEAD.value and said.negated))


def _is_recorded_by(reading: Reading, who: str, index: int) -> bool:
    return any(
        claim.subject == who and claim.voice is Voice.NARRATED and is_death(claim.statement)
        for scene in reading.scenes[: index + 1]
        for claim in scene.claims
    )


def _fact(claim: ReadClaim) -> ReadClaim:
    return ReadClaim(claim.subject, _DEAD, claim.start, claim.end, claim.mention, origin=Origin.MODEL)
