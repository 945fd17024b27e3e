"""Have a model read a scene, in passages if it is long."""

from collections.abc import Sequence
from functools import partial

from kg.judges.llm.brief import SceneBrief
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.errors import BadReplyError
from kg.judges.llm.fitting import passages, size
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.scene_checks import PassageCheck
from kg.judges.llm.scene_prompt import SceneReply
from kg.model.findings import SceneFinding

# A longer passage would have more to say than one reply has room for.
_PASSAGE_BYTES_PER_REPLY_TOKEN = 1.5
_PASSAGE_SHARE_OF_ROOM = 0.6
# More would cost tokens on every scene, and add little.
_MOST_BRIEF_BYTES = 20_000
_LISTS = ("entities", "reveals", "statements", "assumptions", "misreadings", "speakers", "not_entities")


def read_scene(
    consultation: Consultation, profile: ModelProfile, about: str, brief: SceneBrief
) -> list[SceneFinding]:
    """One finding at most. If a passage got no usable reply it has no `prompt`, so it is asked again."""
    room = profile.room()
    limit = min(room * _PASSAGE_SHARE_OF_ROOM, profile.reply_tokens * _PASSAGE_BYTES_PER_REPLY_TOKEN)
    parts, found = passages(brief.text, int(limit)), []
    for passage in parts:
        prompt = profile.prompt(**brief.fields(passage, min(room - size(passage), _MOST_BRIEF_BYTES)))
        check = partial(_check, consultation, profile, brief, passage)
        if finding := consultation.ask(profile, about, prompt, SceneReply, check):
            found.append(finding)
            brief = brief.after(finding)
    return [_joined(found, is_whole=len(found) == len(parts))] if found else []


def _check(
    consultation: Consultation, profile: ModelProfile, brief: SceneBrief, passage: str, reply: SceneReply
) -> SceneFinding:
    check = PassageCheck(brief, passage)
    saw_draft = "draft" in profile.template.get_identifiers()
    finding = check.finding(reply, profile.model, profile.fingerprint, saw_draft=saw_draft)
    consultation.record_refusals(check.refusals)
    if reply.statements and not finding.statements:
        reason = next(one for one in check.refusals if one.startswith("statements"))
        raise BadReplyError(f"every statement was refused ({reason})")
    return finding


def _joined(parts: Sequence[SceneFinding], *, is_whole: bool) -> SceneFinding:
    lists = {name: tuple(dict.fromkeys(x for part in parts for x in getattr(part, name))) for name in _LISTS}
    viewpoints = {part.viewpoint for part in parts}
    return parts[0].model_copy(
        update={
            **lists,
            "prompt": parts[0].prompt if is_whole else "",
            "summary": " ".join(part.summary for part in parts if part.summary) or None if is_whole else None,
            "viewpoint": viewpoints.pop() if len(viewpoints) == 1 else None,
        }
    )
