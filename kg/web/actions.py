"""The changes that a page's forms can make. Each is one revision, which the next page offers to undo."""

from collections.abc import Callable

from kg.canon.story import Story
from kg.model.bible import Change
from kg.model.entries import BeliefEntry, EntityEntry, FactEntry
from kg.model.errors import BadInputError, NotFoundError
from kg.model.validation import build
from kg.web.addresses import VIEW_KEYS, Query, address
from kg.web.author_pages import retcon_of


class FormFields(dict[str, str]):
    """A field that is sent several times, as ticked boxes are, has one value a line."""

    def __missing__(self, key: str) -> str:
        raise BadInputError(f'The form has no "{key}". Load the page again.')

    def optional(self, key: str) -> str | None:
        return self.get(key, "").strip() or None

    def number(self, key: str) -> int:
        try:
            return int(self[key])
        except ValueError:
            raise BadInputError(f'"{self[key]}" is not a number. Load the page again.') from None

    def lines(self, key: str) -> list[str]:
        """Empty for a missing field, since a box that is not ticked is not sent."""
        return [line.strip() for line in self.get(key, "").splitlines() if line.strip()]


def _add_fact(story: Story, form: FormFields) -> Change:
    evidence = [{"quote": quote}] if (quote := form.optional("quote")) else []
    placing = {"since": form.optional("since"), "background": "background" in form}
    return story.add(build(FactEntry, entity=form["item"], text=form["text"], evidence=evidence, **placing))


def _edit_entity(story: Story, form: FormFields) -> Change:
    """Only what was changed on the form: at an early position it does not show every name or note."""
    changes: dict[str, object] = {
        key: form[key].strip()
        for key in ("name", "type", "synopsis")
        if form.lines(key) != form.lines(f"old_{key}")
    }
    old, new = form.lines("old_aliases"), form.lines("aliases")
    if added := [alias for alias in new if alias not in old]:
        changes["add_aliases"] = added
    if removed := [alias for alias in old if alias not in new]:
        changes["remove_aliases"] = removed
    if not changes:
        raise BadInputError("Nothing on the form was changed, so there is nothing to save.")
    return story.edit(form["item"], **changes)


def _merge(story: Story, form: FormFields) -> Change:
    change = story.merge(form["item"], into=form["into"], reveal=form.optional("reveal")).change
    assert change, "only a dry run makes no change"
    return change


def _edit_statement(story: Story, form: FormFields) -> Change:
    filing = {"category": category} if (category := form.optional("category")) else {}
    return story.edit(form["item"], text=form["text"], **filing)


def _split(story: Story, form: FormFields) -> Change:
    moving = {"aliases": form.lines("alias"), "scenes": form.lines("scene")}
    return story.split(form["item"], name=form.optional("name"), **moving)


def _set_world_time(story: Story, form: FormFields) -> Change:
    scene = form.optional("chapter") or form["item"]
    if form["side"] == "before":
        return story.set_world_time(scene, before=form["beside"])
    return story.set_world_time(scene, after=form["beside"])


def _move_book_up(story: Story, form: FormFields) -> Change:
    books = story.books()
    if form["item"] not in books[1:]:
        raise BadInputError(f'"{form["item"]}" cannot be moved up. Load the page again.')
    index = books.index(form["item"])
    books.insert(index - 1, books.pop(index))
    return story.order_books(books)


def _reread(story: Story, form: FormFields) -> Change:
    story.reread()
    return story.history(limit=1)[0]


_ACTIONS: dict[str, Callable[[Story, FormFields], Change]] = {
    "add-entity": lambda story, form: story.add(build(EntityEntry, name=form["name"], type=form["type"])),
    "add-fact": _add_fact,
    "add-belief": lambda story, form: story.add(
        build(BeliefEntry, holder=form["item"], text=form["text"], since=form.optional("since"))
    ),
    "edit-entity": _edit_entity,
    "edit": _edit_statement,
    "remove": lambda story, form: story.remove(form["item"]),
    "promote": lambda story, form: story.promote(form["item"], form.optional("text")),
    "dismiss": lambda story, form: story.dismiss(form["item"]),
    "merge": _merge,
    "unmerge": lambda story, form: story.unmerge(form["item"]),
    "approve": lambda story, form: story.approve(form.lines("item")),
    "split": _split,
    "reject": lambda story, form: story.reject(form["item"]),
    "intentional": lambda story, form: story.mark_intentional(form["item"]),
    "pick-side": lambda story, form: story.pick_side(form["item"], form.number("side")),
    "varies": lambda story, form: story.let_vary(form["item"]),
    "speaker": lambda story, form: story.set_speaker(
        form["quote"],
        form["character"],
        scene=form["item"],
        occurrence=form.number("occurrence") if "occurrence" in form else None,
    ),
    "viewpoint": lambda story, form: story.set_viewpoint(form["item"], form["character"]),
    "world-time": _set_world_time,
    "no-world-time": lambda story, form: story.set_world_time(form.optional("chapter") or form["item"]),
    "summary": lambda story, form: story.set_summary(form["item"], form["text"]),
    "remove-summary": lambda story, form: story.set_summary(form["item"], None),
    "present": lambda story, form: story.set_presence(form["item"], form["character"]),
    "absent": lambda story, form: story.set_presence(form["item"], form["character"], present=False),
    "retcon": lambda story, form: story.apply_retcon(retcon_of(form)),
    "add-term": lambda story, form: story.add_term(
        form.optional("preferred"), form.lines("banned"), narration_only="narration_only" in form
    ),
    "add-voice-rule": lambda story, form: story.add_voice_rule(form["rule"]),
    "remove-style-rule": lambda story, form: story.remove_style_rule(form["item"]),
    "dismiss-thread": lambda story, form: story.dismiss_thread(form["item"], at=form.optional("at")),
    "first-look-right": lambda story, form: story.answer_first_look(form["item"], right=True),
    "first-look-wrong": lambda story, form: story.answer_first_look(form["item"], right=False),
    "reread": _reread,
    "undo-findings": lambda story, form: story.undo_findings(form["item"]),
    "undo": lambda story, form: story.undo(form.number("item"), force="force" in form),
    "book-earlier": _move_book_up,
}


def perform(story: Story, action: str, form: FormFields, page: str, query: Query) -> str:
    """Make a change that was asked for on `page`, and return the address to go on to."""
    if action not in _ACTIONS:
        raise NotFoundError(f'There is no change called "{action}". Load the page again.')
    change = _ACTIONS[action](story, form)
    view = {key: query.get(key) for key in VIEW_KEYS} | {"done": change.revision}
    if action in ("add-entity", "split"):
        return address("entity", view | {"id": change.items[0]})
    if action == "retcon":
        return address("to-do", view)
    if page == "entity" and not story.read(None, lambda view_filter: view_filter.cast.named(query.get("id"))):
        return address("story", view)
    return address(page, {**query, **view})
