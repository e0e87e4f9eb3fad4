"""The environment of vehicular edge computing, for Gymnasium and for PettingZoo."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from greenfork._bridge import Bridge, Floats
from greenfork._options import EdgeOptions, check_no_rendering, for_library
from greenfork._seeds import episode_seed
from greenfork._team import TeamEnv

ENV_ID = "greenfork/Edge-v0"
AGENTS = ("offloading", "allocation")

# Backlogs grow without limit, and Gymnasium asks for finite bounds.
OBSERVATION_BOUND = 1e30


def values_of(action: ArrayLike, size: int, what: str) -> Floats:
    values = np.asarray(action, np.float32)
    if values.shape != (size,):
        raise ValueError(f"{what} must have the shape {(size,)}, and has {values.shape}.")
    return values


class EdgeEnv(gymnasium.Env[Floats, ArrayLike]):
    """A step is one slot. An action is the offloading values and then the allocation's, from -1 to 1."""

    def __init__(self, render_mode: None = None, **options: Unpack[EdgeOptions]) -> None:
        check_no_rendering(render_mode)
        self._bridge = Bridge("edge", {**for_library(options, EdgeOptions), "signedActions": True})
        self.sizes: dict[str, Any] = self._bridge.describe()["sizes"]
        self._action_size = sum(self.sizes[agent] for agent in AGENTS)
        self.action_space = spaces.Box(-1, 1, (self._action_size,), np.float32)
        self.observation_space = spaces.Box(
            -OBSERVATION_BOUND, OBSERVATION_BOUND, (self.sizes["observation"],), np.float32
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        info, observation = self._bridge.call("reset", episode_seed(seed, self.np_random))
        del info["done"]
        return observation, info

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        values = values_of(action, self._action_size, "The action")
        info, observation = self._bridge.call("step", floats=values.tobytes())
        return observation, float(info.pop("reward")), False, info.pop("done"), info

    def close(self) -> None:
        self._bridge.close()


class ParallelEdgeEnv(TeamEnv[ArrayLike]):
    """The agents `offloading` and `allocation`, which share their observation and their reward."""

    metadata = {"name": "greenfork_edge_v0", "render_modes": []}  # noqa: RUF012

    def __init__(self, render_mode: None = None, **options: Unpack[EdgeOptions]) -> None:
        self._env = EdgeEnv(render_mode, **options)
        self.sizes = self._env.sizes
        self.possible_agents = list(AGENTS)
        self.agents = []
        self.observation_spaces = dict.fromkeys(AGENTS, self._env.observation_space)
        self.action_spaces = {
            agent: spaces.Box(-1, 1, (self.sizes[agent],), np.float32) for agent in AGENTS
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], dict[str, dict[str, Any]]]:
        observation, info = self._env.reset(seed=seed)
        self.agents = list(AGENTS)
        return {a: observation.copy() for a in AGENTS}, {a: dict(info) for a in AGENTS}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[
        dict[str, Floats],
        dict[str, float],
        dict[str, bool],
        dict[str, bool],
        dict[str, dict[str, Any]],
    ]:
        if set(actions) != set(AGENTS):
            raise ValueError(f"Give an action for each of {AGENTS}, and not for {tuple(actions)}.")
        parts = [values_of(actions[agent], self.sizes[agent], agent) for agent in AGENTS]
        observation, reward, _, is_over, info = self._env.step(np.concatenate(parts))
        if is_over:
            self.agents = []
        return (
            {agent: observation.copy() for agent in AGENTS},
            dict.fromkeys(AGENTS, reward),
            dict.fromkeys(AGENTS, False),
            dict.fromkeys(AGENTS, is_over),
            {agent: dict(info) for agent in AGENTS},
        )

    def close(self) -> None:
        self.agents = []
        self._env.close()


gymnasium.register(ENV_ID, "greenfork:EdgeEnv")


def make_edge(render_mode: None = None, **options: Unpack[EdgeOptions]) -> EdgeEnv:
    """The edge environment for Gymnasium, with one agent that takes both actions."""
    env = EdgeEnv(render_mode, **options)
    env.spec = dataclasses.replace(gymnasium.spec(ENV_ID), kwargs=dict(options))
    return env


def parallel_edge_env(render_mode: None = None, **options: Unpack[EdgeOptions]) -> ParallelEdgeEnv:
    """The edge environment for PettingZoo."""
    return ParallelEdgeEnv(render_mode, **options)
