"""The pages' routes. Reads run on threads, and changes queue on the server's one writer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress

from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from kg.canon.library import Library
from kg.canon.revisions.history import history
from kg.canon.story import Story
from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.formats.trees import MAX_ENTRIES
from kg.model.errors import AmbiguousError, BadInputError, NeedsConfirmationError
from kg.web import author_pages, bible_pages, copyedit_pages, outline_pages
from kg.web.actions import FormFields, perform
from kg.web.addresses import VIEW_KEYS, Links, Query, address, end_of_chapter, options_of
from kg.web.assets import ASSETS, asset_text
from kg.web.downloads import download_backup, download_export
from kg.web.last_views import is_spoiler_safe, last_view, remember_view
from kg.web.model_page import submit
from kg.web.rendering import Context, render
from kg.web.responses import READ_ONLY, error_page, explain, html
from kg.web.uploads import Upload, import_upload

_VIEW_PAGES = bible_pages.PAGES | copyedit_pages.PAGES | outline_pages.PAGES
_PAGES = (*_VIEW_PAGES, *author_pages.PAGES)


def page_routes(library: Library, writer: Executor) -> list[BaseRoute]:
    """They go last: any other address gets a page that says so."""
    site = _Site(library, writer)
    return [
        Route("/", site.home),
        *(Route(f"/{page}", site.show) for page in _PAGES),
        *(Route(f"/static/{name}", _asset) for name in ASSETS),
        Route("/download", site.download),
        # By POST, which the guard refuses to a token that only reads.
        Route("/backup", site.backup, methods=["POST"]),
        Route("/change/{action}", site.change, methods=["POST"]),
        Route("/passage", site.check_passage, methods=["POST"]),
        Route("/model", site.use_model, methods=["POST"]),
        Route("/import", site.upload, methods=["POST"]),
        Route("/{rest:path}", lambda _: error_page(404, "There is no page at this address.")),
    ]


class _Site:
    def __init__(self, library: Library, writer: Executor) -> None:
        self._library = library
        self._writer = writer

    def home(self, request: Request) -> Response:
        try:
            stories = self._library.stories()
            views = {story.name: last_view(request, story.name) for story in stories}
            context = {"stories": stories, "views": views, "editable": not request.scope.get(READ_ONLY)}
            return html(render("home", context, Links()))
        except Exception as error:
            return error_page(*explain(error))

    def show(self, request: Request) -> Response:
        page, query = request.url.path.removeprefix("/"), dict(request.query_params)
        try:
            story = self._library.story(query.get("story"))
            query["story"] = story.name
            # The home page's search form has a list of stories, and so cannot hold the view of one.
            if query.pop("resume", None):
                return RedirectResponse(address(page, query | last_view(request, story.name)), 303)
            if "step" in query:
                return RedirectResponse(
                    _slider_address(story.view_filter(options_of(query)), page, query), 303
                )
            read_only = request.scope.get(READ_ONLY, False)
            text = story.read(
                options_of(query), lambda view_filter: _rendered(story, view_filter, page, query, read_only)
            )
            return remember_view(html(text), story.name, query)
        except Exception as error:
            return self._failure(error, page, query)

    def download(self, request: Request) -> Response:
        query = dict(request.query_params)
        try:
            return download_export(self._library, query)
        except Exception as error:
            return self._failure(error, "export", {key: query.get(key, "") for key in VIEW_KEYS})

    def backup(self, request: Request) -> Response:
        try:
            return download_backup(self._library)
        except Exception as error:
            return error_page(*explain(error))

    async def change(self, request: Request) -> Response:
        query = dict(request.query_params)
        page = query.pop("page", "")
        page = page if page in _PAGES else "story"
        form, _ = await _posted(request)

        def work() -> Response:
            try:
                story = self._library.story(query.get("story"))
                return RedirectResponse(perform(story, request.path_params["action"], form, page, query), 303)
            except NeedsConfirmationError as error:
                again = f"{request.url.path}?{request.url.query}"
                context = {"question": error.at_stake, "action": again, "fields": {**form, "force": "yes"}}
                return html(render("confirm", context, Links(), None), 409)
            except Exception as error:
                return self._failure(error, page, query)

        return await asyncio.get_running_loop().run_in_executor(self._writer, work)

    async def check_passage(self, request: Request) -> Response:
        return await self._answer_form(request, "passage", author_pages.passage, self._writer)

    async def use_model(self, request: Request) -> Response:
        # Not on the writer, which a slow model would hold up.
        return await self._answer_form(request, "model", submit, None)

    async def _answer_form(
        self,
        request: Request,
        page: str,
        answer: Callable[[Story, Query, Query], Context | None],
        executor: Executor | None,
    ) -> Response:
        """For a form whose result is shown on its own page. With no result, the page is loaded again."""
        query = dict(request.query_params)
        form, _ = await _posted(request)

        def work() -> Response:
            try:
                story = self._library.story(query.get("story"))
                view_filter = story.view_filter(options_of(query))
                links = Links(view_filter, page, query)
                if view_filter.spoiler_safe:
                    return html(render("withheld", {"page": page}, links, view_filter))
                if (context := answer(story, query, form)) is None:
                    return RedirectResponse(address(page, query), 303)
                return html(render(page, context, links, view_filter))
            except Exception as error:
                return self._failure(error, page, query)

        return await asyncio.get_running_loop().run_in_executor(executor, work)

    async def upload(self, request: Request) -> Response:
        form, files = await _posted(request)
        if not files:
            return JSONResponse({"error": "No file came with the form. Choose one."}, 400)
        lines = import_upload(self._library, self._writer, Upload(form, files))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    def _failure(self, error: Exception, page: str, query: Query) -> Response:
        """With the story's slider and tabs. A reader whose position is gone is put at the start."""
        if isinstance(error, AmbiguousError) and not query.get("story"):
            return RedirectResponse("/", 303)
        status, message = explain(error)
        with suppress(Exception):
            view_filter = self._library.story(query.get("story")).view_filter(options_of(query))
            return error_page(status, message, Links(view_filter, page, query), view_filter)
        with suppress(Exception):
            story = self._library.story(query.get("story"))
            first = story.view_filter(ViewOptions()).outline.scenes[0].id
            start = {"story": story.name, "at": first, "view": "reader"}
            if is_spoiler_safe(query):
                view_filter = story.view_filter(options_of(start))
                return error_page(status, message, Links(view_filter, "story", start), view_filter)
        return error_page(status, message)


def _asset(request: Request) -> Response:
    name = request.url.path.removeprefix("/static/")
    return Response(asset_text(name), media_type=ASSETS[name])


async def _posted(request: Request) -> tuple[FormFields, dict[str, bytes]]:
    """The form's fields, and its files by name. One that cannot be parsed has neither."""
    try:
        async with request.form(max_files=MAX_ENTRIES, max_fields=MAX_ENTRIES) as given:
            texts = {key: [one for one in given.getlist(key) if isinstance(one, str)] for key in given}
            files = (one for one in given.getlist("file") if isinstance(one, UploadFile))
            return (
                FormFields({key: "\n".join(values) for key, values in texts.items() if values}),
                {file.filename: await file.read() for file in files if file.filename},
            )
    except MultiPartException:
        return FormFields(), {}


def _slider_address(view_filter: ViewFilter, page: str, query: Query) -> str:
    """The slider counts every chapter, and an address names one as `--at` does. The last is the end."""
    chapters = view_filter.outline.chapters
    step = FormFields(query).number("step")
    if not 1 <= step <= len(chapters):
        raise BadInputError(f"The slider has no step {step}. Load the page again.")
    chapter = chapters[step - 1]
    # Without a position, a spoiler-safe view would stop before the unwritten chapters.
    at = None if step == len(chapters) and chapter.written else end_of_chapter(chapter)
    if query.get("at") and view_filter.last_scene and view_filter.last_scene.chapter == chapter:
        # Only the view was switched, and the position may be partway through the chapter.
        at = query["at"]
    return address(page, {**query, "step": None, "at": at})


def _rendered(story: Story, view_filter: ViewFilter, page: str, query: Query, read_only: bool) -> str:
    links = Links(view_filter, page, query)
    if page in _VIEW_PAGES:
        context = _VIEW_PAGES[page](view_filter, query)
    elif view_filter.spoiler_safe:
        return render("withheld", {"page": page}, links, view_filter)
    else:
        context = author_pages.PAGES[page](story, query)
    return render(
        page,
        context | ({"editable": False} if read_only else _undo_notice(view_filter, query)),
        links,
        view_filter,
    )


def _undo_notice(view_filter: ViewFilter, query: Query) -> Context:
    if view_filter.spoiler_safe or query.get("done") != str(view_filter.story.revision):
        return {}
    return {"done": history(view_filter, limit=1)[0]}
