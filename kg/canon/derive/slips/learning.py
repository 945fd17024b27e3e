"""Passages that mark what a character does not know until then."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.derive.scenes import ResolvedScene, SpokenLine
from kg.canon.derive.slips.cues import doer, is_unreal, matches, mentions_in
from kg.canon.derive.slips.values import CheckedStory
from kg.canon.derive.timeline import TimedSpan

_NEWS = r"(?P<news>(?:[^.;!?,”\"]|(?<=Mr|Dr)\.|(?<=Mrs)\.)+)"
_NAME = r"(?P<name>(?:(?:Mr|Mrs|Ms|Dr)\. )?[A-Z][\w-]+(?: [A-Z][\w-]+)*)"
_IGNORANT = (
    r"(?:(?:had|has|have) (?:had )?no idea|(?:had|did|does) ?n[o'’]t known?|never knew|had never known)"
)
_LEARNS = re.compile(
    r" (?:learn(?:ed|t|s)?|discover(?:ed|s)?|f(?:ou|i)nds? out|first heard|heard(?= for the first)"
    rf"|was (?:told|informed|unaware)|{_IGNORANT})"
    r"(?: (?:for the first time|only then|at last|then|now|(?:from|by)(?: [\w.]+){1,3}?)){0,2},?"
    rf" (?:that|of|about) {_NEWS}"
)
_TELLS = re.compile(
    r" (?:told|informed|(?:revealed|confessed|confided|broke the news) to) (?P<whom>[\w. ]{2,30}?)"
    rf",? (?:(?:for the first time|at last),? )?that {_NEWS}"
)
_SURPRISED = re.compile(
    rf"I {_IGNORANT}(?: that)?[.!,]|(?:Nobody|No one) (?:ever )?told me[.!,]|first I['’ ]"
)
_SECRET = re.compile(
    r"(?:Only [\w. ]{2,30}? knew|No(?:body| one) (?:else |(?:but|except) [\w. ]{2,30}? )?knew"
    rf"|told no(?:body| one)|never told (?:anyone|anybody|a soul)) that {_NEWS}"
)
_MEETS_NAME = re.compile(
    r" (?:(?:had|has|have) never (?:before )?heard (?:of|the name(?: of)?)|(?:was|is) introduced to"
    r"|learn(?:ed|t|s) (?:that )?(?:his|her|the \w+['’]s) name(?: was| is|[:,—])"
    rf"|heard the name(?: of)?(?=[\w. ]+ for the first time)) ?{_NAME}"
)
_INTRODUCES = re.compile(rf"(?:My name|my name)(?: is|['’]s) {_NAME}")


@dataclass(frozen=True, slots=True)
class Learning:
    who: str
    span: TimedSpan
    what: str


def news(telling: CheckedStory) -> Iterator[Learning]:
    for stage, match in matches(telling.stages, _LEARNS):
        if who := _learner(telling, stage, match.start()):
            yield Learning(who, stage.sentence_at(match.start()), match["news"].strip())
    for stage, match in matches(telling.stages, _TELLS):
        told = mentions_in(stage, *match.span("whom"))
        if len(told) == 1 and not stage.line_at(match.start()) and _learner(telling, stage, match.start()):
            yield Learning(telling.who(told[0][2]), stage.sentence_at(match.start()), match["news"].strip())
    for stage, match in matches(telling.stages, _SURPRISED):
        if (reply := stage.line_at(match.start())) and reply.speaker:
            others = [line for line in stage.lines_in(0, reply.start) if line.speaker != reply.speaker]
            for line in others[-1:]:
                said = stage.scene.text[line.start : line.end].rstrip(".,!")
                yield Learning(telling.who(reply.speaker), stage.sentence_at(line.start), said)


def secrets(telling: CheckedStory) -> Iterator[Learning]:
    """What the narration says that only one character knows. Here `who` is that one."""
    for stage, match in matches(telling.stages, _SECRET):
        sentence = stage.sentence_at(match.start())
        keeper = doer(telling, stage, sentence, match.start("news"))
        if keeper and not stage.line_at(match.start()):
            yield Learning(keeper, sentence, match["news"].strip())


def new_names(telling: CheckedStory) -> Iterator[Learning]:
    for stage, match in matches(telling.stages, _MEETS_NAME):
        if who := _learner(telling, stage, match.start()):
            yield Learning(who, stage.sentence_at(match.start()), match["name"])


def introductions(telling: CheckedStory) -> Iterator[Learning]:
    for stage, match in matches(telling.stages, _INTRODUCES):
        if (line := stage.line_at(match.start())) and (who := _addressed(line)):
            yield Learning(telling.who(who), stage.sentence_at(match.start()), match["name"])


def _addressed(line: SpokenLine) -> str | None:
    return line.addressee or (line.hearers[0] if len(line.hearers) == 1 else None)


def _learner(telling: CheckedStory, stage: ResolvedScene, verb: int) -> str | None:
    sentence, text = stage.sentence_at(verb), stage.scene.text
    if line := stage.line_at(verb):
        # "I learned that…" may be about any time, but "I had no idea that…" is about now.
        is_own = text.endswith("I", 0, verb) and re.match(f" {_IGNORANT}", text[verb : sentence.end])
        return telling.who(line.speaker) if is_own and line.speaker else None
    opening = re.sub(r"^(?:Not|It was not) until", "", text[sentence.start : verb])
    is_earlier = opening.endswith(("had", "already"))
    return None if is_earlier or is_unreal(opening) else doer(telling, stage, sentence, verb)
