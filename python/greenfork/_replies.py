"""A language model's replies, read as `greenfork train` reads them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from greenfork._bridge import datasets


class Grade(NamedTuple):
    format: Literal["strict", "partial", "invalid"]
    format_reward: float
    choice: int | None
    """The place among its row's actions of the one that the reply names, unless it is invalid."""


def grade(replies: Sequence[str], actions: Sequence[Sequence[str]]) -> list[Grade]:
    """Grades what follows each reply's thinking. `actions` has those of each reply's row."""
    if isinstance(replies, str) or len(replies) != len(actions):
        raise ValueError("Give a list of replies, and for each of them a list of actions.")
    request = {"replies": list(map(str, replies)), "actions": [list(map(str, a)) for a in actions]}
    return [Grade(**each) for each in datasets.call("grade", request)[0]]


def thought_opened_by(prompt: str) -> str:
    """The marker with which a chat template ends a prompt inside a thought, or else nothing.

    Put it before a reply that was cut off, which is then graded as an unfinished thought.
    """
    return str(datasets.call("thoughtOpenedBy", str(prompt))[0])
