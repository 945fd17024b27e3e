"""Check lorebook exports in the real SillyTavern.

usage: python bench/sillytavern.py SILLYTAVERN [FILE...]

SILLYTAVERN is the folder of its npm package: `npm install --prefix st sillytavern@1.19` puts it in
st/node_modules/sillytavern. It is started on loopback with a data folder of its own, and driven by Chromium.

Each file of bench/data/lorebooks, and each FILE, is imported into Loregraph and exported. SillyTavern loads
the original and the export, and must build the same prompt from both, for messages made of the keys and
titles of both. Where SillyTavern cannot use the original, lorebook_messages.json says what must be inserted.
A manuscript's export must insert each entry for each of its keys. Every export is then imported again,
and that second export must give the same prompts as the first.
"""

import argparse
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from playwright.sync_api import Page, sync_playwright

import kg
from kg.formats.inputs import open_inputs
from kg.formats.lore import cards, novelai, world_info

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.web.chromium import MISSING, find_chromium

DATA = Path(__file__).parent / "data"
START_SECONDS = 600
# For these routes, SillyTavern's server would contact other hosts.
OUTBOUND = re.compile(r"/api/(?:horde|backends|novelai|openrouter|assets|extensions/(?!discover))")

LOAD = """async ({name, bytes, isCard}) => {
    const app = await import('/script.js'), info = await import('/scripts/world-info.js');
    const type = name.endsWith('.png') ? 'image/png' : 'application/json';
    const file = new File([new Uint8Array(bytes)], name, {type});
    const world = name.replace(/\\.[^.]*$/, '');
    if (isCard) {
        const before = app.characters.map(each => each.avatar);
        await app.processDroppedFiles([file]);
        await app.getCharacters();
        const id = app.characters.findIndex(each => !before.includes(each.avatar));
        await app.selectCharacterById(id);
        const book = app.characters[id].data.character_book ?? {entries: []};
        await info.saveWorldInfo(world, info.convertCharacterBook(book), true);
        await info.updateWorldInfoList();
    } else {
        await info.importWorldInfo(file);
    }
    return info.world_names.includes(world) ? Object.values((await info.loadWorldInfo(world)).entries) : null;
}"""
PROMPTS = """async ({world, messages}) => {
    const info = await import('/scripts/world-info.js');
    info.updateWorldInfoSettings({}, [world]);
    const prompts = [];
    for (const message of messages) {
        const inserted = await info.getWorldInfoPrompt([message], 1e6, true, {trigger: 'normal'});
        prompts.push(JSON.stringify(inserted));
    }
    return prompts;
}"""
CLOSE_CHAT = """async () => {
    const app = await import('/script.js');
    if (app.this_chid !== undefined) await app.deleteCharacter(app.characters[app.this_chid].avatar);
}"""


class SillyTavern:
    def __init__(self, page: Page) -> None:
        self._page = page

    def load(self, data: bytes, suffix: str = ".json", *, is_card: bool = False) -> tuple[str, list[Any]]:
        """The name that it was given, and its entries. A card's character becomes the one in the chat."""
        world = uuid.uuid4().hex
        entries = self._page.evaluate(LOAD, {"name": world + suffix, "bytes": list(data), "isCard": is_card})
        if entries is None:
            raise ValueError("SillyTavern does not load it")
        return world, entries

    def prompts(self, world: str, messages: list[str]) -> dict[str, str]:
        found = self._page.evaluate(PROMPTS, {"world": world, "messages": messages})
        return dict(zip(messages, found, strict=True))

    def close_chat(self) -> None:
        self._page.evaluate(CLOSE_CHAT)


def write_settings(package: Path, folder: Path) -> None:
    """Its defaults, but with no downloads, no chat service and no questions at the start."""
    config = yaml.safe_load((package / "default/config.yaml").read_text(encoding="utf-8"))
    config |= {"enableDownloadableTokenizers": False, "whitelistDockerHosts": False}
    config["extensions"] |= {"enabled": False, "autoUpdate": False}
    config["extensions"]["models"]["autoDownload"] = False
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    settings = json.loads((package / "default/content/settings.json").read_text(encoding="utf-8"))
    settings |= {"firstRun": False, "main_api": "kobold"}
    settings["power_user"] |= {"tokenizer": 0, "world_import_dialog": False, "tag_import_setting": 2}
    (folder / "default-user").mkdir()
    (folder / "default-user/settings.json").write_text(json.dumps(settings), encoding="utf-8")


@contextmanager
def running_server(package: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        write_settings(package, Path(folder))
        options = ["--port", str(port), "--listen", "false", "--browserLaunchEnabled", "false"]
        options += ["--dataRoot", folder, "--configPath", f"{folder}/config.yaml"]
        server = subprocess.Popen(["node", "server.js", *options], cwd=package, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while "is listening" not in (output := Path(log.name).read_text(encoding="utf-8")):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"SillyTavern did not start:\n{output}")
                time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


@contextmanager
def running_sillytavern(package: Path) -> Iterator[SillyTavern]:
    with running_server(package) as address, sync_playwright() as playwright:
        offline = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        browser = playwright.chromium.launch(
            executable_path=find_chromium() or sys.exit(MISSING), args=offline
        )
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(START_SECONDS * 1000)
        page.route(OUTBOUND, lambda route: route.abort())
        page.add_init_script("console.debug = console.log = () => {}")
        page.goto(address)
        page.wait_for_function("globalThis.SillyTavern?.getContext")
        page.evaluate("new Promise(ready => SillyTavern.getContext().eventSource.on('app_ready', ready))")
        yield SillyTavern(page)


def exported(library: kg.Library, path: Path) -> bytes:
    name = f"sillytavern-{uuid.uuid4().hex[:8]}"
    library.import_files([path], story=name)
    try:
        return library.story(name).view().export_as("lorebook").text.encode()
    finally:
        library.delete(name)


def messages_for(entries: list[dict[str, Any]]) -> list[str]:
    """Each key and title, each key with its secondary keys, and all of the keys at once."""
    keys = [key for entry in entries for key in entry["key"]]
    said = ["nothing", *keys, *(entry.get("comment") or "" for entry in entries), ", ".join(keys)]
    for entry in entries:
        if secondary := entry.get("keysecondary"):
            said += map(" and ".join, product(entry["key"], [*secondary, " ".join(secondary)]))
    return [f"Hello {words}." for words in dict.fromkeys(said)]


def differences(one: dict[str, str], other: dict[str, str], what: str) -> list[str]:
    return [
        f"{what}, {said!r}: {one[said][:300]} != {other[said][:300]}"
        for said in one
        if one[said] != other[said]
    ]


def as_in_prompt(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def check(tavern: SillyTavern, library: kg.Library, path: Path) -> tuple[int, list[str]]:
    """How many messages were tried, and what was wrong."""
    [given] = open_inputs([path])
    is_card = cards.matches(given)
    wanted = json.loads((DATA / "lorebook_messages.json").read_text(encoding="utf-8")).get(path.name, {})
    export = exported(library, path)
    world, entries = tavern.load(export)
    if not wanted and (is_card or novelai.matches(given) or world_info.matches(given)):
        original, original_entries = tavern.load(given.data, given.suffix, is_card=is_card)
        messages = messages_for(original_entries + entries)
        prompts = tavern.prompts(world, messages)
        wrong = differences(tavern.prompts(original, messages), prompts, "original and export")
        has_text = any(entry["content"] and not entry.get("disable") for entry in original_entries)
        if has_text and len(set(prompts.values())) == 1:
            wrong.append("no message inserts anything")
    else:
        pairs = list(wanted.items()) or [(key, one["content"]) for one in entries for key in one["key"]]
        messages = [said for said, _ in pairs]
        prompts = tavern.prompts(world, messages)
        wrong = [
            f"{said!r} does not insert {text!r}"
            for said, text in pairs
            if as_in_prompt(text) not in prompts[said]
        ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "export.json").write_bytes(export)
        second, _ = tavern.load(exported(library, Path(folder, "export.json")))
    wrong += differences(prompts, tavern.prompts(second, messages), "first and second export")
    tavern.close_chat()
    return len(prompts), wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sillytavern", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    args = parser.parse_args()
    paths = [*sorted((DATA / "lorebooks").iterdir()), *args.files]
    right = messages = 0
    with running_sillytavern(args.sillytavern.resolve()) as tavern:
        library = kg.Library()
        for path in paths:
            try:
                count, wrong = check(tavern, library, path)
            except ValueError as error:
                count, wrong = 0, [str(error)]
            right, messages = right + (not wrong), messages + count
            print(
                f"{'WRONG' if wrong else 'ok':6}{path.name:36}{count:4} messages",
                *wrong[:3],
                sep="\n    ",
                flush=True,
            )
    print(f"{right} of {len(paths)} files, {messages} messages")
    return int(right < len(paths))


if __name__ == "__main__":
    sys.exit(main())
