"""Prints the rows of a Parquet file as pyarrow and Polars read them."""

import json
import sys

import polars
import pyarrow.parquet

path = sys.argv[1]
file = pyarrow.parquet.ParquetFile(path)
rows = {
    "rowGroups": file.num_row_groups,
    "pyarrow": file.read().to_pylist(),
    "polars": polars.read_parquet(path).to_dicts(),
}
json.dump(rows, sys.stdout)
