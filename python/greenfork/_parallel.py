"""The PettingZoo environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from typing_extensions import Unpack

from greenfork._bridge import Floats
from greenfork._options import SignalOptions, StrPath, check_no_rendering
from greenfork._seeds import episode_seed
from greenfork._signals import Action, Costs, Record, Signals, Step
from greenfork._team import TeamEnv

Infos = dict[str, dict[str, Any]]


class ParallelSignalEnv(TeamEnv[Action]):
    """Each signal is an agent. A step runs to the next moment at which any of them decides.

    `deciding` names those. The others need no action, and one that is given is ignored. They keep the
    observation of their last decision, which is all zeros before their first, and get their rewards.
    """

    metadata = {"name": "greenfork_signals_v0", "render_modes": []}  # noqa: RUF012

    def __init__(
        self, scenario: StrPath, render_mode: None = None, **options: Unpack[SignalOptions]
    ) -> None:
        check_no_rendering(render_mode)
        self._signals = signals = Signals(scenario, options, by_turns=False)
        self._generator, _ = seeding.np_random()
        self._places = {name: agent for agent, name in enumerate(signals.ids)}
        self._sizes = [len(actions) * signals.feature_count for actions in signals.actions]
        self._observations = [np.zeros(size, np.float32) for size in self._sizes]
        self.possible_agents = list(signals.ids)
        self.agents = []
        self.features_name = signals.features_name
        self.action_names = dict(zip(signals.ids, signals.actions, strict=True))
        counts = {name: len(actions) for name, actions in self.action_names.items()}
        self.action_spaces = {name: spaces.Discrete(count) for name, count in counts.items()}
        self.observation_spaces = {
            name: signals.observation_space(count) for name, count in counts.items()
        }
        self.state_space = signals.observation_space(sum(counts.values()))

    @property
    def deciding(self) -> list[str]:
        """The agents whose actions the next step takes."""
        return [self._signals.ids[agent] for agent in self._signals.deciding] if self.agents else []

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], Infos]:
        """Starts the episode that `greenfork generate --seed` has first. It takes no options."""
        if seed is not None:
            self._generator, _ = seeding.np_random(seed)
        step, features = self._signals.reset(episode_seed(seed, self._generator))
        self.agents = list(self.possible_agents)
        self._observations = [np.zeros(size, np.float32) for size in self._sizes]
        return self._observe(step, features)

    def step(
        self, actions: Mapping[str, Action]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        choices = self._choices_in(actions)
        missing = [self._signals.ids[one] for one in self._signals.deciding if one not in choices]
        if missing:
            raise ValueError(f"These signals decide now, and have no action: {', '.join(missing)}.")
        step, features = self._signals.step([choices[agent] for agent in self._signals.deciding])
        observations, infos = self._observe(step, features)
        names = self._signals.ids
        rewards = dict(zip(names, map(float, step["rewards"]), strict=True))
        if step["isOver"]:
            self.agents = []
        truncations = dict.fromkeys(names, step["isOver"])
        return observations, rewards, dict.fromkeys(names, False), truncations, infos

    def what_if(
        self,
        horizon: float | None = None,
        *,
        agents: Sequence[str] | None = None,
        actions: Mapping[str, Action] | None = None,
    ) -> dict[str, Costs]:
        """For each deciding agent, or those of them in `agents`, the exact cost of each action.

        Meanwhile the other agents take their `actions`, or else follow the `continuation`. Costs are
        as in `SignalEnv.what_if`, by the agent's own reward.
        """
        wanted = None if agents is None else {self._place_of(name) for name in agents}
        asked = [agent for agent in self._signals.deciding if wanted is None or agent in wanted]
        costs = self._signals.what_if(asked, horizon, self._choices_in(actions or {}))
        return {self._signals.ids[agent]: own for agent, own in zip(asked, costs, strict=True)}

    def suggest(self) -> dict[str, int]:
        """The actions that the `continuation` would take now."""
        return dict(zip(self.deciding, self._signals.suggest(), strict=True))

    def situations(self) -> dict[str, Record]:
        """The present decisions in full, as a policy file gets them."""
        return dict(zip(self.deciding, self._signals.situations(), strict=True))

    def record(self, dataset: str) -> str:
        """Labels the episode that has just ended, and adds it to a dataset. Gives `NAME@VERSION`."""
        return self._signals.record(dataset)

    def state(self) -> Floats:
        """All agents' observations, one after another."""
        return np.concatenate(self._observations)

    def close(self) -> None:
        self.agents = []
        self._signals.close()

    def _place_of(self, name: str) -> int:
        if name not in self._places:
            raise ValueError(f"There is no agent {name!r}. See `possible_agents`.")
        return self._places[name]

    def _choices_in(self, actions: Mapping[str, Action]) -> dict[int, int]:
        """Those of the deciding agents."""
        signals = self._signals
        given = {self._place_of(name): action for name, action in actions.items()}
        return {
            agent: signals.choice_of(agent, given[agent], len(signals.actions[agent]))
            for agent in signals.deciding
            if agent in given
        }

    def _observe(self, step: Step, features: Floats) -> tuple[dict[str, Floats], Infos]:
        start = 0
        for agent in step["deciding"]:
            self._observations[agent] = features[start : start + self._sizes[agent]]
            start += self._sizes[agent]
        deciding = set() if step["isOver"] else set(step["deciding"])
        shared = {"time": float(step["time"]), "delay": float(step["delay"])}
        observations = {
            name: self._observations[agent].copy() for name, agent in self._places.items()
        }
        infos = {
            name: {**shared, "decides": agent in deciding} for name, agent in self._places.items()
        }
        return observations, infos


def parallel_env(
    scenario: StrPath, render_mode: None = None, **options: Unpack[SignalOptions]
) -> ParallelSignalEnv:
    """A PettingZoo environment. `scenario` is a path or a name, as on the command line."""
    return ParallelSignalEnv(scenario, render_mode, **options)
