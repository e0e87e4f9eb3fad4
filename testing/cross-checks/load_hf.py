"""Prints the rows of a Hugging Face dataset folder, by split."""

import json
import sys

import datasets

splits = datasets.load_dataset(sys.argv[1])
json.dump({name: split.to_list() for name, split in splits.items()}, sys.stdout)
