"""Prints the TRL example's split of some datasets, and its rewards for each text on each held-out row.

Usage: trl_rewards.py STORE TEXTS_FILE RULES=NAME@VERSION...
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "trl"))

from pinned import load_rows
from rewards import TRAFFIC_REWARDS, format_reward

store, texts = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())


def rewards_of(row):
    columns = {name: [value] * len(texts) for name, value in row.items()}
    completions = [[{"role": "assistant", "content": text}] for text in texts]
    functions = {"format": format_reward, **TRAFFIC_REWARDS}
    return {name: function(completions=completions, **columns) for name, function in functions.items()}


def describe(rules, reference):
    training, held_out = load_rows(store, reference, rules)
    rows = [{"id": row["id"], "prompt": row["prompt"], "rewards": rewards_of(row)} for row in held_out]
    return {"training": len(training), "heldOut": rows}


print(json.dumps([describe(*argument.split("=")) for argument in sys.argv[3:]]))
