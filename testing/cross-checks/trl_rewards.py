"""Prints the TRL example's split of some datasets, and its rewards for each text on each held-out row.

Usage: trl_rewards.py STORE TEXTS_FILE RULES=NAME@VERSION...
"""

import json
import sys
from pathlib import Path

import greenfork

sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "trl"))

from rewards import reward_functions

store, texts = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())


def rewards_of(row):
    columns = {name: [value] * len(texts) for name, value in row.items()}
    # Each text stands for its own tokens.
    return [function(completion_ids=texts, **columns) for function in reward_functions(str)]


def describe(rules, reference, reward):
    version = greenfork.open_version(reference, store)
    held_out = version.examples("validation", rules=rules, reward=reward).to_pylist()
    return {
        "training": len(version.examples("train", rules=rules, reward=reward)),
        "heldOut": [{**row, "rewards": rewards_of(row)} for row in held_out],
    }


described = [
    {reward: describe(*argument.split("="), reward) for reward in ["delay", "queue-delta"]}
    for argument in sys.argv[3:]
]
print(json.dumps(described))
