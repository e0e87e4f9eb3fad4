"""Builds the Node library of the clone, and puts the files of its npm package into the Python one."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

HERE = Path(__file__).resolve().parent
CLONE = HERE.parent
PACKED = Path("greenfork", "library")

# A source distribution has the library already, and no clone around it.
IS_PACKED = (HERE / PACKED).is_dir()


def manifest() -> Any:
    path = (HERE / PACKED if IS_PACKED else CLONE) / "package.json"
    if not path.is_file():
        raise SystemExit("Build this folder where it is, within a clone of Greenfork.")
    return json.loads(path.read_text(encoding="utf-8"))


def expanded(pattern: str) -> list[str]:
    """`a/{b,c}` as `a/b` and `a/c`, which npm reads and Python does not."""
    braces = re.fullmatch(r"(.*?)\{(.*?)\}(.*)", pattern)
    if braces is None:
        return [pattern]
    before, choices, after = braces.groups()
    return [each for choice in choices.split(",") for each in expanded(before + choice + after)]


def library_files() -> Iterator[Path]:
    patterns = [*manifest()["files"], "package.json", "package-lock.json", "LICENSE"]
    for pattern in patterns:
        for match in (path for each in expanded(pattern) for path in CLONE.glob(each)):
            yield from (path for path in [match, *match.rglob("*")] if path.is_file())


def build_library() -> None:
    node = shutil.which("node")
    if node is None:
        raise SystemExit("Greenfork needs Node.js 20.19 or later, with npm. Install it first.")
    subprocess.run([node, CLONE / "infra" / "bootstrap.js"], check=True)


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = manifest()["version"]


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if IS_PACKED:
            return
        build_library()
        # An editable installation runs the clone's own library.
        if version == "editable":
            return
        digest = hashlib.sha256()
        for path in sorted(set(library_files())):
            name = path.relative_to(CLONE)
            digest.update(bytes(name) + path.read_bytes())
            build_data["force_include"][str(path)] = str(PACKED / name)
        build_id = Path(self.scratch.name, "build-id")
        build_id.write_text(digest.hexdigest()[:16])
        build_data["force_include"][str(build_id)] = str(PACKED / build_id.name)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
