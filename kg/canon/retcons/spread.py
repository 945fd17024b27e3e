"""Follow a retcon through the graph, a wave at a time, until nothing more gives way."""

from collections.abc import Iterable
from dataclasses import dataclass

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Need
from kg.model.moments import ALWAYS, END, moment
from kg.model.vocabulary import Origin

Chain = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Gap:
    """Part of a scene that no longer stands."""

    scene: str
    chain: Chain
    entities: list[str] | None = None
    slot: str | None = None
    beliefs_only: bool = False


class Spread:
    """Each dependency, belief and piece of evidence falls once, so cycles end."""

    def __init__(self, view_filter: ViewFilter, *, since: int = ALWAYS, until_told: int = END) -> None:
        """Only dependencies from the world time `since`, and told by `until_told`, can break."""
        self.broken: dict[str, tuple[Record, Chain]] = {}
        # By id: (holder, chain)
        self.beliefs: dict[str, tuple[str, Chain]] = {}
        # Those left with no evidence, by id: their subject.
        self.facts: dict[str, str] = {}
        self._view_filter = view_filter
        self._since = since
        self._until_told = until_told
        self._upheld: set[str] = set()
        self._cut: set[str] = set()
        self._lost_evidence: set[str] = set()
        self._gaps: list[_Gap] = []
        self._shaken_facts: dict[str, Chain] = {}
        self._shaken_beliefs: dict[str, Chain] = {}

    def cut(self, scenes: Iterable[str]) -> None:
        for scene in scenes:
            self._cut.add(scene)
            self._gaps.append(_Gap(scene, ()))

    def uphold(self, facts: Iterable[str]) -> None:
        """The retcon itself says these, whatever becomes of their evidence."""
        self._upheld.update(facts)

    def lose_entity(self, entity: str, kinds: Iterable[Need] | None = None) -> None:
        """With `kinds`, it has existed, and only those needs go unmet."""
        ids = self._view_filter.cast.ids([entity])
        wanted = [kind.value for kind in kinds] if kinds else None
        for row in self._view_filter.read(
            "retcon/needing_entity", entities=ids, kinds=wanted, start=self._since
        ):
            self.break_(row["dependency"], ())
        if kinds is None:
            [row] = self._view_filter.read("retcon/involving", entities=ids)
            self.lose_facts(row["facts"])
            self._shaken_beliefs |= dict.fromkeys(row["beliefs"], ())

    def lose_facts(self, facts: Iterable[str]) -> None:
        keys = list(facts)
        for row in (
            self._view_filter.read("retcon/resting_on_facts", facts=keys, start=self._since) if keys else ()
        ):
            self._lost_evidence.update(row["evidence"])
            self._shaken_facts[row["fact"]] = ()
            self._shaken_beliefs |= dict.fromkeys(row["beliefs"], ())

    def break_(self, dependency: Record, chain: Chain) -> None:
        scene = dependency["scene"]
        if dependency["id"] in self.broken or scene in self._cut or dependency["told"] > self._until_told:
            return
        if not self.reaches(dependency["told"]):
            return
        self.broken[dependency["id"]] = dependency, chain
        chain += (f"{self._label(scene)} assumes that {dependency['name']}",)
        if dependency["origin"] == Origin.AUTHOR:
            # The author says that the scene needs it, so nothing that the scene establishes is safe.
            self._gaps.append(_Gap(scene, chain))
        else:
            entities = self._view_filter.cast.ids([dependency["entity"]])
            knowledge = dependency["kind"] == Need.KNOWLEDGE
            self._gaps.append(_Gap(scene, chain, entities, dependency.get("slot"), knowledge))

    def reaches(self, told: int) -> bool:
        """A change from one passage on leaves other branches alone."""
        start = self._view_filter.outline.happening_at(self._since)
        return start is None or self._view_filter.outline.routes.leads(moment(start.order), told)

    def spread(self) -> "Spread":
        while self._gaps or self._shaken_facts or self._shaken_beliefs:
            # Direct effects first, so that each thing that falls has its shortest chain.
            if self._shaken_facts:
                self._test_facts()
            if self._shaken_beliefs:
                self._test_beliefs()
            if self._gaps:
                self._open_gaps()
        return self

    def _open_gaps(self) -> None:
        gaps, self._gaps = self._gaps, []
        asked = [
            {"scene": g.scene, "entities": g.entities, "slot": g.slot, "beliefs_only": g.beliefs_only}
            for g in gaps
        ]
        for row in self._view_filter.read("retcon/undermined", gaps=asked):
            chain = gaps[row["gap"]].chain
            if not row["fact"]:
                self._shaken_beliefs.setdefault(row["id"], chain)
            elif row["id"] not in self._lost_evidence and row["fact"] not in self._upheld:
                self._lost_evidence.add(row["id"])
                self._shaken_facts.setdefault(row["fact"], chain)

    def _test_facts(self) -> None:
        shaken, self._shaken_facts = self._shaken_facts, {}
        rows = self._view_filter.read(
            "retcon/unsupported", facts=list(shaken), lost=list(self._lost_evidence), start=self._since
        )
        for row in rows:
            chain = shaken[row["fact"]]
            if row["gone"]:
                self.facts[row["fact"]] = row["subject"]
            for dependency in row["dependencies"]:
                self.break_(
                    dependency, (*chain, f"that is where it is told that {row['name']}") if chain else ()
                )

    def _test_beliefs(self) -> None:
        shaken = {key: chain for key, chain in self._shaken_beliefs.items() if key not in self.beliefs}
        self._shaken_beliefs = {}
        for row in self._view_filter.read("retcon/needing_beliefs", beliefs=list(shaken)):
            chain = shaken[row["id"]]
            self.beliefs[row["id"]] = row["holder"], chain
            holder = self._view_filter.cast.named(row["holder"])
            step = f"that is where {holder.name if holder else 'someone'} learns it"
            for dependency in row["dependencies"]:
                self.break_(dependency, (*chain, step) if chain else ())

    def _label(self, scene: str) -> str:
        return self._view_filter.outline.by_id[scene].position.label
