"""Neo4j is killed, out of room or out of reach. These have a server of their own."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from types import SimpleNamespace

import neo4j
import psutil
import pytest

import kg
from kg.cli import main
from kg.graph import store
from kg.model.errors import UnavailableError
from kg.runtime import server
from tests.faults.points import SAVED, UNSAVED, strike_at_points
from tests.faults.servers import kill_server, own_server
from tests.faults.writes import FIRST, WRITES, assert_after, assert_before, nodes_of

CASES = {f"{write} at {point}": (write, point) for write, point in product(WRITES, (*UNSAVED, SAVED))}


@pytest.fixture(scope="module", autouse=True)
def doomed_server(tmp_path_factory):
    with own_server(tmp_path_factory.mktemp("faults")) as environment:
        environment.setattr(store, "_RETRY_SECONDS", 0)
        yield


def said_by(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["kg", *arguments])
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == 1
    output = capsys.readouterr()
    return output.out + output.err


@pytest.fixture(scope="module")
def crash():
    """One kill for two tests, as a restart is slow. An import and a merge are held at every point."""
    mine, held, killed = threading.local(), threading.Semaphore(0), threading.Event()

    def hold(point):
        if point == getattr(mine, "point", None):
            held.release()
            killed.wait(300)

    def run(name):
        write, mine.point = CASES[name]
        return WRITES[write](library, name)

    with kg.Library() as library, pytest.MonkeyPatch.context() as patch:
        for name in (*CASES, "full"):
            library.import_data(FIRST, story=name)
        before = {name: nodes_of(library, name) for name in (*CASES, "full")}
        strike_at_points(patch.setattr, hold)
        with ThreadPoolExecutor(len(CASES)) as pool:
            outcomes = {}
            try:
                for name in CASES:
                    outcomes[name] = pool.submit(run, name)
                    assert held.acquire(timeout=120)
                refusals = import_onto_a_full_disk(library, "full") if sys.platform == "linux" else []
            finally:
                kill_server()
                killed.set()
    return SimpleNamespace(before=before, outcomes=outcomes, refusals=refusals)


def import_onto_a_full_disk(library, story):
    """The errors of two tries."""
    log = max((server.status().folder / "data" / "transactions" / "neo4j").glob("neostore.*"))
    # The kernel refuses writes past this size, so the transaction's record is cut off partway.
    size = log.stat().st_size + 2_000
    psutil.Process(server.status().pid).rlimit(psutil.RLIMIT_FSIZE, (size, size))
    refusals = []
    for _ in range(2):
        with pytest.raises(UnavailableError) as refusal:
            WRITES["import"](library, story)
        refusals.append(refusal)
    return refusals


def test_a_kill_leaves_each_story_as_before_or_as_after(crash):
    with kg.Library() as library:
        for name, (write, point) in CASES.items():
            error = crash.outcomes[name].exception()
            if point == SAVED:
                assert error is None
            else:
                assert isinstance(error, UnavailableError)
                assert "`kg history` shows which" in str(error) or "Check `kg db status`" in str(error)
                assert_before(library, name, crash.before[name])
                WRITES[write](library, name)
            assert_after(library, name, write)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process's files.")
def test_a_disk_that_fills_during_a_commit_loses_nothing(crash):
    assert [refusal.match(r"full disk.*Make room.*kg db stop") for refusal in crash.refusals] == [True, True]
    with kg.Library() as library:
        assert_before(library, "full", crash.before["full"])
        WRITES["import"](library, "full")
        assert_after(library, "full", "import")


def test_a_write_that_would_fill_the_disk_is_refused_and_the_story_stays_readable(monkeypatch, tmp_path):
    with kg.Library() as library:
        library.import_data(FIRST, story="cramped")
        before = nodes_of(library, "cramped")
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
        for write in WRITES.values():
            with pytest.raises(UnavailableError, match=r"3 MB are free.*Nothing was changed\. Make room"):
                write(library, "cramped")
        assert_before(library, "cramped", before)
        assert "cramped" in library.backup(tmp_path / "backup.zip")


def test_a_full_disk_is_named_before_the_server_is_started(monkeypatch, tmp_path):
    monkeypatch.setenv("KG_HOME", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(UnavailableError, match="nearly full"):
        kg.Library()


def test_a_wrong_password_is_named_and_never_shown(monkeypatch, capsys):
    monkeypatch.setenv("NEO4J_URI", server.ensure_running().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2-is-wrong")
    for command in ("stories", "doctor"):
        said = said_by(monkeypatch, capsys, command)
        assert "refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD." in said
        assert "hunter2" not in said


def test_an_expired_first_password_is_explained(monkeypatch, capsys):
    local = server.ensure_running()
    with neo4j.GraphDatabase.driver(local.uri, auth=(local.username, local.password)) as driver:
        driver.execute_query("CREATE USER novice SET PASSWORD 'first-password' CHANGE REQUIRED")
    monkeypatch.setenv("NEO4J_URI", local.uri)
    monkeypatch.setenv("NEO4J_USERNAME", "novice")
    monkeypatch.setenv("NEO4J_PASSWORD", "first-password")
    for command in ("stories", "doctor"):
        assert "wants a new password" in said_by(monkeypatch, capsys, command)


def test_the_drivers_warnings_are_not_printed():
    """In a process of its own, since pytest handles all logging. The driver logs this error itself."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = {"NEO4J_URI": f"neo4j://127.0.0.1:{closed.getsockname()[1]}", "NEO4J_PASSWORD": "any"}
        command = [sys.executable, "-m", "kg", "stories"]
        ended = subprocess.run(command, env=os.environ | address, capture_output=True, text=True)
    [line] = ended.stderr.splitlines()
    assert "cannot be reached" in line


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_database_is_named(monkeypatch, capsys, scheme):
    # Bound, so that nobody else has the port, but not listening.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("NEO4J_PASSWORD", "any")
        [line] = said_by(monkeypatch, capsys, "stories").splitlines()
    assert "cannot be reached" in line
    assert "Check `kg db status`, or NEO4J_URI" in line
