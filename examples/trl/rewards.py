"""Greenfork's rewards at their default weights, as TRL's reward functions."""

from collections.abc import Callable, Sequence
from typing import Any

import greenfork

RewardFunction = Callable[..., Sequence[float | None]]


def decode_reply(tokenizer: Any, ids: list[int], opened_thought: str) -> str:
    """Special tokens stay, as some mark thoughts. A cut-off reply starts with the prompt's marker."""
    if tokenizer.eos_token_id in ids:
        return str(tokenizer.decode(ids[: ids.index(tokenizer.eos_token_id)]))
    return opened_thought + str(tokenizer.decode(ids))


def reward_functions(decode: Callable[[list[int]], str]) -> list[RewardFunction]:
    """They read tokens, since TRL's own texts lack special ones and hide that a thought was cut off."""

    def format_reward(
        completion_ids: list[list[int]], actions: list[list[str]], **_: object
    ) -> list[float]:
        grades = greenfork.grade([decode(ids) for ids in completion_ids], actions)
        return [grade.format_reward for grade in grades]

    def traffic_reward(
        completion_ids: list[list[int]],
        actions: list[list[str]],
        rewards: list[list[float]],
        **_: object,
    ) -> list[float | None]:
        """An invalid answer has none."""
        grades = greenfork.grade([decode(ids) for ids in completion_ids], actions)
        return [
            None if grade.choice is None else own[grade.choice]
            for grade, own in zip(grades, rewards, strict=True)
        ]

    return [format_reward, traffic_reward]
