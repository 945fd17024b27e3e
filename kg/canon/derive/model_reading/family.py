"""Reconcile the family ties that models found in different scenes."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from kg.canon.derive.model_reading.statements import relatives_in
from kg.model.names import NARRATOR
from kg.model.reading import ReadClaim, Reading, SceneReading, Voice
from kg.model.vocabulary import Origin
from kg.reading.claims.inflection import article
from kg.reading.claims.kinship import PARENT, SIBLING, KinRole, Tie, gender_of, role_of

# A half-sister is a sister, and an ex-wife was a wife. A stepmother is not a mother.
_SAME_TIE_PREFIXES = ("", "half-", "ex-")


def reconcile(reading: Reading) -> None:
    """A spoken tie that a later scene denies is only a claim. A model's tie beats our reader's."""
    _drop_loose_ties(reading)
    stated = _stated(reading)
    denied_in = {_topic(claim): index for index, claim in stated if claim.statement.negated}
    roles: dict[frozenset[str] | None, set[Tie | None]] = defaultdict(set)
    for _, claim in stated:
        if not claim.statement.negated:
            roles[relatives_in(claim)].add(_topic(claim))
    for index, scene in enumerate(reading.scenes):
        claims = []
        for claim in scene.claims:
            if claim.origin is Origin.MODEL:
                is_hearsay = claim.by and claim.voice is Voice.NARRATED and not claim.statement.negated
                is_denied = is_hearsay and denied_in.get(_topic(claim), -1) > index
                claims.append(replace(claim, voice=Voice.SAID) if is_denied else claim)
            elif relatives_in(claim) not in roles or _topic(claim) in roles[relatives_in(claim)]:
                claims.append(claim)
        if claims != scene.claims:
            scene.claims = claims


def _stated(reading: Reading) -> list[tuple[int, ReadClaim]]:
    """The ties that models found as facts, each with its scene's index."""
    return [
        (index, claim)
        for index, scene in enumerate(reading.scenes)
        for claim in scene.claims
        if claim.origin is Origin.MODEL and claim.voice is Voice.NARRATED and _topic(claim)
    ]


def _drop_loose_ties(reading: Reading) -> None:
    """People say "mother" of a stepmother and "brother" of a brother-in-law. Once the exact tie is told,
    that gives no second one, unless the exact one is denied, or until the plain one comes as news.
    """
    stated = _stated(reading)
    denied = {_topic(claim) for _, claim in stated if claim.statement.negated}
    exact_from: dict[Tie | None, int] = {}
    for index, claim in stated:
        tie = _tie(claim)
        if tie and tie.key not in denied and (tie.role.suffix or tie.role.prefix not in _SAME_TIE_PREFIXES):
            exact_from.setdefault(tie._replace(role=KinRole(tie.role.name)).key, index)
    revealed = set()
    for index, claim in stated:
        scene, topic = reading.scenes[index], _topic(claim)
        if claim.statement.negated or index < exact_from.get(topic, len(reading.scenes)):
            continue
        if index > exact_from[topic] and _is_news(claim, scene):
            revealed.add(topic)
        if topic not in revealed:
            scene.claims = [one for one in scene.claims if one is not claim]


def _is_news(tie: ReadClaim, scene: SceneReading) -> bool:
    """Whether someone learns it in the scene, by its wording or from the same words."""
    learned = (one for one in scene.claims if one.origin is Origin.MODEL and one.voice is Voice.BELIEVED)
    return any(
        _topic(one) == _topic(tie)
        or (one.subject == tie.subject and one.start < tie.end and tie.start < one.end)
        for one in learned
    )


def complete_ties(reading: Reading) -> None:
    """Add the converse of each tie that a model found, and make siblings of one parent's children.

    A tie that follows from two cites the later one.
    """
    stated = {
        relatives_in(claim)
        for scene in reading.scenes
        for claim in scene.claims
        if claim.voice is Voice.NARRATED
    }
    children: dict[str, list[str]] = defaultdict(list)
    # The names that the text has used by the end of the scene.
    used: dict[str, set[str]] = defaultdict(set)
    for scene in reading.scenes:
        for mention in scene.mentions:
            if mention.name:
                used[mention.entity].add(mention.name)
        added = []
        for claim in scene.claims:
            if not (tie := plain_tie(claim)):
                continue
            ties = [tie.converse]
            for parent, _, child in (side for side in (tie, tie.converse) if side.role == PARENT):
                for sibling in children[parent]:
                    if sibling != child and frozenset((child, sibling)) not in stated:
                        stated.add(frozenset((child, sibling)))
                        ties += [Tie(child, SIBLING, sibling), Tie(sibling, SIBLING, child)]
                children[parent].append(child)
            added += [_claim_of(one, claim, reading, used) for one in ties]
        scene.claims = [*scene.claims, *added] if added else scene.claims


def plain_tie(claim: ReadClaim) -> Tie | None:
    """If a model found it, and it holds."""
    said = claim.statement
    is_found = claim.origin is Origin.MODEL and claim.voice is Voice.NARRATED
    return _tie(claim) if is_found and not (said.negated or said.former) else None


def _tie(claim: ReadClaim) -> Tie | None:
    role = role_of(claim.statement.value or "") if relatives_in(claim) else None
    return Tie(claim.subject, role, claim.other or "") if role else None


def _claim_of(tie: Tie, source: ReadClaim, reading: Reading, used: Mapping[str, set[str]]) -> ReadClaim:
    word, owner = tie.role.word(reading.entities[tie.relative].gender), reading.entities[tie.owner]
    # A name that both go by would make someone their own relative.
    names = [name for name in owner.names if name in used[tie.owner] and name not in used[tie.relative]]
    if name := next((name for name in names if not _kin_word(name)), None):
        text = f"is {'the ' * name.islower()}{name}'s {word}"
    elif NARRATOR in owner.names:
        text = f"is the narrator's {word}"
    else:
        gender = owner.gender or next((gender_of(_kin_word(name)) for name in names), None)
        converse = tie.role.converse.word(gender)
        text = f"has {article(converse)} {converse}"
    said = replace(source.statement, text=text, value=word)
    return replace(source, subject=tie.relative, other=tie.owner, statement=said)


def _kin_word(name: str) -> str:
    """The last word of "sister" or "Tam's elder sister". Empty for a real name, which "Dad" is."""
    last = name.split()[-1]
    return last if last.islower() and role_of(last) else ""


def _topic(claim: ReadClaim) -> Tie | None:
    """The same for a tie and its converse."""
    return tie.key if (tie := _tie(claim)) else None
