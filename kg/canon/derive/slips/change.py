"""Tell a change from a slip. The fact judge does not see which statement came first, or what lay between."""

import re
from collections.abc import Sequence

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.judges.statements import parse_statement
from kg.model.vocabulary import Attribute, Category, Origin

NO_SLIP = 0.0
_MAY_HAVE_CHANGED = 0.5
_SELDOM_CHANGES = 0.75

_CHANGES = re.compile(
    r"\b(?:turn(?:ed|s|ing)|went|gone|grown|grew|bec[ao]me|faded|darkened|whitened|flashed|glowed|blazed|flared"
    r"|burned)(?: (?:to|an?|quite|almost|\w+ly|bright|deep|dark|pale))* {value}"
    r"|\b(?:now(?!,? [A-Z])|no longer|dyed?|bleached|wig|disguised?|lenses|contacts|glamour"
    r"|(?<!never )learn(?:ed|t) to"
    r"|with (?:anger|rage|fury|age|grief|weeping|crying|tears))\b".format(
        value=r"(?:red|black|white|gr[ae]y|silver|gold|golden|green|blue|brown|yellow|amber|violet|tall)\b"
    )
)
_YEARS_PASS = re.compile(r"(?:ears|ecades?) (?:later|after|passed|went by|had (?:passed|gone))")
# What life adds to: the first meeting, a wedding, a child, a skill.
_GAINED = ("marital history", "number of children", "number of sons", "number of daughters", "parents' fate")
_FIXED = (Category.LOOKS, Category.ORIGIN, Category.KINSHIP)
_OF_FAMILY = ("number of", "order of birth")
_OF_AGE = ("grey", "white", "silver")
_ALL_ALONG = re.compile(r"\b(?:always|since|all (?:his|her) life|as a (?:child|boy|girl))\b")


def odds_of_slip(one: Assertion, other: Assertion, topic: str, stages: Sequence[ResolvedScene]) -> float:
    """From 1, where the order of events explains nothing, down to `NO_SLIP`."""
    earlier, later = sorted((one, other), key=lambda assertion: assertion.when)
    # The author ends an entry that stops holding, so two with no end are meant to hold at once.
    if not earlier.span or not later.span or one.origin is other.origin is Origin.AUTHOR:
        return NO_SLIP if any(is_changing(told) for told in (one, other)) else 1.0
    if is_changing(earlier) or is_changing(later):
        return NO_SLIP
    denies, is_all_along = (
        parse_statement(earlier.statement).denies,
        _ALL_ALONG.search(later.span.quote or ""),
    )
    if topic in _GAINED:
        is_fewer = parse_statement(later.statement).denies or "never" in later.statement.text
        return 1.0 if is_fewer and topic != "parents' fate" else _MAY_HAVE_CHANGED * bool(not denies)
    is_fixed = earlier.statement.category in _FIXED or topic.startswith(_OF_FAMILY)
    if denies and not is_all_along and not is_fixed:
        is_skill = Category.ABILITY in (earlier.statement.category, later.statement.category)
        return _SELDOM_CHANGES if is_skill and not _years_pass(earlier.span, later.span, stages) else NO_SLIP
    greys = later.statement.attribute == Attribute.HAIR_COLOUR and later.statement.value in _OF_AGE
    grows = later.statement.attribute == Attribute.HEIGHT and later.statement.value == "tall"
    if greys or grows:
        return NO_SLIP if _years_pass(earlier.span, later.span, stages) else _SELDOM_CHANGES
    return 1.0


def is_changing(assertion: Assertion) -> bool:
    can_change = assertion.statement.category in (Category.LOOKS, Category.ABILITY)
    return can_change and _CHANGES.search((assertion.span and assertion.span.quote) or "") is not None


def _years_pass(earlier: TimedSpan, later: TimedSpan, stages: Sequence[ResolvedScene]) -> bool:
    # Only a flashback is told out of its order, and it may be any time ago.
    if earlier.scene.world_order != earlier.scene.order:
        return True
    return any(
        earlier.told <= TimedSpan(stage.scene, match.start()).told <= later.told + later.end - later.start
        for stage in stages[earlier.scene.index : later.scene.index + 1]
        for match in _YEARS_PASS.finditer(stage.scene.text)
    )
