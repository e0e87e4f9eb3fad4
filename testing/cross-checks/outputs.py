"""Prints what transformers and peft compute with some models: outputs.py CHATS_JSON MODEL..."""

import json
import sys
from pathlib import Path

import torch
from peft import PeftConfig, PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

REPLY_TOKENS = 8


@torch.no_grad()
def outputs_of(path, chats):
    """For each chat: its tokens, the logits after them, and the likeliest reply."""
    is_adapter = Path(path, "adapter_config.json").exists()
    base = PeftConfig.from_pretrained(path).base_model_name_or_path if is_adapter else path
    tokenizer = AutoTokenizer.from_pretrained(base)
    model, loading = AutoModelForCausalLM.from_pretrained(
        base, dtype=torch.float32, output_loading_info=True
    )
    assert not any(loading.values()), loading
    if is_adapter:
        model = PeftModel.from_pretrained(model, path)
    results = []
    for chat in chats:
        ids = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, enable_thinking=False
        )["input_ids"]
        written = model.generate(
            input_ids=torch.tensor([ids]),
            max_new_tokens=REPLY_TOKENS,
            do_sample=False,
            eos_token_id=tokenizer.eos_token_id,
            output_logits=True,
            return_dict_in_generate=True,
        )
        reply = [
            token
            for token in written.sequences[0, len(ids) :].tolist()
            if token != tokenizer.eos_token_id
        ]
        text = tokenizer.decode(reply, clean_up_tokenization_spaces=False)
        results.append({"ids": ids, "logits": written.logits[0][0].tolist(), "reply": text})
    return results


if __name__ == "__main__":
    print(json.dumps({path: outputs_of(path, json.loads(sys.argv[1])) for path in sys.argv[2:]}))
