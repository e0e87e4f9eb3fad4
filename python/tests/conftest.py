import os
import re
import subprocess
from pathlib import Path

import pytest

import greenfork

CLONE = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("it's a store")


@pytest.fixture(scope="session")
def uneven(tmp_path_factory):
    """The corridor, where the first signal has a green more than the others."""
    folder = tmp_path_factory.mktemp("uneven")
    for path in (CLONE / "scenarios" / "corridor").iterdir():
        text = path.read_text()
        if path.name.endswith(".net.xml"):
            first = re.search(r'<phase [^>]*state="([^"]*G[^"]*)"[^>]*/>', text)
            state = first[1].replace("g", "r").replace("G", "r", 1)
            phases = f'<phase duration="9" state="{state}"/>'
            text = text.replace(first[0], phases + first[0], 1)
        (folder / path.name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def by_turns(uneven, store):
    options = {"warmup": 120, "duration": 40, "horizons": [20], "store": store}
    with greenfork.make(uneven, rules="free", **options) as env:
        yield env


@pytest.fixture(scope="session")
def command(store):
    def run(*words):
        main = ["node", CLONE / "dist" / "cli" / "main.js", *words, "--store", store, "--json"]
        return subprocess.run(main, check=True, stdout=subprocess.PIPE, timeout=300).stdout

    return run


@pytest.fixture
def below():
    """The live processes below one, by default this one."""

    def find(ancestor=None):
        found = set()
        for path in Path(f"/proc/{ancestor or os.getpid()}/task").glob("*/children"):
            for child in map(int, path.read_text().split()):
                found |= {child} | find(child)
        return found

    return find
