"""Find the quoted spans of each scene, before anything is known of who speaks them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile

from kg.model.manuscript import Voices
from kg.model.reading import ReadSpeech, SpeechKind
from kg.reading.book import Book
from kg.reading.tokens import ParsedScene
from kg.runtime.memo import memoize_each

_Span = tuple[int, int]
# A function from a paragraph to its quoted spans. A span with no opening mark starts at 0, and one with no
# closing mark runs to the end.
_QuoteStyle = Callable[[str], list[_Span]]

# A song or a letter may run for this many paragraphs with marks only at its two ends.
_LONGEST_UNMARKED_RUN = 12
_LONGEST_LETTER = 30
_SCARE_QUOTE_WORDS = 5
_LOOK_BACK = 80

_DOUBLE_MARK = re.compile(r'["“”„«»]')
_SINGLE_OPENER = re.compile(
    r"(?:^|(?<=[\s(\[—–_*-]))['‘](?=[\w.…—*-])(?!(?:em|tis|twas|til|till|cause|bout|round|im|er|n|\d\ds?)\b)"
)
_SINGLE_CLOSER = re.compile(r"(?<=[.,!?;:…—–_*\"”-])['’](?![^\W_])")
_SINGLE_CLOSER_OR_APOSTROPHE = re.compile(r"(?<=\S)['’](?![^\W_])")
_DIALOGUE_DASH = re.compile(r"(?:[—–―]|--)\s*(?=[^\W\d_]|[¿¡])")
_DASH_ASIDE = re.compile(r"\s[—–―]\s?(?=\w)[^—–―]*(?:[—–―][,.]?|$)")
_SAYS = r"(?:said|says|asked|asks|cried|cries|answered|answers|replied|replies|whispered|shouted|called)"
_WHO = r"(?:(?:[Tt]he|[Hh]is|[Hh]er) \w+|(?:Mrs?\.? )?[A-Z]\w*(?: [A-Z]\w+)?|he|she)"
_UNMARKED_TAG = re.compile(rf"(?<=[,!?]) (?:{_WHO} {_SAYS}|{_SAYS} {_WHO})\b[^.]*\.?")
_INTRODUCES_SPEECH = re.compile(
    rf"\b(?:{_SAYS}|say|saying|adding|added|exclaimed|exclaiming|muttered|murmured|thought|yelled)\s+$"
)
_WORD_BEFORE = re.compile(r"[^\W\d_]\s+$")
_NOUN_EXPECTED = re.compile(r"\b(?:the|a|an|of|called|named|word|words|his|her|their)\s+$", re.IGNORECASE)

SALUTATION = re.compile(
    r"[\W_]*(?:(?:my )?(?:dear|dearest|darling|beloved)|to my|to whom)\b"
    r"[^,:!?\n]{0,40}(?:[,:][\W_]*$|,\s*[—-])",
    re.IGNORECASE,
)
WRITING = re.compile(r"\b(?:letters?|notes?|telegram|postcard|message|missive|epistle|e-?mail)\b")
_INTRODUCES_LETTER = re.compile(r"\b(?:read|reads|ran|said|says|follows|wrote|written)[^.]{0,20}:[\W_]*$")
_OPENS_OR_READS = re.compile(r"\b(?:open|unfold|read)(?:s|ed)?\b")
_ITALIC = re.compile(r"([*_])[^*_]+\1")
_SIGNATURE = re.compile(r"(?:^|[,.\n—–-]\s*)[_*]?(?:[A-Z][\w.'’]*\s?){1,3}[\W_]*$")
_SIGNATURE_WORDS = 7


def find_quotes(book: Book) -> None:
    usual = _commonest_style(scene.parsed.text for scene in book.scenes)
    for scene in book.scenes:
        speech, scene.speech_at = _speech(scene.parsed, scene.voices, usual)
        scene.found.speech = list(speech)


@memoize_each
def _speech(
    parsed: ParsedScene, voices: Voices, usual: _QuoteStyle
) -> tuple[list[ReadSpeech], dict[int, int]]:
    if voices.speech is not None:
        return _indexed(parsed, [ReadSpeech(start, end) for start, end, _ in voices.speech])
    text = parsed.text
    # A series may mix editions, so a scene with none of the usual marks is judged alone.
    style = usual if _STYLE_PATTERNS[usual].search(text) else _commonest_style(iter([text]))
    letters = list(_unquoted_letters(parsed))
    letter_starts = {start for start, _ in letters}
    paragraphs = [span for span in parsed.paragraphs if span[0] not in letter_starts]
    speech = [ReadSpeech(*span) for span in _quoted(text, paragraphs, style)]
    speech += [ReadSpeech(*span, kind=SpeechKind.LETTER) for span in letters]
    return _indexed(parsed, speech)


def _indexed(parsed: ParsedScene, speech: list[ReadSpeech]) -> tuple[list[ReadSpeech], dict[int, int]]:
    """The spans that have words, trimmed and in order, and the index of the one that each token is in."""
    starts = [token.start for token in parsed.tokens]
    kept: list[ReadSpeech] = []
    speech_at: dict[int, int] = {}
    for span in sorted(speech, key=lambda span: span.start):
        words = parsed.text[span.start : span.end]
        span.start, span.end = span.end - len(words.lstrip()), span.start + len(words.rstrip())
        inside = range(bisect_left(starts, span.start), bisect_left(starts, span.end))
        if inside and any(map(str.isalnum, words)):
            speech_at.update(dict.fromkeys(inside, len(kept)))
            kept.append(span)
    return kept, speech_at


def _quoted(text: str, paragraphs: list[_Span], style: _QuoteStyle) -> Iterator[_Span]:
    # The paragraphs without marks since one was left open; None when none was.
    unmarked: list[_Span] | None = None
    for start, end in paragraphs:
        paragraph = text[start:end]
        spans = style(paragraph)
        if not spans:
            if unmarked is not None:
                unmarked = [*unmarked, (start, end)] if len(unmarked) < _LONGEST_UNMARKED_RUN else None
            continue
        if spans[0][0] == 0:
            if unmarked is None:
                del spans[0]
            yield from unmarked or ()
        spoken = (span for span in spans if style is _dashes or not _is_scare_quote(paragraph, *span))
        yield from ((start + a, start + b) for a, b in spoken)
        unmarked = [] if spans and spans[-1][1] == len(paragraph) else None


def _is_scare_quote(paragraph: str, start: int, end: int) -> bool:
    """Whether a quoted span in the middle of a sentence is a title or a cited word, and not speech."""
    before, words = paragraph[max(0, start - _LOOK_BACK) : max(0, start - 1)], paragraph[start:end].strip()
    if not words or not _WORD_BEFORE.search(before) or _INTRODUCES_SPEECH.search(before):
        return False
    if len(words.split()) > _SCARE_QUOTE_WORDS or words[-1] in "!?":
        return False
    return words[0].islower() or words[-1].isalnum() or bool(_NOUN_EXPECTED.search(before))


def _double_marks(paragraph: str) -> list[_Span]:
    spans: list[_Span] = []
    start, depth = 0, 0
    for mark in _DOUBLE_MARK.finditer(paragraph):
        at = mark.start()
        # Decide by the mark's position, not its shape: shapes differ by country, and editors curl them
        # wrongly.
        before, after = paragraph[at - 1 : at] if at else " ", paragraph[at + 1 : at + 2] or " "
        opens = (before.isspace() or before in "([") and after.isalnum()
        closes = not before.isspace() and before not in "([—–-:_*" and not after.isalnum()
        if depth == 0 and closes:
            if not spans and not before.isdigit():
                spans.append((0, at))
        elif depth == 0:
            start, depth = at + 1, 1
        elif opens and mark.group() not in "”»":
            depth += 1
        else:
            depth -= 1
            if depth == 0:
                spans.append((start, at))
    return [*spans, (start, len(paragraph))] if depth else spans


def _single_marks(paragraph: str) -> list[_Span]:
    spans: list[_Span] = []
    openers = [mark.end() for mark in _SINGLE_OPENER.finditer(paragraph)]
    start = None
    for opener, limit in zip(openers, [*openers[1:], len(paragraph) + 1], strict=False):
        closer = _SINGLE_CLOSER.search(paragraph, opener, limit - 1)
        closer = closer or _SINGLE_CLOSER_OR_APOSTROPHE.search(paragraph, opener, limit - 1)
        # If no closing mark comes before the next opening mark, that one is an apostrophe, as in "'ouse".
        if start is None and (closer or not paragraph[opener].islower()):
            start = opener
        if start is not None and closer and not _is_apostrophe(paragraph, start, closer.start()):
            spans.append((start, closer.start()))
            start = None
    return spans if start is None else [*spans, (start, len(paragraph))]


def _is_apostrophe(paragraph: str, start: int, mark: int) -> bool:
    """Speech of any length ends in punctuation, so the mark in "the boys' boat" does not end it."""
    spaces = paragraph.count(" ", max(start, mark - _LOOK_BACK), mark)
    return paragraph[mark - 1].isalpha() and spaces >= _SCARE_QUOTE_WORDS


def _dashes(paragraph: str) -> list[_Span]:
    dash = _DIALOGUE_DASH.match(paragraph)
    if not dash:
        return []
    asides = list(_UNMARKED_TAG.finditer(paragraph, dash.end())) or list(
        _DASH_ASIDE.finditer(paragraph, dash.end())
    )
    edges = [dash.end(), *(edge for aside in asides for edge in aside.span()), len(paragraph)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


# Each begins with its mark and then looks behind, which is many times faster to search for.
_STYLE_PATTERNS: dict[_QuoteStyle, re.Pattern[str]] = {
    _double_marks: re.compile(r'["“„»«](?<!\S.)(?:(?<=«)|[^\W\d_a-z])'),
    _single_marks: re.compile(r"['‘](?<!\S.)[^\W\d_a-z]"),
    _dashes: re.compile(r"[—–―-](?:(?<=^.)|(?<=\n\n.))(?:(?<!-)|-)\s*(?=[^\W\d_]|[¿¡])"),
}


def _commonest_style(texts: Iterator[str]) -> _QuoteStyle:
    counts: Counter[_QuoteStyle] = Counter(dict.fromkeys(_STYLE_PATTERNS, 0))
    for text in texts:
        counts.update(_style_counts(text))
    return counts.most_common(1)[0][0]


@memoize_each
def _style_counts(text: str) -> dict[_QuoteStyle, int]:
    return {style: len(pattern.findall(text)) for style, pattern in _STYLE_PATTERNS.items()}


def _unquoted_letters(parsed: ParsedScene) -> Iterator[_Span]:
    """The paragraphs of letters that are printed without quotation marks."""
    spans = parsed.paragraphs
    texts = [parsed.text[start:end] for start, end in spans]
    index = 0
    while index < len(texts):
        length = _letter_length(texts[index - 1] if index else "", texts[index : index + _LONGEST_LETTER])
        yield from spans[index : index + length]
        index += length or 1


def _letter_length(lead_in: str, paragraphs: list[str]) -> int:
    greets = SALUTATION.match(paragraphs[0].partition("\n")[0])
    announced = lead_in.endswith(":") and _INTRODUCES_LETTER.search(lead_in) and WRITING.search(lead_in)
    if WRITING.search(lead_in[-_LOOK_BACK:]) and _OPENS_OR_READS.search(lead_in[-_LOOK_BACK:]):
        italic = len(list(takewhile(_ITALIC.fullmatch, paragraphs)))
        if italic:
            return italic
    if not (greets or announced) or paragraphs[0][0] in "\"“„«'‘—–":
        return 0
    for count, paragraph in enumerate(paragraphs[1:], start=2):
        if paragraph[0] in '"“‘':
            break
        if is_signature(paragraph):
            return count
    # Unsigned, so only its first paragraph is sure to belong to it.
    return min(len(paragraphs), 2 if greets and len(paragraphs[0].split()) <= _SIGNATURE_WORDS else 1)


def is_signature(paragraph: str) -> bool:
    short = len(paragraph.split()) <= _SIGNATURE_WORDS
    return short and not paragraph.endswith(",") and bool(_SIGNATURE.search(paragraph))
