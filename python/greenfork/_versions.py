"""Versions of datasets. library/bridge/datasets.ts does the work."""

import itertools
import os
import re
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from typing_extensions import Unpack

from greenfork._bridge import Floats, datasets
from greenfork._options import RowOptions, StrPath, for_library

Split: TypeAlias = Literal["train", "validation", "all"]

ROWS_AT_ONCE = 2048

TEXTS = pa.list_(pa.string())
NUMBERS = pa.list_(pa.float64())
MESSAGES = pa.list_(pa.struct([("role", pa.string()), ("content", pa.string())]))
EXAMPLE = pa.schema(
    {
        "id": pa.string(),
        "prompt": MESSAGES,
        "actions": TEXTS,
        "answers": TEXTS,
        "rewards": NUMBERS,
        "delays": NUMBERS,
        "queues": NUMBERS,
    }
)

pass_numbers = itertools.count()

# The collector may end a pass in the middle of another call, so the library is told later.
ended_passes: list[int] = []


class Batch(TypedDict):
    """Rows are padded with zeros to the most actions that any row of the version has."""

    id: list[str]
    features: Floats
    """[row, action, feature]: the compact network's inputs."""
    mask: NDArray[np.bool_]
    """[row, action]: whether the row has the action."""
    rewards: Floats
    """[row, action]: the trainer's traffic reward."""
    delays: Floats
    """[row, action]: vehicle-seconds lost by the longest horizon."""
    queues: Floats
    """[row, action]: halted vehicles after 5 s."""


class Part(NamedTuple):
    rows: list[dict[str, Any]]
    features: Floats
    """[action, feature], for the actions of one row after another."""
    most_actions: int


class Pass(Iterator[Part]):
    """The parts of a pass that the library has begun."""

    def __init__(self, number: int, features: int, actions: int) -> None:
        self.number = number
        self.features = features
        self.actions = actions
        weakref.finalize(self, ended_passes.append, number)

    def __next__(self) -> Part:
        rows, features = datasets.call("nextBatch", self.number)
        if rows is None:
            raise StopIteration
        return Part(rows, features.reshape(-1, self.features), self.actions)


def take_table(path: str) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read()
    finally:
        os.remove(path)


def as_batch(part: Part) -> Batch:
    counts = np.array([len(row["actions"]) for row in part.rows])
    mask = np.arange(part.most_actions) < counts[:, None]

    def spread(values: Floats) -> Floats:
        padded = np.zeros(mask.shape + values.shape[1:], np.float32)
        padded[mask] = values
        return padded

    def column(name: str) -> Floats:
        return spread(np.array([value for row in part.rows for value in row[name]], np.float32))

    return {
        "id": [row["id"] for row in part.rows],
        "features": spread(part.features),
        "mask": mask,
        "rewards": column("rewards"),
        "delays": column("delays"),
        "queues": column("queues"),
    }


def as_table(part: Part) -> pa.Table:
    offsets = [0, *itertools.accumulate(len(row["actions"]) for row in part.rows)]
    values = pa.array(part.features.ravel())
    by_action = pa.FixedSizeListArray.from_arrays(values, part.features.shape[1])
    features = pa.ListArray.from_arrays(offsets, by_action)
    return pa.Table.from_pylist(part.rows, EXAMPLE).append_column("features", features)


@dataclass(frozen=True)
class Version:
    """One version of a dataset. It never changes, and can be sent to other processes."""

    dataset: str
    version: int
    rows: int
    """Of the first of its tables."""
    tables: tuple[str, ...]
    store: str

    def table(
        self,
        name: str | None = None,
        *,
        columns: Sequence[str] | None = None,
        where: str | None = None,
    ) -> pa.Table:
        """A table as it is stored, by default the first. `where` is a SQL condition."""
        if isinstance(columns, str):
            columns = [columns]
        request = {"table": name, "columns": list(columns) if columns else None, "where": where}
        return take_table(self._call("table", request))

    def query(self, sql: str) -> pa.Table:
        """The result of one SELECT, as for `greenfork sql`."""
        return take_table(self._call("query", {"sql": str(sql)}))

    def examples(
        self, split: Split = "train", *, seed: int | str = 0, **options: Unpack[RowOptions]
    ) -> pa.Table:
        """The rows that `greenfork train` uses, on one side of its split, shuffled.

        Each has its `id` and its chat `prompt`, and then by action: `actions`, their `answers`,
        `rewards`, `delays`, `queues` and `features`.
        """
        parts = self._pass(ROWS_AT_ONCE, split, seed, options, with_prompts=True)
        return pa.concat_tables([as_table(part) for part in parts])

    def batches(
        self,
        size: int,
        split: Split = "train",
        *,
        seed: int | str = 0,
        **options: Unpack[RowOptions],
    ) -> Iterator[Batch]:
        """One pass over the same rows, as arrays. The order depends on the seed and the ids alone.

        Only one batch is in memory at a time. The last one may be short.
        """
        return map(as_batch, self._pass(size, split, seed, options, with_prompts=False))

    def _call(self, method: str, args: dict[str, Any]) -> Any:
        place = {"reference": f"{self.dataset}@{self.version}", "store": self.store}
        return datasets.call(method, {**place, **args})[0]

    def _pass(
        self, size: int, split: Split, seed: int | str, options: RowOptions, *, with_prompts: bool
    ) -> Iterator[Part]:
        while ended_passes:
            datasets.call("endPass", ended_passes.pop())
        number = next(pass_numbers)
        given = {**for_library(options, RowOptions), "size": size, "split": split, "seed": seed}
        request = {"pass": number, "withPrompts": with_prompts, "options": given}
        return Pass(number, **self._call("startPass", request))


def open_version(reference: str, store: StrPath = "greenfork-store") -> Version:
    """Opens `NAME` at its latest version, `NAME@VERSION` or `NAME@TAG`."""
    given = os.fspath(store)
    address = given if re.match(r"\w+:/", given) else os.path.abspath(given)
    found, _ = datasets.call("describe", {"reference": str(reference), "store": address})
    return Version(
        found["dataset"], found["version"], found["rows"], tuple(found["tables"]), address
    )
