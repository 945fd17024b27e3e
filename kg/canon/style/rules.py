"""The style rules that a view may show, and how each is worded."""

from collections.abc import Iterable

from kg.canon.views.rulings import entity_of, standing_rulings
from kg.canon.views.view_filter import ViewFilter
from kg.canon.views.visible_cast import VisibleCast
from kg.model.decisions import TermRule, VoiceRule
from kg.model.entries import EntityRef, Who
from kg.model.style import StyleRule
from kg.model.text import listed

Rule = TermRule | VoiceRule


def stored_rules(view_filter: ViewFilter) -> dict[str, Rule]:
    return standing_rulings(view_filter, TermRule, VoiceRule)


def shown_rule(cast: VisibleCast, key: str, rule: Rule) -> StyleRule:
    return StyleRule(key, rule_text(cast, rule), rule.reason)


def rule_text(cast: VisibleCast, rule: Rule) -> str:
    if isinstance(rule, TermRule):
        if rule.preferred is None:
            text = f"Avoid {_quoted(rule.banned)}"
        else:
            text = f"Use {_quoted([rule.preferred])}" + (
                f", not {_quoted(rule.banned)}" if rule.banned else ""
            )
        return text + (", in narration" if rule.narration_only else "")
    if rule.words is None:
        action = "uses contractions"
    elif rule.calls:
        action = f"calls {_name(cast, rule.other) if rule.other else 'anyone'} {_quoted([rule.words])}"
    else:
        action = f"says {_quoted([rule.words])}"
    who = _name(cast, rule.character)
    return f"Only {who} {action}" if rule.how == "only" else f"{who} {rule.how} {action}"


def _name(cast: VisibleCast, who: Who) -> str:
    entity = entity_of(cast, who)
    return entity.name if entity else who.names[0] if isinstance(who, EntityRef) else who


def _quoted(terms: Iterable[str]) -> str:
    return listed((f"“{term}”" for term in terms), "or")
