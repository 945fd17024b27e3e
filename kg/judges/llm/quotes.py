"""Find a model's quote in the text."""

from kg.model.text import locate, words

_SHORTEST_WORDS = 2
# A model often closes a quote where the text goes on.
_ENDS = "\"'“”‘’.,;:!?… "


def verified_quote(text: str, quote: str) -> str | None:
    """The text's own words, or None if it does not have them."""
    span = locate(text, quote) or locate(text, quote.strip(_ENDS))
    return text[slice(*span)] if span and len(words(quote)) >= _SHORTEST_WORDS else None
