"""The step of step.ts in PyTorch, with peft for LoRA. `make FOLDER CONFIG` saves a random model."""

import json
import resource
import sys
import time
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, LlamaConfig


def time_steps(dtype, folder, rank, rows, tokens, targets, warmups, steps, device):
    device = "cuda" if device == "webgpu" and torch.cuda.is_available() else "cpu"
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype).to(device)
    vocabulary = model.config.vocab_size
    if rank > 0:
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        # By default peft keeps the adapter in float32, which is slower.
        model = get_peft_model(model, config, autocast_adapter_dtype=False)
    model.train()
    learned = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(learned, lr=1e-4, weight_decay=0.01, fused=True)
    losses, times = [], []
    for step in range(warmups + steps):
        batch = (
            7919 * torch.arange(rows)[:, None] + 104729 * torch.arange(tokens) + 31 * step
        ) % vocabulary
        started = time.perf_counter()
        batch = batch.to(device)
        # Logits only where there is a loss, as ours are.
        logits = model(batch[:, :-1], logits_to_keep=targets, use_cache=False).logits
        loss = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), batch[:, -targets:].flatten()
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        times.append(time.perf_counter() - started)
    return {
        "hardware": torch.cuda.get_device_name()
        if device == "cuda"
        else f"{torch.get_num_threads()} CPU threads",
        "isGpu": device == "cuda",
        "seconds": sorted(times[warmups:])[steps // 2],
        "firstLoss": losses[0],
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def has_bfloat16_instructions():
    cpuinfo = Path("/proc/cpuinfo")
    return cpuinfo.exists() and not {"avx512_bf16", "amx_bf16", "bf16"}.isdisjoint(
        cpuinfo.read_text().split()
    )


torch.manual_seed(0)
if sys.argv[1] == "make":
    AutoModelForCausalLM.from_config(LlamaConfig(**json.loads(sys.argv[3]))).save_pretrained(
        sys.argv[2]
    )
    print("{}")
else:
    workload = json.loads(sys.argv[1])
    timing = time_steps(torch.float32, **workload)
    if timing["isGpu"] or has_bfloat16_instructions():
        timing["bfloat16Seconds"] = time_steps(torch.bfloat16, **workload)["seconds"]
    print(json.dumps(timing))
