"""Track which branch of which `if` each piece of a passage is in."""

from dataclasses import dataclass
from enum import Enum, auto

# Of macros, hooks and conditions within one another.
MAX_NESTING = 100


class TooDeepError(Exception):
    """Caught where the passage's name and file are known."""


class Opens(Enum):
    PLAIN = auto()  # a hook with no condition
    IF = auto()
    ELSE = auto()


@dataclass(slots=True, eq=False)
class _Choice:
    sides_with_prose: int = 0


@dataclass(slots=True, eq=False)
class ConditionArm:
    choice: _Choice
    outer: "ConditionArm | None" = None
    has_prose: bool = False
    # False for the passage itself, and for a hook that is always shown.
    is_conditional: bool = False
    # The choice that an `else` directly inside this side would go on with.
    last: _Choice | None = None

    def mark_prose(self) -> None:
        """Note that it shows prose."""
        if not self.has_prose:
            self.has_prose = True
            self.choice.sides_with_prose += 1
            if self.outer:
                self.outer.mark_prose()

    @property
    def condition(self) -> "ConditionArm | None":
        """The innermost arm around it that only some plays show."""
        return self if self.is_conditional else self.outer and self.outer.condition

    @property
    def rivalry(self) -> _Choice | None:
        """The outermost choice around it that has prose on several sides, of which play shows one."""
        own = self.choice if self.choice.sides_with_prose > 1 else None
        return (self.outer and self.outer.rivalry) or own


class Conditions:
    def __init__(self) -> None:
        self.side = ConditionArm(_Choice())
        self._depth = 0

    def enter(self, opens: Opens) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TooDeepError
        choice = (self.side.last if opens is Opens.ELSE else None) or _Choice()
        if opens is not Opens.PLAIN:
            self.side.last = choice
        self.side = ConditionArm(choice, self.side, is_conditional=opens is not Opens.PLAIN)

    def leave(self) -> None:
        if self.side.outer:
            self.side = self.side.outer
            self._depth -= 1

    def turn(self) -> None:
        """Move to the next branch of the same `if`."""
        self.leave()
        self.enter(Opens.ELSE)
