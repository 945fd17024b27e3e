"""The manual's links and paths lead somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", PAGES[page.resolve()])
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_has_a_target():
    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


def test_every_path_exists():
    pattern = r"(?<![\w/])(?:kg|bench|tests|training|schema|cypher|examples)/[\w/-]*(?:\.\w+)?"
    paths = {path for text in PAGES.values() for path in re.findall(pattern, text)}
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
