"""A parsed scene in plain objects, which load faster than spaCy's and need no model."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(slots=True, eq=False, repr=False)
class Token:
    """A word or punctuation mark, with spaCy's tags and its place in the dependency tree."""

    index: int  # in the scene's tokens
    start: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    # A sentence's root is its own head.
    head: Token = field(init=False)
    sentence: Sentence = field(init=False)
    children: list[Token] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def child(self, *deps: str) -> Token | None:
        # A plain loop, since this is the reader's most called function.
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def subtree(self) -> list[Token]:
        """This token and all below it, in reading order."""
        found = [self]
        for token in found:
            found.extend(token.children)
        return sorted(found, key=lambda token: token.index)

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"


@dataclass(slots=True, eq=False)
class Sentence:
    tokens: list[Token]
    paragraph: int

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


@dataclass(slots=True, eq=False)
class ParsedScene:
    """A scene's text, split into tokens, sentences and paragraphs."""

    text: str
    tokens: list[Token]
    sentences: list[Sentence]
    # (start, end) of each paragraph
    paragraphs: list[tuple[int, int]]
