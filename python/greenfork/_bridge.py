"""A Node process of the library, and calls to it. library/bridge/channel.ts has the other end."""

import json
import logging
import os
import socket
import struct
import subprocess
import sys
import threading
import weakref
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from greenfork._errors import GreenforkError
from greenfork._library import command_for, library_environment

Floats: TypeAlias = NDArray[np.float32]

# The byte lengths of a message's JSON, and of the floats that follow it.
HEADER = struct.Struct("<II")

# The process gives itself two seconds to stop.
EXIT_SECONDS = 10

logger = logging.getLogger("greenfork")


def plain(value: object) -> object:
    """What JSON has no form for: paths, ranges, and NumPy's numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"Greenfork takes no {type(value).__name__}, and was given {value!r}.")


to_json = json.JSONEncoder(default=plain, allow_nan=False).encode


def encode(name: str, args: object, floats: bytes = b"") -> bytes:
    try:
        text = to_json([name, args]).encode()
    except ValueError:
        raise ValueError(f"Greenfork takes only finite numbers, and was given {args!r}.") from None
    return HEADER.pack(len(text), len(floats)) + text + floats


def show(event: dict[str, Any]) -> None:
    if event["type"] == "notice":
        logger.warning("%s", event["message"])
    elif sys.stderr is not None and sys.stderr.isatty():
        line = f"{event['stage']} {event['share']:.0%}" if event["share"] < 1 else ""
        print(f"\x1b[K{line}", end="\r", file=sys.stderr, flush=True)


def stop(process: "subprocess.Popen[bytes]", channel: socket.socket) -> None:
    channel.shutdown(socket.SHUT_RDWR)
    channel.close()
    try:
        process.wait(EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Connection:
    """A running process. It ends when its socket closes, so it never outlives this one."""

    def __init__(self, folder: str) -> None:
        command = command_for("python-bridge.js")
        self.channel, theirs = socket.socketpair()
        # A default timeout would otherwise apply to every call.
        self.channel.settimeout(None)
        with theirs:
            self.process = subprocess.Popen(
                [*command, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd=folder,
                env=library_environment(),
                # Ctrl-C is for Python to act on.
                start_new_session=True,
            )
        self.close = weakref.finalize(self, stop, self.process, self.channel)

    def disown(self) -> None:
        """For a forked child, whose copy of the socket would keep the process alive."""
        self.close.detach()
        self.channel.close()
        self.process.returncode = 0

    def read(self, size: int) -> bytearray:
        data = bytearray(size)
        filled = 0
        while filled < size:
            count = self.channel.recv_into(memoryview(data)[filled:])
            if count == 0:
                raise ConnectionResetError
            filled += count
        return data

    def exchange(self, request: bytes) -> tuple[dict[str, Any], Floats]:
        self.channel.sendall(request)
        while True:
            text_size, floats_size = HEADER.unpack(self.read(HEADER.size))
            data = self.read(text_size + floats_size)
            reply = json.loads(data[:text_size].decode())
            if reply["type"] in ("result", "error"):
                return reply, np.frombuffer(data[text_size:], np.float32)
            show(reply)


class Bridge:
    """One of the library's services. Its process starts when it is needed, and again after it has
    ended. So a copy, whether forked or pickled, has a process of its own and none of the state."""

    def __init__(self, service: str, options: object = None, folder: str | None = None) -> None:
        self._opening = encode(service, options)
        self._arguments = (service, options, folder or os.getcwd())
        self._connection: Connection | None = None
        self._description: Any = None
        self._lock = threading.Lock()
        bridges.add(self)

    def __reduce__(self) -> tuple[type["Bridge"], tuple[str, object, str]]:
        return Bridge, self._arguments

    def describe(self) -> Any:
        with self._lock:
            self._connect()
            return self._description

    def call(self, method: str, args: object = None, floats: bytes = b"") -> tuple[Any, Floats]:
        request = encode(method, args, floats)
        with self._lock:
            return self._exchange(self._connect(), request)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def after_fork(self) -> None:
        if self._connection is not None:
            self._connection.disown()
        self._connection = None
        self._lock = threading.Lock()

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = Connection(folder=self._arguments[2])
            try:
                self._description, _ = self._exchange(self._connection, self._opening)
            except GreenforkError:
                self.close()
                raise
        return self._connection

    def _exchange(self, connection: Connection, request: bytes) -> tuple[Any, Floats]:
        try:
            reply, floats = connection.exchange(request)
        except ConnectionError:
            self.close()
            status = connection.process.returncode
            message = (
                f"Greenfork's Node process ended with status {status}, perhaps for lack of memory. "
                "An environment goes on after a reset."
            )
            raise GreenforkError("system", message) from None
        except BaseException:
            # After Ctrl-C the work must stop, and its reply must not pass for the next one.
            self.close()
            raise
        if reply["type"] == "error":
            raise GreenforkError(reply["code"], reply["message"])
        return reply["value"], floats


bridges: "weakref.WeakSet[Bridge]" = weakref.WeakSet()


def after_fork() -> None:
    for bridge in bridges:
        bridge.after_fork()


os.register_at_fork(after_in_child=after_fork)

# For all versions and replies. They name their stores in full, so its folder does not matter.
datasets = Bridge("datasets", folder=os.sep)
