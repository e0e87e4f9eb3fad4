"""Makes a small random checkpoint of each family, and prints what transformers computes with each.

Usage: make_checkpoints.py FOLDER CHATS_JSON [OTHER_MODEL...]
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import tokenizers
import torch
import transformers
from outputs import outputs_of
from peft import LoraConfig, get_peft_model

folder, chats, others = Path(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3:]

# TRL carries the templates of the published models.
TEMPLATES = Path(find_spec("trl").origin).with_name("chat_templates")
SIZES = dict(
    vocab_size=512, hidden_size=48, intermediate_size=80, num_hidden_layers=2, num_attention_heads=6
)
LLAMA3_ROPE = dict(
    rope_type="llama3",
    rope_theta=500.0,
    factor=8.0,
    low_freq_factor=1.0,
    high_freq_factor=4.0,
    original_max_position_embeddings=64,
)
LINEAR_ROPE = dict(rope_type="linear", rope_theta=500.0, factor=4.0)
LLAMA3_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
VARIANTS = {
    "llama": (
        "llama",
        "smollm2",
        torch.float32,
        dict(num_key_value_heads=2, tie_word_embeddings=True),
    ),
    "llama3": (
        "llama",
        "llama3",
        torch.float16,
        dict(rope_parameters=LLAMA3_ROPE, attention_bias=True, mlp_bias=True),
    ),
    "llama2": ("llama", "phi3", torch.float32, dict(rope_parameters=LINEAR_ROPE)),
    "qwen2": (
        "qwen2",
        "qwen2_5",
        torch.bfloat16,
        dict(num_key_value_heads=3, tie_word_embeddings=True),
    ),
    "qwen3": ("qwen3", "qwen3", torch.bfloat16, dict(num_key_value_heads=2, head_dim=16)),
}


def trained(bpe, size):
    bpe.train_from_iterator(
        [message["content"] for chat in chats for message in chat], size, 1, show_progress=False
    )
    model = json.loads(bpe.to_str())["model"]
    return dict(vocab=model["vocab"], merges=[tuple(pair) for pair in model["merges"]])


def plain_tokenizer_for(name):
    if name == "llama2":
        model = trained(tokenizers.SentencePieceBPETokenizer(), 200)
        model["vocab"] |= {f"<0x{byte:02X}>": len(model["vocab"]) + byte for byte in range(256)}
        return transformers.LlamaTokenizer(**model)
    model = trained(tokenizers.ByteLevelBPETokenizer(), 450)
    if name != "llama3":
        return (transformers.GPT2Tokenizer if name == "llama" else transformers.Qwen2Tokenizer)(
            **model
        )
    bpe = tokenizers.Tokenizer(tokenizers.models.BPE(**model, ignore_merges=True))
    splits = tokenizers.pre_tokenizers
    bpe.pre_tokenizer = splits.Sequence(
        [
            splits.Split(tokenizers.Regex(LLAMA3_WORDS), "isolated"),
            splits.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    bpe.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=bpe)


def tokenizer_for(name, template):
    tokenizer = plain_tokenizer_for(name)
    markers = ["<|im_start|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
    tokenizer.add_special_tokens(
        {"eos_token": "<|im_end|>", "bos_token": "<|begin|>", "extra_special_tokens": markers}
    )
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.chat_template = (TEMPLATES / f"{template}.jinja").read_text()
    return tokenizer


torch.manual_seed(0)
for name, (family, template, dtype, settings) in VARIANTS.items():
    tokenizer = tokenizer_for(name, template)
    config = transformers.AutoConfig.for_model(
        family,
        **SIZES,
        **settings,
        max_position_embeddings=1024,
        eos_token_id=tokenizer.eos_token_id,
    )
    model = transformers.AutoModelForCausalLM.from_config(config)
    # Biases start at 0 and gains at 1, which would hide their absence.
    for weight in model.parameters():
        weight.data += 0.15 * torch.randn_like(weight)
    if name == "llama2":
        # Decoders differ in how they show bytes that make no character, so it writes none.
        model.lm_head.weight.data[
            tokenizer.convert_tokens_to_ids([f"<0x{byte:02X}>" for byte in range(128, 256)])
        ] = 0
    model.to(dtype).save_pretrained(
        folder / name, max_shard_size="1GB" if name == "llama" else "60KB"
    )
    tokenizer.save_pretrained(folder / name)

base = transformers.AutoModelForCausalLM.from_pretrained(folder / "qwen3", dtype=torch.float32)
lora = LoraConfig(
    r=4,
    lora_alpha=3,
    use_rslora=True,
    target_modules=["k_proj", "down_proj"],
    init_lora_weights=False,
)
get_peft_model(base, lora).save_pretrained(folder / "adapter")

paths = [folder / name for name in [*VARIANTS, "adapter"]] + others
print(json.dumps({str(path): outputs_of(path, chats) for path in paths}))
