"""Once the downloads are there, nothing is looked up or connected to outside this computer."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from kg.runtime import connection, folders, jars, server
from tests.runtime import journey

HERE = Path(__file__).parent
# Set aside for documentation. In the tests' namespace it is one more address of loopback.
OWN_ADDRESS = "192.0.2.1"
SEND_TO_OWN_SOCKETS = f"""
from socket import *
listener, receiver = create_server(("{OWN_ADDRESS}", 443)), socket(type=SOCK_DGRAM)
receiver.bind(("127.0.0.1", 53))
create_connection(listener.getsockname())
socket(type=SOCK_DGRAM).sendto(b"?", receiver.getsockname())
"""


@pytest.fixture
def environment(tmp_path):
    """A user who has switched nothing off, and whose folders are empty apart from the downloads."""
    (tmp_path / "user").mkdir()
    quieting = ("ORT_", "HF_", "XDG_", "DO_NOT_TRACK", "CI", *connection.VARIABLES)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(quieting)}
    own = {"HOME": tmp_path / "user", "KG_HOME": tmp_path / "home", "KG_CACHE": folders.cache()}
    return kept | {name: str(path) for name, path in own.items()}


def isolated(tmp_path, environment, *arguments):
    """Run Python in a new namespace with only loopback. Returns its output, and where packets went."""
    report = tmp_path / "packets.json"
    recording = ["unshare", "--map-root-user", "--net", sys.executable, HERE / "packets.py", report]
    output = subprocess.check_output(
        [*recording, sys.executable, *arguments], env=environment, text=True, cwd=HERE.parents[1]
    )
    recorded = json.loads(report.read_text())
    assert recorded["dropped"] == 0
    return output, set(map(tuple, recorded["destinations"]))


def test_the_recorder_sees_connections_and_datagrams(tmp_path, environment):
    _, destinations = isolated(tmp_path, environment, "-c", SEND_TO_OWN_SOCKETS)
    assert destinations == {("tcp", OWN_ADDRESS, 443), ("udp", "127.0.0.1", 53)}


def test_a_writers_work_reaches_only_their_own_servers(
    tmp_path, environment, library, story_name, monkeypatch
):
    # Outside the namespace, the same work fetches whatever it needs.
    jars.library()
    library.import_files(journey.SAMPLE, story=story_name)
    journey.add_notes_and_ask(library, story_name)

    with monkeypatch.context() as inside:
        inside.setenv("KG_HOME", environment["KG_HOME"])
        try:
            ports, destinations = isolated(tmp_path, environment, "-m", journey.__name__, story_name)
        finally:
            server.stop()
    assert destinations == {("tcp", "127.0.0.1", int(port)) for port in ports.split()}
    # Such as a device id.
    assert [path for path in Path(environment["HOME"]).rglob("*") if path.is_file()] == []


def test_any_module_switches_telemetry_off_before_onnxruntime_loads(environment):
    script = (
        "import os, sys, kg.judges.inference;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    asking_for_it = environment | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=asking_for_it).split() == [
        b"1",
        b"False",
    ]


def test_the_installed_startup_file_switches_it_off_for_a_program_that_imports_onnxruntime_first(environment):
    project = HERE.parents[1]
    wheel = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"][
        "targets"
    ]
    [file] = [source for source, target in wheel["wheel"]["force-include"].items() if target.endswith(".pth")]
    script = "import os, site, sys; site.addsitedir(sys.argv[1]); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    command = [sys.executable, "-S", "-c", script, (project / file).parent]
    assert subprocess.check_output(command, env=environment).split() == [b"1"]
