"""Recognise front and back matter by its heading and wording."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from kg.formats.structure.headings import MAX_HEADING_LENGTH, HeadingKind, is_prose, parse_heading
from kg.formats.structure.letters import plain_letters

# Text reads as story if this share of its paragraphs have speech.
MIN_SPEECH_SHARE = 0.2


class Matter(Enum):
    """A kind of front or back matter. The kinds differ in how much evidence is needed to set one aside."""

    NOTE = auto()  # "Author's Note", which may stand anywhere, and even have a chapter's number
    PAGE = auto()  # "Acknowledgements"
    QUOTATIONS = auto()  # "Praise for…", whose quotation marks are no speech
    PREVIEW = auto()  # a chapter of another book
    LICENCE = auto()
    PREFACE = auto()  # which a character may have written
    DOUBTFUL = auto()  # "Cast", which may also be a chapter's title
    EXTRA = auto()  # "Dear Reader", which is matter only outside a book's numbered chapters


_WHOSE = r"(?:author|writer|translator|editor|transcriber|publisher)"
_MORE = r"(?: ?[:(|#–—-].*| \d+| (?:and|&) .{1,40})?"
_AND_MORE = r"(?: ?(?:and|&|\+|/) ?\w+(?: \w+)?)?"
# Each kind's titles, as patterns.
_TITLES = {
    Matter.NOTE: (
        rf"(?:an? |the )?(?:quick |short |final |important )?{_WHOSE}['’]?s?['’]? (?:end ?)?notes?{_MORE}",
        rf"(?:(?:an? )?(?:note|word|message|letter) from the {_WHOSE}|a[/.]n\.?|t/n){_MORE}",
        rf"(?:not (?:a chapter|an update)|(?:trigger|content) (?:warnings?|notes?)){_MORE}",
        rf"(?:face ?claims?|(?:character|cast) (?:list|aesthetics?)){_MORE}",
    ),
    Matter.PAGE: (
        rf"(?:acknowledge?ments?|about the (?:{_WHOSE}|illustrator|series|book|type)s?){_MORE}",
        r"meet the author|by the same author|(?:also|(?:other |more )?(?:books|titles|works|novels)) by .+",
        rf"{_WHOSE}(?:['’]s)? (?:bio(?:graphy)?|q ?& ?a|interview)|support the author|special thanks",
        r"(?:please )?leave a review|(?:other|more) books",
        r"(?:books|characters) in (?:this|the) (?:series|book)",
        r"character guide|(?:reader|content) (?:advisory|guidance)",
        r"(?:copyright|disclaimer|credits) (?:and|&) (?:copyright|disclaimer|credits|licen[cs]e)",
        r"also (?:from|in) .+|(?:other|more) (?:books|titles) (?:from|in) .+",
        rf"(?:dramatis person(?:ae|æ)|(?:cast|list) of (?:\w+ )?characters|glossary(?: of .+)?){_MORE}",
        r"(?:un)?copyright(?: page| notice| ©.*| \d{4}.*)?|imprint|colophon|(?:half )?title ?page",
        r"half title|(?:front|back) matter|bibliography|(?:end|foot)notes|historical notes?|further reading",
        rf"(?:(?:foreword|afterword)(?: by .+)?|appendi(?:x|ces)(?: \w{{1,5}})?){_MORE}",
        r"(?:a )?note on the .+|disclaimer|pronunciation guide|thank(?:s| you) for reading",
        r"(?:reading group|book club|reader['’]?s['’]?) (?:guide|questions)",
        r"discussion questions|questions for discussion",
        r"(?:join|sign up for) (?:my|the) (?:newsletter|mailing list)",
        rf"{_WHOSE}['’]?s (?:preface|introduction|foreword|afterword){_MORE}",
    ),
    Matter.QUOTATIONS: (r"(?:advance |more )?praise for .+|epigraphs?",),
    Matter.PREVIEW: (
        r"(?:an? )?(?:sneak (?:peek|preview)|preview|excerpt|teaser)(?:(?: of| from| at|:) .+)?",
        r"sample chapter|(?:read on|keep reading|turn the page) for .+|coming (?:soon|next)(?::.+)?",
    ),
    Matter.LICENCE: (
        r"(?:the )?(?:full |e?-?book |content )?licen[cs](?:e|ing)(?: notes?| terms| information)?",
        r"(?:gnu|open gam|mit|apache|the full project gutenberg).{0,80}licen[cs]e(?:,? v.{1,20})?",
        r"creative commons.{0,100}|legal (?:notices?|code)|terms of use|licen[cs]e agreement",
    ),
    Matter.PREFACE: (rf"(?:preface|introduction|postscript)(?: to .+| by .+)?{_MORE}|intro",),
    Matter.DOUBTFUL: (
        rf"(?:the |meet the |main )?(?:cast|characters){_AND_MORE}",
        rf"(?:dedications?|credits|notes?|index|cover|thanks|thank you|summary|synopsis|blurb){_AND_MORE}",
        rf"(?:description|tags|information|info|playlist|soundtrack|aesthetics?|mood ?boards?){_AND_MORE}",
        r"maps?|timeline|family trees?|pronunciations?|warnings?|announcement|update|hiatus|sequel|q ?& ?a",
        r"newsletter|about|sources|references|permissions|contributors",
    ),
    Matter.EXTRA: (
        r"(?:about|connect with|follow|contact) (?-i:[A-Z][\w.]+ [A-Z]).+",
        r"rights|legal|attributions?|changelog",
        r"dear readers?|(?:a )?(?:note|word|letter) (?:to|for) (?:the |my )?readers?|a note before .+",
        r"before you (?:read|begin)|please read|(?:the )?story so far|previously(?: in .+| on .+)?|recap",
        r"(?:did you )?enjoy(?:ed)? (?:this|the) (?:book|story)|want more|who['’]s who|extended summary",
        r"(?:map|timeline) of .+|bonus (?:content|material)|(?:\w+ )?(?:backers|patrons|supporters)",
    ),
}
_PATTERNS = {kind: re.compile("|".join(patterns), re.I) for kind, patterns in _TITLES.items()}
_DECORATION = re.compile(r"^[\W_]+|[^\w)]+$")
_SPEECH = re.compile(r"^[\"“‘'«—]|[,?!][\"”’'»] \w")
# What an author or a publisher says of the book, and a narrator seldom does.
_ABOUT_THE_BOOK = re.compile(
    r"\b(?:(?:this|my|the present|the following|first|next) (?:little )?(?:books?|novel|stor(?:y|ies)|tales?|"
    r"edition|volume|work|fic|series)|these pages|readers?|the author|publish(?:ed|ers?)|publication|"
    r"(?:this|next|last|new) chapter|fanfic|wattpad|patreon|you guys|vote and|and comment|"
    r"thank(?:s| you)(?: \w+){0,3} for (?:reading|the reads))\b",
    re.I,
)
_LEGAL = re.compile(
    r"\b(?:licensors?|licensed|copyright|creative commons|rights reserved|warrant(?:y|ies)|public domain|"
    r"(?:this|public) licen[cs]e|terms (?:below|and conditions|of))\b|©",
    re.I,
)


def matter_of(title: str) -> Matter | None:
    """What a heading announces, with or without a chapter's number in front."""
    if len(title) > MAX_HEADING_LENGTH:
        return None
    bare = _DECORATION.sub("", plain_letters(title))
    if kind := _kind(bare):
        return kind
    if not is_numbered(bare):
        return None
    # Serial sites number every part, whatever it holds.
    heading = parse_heading(bare, marked=True)
    kind = _kind(_DECORATION.sub("", heading.name)) if heading else None
    return None if kind in (None, Matter.EXTRA) else kind if kind is Matter.NOTE else Matter.DOUBTFUL


def is_matter_title(title: str) -> bool:
    """Whether the title alone leaves no doubt."""
    return matter_of(title) in (Matter.NOTE, Matter.PAGE, Matter.QUOTATIONS)


def is_numbered(title: str) -> bool:
    heading = parse_heading(title, marked=True)
    return heading is not None and heading.kind in (
        HeadingKind.CHAPTER,
        HeadingKind.NUMERAL,
        HeadingKind.TITLED_NUMERAL,
    )


def has_speech(paragraphs: Sequence[str]) -> bool:
    spoken = sum(bool(_SPEECH.search(text)) for text in paragraphs)
    return spoken > 0 and spoken >= MIN_SPEECH_SHARE * len(paragraphs)


def is_about_the_book(paragraphs: Sequence[str]) -> bool:
    return any(map(_ABOUT_THE_BOOK.search, paragraphs))


def is_legal(paragraphs: Sequence[str]) -> bool:
    return any(map(_LEGAL.search, paragraphs))


def is_matter(
    title: str, paragraphs: Sequence[str], *, is_outside_story: bool, has_chapter_labels: bool
) -> bool:
    """`is_outside_story`: the section comes before all of the story, or after all of it."""
    kind = matter_of(title)
    if kind is Matter.QUOTATIONS:
        return True
    if kind is Matter.PREVIEW:
        return is_outside_story
    if kind is None or has_speech(paragraphs):
        return False
    if kind is Matter.EXTRA:
        return is_outside_story and has_chapter_labels
    if kind is Matter.PREFACE:
        return is_about_the_book(paragraphs)
    if kind is Matter.LICENCE:
        return is_outside_story or is_legal(paragraphs)
    if kind is Matter.DOUBTFUL:
        is_list = sum(map(is_prose, paragraphs)) * 2 < len(paragraphs)
        return (is_outside_story and (is_list or not is_numbered(title))) or is_about_the_book(paragraphs)
    return True


def _kind(title: str) -> Matter | None:
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(title)), None)
