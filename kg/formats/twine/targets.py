"""Which passages a link may lead to: several, if only playing the story would tell which."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from glob import escape

from kg.formats.layout import tidy
from kg.formats.twine.markup import STRING, VARIABLE, strings_in, targets_of
from kg.formats.twine.story import TwinePassage

_COMPUTED = re.compile(rf"\([\w-]+:[^()]*\)|{VARIABLE}")
_EXPRESSION = re.compile(r"""["']|\w+\(""")
_ASSIGNMENT = re.compile(rf"({VARIABLE})\s*(?:to\b|=(?!=))((?:{STRING}|[^\n>;$\"']){{0,200}}+)")
_GOES_BACK = re.compile(r"previous\(\)|\(history:")
_OUTSIDE = re.compile(r"[a-z]+://|mailto:|www\.")


class LinkTargets:
    def __init__(self, passages: Sequence[TwinePassage]) -> None:
        self._names = dict.fromkeys(passage.name for passage in passages)
        self._values: dict[str, list[str]] = defaultdict(list)
        for passage in passages:
            for variable, code in _ASSIGNMENT.findall(passage.source):
                self._values[variable] += strings_in(code)
        self._found: dict[str, list[str]] = {}

    def of(self, target: str) -> list[str]:
        if target not in self._found:
            self._found[target] = self._find(tidy(target))
        return self._found[target]

    def goes_back(self, target: str) -> bool:
        return bool(_GOES_BACK.search(target)) and target not in self._names

    def is_broken(self, target: str) -> bool:
        return not (self.of(target) or self.goes_back(target) or _OUTSIDE.match(target.strip()))

    def _find(self, target: str) -> list[str]:
        if target in self._names:
            return [target]
        options = targets_of(target) if _EXPRESSION.match(target) else [target]
        return [name for option in options for name in self._fitting(option)]

    def _fitting(self, target: str) -> list[str]:
        fixed = _COMPUTED.split(target)
        if not fixed[1:] or not "".join(fixed).strip():
            return [name for name in self._values.get(target, [target]) if name in self._names]
        pattern = "*".join(map(escape, fixed))
        fitting = [name for name in self._names if fnmatchcase(name, pattern)]
        # `$colour door` is not every door if the story says what `$colour` can be.
        variable, *others = _COMPUTED.findall(target)
        given = {target.replace(variable, value) for value in self._values.get(variable, ()) if not others}
        return [name for name in fitting if name in given] or fitting
