"""Trains Stable-Baselines3's PPO until it beats a scenario's fixed plan on validation seeds. It then
evaluates OUT/policy.py on the test seeds, as any other --policy."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import greenfork

parser = argparse.ArgumentParser(
    description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
)
parser.add_argument("scenario", nargs="?", default="cologne1", help="a path or a name")
parser.add_argument("--out", type=Path, default="runs/ppo", help="a new folder for the policy")
parser.add_argument("--rules", choices=["cycle", "free"], default="cycle", help="what it may do")
parser.add_argument("--steps", type=int, default=10_240, help="steps between two validations")
parser.add_argument("--rounds", type=int, default=20, help="the most validations")
parser.add_argument("--margin", type=float, default=0.1, help="the share of delay to save")
parser.add_argument(
    "--validation-seeds", default="1000-1002", help="when to stop is judged on these"
)
parser.add_argument("--test-seeds", default="101-110", help="the result is judged on these")
parser.add_argument("--store", default="greenfork-store", help="the store for the evaluations")
parser.add_argument("--seed", type=int, default=0, help="for weights, actions and traffic")
options = parser.parse_args()
if options.out.exists() and any(options.out.iterdir()):
    parser.error(f"{options.out} holds files already. Choose another --out.")

ROLLOUT_STEPS = 512


def delay_of(policy: str | Path, seeds: str) -> float:
    """Seconds that a vehicle loses, on average."""
    command = [sys.executable, "-m", "greenfork", "evaluate", options.scenario, "--json"]
    command += ["--policy", str(policy), "--seeds", seeds, "--rules", options.rules]
    command += ["--store", options.store, "--workers", "1"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return float(mean(run["delay"] for run in json.loads(printed)))


try:
    # Its episodes never have the traffic of a validation or test seed.
    env = greenfork.make(options.scenario, rules=options.rules)
except greenfork.GreenforkError as error:
    sys.exit(f"error: {error}")

torch.set_num_threads(1)
model = PPO(
    "MlpPolicy",
    # The features have a useful scale already, but a step can cost hundreds of vehicle-seconds.
    VecNormalize(DummyVecEnv([lambda: env]), norm_obs=False, gamma=0.9),
    n_steps=min(ROLLOUT_STEPS, options.steps),
    gamma=0.9,
    gae_lambda=0.9,
    seed=options.seed,
    device="cpu",
)

options.out.mkdir(parents=True, exist_ok=True)
policy = Path(shutil.copy(Path(__file__).with_name("policy.py"), options.out))
fixed = delay_of("fixed", options.validation_seeds)
for _ in range(options.rounds):
    model.learn(options.steps, reset_num_timesteps=False)
    model.save(options.out / "model.zip")
    delay = delay_of(policy, options.validation_seeds)
    print(f"{model.num_timesteps} steps: {delay:.1f} s of delay, and {fixed:.1f} s under fixed")
    if delay < (1 - options.margin) * fixed:
        break
else:
    print("It has not reached the margin. Give it more --rounds.")
env.close()

results = {
    "steps": model.num_timesteps,
    "fixed": delay_of("fixed", options.test_seeds),
    "ppo": delay_of(policy, options.test_seeds),
}
print(json.dumps(results))
