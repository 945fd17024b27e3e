"""Measure what a language model adds: to verdicts on labelled pairs of facts, and to reading a manuscript."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import kg
from kg.judges.attributes import interpret
from kg.judges.facts import FactJudge
from kg.judges.llm.consultation import Consultation
from kg.judges.llm.facts import FactBatch, compare_facts
from kg.judges.llm.settings import load_profiles
from kg.model.findings import FactFinding
from kg.model.ids import random_id
from kg.model.merging import Status
from kg.model.verdicts import Certainty, Relation, Verdict
from kg.model.vocabulary import Origin

SAMPLED = 50


def acted_on(verdict: Verdict | FactFinding) -> Relation:
    return verdict.relation if verdict.certainty.reaches(Certainty.MEDIUM) else Relation.COMPATIBLE


def scores(labels: list[str], verdicts: list[Verdict | FactFinding]) -> dict[str, float]:
    given = [acted_on(verdict) for verdict in verdicts]
    both = Counter(zip(labels, given, strict=True))
    found = {"contradictions_merged": float(both[Relation.CONTRADICTORY, Relation.EQUIVALENT])}
    for name, relation in (("merge", Relation.EQUIVALENT), ("flag", Relation.CONTRADICTORY)):
        found[f"{name}_p"] = round(both[relation, relation] / max(given.count(relation), 1), 3)
        found[f"{name}_r"] = round(both[relation, relation] / max(labels.count(relation), 1), 3)
    return found


def judge_pairs(model: str, file: Path) -> None:
    """As in a job, the model is asked only about the pairs that the rules and NLI leave open."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    labels = [row["label"] for row in rows]
    default = FactJudge().judge([(interpret(row["a"])[0], interpret(row["b"])[0]) for row in rows])
    asked, profile = Consultation(), load_profiles(model).by_task["facts"]
    helped: list[Verdict | FactFinding] = []
    for row, verdict in zip(rows, default, strict=True):
        batch = FactBatch("one character", [(row["a"], row["b"])])
        findings = [] if verdict.settled else compare_facts(asked, profile, batch)
        helped.append(findings[0] if findings else verdict)
    print(file.name, "without a model", json.dumps(scores(labels, [*default])))
    print(file.name, f"with {model}", json.dumps(scores(labels, helped)))
    print(
        f"{asked.calls} calls, {asked.failures} failed, {asked.refused} verdicts refused.",
        asked.warning or "",
    )


def read_manuscript(model: str, path: Path) -> None:
    """There are no labels for this, so it prints a sample to be checked against its quotes."""
    name = random_id("model-quality")
    with kg.Library() as library:
        before = library.import_files(path, story=name)
        try:
            story = library.story(name)
            estimated = sum(stage.prompt_tokens for stage in story.jobs.estimate(model))
            job = story.jobs.start(model)
            facts = [fact for fact in story.view().facts(ended=True) if fact.origin is Origin.MODEL]
            merges = [found for found in story.candidates(Status.MERGED) if found.by == model]
        finally:
            library.delete(name)
    print(f"{path.name}: {before.facts} facts without a model, {len(facts)} more with {model}")
    print(f"{job.calls} calls, {job.failures} failed, {job.refused} refused.", job.warning or "")
    print(f"{job.prompt_tokens} tokens sent ({estimated} estimated), {job.reply_tokens} received")
    for fact in random.Random(0).sample(facts, min(SAMPLED, len(facts))):
        print(f"fact\t{fact.entity.name} {fact.text}\t{' '.join(fact.evidence[0].quote.split())}")
    for merge in random.Random(0).sample(merges, min(SAMPLED, len(merges))):
        print(f"merge\t{merge.a.name} = {merge.b.name}\t{merge.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="as `kg jobs models` names it")
    parser.add_argument("--pairs", type=Path, nargs="*", default=[], help="one {a, b, label} a line")
    parser.add_argument("--manuscript", type=Path)
    args = parser.parse_args()
    if not (args.pairs or args.manuscript):
        parser.error("give --pairs, --manuscript or both")
    for file in args.pairs:
        judge_pairs(args.model, file)
    if args.manuscript:
        read_manuscript(args.model, args.manuscript)


if __name__ == "__main__":
    main()
