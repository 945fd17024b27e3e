"""Which names the models' casts treat as different entities, and which names several of those go by."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from kg.model.findings import FoundEntity, SceneFinding
from kg.model.text import name_key
from kg.model.vocabulary import Attribute

_TO_THE_END = sys.maxsize


def listed_apart(findings: Mapping[int, SceneFinding]) -> dict[frozenset[str], int]:
    """The pairs of main name keys that some scene lists as two, each with the last such scene's index.

    Two relatives stay apart to the end.
    """
    apart = {
        frozenset(pair): index
        for index, finding in findings.items()
        for pair in combinations(_separate_names(finding), 2)
    }
    statements = (one for finding in findings.values() for one in finding.statements)
    return apart | {
        frozenset((name_key(one.entity), name_key(one.other))): _TO_THE_END
        for one in statements
        if one.attribute is Attribute.KIN and one.other
    }


def shared_aliases(findings: Mapping[int, SceneFinding], apart: Mapping[frozenset[str], int]) -> set[str]:
    """The name keys that are an alias of two who are listed apart, as "Mr. Orr" is of two brothers."""
    bearers: dict[str, set[str]] = defaultdict(set)
    for finding in findings.values():
        for entry in finding.entities:
            for alias in _alias_keys(entry):
                bearers[alias].add(name_key(entry.name))
    return {
        alias
        for alias, names in bearers.items()
        if any(frozenset(pair) in apart for pair in combinations(names, 2))
    }


def _separate_names(finding: SceneFinding) -> Sequence[str]:
    """Without those that it also gives as another's alias, as a later passage of a long scene may."""
    aliases = {key for entry in finding.entities for key in _alias_keys(entry)}
    return sorted({name_key(entry.name) for entry in finding.entities} - aliases)


def _alias_keys(entry: FoundEntity) -> set[str]:
    return set(map(name_key, entry.aliases)) - {name_key(entry.name)}
