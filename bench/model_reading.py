"""Have any model answer the real prompts for reading and continuity, and replay its kept replies.

prompts  collects the answers that are in the folder, and writes there the prompts that can be asked next.
         Answer each NAME.txt with the bare JSON in NAME.json beside it, and run it again until none is left.
         What was refused, and why, is printed. A reply that is refused whole becomes NAME.refused, and its
         prompt comes again with the reasons. Continuity prompts come last, as they show later scenes.
replay   imports each manuscript as the story "replay-NAME", with the kept replies served over loopback.

A reply is kept under its story and its passage's text, so it still replays after our own reader changes.
"""

import argparse
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import indent

import kg
from kg.canon.base.story_inputs import load_inputs
from kg.canon.derive.bible import Bible, derive_story
from kg.canon.jobs.stages import STAGES
from kg.judges.llm.consultation import Consultation, R, T
from kg.judges.llm.errors import BadReplyError
from kg.judges.llm.profile import ModelProfile
from kg.judges.llm.settings import load_profiles
from kg.model.decisions import AnyFinding, Decision
from kg.model.errors import NotFoundError
from kg.model.ids import content_id, random_id
from kg.model.jobs import JobStage
from kg.model.progress import SILENT

REPLIES = Path(__file__).with_name("data") / "replies"
MODEL = "recorded"
# Those of a large model. They decide where a long scene is cut, so the kept replies depend on them.
OPTIONS = "{ num_ctx = 64000, num_predict = 20000 }"


class UnansweredError(Exception):
    """A prompt has no reply yet."""


def story_name(manuscript: Path) -> str:
    return manuscript.resolve().parent.name if manuscript.stem == "text" else manuscript.stem


def scene_key(prompt: str) -> str:
    return content_id("scene", prompt.partition("\nPassage:\n")[2].split())


class KeptReplies(Consultation):
    """Answers from one story's kept replies, and writes out each prompt that has none."""

    def __init__(self, replies: Path, prompts: Path) -> None:
        super().__init__()
        self.written = 0
        self._kept = replies
        self._prompts = prompts
        self._batches = 0

    def ask(
        self, profile: ModelProfile, about: str, prompt: str, kind: type[R], check: Callable[[R], T]
    ) -> T:
        self._batches += profile.task == JobStage.CONTINUITY
        key = scene_key(prompt) if profile.task == JobStage.SCENES else f"continuity-{self._batches}"
        asked, kept = self._prompts / f"{key}.txt", self._kept / f"{key}.json"
        answer = asked.with_suffix(".json")
        source = answer if answer.exists() else kept
        self.refusals.clear()
        try:
            checked = check(kind.model_validate_json(source.read_bytes()))
        except (OSError, ValueError, BadReplyError) as error:
            asked.parent.mkdir(parents=True, exist_ok=True)
            if source.exists():
                reasons = "\n".join(self.refusals) or str(error)
                print(f"{source} cannot be used:\n{indent(reasons, '  ')}")
                shutil.move(source, asked.with_suffix(".refused"))
                prompt = f"Your last reply was refused:\n{reasons}\n\n{prompt}"
            asked.write_text(prompt, encoding="utf-8")
            self.written += 1
            raise UnansweredError from None
        if source is answer:
            if self.refusals:
                print(f"{answer} is kept, but for:", *self.refusals, sep="\n  ")
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(answer, kept)
        asked.unlink(missing_ok=True)
        return checked

    def run(self, stage: JobStage, bible: Bible) -> list[AnyFinding] | None:
        """As a job does. None if a wave has a prompt with no reply."""
        profile, step, written = load_profiles(MODEL).by_task[stage], STAGES[stage], self.written
        findings: list[AnyFinding] = []
        for wave in step.waves(profile, step.questions(profile, bible, ())):
            earlier = list(findings)
            for question in wave:
                with suppress(UnansweredError):
                    findings += question(self, earlier)
            if self.written > written:
                return None
        return findings


def write_prompts(library: kg.Library, manuscript: Path, replies: Path, prompts: Path) -> int:
    name = story_name(manuscript)
    library.import_files(manuscript, story=f"replay-{name}")
    store, key = library.story(f"replay-{name}").read(None, lambda view: (view.store, view.story))
    inputs = replace(load_inputs(store, key), decisions=())
    bible, kept = derive_story(key, inputs, SILENT), KeptReplies(replies / name, prompts / name)
    if (findings := kept.run(JobStage.SCENES, bible)) is not None:
        decisions = tuple(Decision(random_id("r"), finding) for finding in findings)
        kept.run(JobStage.CONTINUITY, derive_story(key, replace(inputs, decisions=decisions), SILENT))
    print(f"{name}: {kept.written} to answer; {kept.refused} items of the replies so far were refused")
    return kept.written


class ReplayServer(ThreadingHTTPServer):
    """Speaks Ollama's protocol, and answers from the folder of the story that is being read."""

    folder: Path

    def reply_to(self, prompt: str, kind: str) -> str | None:
        if kind == "SceneReply":
            path = self.folder / f"{scene_key(prompt)}.json"
            return path.read_text(encoding="utf-8") if path.exists() else None
        # Another reader batches the entities differently, so each batch gets all the kept slips.
        paths = sorted(self.folder.glob("continuity-*.json"))
        slips = [slip for path in paths for slip in json.loads(path.read_bytes())["slips"]]
        return json.dumps({"slips": slips}) if paths else None


class ReplayHandler(BaseHTTPRequestHandler):
    server: ReplayServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body: dict[str, object] = {}
        if self.path == "/api/chat":
            content = self.server.reply_to(request["messages"][0]["content"], request["format"]["title"])
            body = {"message": {"role": "assistant", "content": content or ""}, "done": True}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def replay(library: kg.Library, manuscript: Path, replies: Path, server: ReplayServer) -> None:
    server.folder, name = replies / story_name(manuscript), f"replay-{story_name(manuscript)}"
    with suppress(NotFoundError):
        library.delete(name)
    library.import_files(manuscript, story=name)
    job = library.story(name).jobs.start(MODEL, stages=[JobStage.SCENES, JobStage.CONTINUITY])
    print(f"{name}: {job.calls} calls, {job.failures} failed, {job.refused} items refused", job.warning or "")


@contextmanager
def serving(at_once: int) -> Iterator[ReplayServer]:
    with ReplayServer(("127.0.0.1", 0), ReplayHandler) as server, tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "settings.toml")
        host = f"127.0.0.1:{server.server_port}"
        settings.write_text(f'[ollama]\nhost = "{host}"\nparallel = {at_once}\noptions = {OPTIONS}\n')
        os.environ["KG_SETTINGS"] = str(settings)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=["prompts", "replay"])
    parser.add_argument("manuscripts", type=Path, nargs="+")
    parser.add_argument("--folder", type=Path, help="for the prompts, and the answers to them")
    parser.add_argument("--replies", type=Path, default=REPLIES, help="where replies are kept")
    parser.add_argument("--at-once", type=int, default=3, help="scenes of a story that are read in parallel")
    args = parser.parse_args(arguments)
    if args.command == "prompts" and args.folder is None:
        parser.error("prompts needs --folder")
    with kg.Library() as library, serving(args.at_once) as server:
        if args.command == "replay":
            for manuscript in args.manuscripts:
                replay(library, manuscript, args.replies, server)
        else:
            written = sum(write_prompts(library, one, args.replies, args.folder) for one in args.manuscripts)
            print(f"{written} prompts to answer in {args.folder}" if written else "Every prompt is answered.")


if __name__ == "__main__":
    main()
