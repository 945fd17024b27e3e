"""Downloads, from a mirror on this computer that the tests can break."""

import hashlib
import io
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from rattler import Channel, Config

from kg.model.errors import UnavailableError
from kg.model.progress import SILENT, Progress
from kg.runtime import conda, files, jars, java, maven, models, truststore

WEIGHTS = b"weights " * 1000
WEIGHTS_SHA256 = hashlib.sha256(WEIGHTS).hexdigest()
COMMIT = "c" * 40


class Handler(BaseHTTPRequestHandler):
    @property
    def body(self):
        by_revision = (body for name, body in self.server.revisions.items() if f"/{name}/" in self.path)
        return next(by_revision, self.server.body)

    def do_HEAD(self):
        body = self.body
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def do_GET(self):
        self.server.requests.append(self.path)
        self.do_HEAD()
        self.wfile.write(self.body)

    def log_message(self, *arguments):
        pass


class Recorder(Progress):
    def step(self, stage, done=0, total=None):
        self.last = (done, total)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def mirror(cache, monkeypatch):
    """Answers every path with `body`, in place of both conda-forge and Hugging Face."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.revisions, server.requests = b"", {}, []
        address = f"http://127.0.0.1:{server.server_port}"
        config = Config.from_toml(f'[mirrors]\n"{Channel("conda-forge").base_url}" = ["{address}/"]')
        monkeypatch.setattr(Config, "load_from_default_locations", lambda tool: config)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch_weights(progress=SILENT):
    return models.hub_file("maker/model", "onnx/weights.bin", WEIGHTS_SHA256, progress, commit=COMMIT)


def test_a_hub_file_is_fetched_once_with_progress(mirror, cache):
    mirror.body = WEIGHTS
    progress = Recorder()
    file = fetch_weights(progress)
    assert file.read_bytes() == WEIGHTS
    assert file.is_relative_to(cache)
    assert progress.last == (8, 8)
    assert fetch_weights() == file
    assert mirror.requests == [f"/maker/model/resolve/{COMMIT}/onnx/weights.bin"]


@pytest.mark.parametrize("revisions", [{COMMIT: WEIGHTS, "main": b"newer weights"}, {"main": WEIGHTS}])
def test_a_hub_file_comes_after_its_publisher_changes_it_and_from_a_mirror_of_main_alone(mirror, revisions):
    mirror.revisions = revisions
    assert fetch_weights().read_bytes() == WEIGHTS


def test_commands_that_want_one_file_at_once_share_one_download(mirror):
    mirror.body = WEIGHTS
    with ThreadPoolExecutor() as threads:
        fetched = [threads.submit(fetch_weights) for _ in range(3)]
    assert {each.result().read_bytes() for each in fetched} == {WEIGHTS}
    assert len(mirror.requests) == 1


def test_a_hub_file_that_is_there_needs_no_slow_import(mirror):
    mirror.body = WEIGHTS
    fetch_weights()
    call = f"m.hub_file('maker/model', 'onnx/weights.bin', '{WEIGHTS_SHA256}', commit='{COMMIT}')"
    script = f"import sys, kg.runtime.models as m; {call}; print(*sys.modules)"
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, env=offline).split()
    assert not {"huggingface_hub", "rattler"} & set(loaded)


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"", "Could not download onnx/weights.bin"), (b"other", "weights.bin does not match its checksum")],
)
def test_a_failed_hub_download_is_named_and_fetched_again(mirror, body, message):
    mirror.body = body
    with pytest.raises(UnavailableError, match=message) as raised:
        fetch_weights()
    assert "\n" not in str(raised.value)
    mirror.body = WEIGHTS
    assert fetch_weights().read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"", "Could not download spaCy's English model"), (b"other", r"\.conda does not match its checksum")],
)
def test_a_failed_conda_download_is_named_and_leaves_nothing(mirror, cache, body, message):
    mirror.body = body
    with pytest.raises(UnavailableError, match=message):
        models.spacy_model()
    assert [path for path in (cache / "models").iterdir() if path.suffix != ".lock"] == []


def test_a_conda_package_comes_through_the_users_mirror(mirror, tmp_path):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        tar.addfile(tarfile.TarInfo("inside.txt"))
    mirror.body = archive.getvalue()
    checksum = hashlib.sha256(mirror.body).hexdigest()
    package = conda.CondaPackage("a package", "noarch/thing-1-0.tar.bz2", len(mirror.body), checksum)
    assert (conda.unpack(package, tmp_path, SILENT) / "inside.txt").is_file()
    assert mirror.requests == ["/noarch/thing-1-0.tar.bz2"]


def test_the_real_spacy_model_is_whole():
    assert (models.spacy_model() / "parser" / "model").is_file()


def test_an_interrupted_download_leaves_no_trace_in_the_next(tmp_path):
    def interrupted(scratch):
        (scratch / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files.build_once(tmp_path / "thing", interrupted, SILENT)
    assert not (tmp_path / "thing").exists()
    (tmp_path / "thing.partial" / "left by a kill").mkdir(parents=True)
    built = files.build_once(
        tmp_path / "thing", lambda scratch: shutil.copytree(scratch, tmp_path / "copy"), SILENT
    )
    assert list(built.iterdir()) == []


def test_a_damaged_jar_is_named_and_the_download_discarded(tmp_path, monkeypatch):
    copy = shutil.copytree(jars.library(), tmp_path / "copy")
    monkeypatch.setenv("KG_CACHE", str(tmp_path))
    jars.discard_if_damaged(copy)
    jar = copy / f"neo4j-{jars.NEO4J_VERSION}.jar"
    jar.write_bytes(jar.read_bytes()[:-1])
    with pytest.raises(UnavailableError, match=f"{jar.name} does not match"):
        jars.discard_if_damaged(copy)
    assert not copy.exists()


def test_neo4j_out_of_reach_behind_a_proxy_is_explained_in_one_line(tmp_path, monkeypatch):
    installed = maven.installation(SILENT)
    shutil.copytree(installed, tmp_path / installed.name)
    monkeypatch.setenv("KG_CACHE", str(tmp_path))
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{dead_proxy.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", f"http://{address}")
        with pytest.raises(UnavailableError, match=f"^Could not download Neo4j .*{address}.* again.$"):
            jars.library()


def test_java_trusts_a_certificate_that_python_was_told_to_trust(tmp_path, monkeypatch):
    def keytool(arguments):
        command = [java.executable("keytool"), *arguments.split(), "-storepass", "changeit"]
        return subprocess.check_output(command, cwd=tmp_path, text=True, errors="replace")

    keytool("-genkeypair -keyalg EC -dname CN=OfficeProxy -keystore office")
    keytool("-exportcert -rfc -file office.pem -keystore office")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "office.pem"))
    truststore.java_options(tmp_path)
    assert "CN=OfficeProxy" in keytool("-list -v -keystore trusted.jks")
