import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import greenfork

# The forked child outlives its parent, and must not keep the parent's processes alive.
BUSY = """
import os, sys, greenfork
env = greenfork.make("junction", duration=60)
env.reset(seed=0)
child = os.fork()
if child == 0:
    sys.stdin.read()
    os._exit(0)
print(child, flush=True)
while True:
    env.what_if(600)
"""


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def wait_for_end(pids):
    deadline = time.monotonic() + 120
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_nothing_outlives_a_killed_python(below):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", BUSY], **pipes) as python:
        child = int(python.stdout.readline())
        started = below(python.pid) - {child}
        python.kill()
        assert len(started) >= 2
        wait_for_end(started)
        assert is_running(child)
    wait_for_end([child])


def test_it_goes_on_after_ctrl_c_and_after_a_crash(below):
    before = below()
    env = greenfork.make("junction")
    first, _ = env.reset(seed=0)
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        while True:
            env.what_if(3600)
    signal.signal(signal.SIGALRM, handler)
    assert (env.reset(seed=0)[0] == first).all()

    started = below() - before
    [node] = [pid for pid in started if below(pid)]
    os.kill(node, signal.SIGKILL)
    with pytest.raises(greenfork.GreenforkError, match="ended with status -9"):
        env.step(0)
    wait_for_end(started)
    env.reset(seed=0)
    env.step(0)

    del env
    assert below() == before


def test_without_node_it_says_what_to_install():
    command = [sys.executable, "-m", "greenfork", "--version"]
    done = subprocess.run(command, env={**os.environ, "PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("error: Greenfork needs node, and there is none. Install Node.js")
