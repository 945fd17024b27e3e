import ipaddress
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import neo4j
import psutil
import pytest

from kg.model.errors import BadInputError, UnavailableError
from kg.runtime import launch, server

START_SCRIPT = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from kg.runtime import server
from tests.quick_server import use_quick_servers
use_quick_servers()
print(server.ensure_running().uri)
"""
START = [sys.executable, "-c", START_SCRIPT]


@contextmanager
def using_home(folder):
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("KG_HOME", str(folder))
        try:
            yield folder
        finally:
            server.stop()


@pytest.fixture
def home(tmp_path):
    with using_home(tmp_path / "home") as folder:
        yield folder


def query(text, password=None):
    connection = server.ensure_running()
    login = (connection.username, password or connection.password)
    with neo4j.GraphDatabase.driver(connection.uri, auth=login) as driver:
        return [record[0] for record in driver.execute_query(text).records]


def fetch(url, accept):
    opener = build_opener(ProxyHandler({}))
    opener.addheaders = [("Accept", accept)]
    with opener.open(url) as response:
        return response.headers, response.read()


def server_pids(folder):
    processes = psutil.process_iter(["cmdline"])
    return [process.pid for process in processes if f"--home-dir={folder}" in (process.info["cmdline"] or ())]


@pytest.fixture(scope="class")
def first_start(tmp_path_factory):
    """Three commands at once, on the usual ports being busy. The first is killed as it waits."""
    with using_home(tmp_path_factory.mktemp("home") / "Zoë's stories"), ExitStack() as held:
        for port in (7687, 7474):
            with suppress(OSError):
                held.enter_context(socket.create_server((launch.HOST, port)))
        with subprocess.Popen(START, start_new_session=True) as interrupted:
            while server.status() is None and interrupted.poll() is None:
                time.sleep(0.1)
            launched = server.status()
            if sys.platform == "win32":
                interrupted.kill()
            else:
                os.killpg(interrupted.pid, signal.SIGINT)  # As Ctrl-C does.
        commands = [subprocess.Popen(START, stdout=subprocess.PIPE, text=True) for _ in range(2)]
        yield launched, [command.communicate()[0].strip() for command in commands]


@pytest.mark.usefixtures("first_start")
class TestRunningServer:
    """These share one server, since a start takes seconds."""

    def test_commands_share_one_server_that_outlives_ctrl_c(self, first_start):
        launched, addresses = first_start
        assert addresses == [launched.bolt_uri] * 2
        assert server_pids(launched.folder) == [launched.pid]

    def test_it_listens_on_two_free_loopback_ports_only(self):
        running = server.status()
        sockets = psutil.Process(running.pid).net_connections()
        listening = [each.laddr for each in sockets if not each.raddr]
        ports = {urlsplit(running.bolt_uri).port, urlsplit(running.browser_url).port}
        assert {address.port for address in listening} == ports
        assert not ports & {7687, 7474}
        assert all(ipaddress.ip_address(each.ip.removeprefix("::ffff:")).is_loopback for each in listening)

    def test_the_default_password_is_refused(self):
        with pytest.raises(neo4j.exceptions.AuthError):
            query("RETURN 1", password="neo4j")

    def test_the_password_is_private(self):
        running = server.status()
        assert running.password not in repr(running) + " ".join(psutil.Process(running.pid).cmdline())
        for path in (running.folder, running.folder / "password"):
            assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0

    def test_nothing_is_reported(self):
        names = ["dbms.usage_report.enabled", "client.allow_telemetry", "server.bolt.telemetry.enabled"]
        assert query(f"SHOW SETTINGS YIELD name, value WHERE name IN {names} RETURN value") == ["false"] * 3

    def test_browser_is_told_the_right_port_and_may_reach_nothing_else(self):
        running = server.status()
        _, discovery = fetch(running.browser_url.removesuffix("browser/"), "application/json")
        assert json.loads(discovery)["bolt_direct"] == running.bolt_uri
        headers, page = fetch(running.browser_url, "text/html")
        assert b"Neo4j Browser" in page
        rules = [rule.split()[1:] for rule in headers["Content-Security-Policy"].split(";")]
        sources = {source for rule in rules for source in rule if source[0] != "'" and source != "data:"}
        assert {urlsplit(source).hostname for source in sources} == {"127.0.0.1", "localhost"}

    def test_data_outlives_a_lost_password_and_a_port_being_snatched(self, monkeypatch):
        """One restart for both. tests/faults has those after a crash."""
        query("CREATE (:Note {text: 'kept'})")
        before = server.status()
        (before.folder / "password").unlink()
        with socket.create_server((launch.HOST, 0)) as snatcher:
            free = launch.choose_ports(prefer_usual=False)
            choices = iter([launch.Ports(snatcher.getsockname()[1], free.http_port), free])
            monkeypatch.setattr(launch, "choose_ports", lambda **_: next(choices))
            assert query("MATCH (note:Note) RETURN note.text") == ["kept"]
        assert server.status().password != before.password

    def test_a_server_whose_record_is_lost_can_still_be_stopped(self):
        server.ensure_running()
        folder = server.status().folder
        (folder / "server.json").unlink()
        assert server.stop() is True
        assert server_pids(folder) == []
        assert server.stop() is False


def test_asking_about_a_server_makes_no_folder(home):
    assert server.status() is None
    assert server.stop() is False
    assert not home.exists()


@pytest.mark.parametrize(
    "record", ["", "{", "[]", '{"pid": 1}', '{"pid": PID, "bolt_port": 1, "http_port": 2}']
)
def test_a_stale_record_is_ignored_and_its_process_left_alone(home, record):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (home / "neo4j").mkdir(parents=True)
        (home / "neo4j" / "server.json").write_text(record.replace("PID", str(bystander.pid)))
        assert server.status() is None
        assert server.stop() is False
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


@pytest.mark.parametrize(("heap", "option"), [("", "-Xmx2048m"), ("3g", "-Xmx3072m"), ("512 MB", "-Xmx512m")])
def test_the_heap_can_be_set(monkeypatch, heap, option):
    monkeypatch.setenv("KG_HEAP", heap)
    assert launch.heap_option() == option


@pytest.mark.parametrize("heap", ["lots", "2", "1m", "-1g"])
def test_an_unusable_heap_is_explained(home, monkeypatch, heap):
    monkeypatch.setenv("KG_HEAP", heap)
    with pytest.raises(BadInputError, match="KG_HEAP"):
        server.ensure_running()


def test_an_unusable_home_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KG_HOME", str(tmp_path / "file"))
    with pytest.raises(UnavailableError, match="set KG_HOME to another folder"):
        server.ensure_running()


def test_a_failed_start_names_the_log_and_leaves_nothing_running(home, monkeypatch):
    (home / "neo4j").mkdir(parents=True)
    (home / "neo4j" / "password").write_text("already set")
    monkeypatch.setattr(launch, "heap_option", lambda: "-Xmx1k")
    with pytest.raises(UnavailableError, match=r"did not start.*console\.log"):
        server.ensure_running()
    assert "heap" in (home / "neo4j" / "logs" / "console.log").read_text()
    assert server.status() is None
