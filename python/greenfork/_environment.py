"""The Gymnasium environment."""

import dataclasses
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from typing_extensions import Unpack

from greenfork._bridge import Floats
from greenfork._options import SignalOptions, StrPath, check_no_rendering
from greenfork._seeds import episode_seed
from greenfork._signals import Action, Costs, Record, Signals, Step, padded

ENV_ID = "greenfork/Signals-v0"


class SignalEnv(gymnasium.Env[Floats, Action]):
    """A step is one decision of one signal, and runs to the next decision.

    Where there are several signals, one agent takes all their decisions in turn, as a policy file
    does. The spaces are then those of the signal with the most actions. An action that the deciding
    signal lacks keeps its green.
    """

    def __init__(
        self, scenario: StrPath, render_mode: None = None, **options: Unpack[SignalOptions]
    ) -> None:
        check_no_rendering(render_mode)
        self._signals = Signals(scenario, options, by_turns=True)
        self.signals = list(self._signals.ids)
        self.action_names = max(self._signals.actions, key=len)
        self.features_name = self._signals.features_name
        self.action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = self._signals.observation_space(len(self.action_names))
        self._size = len(self.action_names) * self._signals.feature_count
        self._agent = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Starts the episode that `greenfork generate --seed` has first. It takes no options."""
        super().reset(seed=seed)
        return self._observe(*self._signals.reset(episode_seed(seed, self.np_random)))

    def step(self, action: Action) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        [agent] = self._signals.deciding
        choice = self._signals.choice_of(agent, action, len(self.action_names))
        step, features = self._signals.step([choice])
        observation, info = self._observe(step, features)
        # Traffic has no final state, so an episode only ever runs out of time.
        return observation, float(step["rewards"][0]), False, step["isOver"], info

    def what_if(self, horizon: float | None = None) -> Costs:
        """By action, its exact cost from the present state. The episode is not disturbed.

        A cost is the reward, negated, over the next `horizon` seconds (by default 60), while the
        `continuation` takes all later decisions. By default that is the vehicle-seconds lost.
        """
        return self._signals.what_if(self._signals.deciding, horizon, {})[0]

    def suggest(self) -> int:
        """The action that the `continuation` would take now."""
        return self._signals.suggest()[0]

    def situation(self) -> Record:
        """The present decision in full, as a policy file gets it."""
        return self._signals.situations()[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """By action, whether the deciding signal has it. sb3-contrib's MaskablePPO calls this."""
        return np.arange(len(self.action_names)) < len(self._signals.actions[self._agent])

    def record(self, dataset: str) -> str:
        """Labels the episode that has just ended, and adds it to a dataset. Gives `NAME@VERSION`."""
        return self._signals.record(dataset)

    def close(self) -> None:
        self._signals.close()

    def _observe(self, step: Step, features: Floats) -> tuple[Floats, dict[str, Any]]:
        # Only after the end can there be no decision to observe.
        if step["deciding"]:
            [self._agent] = step["deciding"]
        info = {
            "time": float(step["time"]),
            "delay": float(step["delay"]),
            "signal": self.signals[self._agent],
            "action_mask": self.action_masks().view(np.int8),
        }
        return padded(features, self._size), info


gymnasium.register(ENV_ID, "greenfork:SignalEnv")


def make(
    scenario: StrPath, render_mode: None = None, **options: Unpack[SignalOptions]
) -> SignalEnv:
    """A Gymnasium environment. `scenario` is a path or a name, as on the command line."""
    env = SignalEnv(scenario, render_mode, **options)
    env.spec = dataclasses.replace(gymnasium.spec(ENV_ID), kwargs={"scenario": scenario, **options})
    return env
