"""Lay out the relationship graph on a circle, where no name can cover another however large the cast."""

import math
from collections import defaultdict
from dataclasses import dataclass

from kg.canon.views.appearances import SocialGraph
from kg.model.bible import Entity, Fact
from kg.model.text import counted, sentence, shorten
from kg.model.vocabulary import Attribute, Category

# In pixels along the circle, for each name.
_SPACING = 19
_LEVEL_RADIUS = 220
_SPOKES_RADIUS = 240
_LONGEST_LABEL = 24
_LETTER_WIDTH = 8
_LABEL_GAP = 18
_MARGIN = 30
# The most-mentioned entity goes at the upper right, which is the part that a phone shows first.
_LEAD_TURN = 0.17
# Up to this many, labels are horizontal. With more, they point outwards like spokes.
_MAX_LEVEL_LABELS = 20
_SMALLEST_DOT = 2.5
_DOT_GROWTH = 6.5
_RELATIONSHIP_WEIGHT = 1.0
# How far out, as a share of the radius, the curve between two neighbours is drawn towards.
_SHALLOWEST_ARC = 0.8


@dataclass(frozen=True, slots=True)
class DrawnNode:
    entity: Entity
    label: str
    x: float
    y: float
    size: float
    # The label's SVG `transform` and `text-anchor`.
    transform: str
    anchor: str


@dataclass(frozen=True, slots=True)
class DrawnEdge:
    # Indexes of nodes.
    ends: tuple[int, int]
    kind: str
    meaning: str
    path: str


@dataclass(frozen=True, slots=True)
class Circle:
    nodes: tuple[DrawnNode, ...]
    edges: tuple[DrawnEdge, ...]
    # The left, top, width and height of all that is drawn. The circle's centre is at 0, 0.
    box: tuple[int, int, int, int]


def lay_out_circle(network: SocialGraph) -> Circle:
    cast = _order_on_circle(network)
    most = max((entity.mentions for entity in cast), default=0) or 1
    level = len(cast) <= _MAX_LEVEL_LABELS
    radius = _LEVEL_RADIUS if level else max(_SPOKES_RADIUS, len(cast) * _SPACING / math.tau)
    lead = cast.index(network.cast[0]) if cast else 0
    nodes = [
        _node(
            entity, (_LEAD_TURN + (index - lead) / len(cast)) % 1, radius, entity.mentions / most, level=level
        )
        for index, entity in enumerate(cast)
    ]
    index_of = {entity.id: index for index, entity in enumerate(cast)}

    def edge(a: str, b: str, kind: str, meaning: str) -> DrawnEdge:
        return DrawnEdge(
            (index_of[a], index_of[b]), kind, meaning, _chord(nodes[index_of[a]], nodes[index_of[b]], radius)
        )

    edges = [
        edge(p.a, p.b, "company", f"Together in {counted(p.scenes, 'scene')}") for p in network.companions
    ]
    edges += [
        edge(fact.entity.id, fact.other.id, _kind(fact), sentence(fact.entity.name, fact.text))
        for fact in network.bonds
        if fact.other
    ]
    # Dashed lines drawn over each other would look solid.
    distinct = {(frozenset(one.ends), one.kind): one for one in reversed(edges)}
    return Circle(tuple(nodes), tuple(reversed(distinct.values())), _bounding_box(nodes, radius, level=level))


def _bounding_box(nodes: list[DrawnNode], radius: float, *, level: bool) -> tuple[int, int, int, int]:
    points = [(0.0, 0.0)]
    for node in nodes:
        length = _LABEL_GAP + _LETTER_WIDTH * len(node.label)
        if level:
            points.append((node.x + (length if node.anchor == "start" else -length), node.y))
        else:
            points.append((node.x * (1 + length / radius), node.y * (1 + length / radius)))
        points.append((node.x, node.y))
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    return round(left), round(top), round(max(xs) + _MARGIN - left), round(max(ys) + _MARGIN - top)


def _order_on_circle(network: SocialGraph) -> list[Entity]:
    """Chain the most strongly linked pairs first, so that families are adjacent and edges are short."""
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    for pair in network.companions:
        weights[pair.a, pair.b] += pair.closeness
    for fact in network.bonds:
        if fact.other:
            weights[tuple(sorted((fact.entity.id, fact.other.id)))] += _RELATIONSHIP_WEIGHT
    rows = {entity.id: [entity.id] for entity in network.cast}
    for a, b in sorted(weights, key=lambda pair: -weights[pair]):
        left, right = rows[a], rows[b]
        if left is not right:
            joined = _towards_end(left, a) + _towards_end(right, b)[::-1]
            rows |= dict.fromkeys(joined, joined)
    entities = {entity.id: entity for entity in network.cast}
    return [entities[key] for key in dict.fromkeys(key for row in rows.values() for key in row)]


def _towards_end(row: list[str], key: str) -> list[str]:
    return row if 2 * row.index(key) >= len(row) - 1 else row[::-1]


def _node(entity: Entity, turn: float, radius: float, share: float, *, level: bool) -> DrawnNode:
    """`turn` goes from 0 to 1, clockwise from the top."""
    across, down = math.sin(turn * math.tau), -math.cos(turn * math.tau)
    on_right = turn <= 0.5
    tilt = 0 if level else 360 * turn + (-90 if on_right else 90)
    reach = radius + _LABEL_GAP
    return DrawnNode(
        entity,
        shorten(entity.name, _LONGEST_LABEL),
        round(radius * across, 1),
        round(radius * down, 1),
        round(_SMALLEST_DOT + _DOT_GROWTH * math.sqrt(share), 1),
        f"translate({reach * across:.1f} {reach * down:.1f}) rotate({tilt:.1f})",
        "start" if on_right else "end",
    )


def _chord(a: DrawnNode, b: DrawnNode, radius: float) -> str:
    """Neighbours are joined near the rim, and those far apart through the middle."""
    nearness = _SHALLOWEST_ARC * (1 - math.dist((a.x, a.y), (b.x, b.y)) / (2 * radius))
    return f"M{a.x} {a.y}Q{(a.x + b.x) / 2 * nearness:.1f} {(a.y + b.y) / 2 * nearness:.1f} {b.x} {b.y}"


def _kind(fact: Fact) -> str:
    if fact.attribute in (Attribute.ENEMY, Attribute.KILLER):
        return "enemy"
    return "kin" if fact.category is Category.KINSHIP else "ally"
