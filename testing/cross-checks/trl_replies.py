"""Prints the format that the TRL example gives each text, as a model's whole reply and as one that was cut off.

Usage: trl_replies.py MODEL TEXT...
"""

import json
import sys
from pathlib import Path

from transformers import AutoTokenizer

from greenfork import grade, thought_opened_by

sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "trl"))

from rewards import decode_reply

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
chat = [{"role": "user", "content": "?"}]
opened_thought = thought_opened_by(
    tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
)


def format_of(ids):
    return grade([decode_reply(tokenizer, ids, opened_thought)], [["extend", "switch"]])[0].format


replies = [tokenizer.encode(text, add_special_tokens=False) for text in sys.argv[2:]]
print(
    json.dumps(
        [
            {"whole": format_of([*ids, tokenizer.eos_token_id]), "cutOff": format_of(ids)}
            for ids in replies
        ]
    )
)
