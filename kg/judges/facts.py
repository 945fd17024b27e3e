"""Judge whether two facts about one subject are the same, clash, or can stand side by side."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges import nli
from kg.judges.cache import Cache, content_key
from kg.judges.differences import swapped_terms
from kg.judges.embeddings import embed
from kg.judges.nli_verdicts import MAYBE_EQUIVALENT, ask_nli
from kg.judges.pair_models import NLI
from kg.judges.rules import rule_on
from kg.judges.shortlist import worth_judging
from kg.judges.statements import ParsedStatement, parse_statement
from kg.model.progress import SILENT, Progress
from kg.model.reading import Statement
from kg.model.verdicts import Certainty, Relation, Verdict
from kg.runtime.memo import Uncompared, memoize_each

# Raise it with any change that can alter a verdict, or cached verdicts will be reused.
RULES_VERSION = 6
_PAIRS_BETWEEN_SAVES = 128
# The cosine above which two terms name one thing: "grass" and "lawn", but not "coat" and "jacket".
_SYNONYMS = 0.8

_Pair = tuple[ParsedStatement, ParsedStatement]


class FactJudge:
    """Rules first, then a small model. The order within a pair, and among pairs, changes nothing."""

    def __init__(self, cache_folder: Path | None = None, progress: Progress = SILENT) -> None:
        self._cache_folder = cache_folder
        self._verdicts = Cache(cache_folder, "verdicts")
        self._progress = progress
        # How many times the model has read a premise and a hypothesis.
        self.nli_calls = 0

    def shortlist(self, lists: Sequence[Sequence[Statement]]) -> list[list[tuple[int, int]]]:
        """For each subject's statements, the pairs worth judging, as sorted indexes, the lower first."""

        @cache
        def vectors() -> dict[str, NDArray[np.float32]]:
            compared = (said for listed in lists if len(listed) > 1 for said in listed)
            forms = list(dict.fromkeys(parse_statement(said).form for said in compared))
            return dict(zip(forms, embed(forms, self._cache_folder, self._progress), strict=True))

        return [
            _shortlist((listed[0], listed[-1]), listed, Uncompared(vectors)) if len(listed) > 1 else []
            for listed in lists
        ]

    def judge(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Verdict]:
        ruled = list(map(_ruled, pairs))
        modelled = iter(
            self._model_verdicts([pair for pair, verdict in zip(pairs, ruled, strict=True) if not verdict])
        )
        return [verdict or next(modelled) for verdict in ruled]

    def _model_verdicts(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Verdict]:
        keys = [_key(pair) for pair in pairs]
        known = {key: _decode(value) for key, value in self._verdicts.read(keys).items()}
        missing = list(
            {key: _parsed(pair) for key, pair in zip(keys, pairs, strict=True) if key not in known}.items()
        )
        for start in range(0, len(missing), _PAIRS_BETWEEN_SAVES):
            self._progress.step("Comparing facts", start, len(missing))
            fresh = self._ask_model(dict(missing[start : start + _PAIRS_BETWEEN_SAVES]))
            self._verdicts.write({key: json.dumps(astuple(found)).encode() for key, found in fresh.items()})
            known |= fresh
        return [known[key] for key in keys]

    def _ask_model(self, pairs: dict[bytes, _Pair]) -> dict[bytes, Verdict]:
        """Take every pair's next question as one batch, until none has any left."""
        inquiries = {key: ask_nli(*pair) for key, pair in pairs.items()}
        questions = {key: next(inquiry) for key, inquiry in inquiries.items()}
        verdicts = {}
        while questions:
            self.nli_calls += len(questions)
            answers = nli.infer(list(questions.values()), self._progress)
            for key, answer in zip(list(questions), answers, strict=True):
                try:
                    questions[key] = inquiries[key].send(answer)
                except StopIteration as finished:
                    verdicts[key] = self._checked_for_swap(pairs[key], finished.value)
                    del questions[key]
        return verdicts

    def _checked_for_swap(self, pair: _Pair, verdict: Verdict) -> Verdict:
        """Where one term replaces another, the embedding model must also find the two synonymous."""
        if verdict.relation is Relation.EQUIVALENT and (terms := swapped_terms(*pair)):
            one, other = embed(terms, self._cache_folder, self._progress)
            if one @ other < _SYNONYMS:
                return MAYBE_EQUIVALENT
        return verdict


@memoize_each
def _shortlist(
    _ends: tuple[Statement, Statement],
    listed: Sequence[Statement],
    vectors: Uncompared[Callable[[], Mapping[str, NDArray[np.float32]]]],
) -> list[tuple[int, int]]:
    """`_ends` only tells one subject's list from another's."""
    statements = list(map(parse_statement, listed))
    return worth_judging(statements, np.stack([vectors.value()[parsed.form] for parsed in statements]))


def _parsed(pair: tuple[Statement, Statement]) -> _Pair:
    return parse_statement(pair[0]), parse_statement(pair[1])


@memoize_each
def _ruled(pair: tuple[Statement, Statement]) -> Verdict | None:
    return rule_on(*_parsed(pair))


@memoize_each
def _key(pair: tuple[Statement, Statement]) -> bytes:
    statements = sorted(json.dumps(astuple(parsed.statement)) for parsed in _parsed(pair))
    return content_key(RULES_VERSION, NLI.weights_sha256, statements)


def _decode(value: bytes) -> Verdict:
    relation, certainty, reason, settled = json.loads(value)
    return Verdict(Relation(relation), Certainty(certainty), reason, settled)
