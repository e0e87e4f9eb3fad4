"""The process in which a .py policy runs. Its argument is the file.

It needs only the standard library of Python 3.8 or later. messages.ts describes what it sends.
"""

from __future__ import annotations

import ast
import base64
import importlib.util
import json
import os
import pickle
import sys
import sysconfig
import traceback
from collections.abc import Awaitable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

CHANNEL_DESCRIPTOR = 3

# For a policy whose file has a name that `import` would not lead to.
SPARE_NAME = "__policy__"

INSTALLED = sorted(
    {os.path.realpath(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")}
)


class Record(dict):  # type: ignore[type-arg]
    """A dict whose keys are also attributes, so that a policy may be written either way."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}, only {', '.join(self)}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class Unusable(Exception):
    """Its message finishes a sentence that starts with the policy's name."""


class Reads:
    """The files that Python opens for reading. Native code opens its own unseen."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.fresh: list[str] = []
        sys.addaudithook(self.hear)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        given, _mode, flags = arguments
        path = os.path.abspath(os.fsdecode(given))
        if not flags & (os.O_WRONLY | os.O_CREAT) and path not in self.seen:
            self.seen.add(path)
            self.fresh.append(path)

    def take(self) -> list[str]:
        taken = self.fresh
        self.fresh = []
        return taken


class Namesake:
    """Finds an installed module that a policy such as queue.py would hide from its own libraries."""

    def __init__(self, spec: ModuleSpec) -> None:
        self.spec = spec

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return self.spec if name == self.spec.name else None


def is_own(path: str) -> bool:
    """Whether a source file is the user's, and not this one or part of an installed package."""
    real = os.path.realpath(path)
    is_installed = any(real.startswith(folder + os.sep) for folder in INSTALLED)
    is_packaged = "site-packages" in real or "dist-packages" in real
    return os.path.isfile(real) and not (is_installed or is_packaged or path == __file__)


def failure_from(error: BaseException) -> dict[str, str]:
    if isinstance(error, Unusable):
        return {"failure": str(error)}
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" ({each.filename}:{each.lineno})" for each in frames if is_own(each.filename)]
    place = places[-1] if places else ""
    if isinstance(error, SyntaxError):
        return {"failure": f"does not compile: {error.msg} ({error.filename}:{error.lineno})"}
    if isinstance(error, SystemExit):
        return {"failure": f"called sys.exit({error.code!r}){place}"}
    failure = f"raised {type(error).__name__}: {error}{place}"
    if isinstance(error, ModuleNotFoundError):
        failure += f". It runs in {sys.executable}; GREENFORK_PYTHON can name another Python."
    return {"failure": failure}


def source_of(path: str) -> bytes | str:
    """Python itself reads UTF-8 with a byte-order mark, but not UTF-16."""
    with open(path, "rb") as file:
        source = file.read()
    return source.decode("utf-16") if source[:2] in (b"\xff\xfe", b"\xfe\xff") else source


def files_imported_by(path: str) -> Iterator[str]:
    """The user's files that the import statements of one name, also those within functions."""
    try:
        tree = ast.parse(source_of(path))
    except (SyntaxError, ValueError):
        return  # That is an error only if the file is ever imported.
    for node in ast.walk(tree):
        folders = sys.path
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
            if node.level > 0:
                folders = [os.path.normpath(os.path.join(path, *[os.pardir] * node.level))]
        else:
            continue
        for name in names:
            for place in folders:
                for part in filter(None, name.split(".")):
                    place = os.path.join(place, part)
                    candidates = [f"{place}.py", os.path.join(place, "__init__.py")]
                    yield from filter(is_own, filter(os.path.isfile, candidates))


def imported_files(module: ModuleType, entry: str) -> list[str]:
    """Those that are loaded by now, and those that `decide` may import later."""
    # Some libraries load more when a module of theirs is asked for an attribute that it lacks.
    others = [each for each in list(sys.modules.values()) if each is not module]
    paths = [vars(each).get("__file__") for each in others if isinstance(each, ModuleType)]
    found = {os.path.abspath(path) for path in paths if isinstance(path, str) and is_own(path)}
    waiting = [entry, *found]
    while waiting:
        more = set(map(os.path.abspath, files_imported_by(waiting.pop()))) - found
        found |= more
        waiting.extend(more)
    return sorted(found)


def claim_name(entry: str) -> str:
    """The name of the policy's module, by which `pickle` finds the classes in its memory."""
    name = os.path.splitext(os.path.basename(entry))[0]
    if name in sys.modules or "." in name:
        return SPARE_NAME
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None or is_own(spec.origin):
        return name
    sys.meta_path.insert(0, Namesake(spec))
    return SPARE_NAME


def load(entry: str) -> ModuleType:
    """Runs the file as `import` would, with its folder first on the path."""
    module = ModuleType(claim_name(entry))
    module.__file__ = entry
    sys.modules[module.__name__] = module
    sys.path.insert(0, os.path.dirname(entry))
    sys.argv = [entry]
    # Cached bytecode is told from its source by size and second, which a quick edit may keep.
    sys.dont_write_bytecode = True
    exec(compile(source_of(entry), entry, "exec", dont_inherit=True), vars(module))
    if not callable(getattr(module, "decide", None)):
        raise Unusable("has no function decide. Write `def decide(situation): ...`.")
    return module


def listed_files(module: ModuleType, entry: str) -> list[str]:
    files = getattr(module, "FILES", [])
    paths = files if isinstance(files, (list, tuple, set)) else [files]
    if not all(isinstance(path, (str, os.PathLike)) for path in paths):
        raise Unusable('has FILES that are not paths. Write `FILES = ["weights.zip"]`.')
    return [os.path.abspath(os.path.join(os.path.dirname(entry), path)) for path in paths]


def packed(memory: object) -> str:
    try:
        return base64.b64encode(pickle.dumps(memory)).decode()
    except Exception as error:
        raise Unusable(f"has something in its memory that cannot be copied: {error}") from None


class Policy:
    def __init__(self, entry: str) -> None:
        self.reads = Reads()
        module = load(entry)
        self.decide = module.decide
        self.loop: Any = None
        initial = getattr(module, "INITIAL_MEMORY", None)
        self.initial_memory = None if initial is None else packed(initial)
        version = getattr(module, "VERSION", None)
        self.description = {
            "imported": imported_files(module, entry),
            "read": self.reads.take(),
            "listed": listed_files(module, entry),
            "installed": INSTALLED,
            "version": None if version is None else json.dumps(version, default=str),
            "remembers": initial is not None,
        }

    def awaited(self, answer: Awaitable[object]) -> object:
        if self.loop is None:
            import asyncio  # It takes longer to load than all the rest.

            self.loop = asyncio.new_event_loop()
        return self.loop.run_until_complete(answer)

    def reply_to(self, question: Record) -> dict[str, object]:
        situation = question["situation"]
        if self.initial_memory is not None:
            # This process packed it, or another that ran the same file for the same command.
            memory = question.get("memory", self.initial_memory)
            situation["memory"] = pickle.loads(base64.b64decode(memory))
        answer = self.decide(situation)
        if isinstance(answer, Awaitable):
            answer = self.awaited(answer)
        # NumPy's scalars, and arrays of one item, stand for the item.
        if getattr(answer, "size", None) == 1:
            answer = answer.item()
        reply: dict[str, object] = {"read": self.reads.take()}
        if isinstance(answer, str):
            reply["action"] = answer
        else:
            reply["other"] = repr(answer)
        if self.initial_memory is not None:
            reply["memory"] = packed(situation.get("memory"))
        return reply


def send(message: object) -> None:
    with open(CHANNEL_DESCRIPTOR, "wb", closefd=False) as channel:
        channel.write(json.dumps(message).encode() + b"\n")


def serve(entry: str) -> None:
    try:
        policy = Policy(entry)
    except BaseException as error:
        send(failure_from(error))
        return
    send(policy.description)
    with open(CHANNEL_DESCRIPTOR, "rb", closefd=False) as questions:
        for line in questions:
            try:
                reply: object = policy.reply_to(json.loads(line, object_hook=Record))
            except BaseException as error:
                reply = failure_from(error)
            send(reply)


if __name__ == "__main__":
    os.set_inheritable(CHANNEL_DESCRIPTOR, False)
    sys.path = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    try:
        serve(sys.argv[1])
    except ConnectionError:
        pass  # Greenfork has gone, and nobody is left to tell.
