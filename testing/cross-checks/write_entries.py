"""Writes the same two entries to Parquet files in a folder, with other writers' types."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import polars
import pyarrow
import pyarrow.parquet

folder = Path(sys.argv[1])
columns = {
    "ID": [1, 2**60 + 1],
    "prompt": [{"cars": 3}, {"cars": 4}],
    "queue_current": [3.0, 0.0],
    "queue_extend": [Decimal("1.000"), Decimal("2.000")],
    "queue_switch": ["5", "6"],
    "state_file": [b"a.xml", None],
    "metadata": [{"scenario": "Köln"}, None],
    "__index_level_0__": [0, 1],
}
paths = [str(folder / "pyarrow.parquet"), str(folder / "polars[1].parquet")]
pyarrow.parquet.write_table(pyarrow.table(columns), paths[0], compression="zstd")
polars.DataFrame(columns).write_parquet(paths[1])
json.dump(paths, sys.stdout)
