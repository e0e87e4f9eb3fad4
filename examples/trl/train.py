"""Tunes a model on a Greenfork dataset with TRL: SFT for the format, then GRPO. Each stage trains a
LoRA adapter and merges it, so OUT/merged is a whole model. A stopped run resumes.

It uses one GPU. For more, start it with `torchrun --nproc-per-node N`."""

import argparse
import json
import os
import random
from pathlib import Path

PROCESSES = int(os.environ.get("WORLD_SIZE", 1))
IS_MAIN = int(os.environ.get("RANK", 0)) == 0
if "LOCAL_RANK" not in os.environ:
    # One process that sees several GPUs gets DataParallel, which TRL refuses. CUDA reads this only once.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import greenfork
from rewards import decode_reply, reward_functions

parser = argparse.ArgumentParser(
    description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
)
parser.add_argument("dataset", help="NAME@VERSION or NAME@TAG")
parser.add_argument("--out", type=Path, required=True)
parser.add_argument("--store", default="greenfork-store", help="the store's folder")
parser.add_argument("--model", default="Qwen/Qwen3-4B", help="a folder or a Hugging Face id")
parser.add_argument(
    "--rules", choices=["cycle", "free"], default="cycle", help="the rows to learn from"
)
parser.add_argument(
    "--reward", default="delay", help="the traffic reward, as for `greenfork train`"
)
parser.add_argument("--view", default="full", help="what the model sees of the traffic")
parser.add_argument("--sft-steps", type=int, default=30, help="SFT steps")
parser.add_argument("--steps", type=int, default=1000, help="GRPO steps")
parser.add_argument(
    "--batch-size", type=int, default=16, help="prompts in a step, on all GPUs together"
)
parser.add_argument("--group-size", type=int, default=4, help="answers to each")
parser.add_argument(
    "--learning-rate", type=float, default=1e-4, help="of GRPO; SFT has five times it"
)
parser.add_argument("--lora-rank", type=int, default=16, help="of both adapters")
parser.add_argument(
    "--validation-rows", type=int, default=512, help="the most held-out rows to judge"
)
parser.add_argument("--seed", type=int, default=0, help="for weights, batches and sampling")
options = parser.parse_args()
if "@" not in options.dataset:
    parser.error(
        "pin a version, as NAME@VERSION or NAME@TAG, so that a resumed run has the same rows"
    )
if options.batch_size % PROCESSES != 0:
    parser.error(f"--batch-size must be a multiple of the {PROCESSES} processes")

MAX_ANSWER_TOKENS = 12
NO_THINKING = {"enable_thinking": False}
on_gpu = torch.cuda.is_available()
bf16 = on_gpu and torch.cuda.is_bf16_supported()


def claim_folder():
    """Checkpoints of a run with other settings must not be resumed."""
    record, settings = options.out / "settings.json", json.dumps(vars(options), default=str)
    is_free = not any(options.out.glob("*/checkpoint-*" if record.exists() else "*"))
    if not is_free and not (record.exists() and record.read_text() == settings):
        raise SystemExit(
            f"{options.out} holds other files, or a run with other settings. Choose another --out."
        )
    options.out.mkdir(parents=True, exist_ok=True)
    record.write_text(settings)


def run_stage(trainer_class, config_class, name, model, rows, extras=None, **settings):
    folder = options.out / name
    set_seed(options.seed)
    config = config_class(
        output_dir=folder,
        seed=options.seed,
        bf16=bf16,
        use_cpu=not on_gpu,
        gradient_checkpointing=on_gpu,
        warmup_steps=10,
        logging_steps=1,
        save_steps=50,
        save_total_limit=1,
        report_to="tensorboard",
        per_device_train_batch_size=options.batch_size // PROCESSES,
        ddp_find_unused_parameters=False,
        **settings,
    )
    lora = LoraConfig(
        r=options.lora_rank, lora_alpha=2 * options.lora_rank, target_modules="all-linear"
    )
    trainer = trainer_class(
        model=model,
        args=config,
        train_dataset=rows,
        processing_class=tokenizer,
        peft_config=lora,
        **(extras or {}),
    )
    trainer.train(resume_from_checkpoint=any(folder.glob("checkpoint-*/trainer_state.json")))
    return trainer.model.merge_and_unload()


def with_random_answer(row):
    answer = random.Random(f"{options.seed} {row['id']}").choice(row["answers"])
    return {
        "completion": [{"role": "assistant", "content": answer}],
        "chat_template_kwargs": NO_THINKING,
    }


def load_rows(split):
    try:
        version = greenfork.open_version(options.dataset, options.store)
        rows = version.examples(
            split, rules=options.rules, reward=options.reward, view=options.view
        )
    except greenfork.GreenforkError as error:
        raise SystemExit(f"error: {error}") from None
    return Dataset(rows.drop_columns("features"))


def decode(ids):
    return decode_reply(tokenizer, ids, opened_thought)


def judge(model, rows):
    """As `greenfork train` does: by the likeliest answers, where an invalid one counts as the worst."""
    model.eval()
    strict = regret = 0
    for batch in rows.iter(options.batch_size):
        inputs = tokenizer.apply_chat_template(
            batch["prompt"],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
            **NO_THINKING,
        ).to(model.device)
        tokens = model.generate(
            **inputs, max_new_tokens=MAX_ANSWER_TOKENS, do_sample=False, use_cache=True
        )
        texts = [decode(ids) for ids in tokens[:, inputs["input_ids"].shape[1] :].tolist()]
        grades = greenfork.grade(texts, batch["actions"])
        for grade, delays in zip(grades, batch["delays"], strict=True):
            strict += grade.format == "strict"
            regret += (max(delays) if grade.choice is None else delays[grade.choice]) - min(delays)
    return {"rows": len(rows), "strictFormatRate": strict / len(rows), "regret": regret / len(rows)}


training = load_rows("train")
held_out = load_rows("validation")
held_out = held_out.take(min(options.validation_rows, len(held_out)))
if IS_MAIN:
    claim_folder()
tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
opened_thought = greenfork.thought_opened_by(
    tokenizer.apply_chat_template(
        training[0]["prompt"], add_generation_prompt=True, tokenize=False, **NO_THINKING
    )
)
model = AutoModelForCausalLM.from_pretrained(
    options.model, dtype=torch.bfloat16 if bf16 else torch.float32
)
# A model's own settings may sample or penalise repeats, here and in whatever serves the result.
model.generation_config = GenerationConfig(
    eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id
)

sft_rows = training.take(min(options.sft_steps * options.batch_size, len(training))).map(
    with_random_answer
)
model = run_stage(
    SFTTrainer,
    SFTConfig,
    "sft",
    model,
    sft_rows,
    max_steps=options.sft_steps,
    learning_rate=5 * options.learning_rate,
    max_length=None,
)
results = {"sft": judge(model, held_out)}

# With the first adapter merged in, the KL's reference is the SFT model.
model = run_stage(
    GRPOTrainer,
    GRPOConfig,
    "grpo",
    model,
    training,
    {"reward_funcs": reward_functions(decode)},
    max_steps=options.steps,
    learning_rate=options.learning_rate,
    num_generations=options.group_size,
    gradient_accumulation_steps=options.group_size,
    max_completion_length=MAX_ANSWER_TOKENS,
    chat_template_kwargs=NO_THINKING,
    scale_rewards="none",
    beta=0.1,
)
results["grpo"] = judge(model, held_out)

if IS_MAIN:
    model.save_pretrained(options.out / "merged")
    tokenizer.save_pretrained(options.out / "merged")
    print(json.dumps(results))
if torch.distributed.is_initialized():
    torch.distributed.destroy_process_group()
