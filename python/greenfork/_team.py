"""What the PettingZoo environments share."""

from typing import Any, TypeVar

from gymnasium import spaces
from pettingzoo import ParallelEnv

from greenfork._bridge import Floats

AnyAction = TypeVar("AnyAction")


class TeamEnv(ParallelEnv[str, Floats, AnyAction]):
    """Its agents' spaces are fixed when it is made. PettingZoo warns unless these methods say so."""

    render_mode = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> None:
        """It has no render mode."""
