"""Prints the rows of some versions of a Delta table, as deltalake and as Polars read them.

Usage: read_delta.py TABLE FILTER_COLUMN FILTER_VALUE VERSION...
"""

import json
import sys

import polars
from deltalake import DeltaTable

path, column, value, *versions = sys.argv[1:]


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


def read(version):
    table = DeltaTable(path, version=version)
    return {
        "deltalake": by_id(table.to_pyarrow_table().to_pylist()),
        "polars": by_id(polars.read_delta(path, version=version).to_dicts()),
        # A filter makes a reader consult the files' statistics.
        "filtered": by_id(table.to_pyarrow_table(filters=[(column, "=", value)]).to_pylist()),
    }


print(json.dumps([read(int(version)) for version in versions]))
