"""What the two environments of signals share. library/bridge/signals.ts does the work."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from greenfork._bridge import Bridge, Floats, logger
from greenfork._errors import GreenforkError
from greenfork._options import SignalOptions, StrPath, for_library

Action: TypeAlias = SupportsIndex | str
Costs: TypeAlias = NDArray[np.float64]

# Most features are logarithms and shares. Gymnasium asks for finite bounds, and none comes near these.
FEATURE_BOUND = 1e6


class Step(TypedDict):
    time: float
    delay: float
    isOver: bool
    deciding: list[int]
    rewards: list[float]


class Record(dict[str, Any]):
    """A dict whose keys are also attributes, so that a policy file's `decide` can be given one.

    The host of policy files has its own, since it runs without this package.
    """

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no {name!r}, only {', '.join(self)}.")
        return self[name]


def as_records(value: Any) -> Any:
    if isinstance(value, dict):
        return Record({key: as_records(item) for key, item in value.items()})
    # Most lists are of numbers, and need no copy.
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [as_records(item) for item in value]
    return value


def padded(features: Floats, size: int) -> Floats:
    observation = np.zeros(size, np.float32)
    observation[: len(features)] = features
    return observation


def observation_of(situation: Mapping[str, Any], space: spaces.Space[Any] | None = None) -> Floats:
    """The observation that an environment gives in the situation that a policy file is asked about.

    `make` pads the observations of signals that have fewer actions than others. To do the same,
    pass its `observation_space`.
    """
    features = np.asarray(situation["features"], np.float32).ravel()
    if space is None or space.shape is None:
        return features
    if len(features) > space.shape[0]:
        raise ValueError(
            f"The signal {situation['signal']} has {len(features)} features, and the space has room "
            f"for {space.shape[0]}. It is from other rules, another network or another release."
        )
    return padded(features, space.shape[0])


class Signals:
    """A scenario's signals. An agent is a place in `ids`, and a choice is a place in its `actions`."""

    def __init__(self, scenario: StrPath, options: SignalOptions, *, by_turns: bool) -> None:
        given = for_library(options, SignalOptions)
        self._bridge = Bridge("signals", {**given, "scenario": scenario, "byTurns": by_turns})
        self._dataset = options.get("record")
        self._latest: Step | None = None
        self._has_acted = False
        description = self._bridge.describe()
        self.ids: list[str] = description["signals"]
        self.actions: list[list[str]] = description["actions"]
        self.feature_count: int = description["featureCount"]
        self.features_name: str = description["features"]

    def observation_space(self, actions: int) -> spaces.Space[Any]:
        shape = (actions * self.feature_count,)
        return spaces.Box(-FEATURE_BOUND, FEATURE_BOUND, shape, np.float32)

    @property
    def deciding(self) -> list[int]:
        if self._latest is None or self._latest["isOver"]:
            raise GreenforkError("bad-option", "No episode is under way. Call reset.")
        return self._latest["deciding"]

    def choice_of(self, agent: int, action: Action, count: int) -> int:
        """`count` is the size of the action space."""
        names = self.actions[agent]
        try:
            choice = names.index(action) if isinstance(action, str) else operator.index(action)
        except (TypeError, ValueError):
            choice = -1
        if not 0 <= choice < count:
            raise ValueError(
                f"The signal {self.ids[agent]} has no action {action!r}. "
                f"Give a whole number from 0 to {count - 1}, or one of {', '.join(names)}."
            )
        return choice

    def reset(self, seed: int) -> tuple[Step, Floats]:
        self._leave_episode()
        step, features = self._bridge.call("reset", seed)
        self._latest = step
        return step, features

    def step(self, choices: Sequence[int]) -> tuple[Step, Floats]:
        """Takes a choice for each deciding agent, and gives the features of the next ones."""
        step, features = self._bridge.call("step", choices)
        self._latest = step
        self._has_acted = not step["isOver"]
        if step["isOver"] and self._dataset is not None:
            self.record(self._dataset)
        return step, features

    def what_if(
        self, agents: Sequence[int], horizon: float | None, others: Mapping[int, int]
    ) -> list[Costs]:
        question = {
            "horizon": None if horizon is None else float(horizon),
            "asked": [self.deciding.index(agent) for agent in agents],
            "others": [others.get(agent) for agent in self.deciding],
        }
        return [np.array(costs, np.float64) for costs in self._bridge.call("whatIf", question)[0]]

    def suggest(self) -> list[int]:
        return list(self._bridge.call("suggest")[0])

    def situations(self) -> list[Record]:
        return list(as_records(self._bridge.call("situations")[0]))

    def record(self, dataset: str) -> str:
        made, _ = self._bridge.call("record", str(dataset))
        return f"{made['dataset']}@{made['version']}"

    def close(self) -> None:
        self._leave_episode()
        self._bridge.close()

    def _leave_episode(self) -> None:
        if self._has_acted and self._dataset is not None:
            logger.warning("An unfinished episode is not recorded in %s.", self._dataset)
        self._latest = None
        self._has_acted = False
