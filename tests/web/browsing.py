"""Steps that the browser's tests share."""

from kg.web.addresses import address


def visit(page, story, name, **query):
    page.goto(address(name, {"story": story.name, **query}))


def choose_file(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    page.set_input_files("[name=file]", {"name": name, "mimeType": "text/plain", "buffer": data})


def press(page, button):
    """Click a button that makes a change, and wait for the page that reports it."""
    with page.expect_navigation():
        page.get_by_role("button", name=button).first.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
