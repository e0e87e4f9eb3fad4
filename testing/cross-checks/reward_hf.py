"""Prints what a function `reward`, called as TRL calls it, gives each text on each training row.

Usage: reward_hf.py FOLDER CODE TEXT...
"""

import json
import sys

import datasets

folder, code, *texts = sys.argv[1:]
rows = datasets.load_dataset(folder)["train"]
defined = {}
exec(code, defined)
batches = [[[{"role": "assistant", "content": text}]] * len(rows) for text in texts]
print(json.dumps([defined["reward"](completions=batch, **rows.to_dict()) for batch in batches]))
