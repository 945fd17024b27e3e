"""Mark the reader's candidate aliases, ties and deaths by a story's key, and write them to judged/.

A key is JSON: "text" (a path), "cast" ([{"name", "names", "dead"}]) and "kin" ([[name, role, name]]).
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kg.model.reading import SceneInput
from kg.model.text import name_key
from kg.reading.cast.aliases import alias_candidates
from kg.reading.cast.find_entities import gather_people, named_groups
from kg.reading.claims.deaths import death_evidence, is_death
from kg.reading.claims.kinship import CHILD, PARENT, SIBLING, SPOUSE, KinRole, Tie
from kg.reading.claims.selection import read_candidates
from kg.reading.encoder.linear import Features, LinearModel
from kg.reading.pipeline import marked_book, resolved_book
from training.acceptance import judged_file, rounded
from training.draw import scenes_of
from training.examples import PARSES

# The model, what the row is about, the features and the verdict.
Row = tuple[LinearModel, str, Features, bool]


class StoryKey:
    """A story's answer key: its characters, who dies, and the family ties."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._bearers = {name_key(name): one["name"] for one in fields["cast"] for name in one["names"]}
        self.dead = {one["name"] for one in fields["cast"] if one["dead"]}
        self.ties = {Tie(relative, KinRole(role), owner).key for relative, role, owner in fields["kin"]}

    def person(self, names: Iterable[str]) -> str | None:
        found = Counter(filter(None, (self._bearers.get(name_key(name)) for name in names)))
        return max(found, key=found.__getitem__, default=None)


def alias_rows(scenes: list[SceneInput], key: StoryKey) -> Iterator[Row]:
    book = marked_book(scenes, cache_folder=PARSES)
    for pair in alias_candidates(*gather_people(book, named_groups(book))):
        one, other = (key.person(s.text for s in person.occurrences) for person in (pair.one, pair.other))
        if one or other:
            about = f"{pair.one.occurrences[0].text} = {pair.other.occurrences[0].text}"
            yield LinearModel.ALIAS, about, pair.features, one == other


def claim_rows(scenes: list[SceneInput], key: StoryKey) -> Iterator[Row]:
    book = resolved_book(scenes, cache_folder=PARSES)
    read = read_candidates(book)
    people = {entity.key: key.person(entity.names) for entity in book.entities.values()}
    for tie in read.family.evidence.readings:
        relative, owner = people[tie.relative], people[tie.owner]
        if relative and owner and tie.role in (PARENT, CHILD, SPOUSE, SIBLING):
            is_right = Tie(relative, tie.role, owner).key in key.ties
            yield (
                LinearModel.TIE,
                f"{relative}, {tie.role.name} of {owner}",
                read.family.evidence.features(tie),
                is_right,
            )
    for evidence in death_evidence(book, filter(is_death, read.candidates)):
        if person := people[evidence.entity]:
            yield LinearModel.DEATH, person, evidence.features, person in key.dead


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["aliases", "claims"], help="the claims depend on the aliases")
    parser.add_argument("keys", type=Path, nargs="+")
    parser.add_argument("--novels", type=Path, help="the folder with the texts of the keys in novel_keys/")
    options = parser.parse_args()
    lines = defaultdict(list)
    for path in options.keys:
        fields = json.loads(path.read_text(encoding="utf-8"))
        text = path.parent / fields["text"]
        scenes = list(scenes_of(text if text.exists() else options.novels / fields["text"]))
        for model, about, features, verdict in (alias_rows if options.what == "aliases" else claim_rows)(
            scenes, StoryKey(fields)
        ):
            row = {"source": path.stem, "text": about, "verdict": int(verdict), "features": rounded(features)}
            lines[model].append(json.dumps(row, ensure_ascii=False) + "\n")
    for model, own in lines.items():
        judged_file(model).write_text("".join(own), encoding="utf-8")


if __name__ == "__main__":
    main()
