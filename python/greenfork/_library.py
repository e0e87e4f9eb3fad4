"""Finds Node.js and the library, and installs the library's npm packages on first use."""

import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from greenfork._errors import GreenforkError

OLDEST_NODE = (20, 19)

PACKED = Path(__file__).resolve().with_name("library")
CLONE = PACKED.parents[2]

NODE_HINT = (
    "Install Node.js {}.{} or later with npm, from nodejs.org, your system's packages or "
    "`conda install -c conda-forge nodejs`, and put it on the PATH."
).format(*OLDEST_NODE)


def find_program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise GreenforkError("setup", f"Greenfork needs {name}, and there is none. {NODE_HINT}")
    return path


@functools.cache
def find_node() -> str:
    node = find_program("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_NODE:
        raise GreenforkError("setup", f"{node} is {version or 'broken'}. {NODE_HINT}")
    return node


def cache_folder() -> Path:
    """The same as the library's `cachePath`."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "greenfork")
    return Path(os.environ.get("GREENFORK_CACHE") or usual).absolute()


def install(folder: Path, lock: int) -> None:
    """The folder appears whole or not at all. npm holds the lock too, as it may outlive us."""
    npm = find_program("npm")
    print(f"Installing Greenfork's npm packages into {folder} (once)", file=sys.stderr)
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        # Without their modes, since the installed package may be read-only.
        shutil.copytree(PACKED, draft, copy_function=shutil.copyfile)
        draft.chmod(0o755)
        flags = ["--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
        done = subprocess.run(
            [npm, "ci", *flags], cwd=draft, capture_output=True, text=True, pass_fds=[lock]
        )
        if done.returncode != 0:
            hint = "Check npm's registry and proxy settings, and try again."
            raise GreenforkError("setup", f"`npm ci` failed. {hint}\n{done.stderr[-2000:]}")
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def installed_library() -> Path:
    folder = cache_folder() / "library" / (PACKED / "build-id").read_text()
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # The workers of a vector environment all get here at once.
        with folder.with_name("lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                install(folder, lock.fileno())
    except OSError as error:
        message = f"Greenfork could not be installed: {error}. GREENFORK_CACHE chooses the folder."
        raise GreenforkError("setup", message) from None
    return folder


def command_for(entry: str) -> list[str]:
    """The command that runs one of the library's programs."""
    node = find_node()
    root = installed_library() if PACKED.is_dir() else CLONE
    script = root / "dist" / "cli" / entry
    if not script.is_file():
        cure = f"Run `npm run setup` in {root}." if root == CLONE else f"Delete {root}."
        raise GreenforkError("setup", f"{script} is missing. {cure}")
    return [node, str(script)]


def library_environment() -> dict[str, str]:
    """A policy file then runs in this Python, with its packages."""
    return {"GREENFORK_PYTHON": sys.executable, **os.environ}
