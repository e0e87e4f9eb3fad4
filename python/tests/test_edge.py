import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import greenfork

SITE = {"slots": 3, "vehicles": 12, "edges": 2, "server_chance": 0.5}


def test_both_forms_are_accepted_and_agree():
    parallel = greenfork.parallel_edge_env(**SITE)
    parallel_api_test(parallel)
    with greenfork.make_edge(**SITE) as env:
        check_env(env)
        assert np.array_equal(env.reset(seed=1)[0], parallel.reset(seed=1)[0]["allocation"])
        env.action_space.seed(1)
        for slot in range(3):
            action = env.action_space.sample()
            observation, reward, _, truncated, info = env.step(action)
            parts = np.split(action, [env.sizes["offloading"]])
            observations, rewards, *_ = parallel.step(
                dict(zip(parallel.agents, parts, strict=True))
            )
            assert np.array_equal(observation, observations["offloading"])
            assert (reward, truncated) == (rewards["allocation"], slot == 2)
            assert 0 < info["admitted"] <= 1
        env.reset()
        with pytest.raises(ValueError, match="must have the shape"):
            env.step([0.0])
        with pytest.raises(greenfork.GreenforkError, match="must be a finite number"):
            env.step(np.full_like(action, np.nan))
    parallel.close()
