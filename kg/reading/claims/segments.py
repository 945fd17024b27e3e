"""Cut a scene into segments, and say who comes to know each segment of narration.

Who hears a segment of speech is already in the scene's `speech`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kg.model.reading import ReadClaim, ReadSegment, SpeechKind, Voice
from kg.reading.claims.context import SceneContext
from kg.reading.claims.narration import Narration, read_narration
from kg.reading.claims.newsworthiness import news_features
from kg.reading.encoder.linear import LinearModel
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import ChangeKind, Stance
from kg.reading.tokens import Token

_QUOTE_MARKS = ('"', "'")
_CONDITIONS = ("if", "unless", "whether", "lest")
_LIKELY = 0.5
# In characters: how long before or after their stay someone may have been there unseen.
_WITHIN_EARSHOT = 1500
# A third-person scene is in its viewpoint character's mind if this share of the minds shown are theirs.
_OWN_MIND_SHARE = 0.5


def find_segments(context: SceneContext, is_viewpoint_chosen: bool) -> list[ReadSegment]:
    segments = []
    cut = list(cut_segments(context))
    narration = {
        index: read_narration(context, tokens, marks)
        for index, (tokens, marks) in enumerate(cut)
        if not any(map(context.speech, tokens))
    }
    insider = _insider(context, list(narration.values()), is_chosen=is_viewpoint_chosen)
    for index, (tokens, marks) in enumerate(cut):
        weight = round(LinearModel.NEWS.chance(news_features(context, tokens, marks)), 3)
        segment = ReadSegment(tokens[0].start, tokens[-1].end, weight, tuple(_unreal(tokens, marks)))
        if own := narration.get(index):
            secrets = list(_secrets_near(index, narration))
            segment = _with_knowers(context, segment, own, secrets, insider)
        segments.append(replace(segment, possible=_possible(context, segment, tokens[0], own)))
    return segments


def without_disowned_beliefs(claims: list[ReadClaim], segments: list[ReadSegment]) -> list[ReadClaim]:
    """The network may take "Tobin did not know that…" for something that Tobin knows."""
    unaware = [segment for segment in segments if segment.unaware]
    return [
        claim
        for claim in claims
        if claim.voice is not Voice.BELIEVED
        or not any(one.start <= claim.mention < one.end and claim.by in one.unaware for one in unaware)
    ]


def cut_segments(context: SceneContext) -> Iterator[tuple[list[Token], list[Mark]]]:
    """Each segment's words and marks. Speech keeps its quotation marks."""
    scene = context.scene
    marks: dict[int, list[Mark]] = {}
    for mark in scene.marks.statements:
        marks.setdefault(mark.anchor, []).append(mark)

    def voice(token: Token) -> int | None:
        beside = (token.index - 1, token.index + 1) if token.text in _QUOTE_MARKS else ()
        return next((scene.speech_at[at] for at in (token.index, *beside) if at in scene.speech_at), None)

    pending: list[Token] = []
    for _, group in groupby(context.tokens, key=lambda token: (token.sentence, voice(token))):
        tokens = list(group)
        # The parser may leave a closing mark at the start of the next sentence.
        is_stray = voice(tokens[0]) == voice(pending[-1]) if pending else False
        if is_stray and tokens[0].start == pending[-1].end and not any(t.text.isalnum() for t in tokens):
            pending += tokens
            continue
        if pending:
            yield pending, [mark for token in pending for mark in marks.get(token.index, ())]
        pending = tokens
    if pending:
        yield pending, [mark for token in pending for mark in marks.get(token.index, ())]


def _possible(
    context: SceneContext, segment: ReadSegment, first: Token, own: Narration | None
) -> tuple[str, ...]:
    """Those who are seen in the scene before or after, and are not shown to have left or to come in later."""
    found = context.scene.found
    if own and (segment.is_secret or own.is_elsewhere or own.thinkers - {found.viewpoint}):
        return ()
    there = {stay.entity for stay in found.presence if stay.start <= segment.start + 1 < stay.end}
    speech = context.speech(first) or context.speech(
        context.tokens[min(first.index + 1, len(context.tokens) - 1)]
    )
    if speech and not own:
        # A whisper is missed even by some who are there.
        is_whisper = speech.kind is SpeechKind.SPOKEN and not there <= {speech.speaker, *speech.hearers}
        if is_whisper or speech.kind is SpeechKind.THOUGHT:
            return ()
    is_open = segment.is_seen if own else bool(speech and speech.kind is SpeechKind.SPOKEN)
    near = {
        stay.entity
        for stay in found.presence
        if stay.bounds and stay.bounds[0] <= segment.start < stay.bounds[1]
        if stay.entity == found.viewpoint
        or (is_open and stay.start - _WITHIN_EARSHOT < segment.start < stay.end + _WITHIN_EARSHOT)
    }
    return tuple(sorted(near))


def _unreal(tokens: list[Token], marks: list[Mark]) -> Iterator[tuple[int, int]]:
    if any(token.text == "?" for token in tokens[-2:]):
        yield tokens[0].start, tokens[-1].end
        return
    deaths = (mark for mark in marks if mark.change is ChangeKind.DEAD)
    supposed = {mark.anchor for mark in deaths if mark.chance * mark.chance_of(Stance.SUPPOSED) >= _LIKELY}
    for token in tokens:
        is_condition = any(one.dep == "mark" and one.lower in _CONDITIONS for one in token.children)
        # As in "I wish that she had come": the main verb is in the present, and its clause is not.
        is_wish = token.dep == "ccomp" and token.head.tag in ("VBP", "VBZ") and _is_past_perfect(token)
        if is_condition or is_wish or token.index in supposed:
            clause = token.subtree()
            yield max(clause[0].start, tokens[0].start), min(clause[-1].end, tokens[-1].end)


def _is_past_perfect(verb: Token) -> bool:
    return any(child.dep == "aux" and child.lower == "had" for child in verb.children)


def _insider(context: SceneContext, narration: Sequence[Narration], *, is_chosen: bool) -> str | None:
    """The character who knows what the narration says, unless it says otherwise."""
    viewpoint = context.scene.found.viewpoint
    if context.scene.narrator or is_chosen:
        return viewpoint
    minds = Counter(who for one in narration for who in one.thinkers)
    return viewpoint if minds[viewpoint or ""] >= max(_OWN_MIND_SHARE * minds.total(), 1) else None


def _secrets_near(index: int, narration: dict[int, Narration]) -> Iterator[Narration]:
    """The segments that tell of a secret which may be this one: "Mara was a spy. Tobin had no idea."."""
    own = narration[index]
    for distance in range(-2, 3):
        other = narration.get(index + distance)
        if other and other.is_secret:
            is_next = distance == 1 and other.points_back
            is_beside = not own.is_visible and (abs(distance) == 1 or other.paragraph == own.paragraph)
            if distance == 0 or is_next or is_beside:
                yield other


def _with_knowers(
    context: SceneContext,
    segment: ReadSegment,
    own: Narration,
    secrets: Sequence[Narration],
    insider: str | None,
) -> ReadSegment:
    unaware = {who for secret in secrets for who in secret.unaware}
    if insider and insider == context.scene.narrator:
        follows = True
    elif secrets:
        follows = bool(unaware)
    else:
        follows = not own.is_elsewhere and own.thinkers <= {insider}
    knowers = own.subjects | ({insider} if insider and follows else set())
    return replace(
        segment,
        is_seen=own.is_visible and not own.is_elsewhere and not secrets,
        is_secret=bool(secrets),
        knowers=tuple(sorted((knowers if secrets else knowers | own.participants) - unaware)),
        told=tuple(sorted(own.told - unaware if not own.is_secret else ())),
        teller=own.teller,
        unaware=tuple(sorted(unaware)),
    )
