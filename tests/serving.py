"""Real server processes for the tests, reached through loopback only."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.load import plan_request

ROOT = Path(__file__).parents[1]
SERVE = [sys.executable, "-m", "otc_dashboard", "serve", "--port", "0"]


@contextmanager
def running(command, cwd=ROOT, stderr=None, **environment):
    process = subprocess.Popen(
        list(map(str, command)), cwd=cwd, env=os.environ | environment, stdout=subprocess.PIPE, stderr=stderr, text=True
    )
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


def printed_link(process):
    return re.search(r"http://\S+", process.stdout.readline()).group()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=120):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def client():
    session = requests.Session()
    session.trust_env = False
    return session


def assert_serves_the_demo(address, session):
    page = session.get(address).text
    files = re.findall(r'(?:src|href)="/([^"]+)"', page)
    assert any("assets/" in file for file in files)
    assert {session.get(address + file).status_code for file in files} == {200}
    answer = session.post(f"{address}_dash-update-component", json=plan_request({})).json()
    assert len(answer["response"]["view"]["data"]["colours"]) == 55
