"""Reads the decisions of one version of a Greenfork dataset, and splits them as `greenfork train` does."""

import json
from pathlib import Path

import duckdb
from datasets import Dataset
from deltalake import DeltaTable

SYSTEM_MESSAGES = json.loads(Path(__file__).with_name("system_messages.json").read_text())

COSTS = {
    "cycle": """['extend', 'switch'] AS actions, [queue_extend, queue_switch] AS queues,
                [delay_extend, delay_switch] AS delays""",
    "free": """[o.action FOR o IN outcomes IF o.horizon = 5] AS actions,
               [o.queue FOR o IN outcomes IF o.horizon = 5] AS queues,
               [o.delay FOR o IN outcomes IF o.horizon = horizon] AS delays""",
}


def open_version(store, reference):
    name, _, version = reference.partition("@")
    folder = Path(store, "datasets", name)
    if not (folder / "decisions").is_dir():
        raise SystemExit(f"There is no dataset {name} in {store}. Check the name and --store.")
    if not version.isdecimal():
        files = sorted(folder.glob("_tags/*.json"))
        tags = {tag["name"]: tag["version"] for file in files[-1:] for tag in json.loads(file.read_text())["tags"]}
        if version not in tags:
            raise SystemExit(f"Pin a version: give {name}@NUMBER, or {name}@TAG with one of {sorted(tags)}.")
        version = tags[version]
    latest = DeltaTable(folder / "decisions").version()
    if int(version) > latest:
        raise SystemExit(f"{name} has no version {version}. Its latest is {latest}.")
    return DeltaTable(folder / "decisions", version=int(version))


def load_rows(store, reference, rules):
    """The rows to train on, and those held out. With a single seed, both are all of them."""
    decisions = open_version(store, reference).to_pyarrow_dataset()  # noqa: F841, the query reads it
    rows = duckdb.sql(
        f"""
        WITH usable AS (
          SELECT id, prompt, queue_current, {COSTS[rules]}, md5(coalesce(seed::VARCHAR, episode_id)) AS side
          FROM decisions WHERE failure IS NULL AND import_id IS NULL AND rules = $rules),
        -- The scale makes the average gap 0.5, unless over 3% of the rows would then pass the bound of 2.
        spread AS (
          SELECT avg(list_avg(gaps)) AS mean_gap, quantile_disc(list_max(gaps), 0.97) AS large_gap
          FROM (SELECT [abs(d - list_avg(delays)) FOR d IN delays] AS gaps FROM usable))
        SELECT * EXCLUDE (side, prompt),
          [{{role: 'system', content: $system}}, {{role: 'user', content: prompt}}] AS prompt,
          (SELECT if(mean_gap > 1e-9, printf('%.2e', least(0.5 / mean_gap, 2 / large_gap))::DOUBLE, 1)
           FROM spread) AS delay_scale,
          side <= (SELECT quantile_disc(DISTINCT side, 0.1) FROM usable) AS held_out
        FROM usable ORDER BY md5('sample:' || id)""",
        params={"rules": rules, "system": SYSTEM_MESSAGES[rules]},
    ).to_arrow_table()
    if len(rows) == 0:
        raise SystemExit(f"{reference} has no simulated rows under {rules} rules. Check --rules.")
    held_out = rows["held_out"].to_pylist()
    kept = rows if all(held_out) else rows.filter([not apart for apart in held_out])
    return Dataset(kept), Dataset(rows.filter(held_out))
