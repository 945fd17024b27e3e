"""Plan changes to the author's style rules."""

from collections.abc import Sequence
from dataclasses import replace

from kg.canon.editing.editor import Editor
from kg.canon.revisions.writing import Edit
from kg.canon.style.rule_parser import parse_voice_rule
from kg.canon.style.rules import Rule, rule_text
from kg.model.decisions import Decision, TermRule
from kg.model.errors import AmbiguousError, BadInputError, ConflictError, NotFoundError
from kg.model.validation import build

_KIND = "style"


class StyleEditor:
    """Plans the addition or removal of a term or a voice rule."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._cast = editor.view_filter.cast
        self._rules = [(d, d.body) for d in editor.inputs.decisions if isinstance(d.body, Rule)]

    def add_term(
        self, preferred: str | None, banned: Sequence[str], *, narration_only: bool, reason: str | None
    ) -> Edit:
        """More banned forms of a term that is already preferred join its rule."""
        preferred = None if preferred is None else _term(preferred)
        banned = [_term(term) for term in ([banned] if isinstance(banned, str) else banned)]
        if preferred is None and not banned:
            raise BadInputError("There is no term. Give one to prefer, one to ban, or both.")
        if preferred in banned:
            raise BadInputError(f'"{preferred}" cannot be both preferred and banned.')
        replaced = []
        for decision, rule in self._rules:
            if not isinstance(rule, TermRule):
                continue
            if preferred in rule.banned or rule.preferred in banned:
                raise ConflictError(f"That contradicts the rule: {self._text(rule)}. Remove that one first.")
            # A rule with another scope stays, unless the new one has all its terms.
            joins = rule.narration_only == narration_only or set(rule.banned) <= set(banned)
            if preferred and rule.preferred == preferred and joins:
                replaced.append(decision)
                banned, reason = [*rule.banned, *banned], reason or rule.reason
        fields = {"banned": tuple(dict.fromkeys(banned)), "narration_only": narration_only, "reason": reason}
        return self._add(build(TermRule, preferred=preferred, **fields), replaced)

    def add_voice_rule(self, text: str, reason: str | None) -> Edit:
        return self._add(parse_voice_rule(self._cast, text, reason))

    def remove(self, key: str) -> Edit:
        """By id, or by one of its terms."""
        found = [
            (decision, rule)
            for decision, rule in self._rules
            if key == decision.id or (isinstance(rule, TermRule) and key in (rule.preferred, *rule.banned))
        ]
        if not found:
            raise NotFoundError(f'No style rule has the id or term "{key}".')
        if len(found) > 1:
            raise AmbiguousError(f'Several style rules have the term "{key}". Give the id of one.')
        [(decision, rule)] = found
        summary = f"Removed the style rule: {self._text(rule)}"
        return self._editor.plan(_KIND, summary, [], [decision], items=[decision.id])

    def _add(self, rule: Rule, replaced: Sequence[Decision] = ()) -> Edit:
        text = self._text(rule)
        if any(self._text(other) == text for _, other in self._rules):
            raise ConflictError(f"The style sheet has that rule already: {text}.")
        edit = self._editor.plan(_KIND, f"Added the style rule: {text}", [rule], replaced)
        return replace(edit, items=[decision.id for decision in (*edit.made, *replaced)])

    def _text(self, rule: Rule) -> str:
        return rule_text(self._cast, rule)


def _term(given: str) -> str:
    if not given.strip():
        raise BadInputError("A term is empty. Give a word or a phrase.")
    return " ".join(given.split())
