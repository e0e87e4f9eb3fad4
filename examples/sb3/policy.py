"""A trained PPO model as a policy. train.py puts a copy of this file beside the model."""

from pathlib import Path
from typing import Any

import torch
from stable_baselines3 import PPO

import greenfork

torch.set_num_threads(1)
model = PPO.load(Path(__file__).with_name("model.zip"), device="cpu")


def decide(situation: dict[str, Any]) -> Any:
    observation = greenfork.observation_of(situation, model.observation_space)
    action, _ = model.predict(observation, deterministic=True)
    actions = situation["actions"]
    # As in the environment, a signal that lacks the chosen green keeps its own.
    return actions[action if action < len(actions) else situation["observation"]["phase"]]
