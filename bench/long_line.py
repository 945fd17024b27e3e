"""Time every reader on one long line of awkward content, to show that the time grows with the size.

usage: python bench/long_line.py [--formats NAME ...] [--screen-only]

Each format is first screened with every filling at two small sizes. Ordinary prose, its slowest filling and
its steepest are then timed at 0.5, 1, 2 and 5 MB. Growth is the time per MB at the largest size over that
at the smallest: 1 is linear, and 10 is quadratic. A refusal counts as an answer, and is marked.
"""

import argparse
import io
import json
import signal
import sys
import time
import zipfile
from collections.abc import Callable, Sequence
from html import escape

from kg.canon.importing.incoming import load_data
from kg.model.errors import BadInputError

SCREEN_MEGABYTES = (0.02, 0.08)
MEGABYTES = (0.5, 1, 2, 5)
MAX_GROWTH = 2.5
# Below this, a time is mostly noise.
MIN_SECONDS = 0.02
GIVE_UP_SECONDS_PER_MEGABYTE = 25

PROSE = 'Ilka had green eyes. "Wait," said Tobin, and she shut the gate. '
# What is repeated. Text before a "¦" stands once, at the start.
FILLINGS = (
    *(PROSE, "a", "A", "1", "é", "\u0301", "a¦ ", "a ", "A ", "1 ", "1.", "a.", "a,", "a;", "a-", "a_", "a@"),
    *"\"“'*_[]()<>{}#-=.,|\\/`~%&$!:+",
    *('"a ', '" ', "*a ", "*a* ", "a *a* ", "*¦ ", "*¦a", "_a ", "**a ", "~~a ", "==a ", "> ", "#a ", "# a "),
    *(
        "[[",
        "[[a",
        "[[a]]",
        "[a](",
        "![",
        "![a](data:",
        "[^a",
        "[Illustration",
        "((",
        "(a:",
        "(a:)",
        "(if:1)[",
    ),
    *(
        "<a ",
        "<a b='",
        "<div ",
        "<!--",
        "</",
        "<![",
        "<think>",
        "<<a ",
        "<<if a>>",
        '<<a "',
        "<%",
        "/*",
        "```",
    ),
    *("$a", "$a.", "{a", "{{", "&#", '\\"', "/a,", "[[a][", "@@", "|a", "Ann and ", "aka ", "::", "a¦'"),
    *("\u0301\u0323", "_a.", '<<a ¦\\"', "<<a ¦\\'", '(a:¦\\"', "<tw-passagedata>", "(display:'Start')"),
    *("{~~", "[[a/", "[a]{.", "](", "|-", "[a]", "</think", "(a:¦(", "<<if a>>a<<else>>b<</if>>", "$a="),
)
RTF_FILLINGS = (r"\'e9", r"{\*\fldinst ", r"\{\\Scrv_fn ", r"{\fonttbl¦\f1 ", r"{\field{\*\fldinst{}}}")
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def twee(story_format: str) -> Callable[[str], tuple[str, str]]:
    return lambda line: ("a.twee", f':: StoryData\n{{"format": "{story_format}"}}\n:: Start\n{line}')


def epub(line: str) -> tuple[str, bytes]:
    package = '<package><item id="a" href="a.html"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="a.opf"/></container>'
    return "a.epub", zipped({"META-INF/container.xml": container, "a.opf": package, "a.html": f"<p>{line}"})


def scrivener(line: str) -> tuple[str, bytes]:
    item = '<BinderItem UUID="a"><MetaData><IncludeInCompile>Yes</IncludeInCompile></MetaData></BinderItem>'
    binder = f'<a><BinderItem Type="DraftFolder"><Children>{item}</Children></BinderItem></a>'
    return "a.zip", zipped({"a.scrivx": binder, "Files/Data/a/content.rtf": rf"{{\rtf1 {line}}}"})


def novelwriter(line: str) -> tuple[str, bytes]:
    items = '<item handle="n" class="NOVEL"/><item handle="a" parent="n" type="FILE"/>'
    return "a.zip", zipped({"a.nwx": f"<a><content>{items}</content></a>", "content/a.nwd": line})


def docx(line: str) -> tuple[str, bytes]:
    body = f'<document xmlns="{WORD}"><p><r><t>{escape(line, quote=False)}</t></r></p></document>'
    return "a.docx", zipped({"word/document.xml": body})


def as_json(name: str, content: object) -> tuple[str, str]:
    return name, json.dumps(content, ensure_ascii=False)


def lorebook(**fields: str) -> tuple[str, str]:
    return as_json("a.json", {"entries": [{"comment": "Ilka", **fields}]})


FORMATS: dict[str, Callable[[str], tuple[str, str | bytes]]] = {
    "text": lambda line: ("a.txt", line),
    "markdown": lambda line: ("a.md", line),
    "heading": lambda line: ("a.md", f"# {line}\nText."),
    "docx": docx,
    "epub": epub,
    "scrivener": scrivener,
    "novelwriter": novelwriter,
    "fountain": lambda line: ("a.fountain", f"INT. MILL\n\n{line}\nYes."),
    "chat": lambda line: as_json("a.jsonl", {"name": "Ilka", "mes": line}),
    "obsidian": lambda line: ("a.zip", zipped({"Ilka.md": f"---\ntype: character\n---\n{line}"})),
    "harlowe": twee("Harlowe"),
    "sugarcube": twee("SugarCube"),
    "chapbook": twee("Chapbook"),
    "twee": twee(""),
    "twee-header": lambda line: ("a.twee", f":: {line}\nText."),
    "twine": lambda line: ("a.html", f"<tw-storydata><tw-passagedata>{line}</tw-passagedata></tw-storydata>"),
    "lorebook": lambda line: lorebook(content=line),
    "lore-keys": lambda line: lorebook(key=line),
    "lore-title": lambda line: lorebook(comment=line),
    "card": lambda line: as_json("a.json", {"name": "Ilka", "first_mes": "", "description": line}),
    "csv": lambda line: ("a.csv", f"Name,Notes\nIlka,{line}"),
    "json": lambda line: as_json("a.json", {"chapters": [{"scenes": [{"text": line}]}]}),
}


def line_of(filling: str, megabytes: float) -> str:
    start, _, unit = filling.rpartition("¦")
    return f"{start}{unit * int(megabytes * 1_000_000 / len(unit.encode()))} z"


def timed(format: str, filling: str, megabytes: float) -> tuple[float, bool]:
    """Seconds of CPU, and whether it was refused."""
    name, data = FORMATS[format](line_of(filling, megabytes))
    started, refused = time.process_time(), False
    signal.setitimer(signal.ITIMER_VIRTUAL, GIVE_UP_SECONDS_PER_MEGABYTE * megabytes)
    try:
        load_data(name, data)
    except BadInputError:
        refused = True
    except TimeoutError:
        return float("inf"), False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started, refused


def growth(seconds: Sequence[float], megabytes: Sequence[float]) -> float:
    if seconds[-1] == float("inf"):
        return seconds[-1]
    return seconds[-1] / max(seconds[0] * megabytes[-1] / megabytes[0], MIN_SECONDS)


def report(format: str, filling: str, megabytes: Sequence[float]) -> bool:
    runs = [timed(format, filling, size) for size in megabytes]
    rate = growth([seconds for seconds, _ in runs], megabytes)
    times = "".join(f"{seconds:8.2f}" for seconds, _ in runs)
    note = "  refused" * runs[-1][1] + "  TOO STEEP" * (rate > MAX_GROWTH)
    print(f"{format:13}{filling[:16]!a:24}{times}{rate:8.1f}{note}", flush=True)
    return rate <= MAX_GROWTH


def suspects(format: str) -> list[str]:
    """Prose, the slowest filling, the steepest, and any that is too steep."""
    timed(format, PROSE, SCREEN_MEGABYTES[0])  # Loads the reader's libraries.
    fillings = FILLINGS + RTF_FILLINGS * (format == "scrivener")
    times = {one: [timed(format, one, size)[0] for size in SCREEN_MEGABYTES] for one in fillings}
    rates = {one: growth(seconds, SCREEN_MEGABYTES) for one, seconds in times.items()}
    slowest, steepest = max(fillings, key=lambda one: times[one][-1]), max(fillings, key=rates.__getitem__)
    return list(dict.fromkeys([PROSE, slowest, steepest, *(f for f in fillings if rates[f] > MAX_GROWTH)]))


def give_up(*_: object) -> None:
    raise TimeoutError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS), metavar="NAME")
    parser.add_argument("--screen-only", action="store_true", help="stay at the small sizes")
    args = parser.parse_args()
    signal.signal(signal.SIGVTALRM, give_up)
    sizes = SCREEN_MEGABYTES if args.screen_only else MEGABYTES
    print(f"{'Seconds of CPU at MB':37}{''.join(f'{size:8}' for size in sizes)}  growth")
    results = [report(format, filling, sizes) for format in args.formats for filling in suspects(format)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
