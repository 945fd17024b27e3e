"""The comments that Google Docs writes into a plain text download."""

import re

_FIRST = "[a]"
_MARK = re.compile(r"\[[a-z]{1,3}\]")
_COMMENT = re.compile(rf"^{_MARK.pattern}", re.M)


def without_margin_comments(text: str) -> tuple[str, int]:
    """The text, and the number of comments. They are marked "[a]", "[b]"… and listed at its end."""
    start = text.rfind(f"\n{_FIRST}")
    story, marks = text[:start], set(_COMMENT.findall(text, start + 1))
    # Sub-clauses and quizzes also count with letters, but put a space after them and are not cited above.
    if start < 0 or text.startswith(f"\n{_FIRST} ", start) or _FIRST not in story:
        return text, 0
    return _MARK.sub(lambda mark: "" if mark[0] in marks else mark[0], story), len(marks)
