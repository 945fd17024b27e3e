"""Take the README's picture, of the story that `make demo` imports: python -m tests.web.readme_picture"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from starlette.testclient import TestClient

import kg
from kg.api.app import create_app
from kg.web.addresses import address
from tests.web.chromium import find_chromium
from tests.web.conftest import OFFLINE, ORIGIN

PICTURE = Path(__file__).parents[2] / "docs" / "bible.png"
VIEW = {"story": "salt-lantern", "at": 6, "view": "author"}
CHARACTER = "Wenna"


def main():
    with kg.Library() as library, TestClient(create_app(library)) as client, sync_playwright() as playwright:

        def serve(route):
            response = client.get(route.request.url)
            route.fulfill(body=response.content, content_type=response.headers["content-type"])

        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1240, "height": 1180}, device_scale_factor=1.5)
        page.route("**/*", serve)
        entity = library.story(VIEW["story"]).view().entity(CHARACTER)
        page.goto(ORIGIN + address("entity", VIEW | {"id": entity.id}), timeout=0)
        Image.open(io.BytesIO(page.screenshot())).quantize(dither=Image.Dither.NONE).save(
            PICTURE, optimize=True
        )


if __name__ == "__main__":
    main()
