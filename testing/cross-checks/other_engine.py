"""Works on Delta tables with deltalake, as a user of another engine would.

Usage: other_engine.py STEPS, where STEPS is a JSON list of [TABLE, OPERATION, ARGUMENT...].
Prints the list of the steps' results.
"""

import json
import os
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
from deltalake import DeltaTable, Field, QueryBuilder, TableFeatures, write_deltalake


def open_table(path, version=None):
    options = None
    if path.startswith("s3://"):
        names = ["AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"]
        options = {"AWS_ALLOW_HTTP": "true"} | {name: os.environ[name] for name in names}
    return DeltaTable(path, version=version, storage_options=options)


def select(table, sql):
    return pyarrow.table(QueryBuilder().register("t", table).execute(sql).read_all())


def read(path, version=None):
    table = open_table(path, version)
    fields = {field.name: field for field in table.schema().fields}
    return {
        "version": table.version(),
        "ids": select(table, "SELECT id FROM t ORDER BY id")["id"].to_pylist(),
        "comment": fields["id"].metadata.get("comment"),
        "description": table.metadata().description,
        "properties": table.metadata().configuration,
    }


def describe(path):
    open_table(path).alter.set_column_metadata("id", {"comment": "Names a row"})
    open_table(path).alter.set_table_description("Ours")
    open_table(path).alter.set_table_properties({"delta.enableChangeDataFeed": "true"})
    open_table(path).alter.add_columns([Field("checked_on", "date")])


def write(path, mode):
    write_deltalake(path, select(open_table(path), "SELECT * FROM t LIMIT 1"), mode=mode)


def clean_up(path):
    retention = {"delta.logRetentionDuration": "interval 0 seconds"}
    open_table(path).alter.set_table_properties(retention)
    open_table(path).create_checkpoint()
    open_table(path).cleanup_metadata()


def split_checkpoint(path):
    """deltalake writes no checkpoint in parts, as Spark does."""
    log = Path(path, "_delta_log")
    whole = max(log.glob("*.checkpoint.parquet"))
    actions = pyarrow.parquet.read_table(whole)
    for number, part in enumerate([actions[:3], actions[3:]], start=1):
        name = f"{whole.name[:20]}.checkpoint.{number:010}.{2:010}.parquet"
        pyarrow.parquet.write_table(part, log / name)
    whole.unlink()
    pointer = {"version": int(whole.name[:20]), "size": len(actions), "parts": 2}
    (log / "_last_checkpoint").write_text(json.dumps(pointer))


def drop_statistics(path):
    """Of the last commit. They are optional, though deltalake always writes them."""
    commit = max(Path(path, "_delta_log").glob("*.json"))
    actions = [json.loads(line) for line in commit.read_text().splitlines()]
    for action in actions:
        action.get("add", {}).pop("stats", None)
    commit.write_text("\n".join(map(json.dumps, actions)))


def set_invariant(path):
    invariant = json.dumps({"expression": {"expression": "id IS NOT NULL"}})
    commit = max(Path(path, "_delta_log").glob("*.json"))
    first = Path(path, "_delta_log", f"{0:020}.json").read_text().splitlines()
    action = next(action for action in map(json.loads, first) if "metaData" in action)
    schema = json.loads(action["metaData"]["schemaString"])
    schema["fields"][0]["metadata"] = {"delta.invariants": invariant}
    action["metaData"]["schemaString"] = json.dumps(schema)
    commit.with_stem(f"{int(commit.stem) + 1:020}").write_text(json.dumps(action))


OPERATIONS = {
    "describe": describe,
    "optimize": lambda path: open_table(path).optimize.compact(),
    "drop statistics": drop_statistics,
    "vacuum": lambda path: open_table(path).vacuum(
        retention_hours=0, enforce_retention_duration=False, dry_run=False
    ),
    "restore": lambda path: open_table(path).restore(0),
    "delete": lambda path: open_table(path).delete("id LIKE 'e0%'"),
    "update": lambda path: open_table(path).update({"scenario": "'other'"}),
    "append": lambda path: write(path, "append"),
    "overwrite": lambda path: write(path, "overwrite"),
    "clean up": clean_up,
    "split checkpoint": split_checkpoint,
    "constrain": lambda path: open_table(path).alter.add_constraint({"named": "id <> ''"}),
    "drop constraint": lambda path: open_table(path).alter.drop_constraint("named"),
    "set invariant": set_invariant,
    "deletion vectors": lambda path: open_table(path).alter.add_feature(
        TableFeatures.DeletionVectors, allow_protocol_versions_increase=True
    ),
}


def run(path, operation, *arguments):
    if operation == "read":
        return read(path, *arguments)
    OPERATIONS[operation](path)
    return None


print(json.dumps([run(*step) for step in json.loads(sys.argv[1])]))
