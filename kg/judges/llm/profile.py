"""One task's model settings, and how long its prompt may be."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

from kg.judges.llm.fitting import size
from kg.judges.llm.server import ModelServer
from kg.model.ids import content_id

# English prose has about four bytes a token. Invented names and other scripts have fewer.
_USUAL_BYTES_PER_TOKEN = 4
_BYTES_PER_TOKEN = 3
# For the markers that the model's chat template puts around a message.
_FRAME_TOKENS = 96


def estimated_tokens(text: str) -> int:
    return round(size(text) / _USUAL_BYTES_PER_TOKEN)


@dataclass(frozen=True, slots=True)
class ModelProfile:
    task: str
    server: ModelServer
    # As its server names it.
    model: str
    options: Mapping[str, Any]
    template: Template
    prefill: str
    think: bool | str | None
    call_seconds: float
    stage_seconds: float
    # How many calls may be under way at once, and how often one is repeated while the server is busy.
    parallel: int
    retries: int

    @property
    def section(self) -> str:
        """Its table in the settings."""
        return f"{self.server.section}.{self.task}"

    @property
    def context_tokens(self) -> int:
        return int(self.options["num_ctx"])

    @property
    def reply_tokens(self) -> int:
        return int(self.options["num_predict"])

    @property
    def fingerprint(self) -> str:
        """Changes with whatever could change a reply. Where the model runs does not."""
        options = sorted(self.options.items())
        return content_id("p", self.model, options, self.template.template, self.prefill, self.think)

    def prompt(self, **fields: str) -> str:
        """Fields that are not given stay empty."""
        return self.template.substitute(dict.fromkeys(self.template.get_identifiers(), "") | fields)

    def room(self) -> int:
        """The bytes that a prompt has for its fields."""
        repeats = max(Counter(m["named"] or m["braced"] for m in self._fields()).values())
        return (self._prompt_bytes() - size(self.prompt())) // repeats

    def fits(self, prompt: str) -> bool:
        """Ollama silently truncates a prompt that does not fit."""
        return size(prompt) <= self._prompt_bytes()

    def _fields(self) -> list[re.Match[str]]:
        return [m for m in self.template.pattern.finditer(self.template.template) if not m["escaped"]]

    def _prompt_bytes(self) -> int:
        return (self.context_tokens - self.reply_tokens - _FRAME_TOKENS) * _BYTES_PER_TOKEN - size(
            self.prefill
        )
