"""Change the reading's entities and mentions to agree with the models' casts."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from kg.canon.derive.model_reading.author_limits import AuthorLimits
from kg.canon.derive.model_reading.who_is_who import Identity, WhoIsWho
from kg.canon.derive.moving import Moves
from kg.model.findings import SceneFinding, owner_in
from kg.model.names import NARRATOR
from kg.model.reading import (
    MentionKind,
    Presence,
    ReadEntity,
    Reading,
    ReadMention,
    Reveal,
    SceneReading,
    SpeechKind,
)
from kg.model.text import Span, locate, lookalike_pattern, name_key, without_article
from kg.model.vocabulary import EntityType

# Gives the key of the entity that a name means in the scene with an index.
FindEntity = Callable[[int, str | None], str | None]

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")


def correct_cast(
    reading: Reading, texts: list[str], findings: Mapping[int, SceneFinding], limits: AuthorLimits
) -> FindEntity:
    who = WhoIsWho(reading, findings, limits)

    def find(index: int, name: str | None) -> str | None:
        identity = who.find(index, name) if name else None
        return identity.entity.key if identity else None

    for index, text in enumerate(texts):
        finding = findings.get(index)
        scene = _moved(reading.scenes[index], text, index, finding, who)
        if finding:
            _add_mentions(scene, text, index, finding, who)
            _set_presence(scene, finding, partial(find, index))
            scene.reveals = [*scene.reveals, *_reveals(text, index, finding, who)]
        reading.scenes[index] = scene
    reading.entities = _entities(reading, who, _dropped(reading, findings, who, limits))
    reading.likenesses = [
        replace(one, a=who.own[one.a].final.entity.key, b=who.own[one.b].final.entity.key)
        for one in reading.likenesses
    ]
    return find


def _moved(
    scene: SceneReading, text: str, index: int, finding: SceneFinding | None, who: WhoIsWho
) -> SceneReading:
    found = who.find(index, finding.viewpoint) if finding and finding.viewpoint else None
    viewpoint = found.entity.key if found and found.type is EntityType.CHARACTER else None
    by_mention = {}
    for mention in scene.mentions:
        if mention.name:
            by_mention[mention] = who.mentioned(index, mention.entity, name_key(mention.name)).entity.key
        elif viewpoint and mention.entity == scene.viewpoint and _is_narrator(scene, text, mention.start):
            by_mention[mention] = viewpoint
    moves = Moves(
        scene, by_mention, {key: one.final.entity.key for key, one in who.own.items() if one.joined_to}
    )
    moved = moves.applied() if moves.change_anything() else scene
    moved.viewpoint = viewpoint or moved.viewpoint
    return moved


def _is_narrator(scene: SceneReading, text: str, offset: int) -> bool:
    is_spoken = (line.start <= offset < line.end for line in scene.speech)
    return bool(_FIRST_PERSON.match(text, offset)) and not any(is_spoken)


def _add_mentions(scene: SceneReading, text: str, index: int, finding: SceneFinding, who: WhoIsWho) -> None:
    listed = [(name, entry.type) for entry in finding.entities for name in (entry.name, *entry.aliases)]
    new: list[ReadMention] = []
    for name, kind in sorted(listed, key=lambda one: -len(one[0])):
        if not (identity := who.find(index, name, kind)):
            continue
        key = identity.entity.key
        new += [ReadMention(key, *span, name=without_article(name)) for span in _occurrences(text, name)]
        if name == NARRATOR and not any(one.entity == key for one in scene.mentions):
            pronouns = (one for one in _FIRST_PERSON.finditer(text) if _is_narrator(scene, text, one.start()))
            new += [ReadMention(key, *one.span(), MentionKind.PRONOUN) for one in pronouns]
    for entry in finding.entities:
        identity, spans = who.find(index, entry.name), _occurrences(text, entry.described_as or "")
        if identity and spans:
            # The text never has the name "Ann's mother", so it is told where she is described.
            told = entry.name if owner_in(entry.name) else None
            new.append(ReadMention(identity.entity.key, *spans[0], MentionKind.DESCRIPTION, name=told))
    scene.mentions = _with_mentions(scene.mentions, new)


def _with_mentions(own: Iterable[ReadMention], added: Iterable[ReadMention]) -> list[ReadMention]:
    """An added one replaces those inside it. It is left out if it is, or cuts into, another name."""
    mentions = list(own)
    named = {(one.start, one.end) for one in mentions if one.name}
    for new in (one for one in added if (one.start, one.end) not in named):
        overlapping = [one for one in mentions if one.start < new.end and new.start < one.end]
        if not any(
            one.name and (one.start < new.start or new.end < one.end or not new.name) for one in overlapping
        ):
            for old in overlapping:
                mentions.remove(old)
            mentions.append(new)
            named.add((new.start, new.end))
    return sorted(mentions, key=lambda one: one.start)


def _occurrences(text: str, name: str) -> list[Span]:
    """As it is written, or else in any case."""
    pattern = r"\s+".join(map(lookalike_pattern, without_article(name).split()))
    for flags in (0, re.IGNORECASE) if pattern else ():
        if spans := [one.span() for one in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text, flags)]:
            return spans
    return []


def _set_presence(scene: SceneReading, finding: SceneFinding, find: Callable[[str], str | None]) -> None:
    there = {find(entry.name) for entry in finding.entities if entry.present}
    absent = {find(entry.name) for entry in finding.entities if entry.present is False} - there
    scene.presence = [stay for stay in scene.presence if stay.entity not in absent]
    scene.speech = [
        replace(line, hearers=tuple(key for key in line.hearers if key not in absent))
        if line.kind is SpeechKind.SPOKEN and absent.intersection(line.hearers)
        else line
        for line in scene.speech
    ]
    for key in sorted(filter(None, there - {stay.entity for stay in scene.presence})):
        own = [(one.start, one.end) for one in scene.mentions if one.entity == key]
        own += [(line.start, line.end) for line in scene.speech if line.speaker == key]
        if own:
            scene.presence.append(Presence(key, min(own)[0], max(own)[1]))


def _reveals(text: str, index: int, finding: SceneFinding, who: WhoIsWho) -> Iterator[Reveal]:
    stated = [
        (who.find(index, one.guise), who.find(index, one.true_self), locate(text, one.quote))
        for one in finding.reveals
    ]
    end = max(len(text) - 1, 0), len(text)
    implied = [
        (one.guise, one.true_self, (_occurrences(text, one.name) or [end])[0]) for one in who.reveals[index]
    ]
    for guise, true_self, span in (*stated, *implied):
        if guise and true_self and span and guise.final.type is true_self.final.type:
            yield Reveal(guise.final.entity.key, true_self.final.entity.key, *span)


def _dropped(
    reading: Reading, findings: Mapping[int, SceneFinding], who: WhoIsWho, limits: AuthorLimits
) -> set[Identity]:
    """Those that a model calls no entity, unless a scene lists them, tells of them or is still unread."""
    junk = {who.find(index, name) for index, finding in findings.items() for name in finding.not_entities}
    if not junk:
        return set()
    junk -= {who.find(index, one.entity) for index, found in findings.items() for one in found.statements}
    unread = (scene for index, scene in enumerate(reading.scenes) if index not in findings)
    in_unread = {mention.entity for scene in unread for mention in scene.mentions}
    return {
        one
        for one in filter(None, junk)
        if not one.listed_as
        and one.entity.key not in in_unread
        and one.entity.known is None
        and limits.may_drop(one.names)
    }


def _entities(reading: Reading, who: WhoIsWho, dropped: set[Identity]) -> dict[str, ReadEntity]:
    """Each has the names of those joined to it, and of the mentions that it now has, after its own."""
    everyone = [*who.own.values(), *who.added]
    names = {one.entity.key: dict.fromkeys(map(without_article, one.entity.names)) for one in who.added}
    for key, identity in who.own.items():
        kept = (name for name in identity.entity.names if who.owner(key, name_key(name)) is identity.final)
        names[key] = dict.fromkeys(kept)
    for identity in everyone:
        names[identity.final.entity.key] |= names[identity.entity.key]
    for scene in reading.scenes:
        for mention in scene.mentions:
            if mention.name:
                names[mention.entity].setdefault(mention.name)
    return {
        one.entity.key: replace(
            one.entity,
            type=one.type,
            names=sorted(names[one.entity.key], key=partial(_rank, one)),
            gender=one.genders.most_common(1)[0][0] if one.genders else one.entity.gender,
        )
        for one in everyone
        if names[one.entity.key] and not one.joined_to and one not in dropped
    }


def _rank(identity: Identity, name: str) -> tuple[bool, bool]:
    """Our reader's best name stays first, unless models list the entity only under one that it missed."""
    own = [name_key(one) for one in identity.entity.names]
    is_open = identity.entity.known is None and identity.listed_as.isdisjoint(own)
    return name == NARRATOR, not (is_open and name_key(name) in identity.listed_as)
