"""`cogito-edu lab`, started as a user starts it."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection

import psutil
import pytest

from cogito_edu.materials import START_PAGE


def is_listening(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("localhost", port)):
        return True
    return False


@pytest.fixture
def server(tmp_path):
    runtime = tmp_path / "runtime"
    settings = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-m", "cogito_edu", "lab"]
    options = [str(tmp_path / "my work"), "--no-browser", "--ServerApp.base_url=/passed-on/"]
    with subprocess.Popen(command + options, env=os.environ | settings) as process:
        try:
            while not list(runtime.glob("jpserver-*-open.html")):
                assert process.poll() is None
                time.sleep(0.1)
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            while not is_listening(info["port"]):  # it writes those files a moment earlier
                assert process.poll() is None
                time.sleep(0.1)
            yield process, info
        finally:
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                each.kill()


def test_lab_opens_the_start_page_on_localhost_behind_a_token(server):
    process, info = server

    def get(path):
        connection = HTTPConnection("localhost", info["port"], timeout=60)
        connection.request("GET", f"/passed-on/{path}")
        return connection.getresponse()

    assert get(f"api/contents/{START_PAGE}").status == 403
    assert get(f"api/contents/{START_PAGE}?token={info['token']}").status == 200
    assert f"lab/tree/{START_PAGE}" in get("").getheader("Location")
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    listening = {c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"}
    assert listening
    assert listening <= {"127.0.0.1", "::1"}
