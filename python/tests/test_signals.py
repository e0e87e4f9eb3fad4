import copy
import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import greenfork


@pytest.fixture(scope="module")
def parallel(store):
    options = {"warmup": 120, "duration": 30, "horizons": [20], "store": store}
    env = greenfork.parallel_env("corridor", reward="local_delay=2,waiting", **options)
    yield env
    env.close()


def play(env, seed, look=lambda: None):
    """Random actions. Gives all that the environment said."""
    env.action_space.seed(seed)
    observation, _ = env.reset(seed=seed)
    said = [observation.tolist()]
    is_over = False
    while not is_over:
        look()
        observation, reward, terminated, is_over, info = env.step(env.action_space.sample())
        assert not terminated
        said.append((observation.tolist(), reward, info["time"], info["delay"], info["signal"]))
    return said


def test_gymnasium_accepts_it(by_turns):
    check_env(by_turns)


def test_pettingzoo_accepts_it(parallel):
    parallel_api_test(parallel)


def test_rewards_add_up_to_the_delay(by_turns):
    _, *steps = play(by_turns, 1)
    *_, (last, _, time, delay, _) = steps
    assert time == 160
    assert delay > 100
    assert sum(reward for _, reward, *_ in steps) == pytest.approx(-delay, abs=0.01)
    assert any(last)
    assert {signal for *_, signal in steps} == set(by_turns.signals)


def test_seeds_give_their_own_episodes(by_turns):
    first, _ = by_turns.reset(seed=2**70)
    second, _ = by_turns.reset()
    assert not np.array_equal(first, second)
    by_turns.reset(seed=2**70)
    assert np.array_equal(by_turns.reset()[0], second)


def test_what_if_leaves_the_episode_alone(by_turns):
    assert play(by_turns, 3, lambda: by_turns.what_if(5)) == play(by_turns, 3)


def test_what_if_is_what_then_happens(by_turns):
    by_turns.reset(seed=4)
    costs = by_turns.what_if(30)
    assert len(set(costs)) > 1
    for action, cost in enumerate(costs):
        _, start = by_turns.reset(seed=4)
        *_, info = by_turns.step(action)
        while info["time"] < start["time"] + 30:
            *_, info = by_turns.step(by_turns.suggest())
        assert (info["time"], info["delay"]) == (start["time"] + 30, cost)


def test_a_signal_with_fewer_greens_is_padded_and_keeps_its_own(by_turns):
    observation, info = by_turns.reset(seed=5)
    while info["action_mask"].all():
        observation, *_, info = by_turns.step(0)
    situation = by_turns.situation()
    assert situation["signal"] == info["signal"]
    assert by_turns.action_masks().sum() == len(situation["actions"])
    space = by_turns.observation_space
    assert np.array_equal(greenfork.observation_of(situation, space), observation)
    assert len(greenfork.observation_of(situation)) < len(observation)
    costs = by_turns.what_if()
    assert costs[-1] == costs[situation["observation"]["phase"]]


def test_a_situation_reads_as_in_a_policy_file(by_turns):
    by_turns.reset(seed=5)
    situation = by_turns.situation()
    plain = json.loads(json.dumps(situation))
    green = plain["observation"]["plan"]["greens"][0]
    assert situation.observation.plan.greens[0].state == green["state"]
    assert copy.deepcopy(situation) == plain
    with pytest.raises(AttributeError, match="no 'queue', only signal"):
        _ = situation.queue


def test_a_recorded_episode_has_what_the_agent_saw_did_and_could_foresee(by_turns, store, command):
    seen = []
    said = play(by_turns, 6, lambda: seen.append((by_turns.situation(), by_turns.what_if())))
    assert by_turns.record("played") == "played@0"
    assert by_turns.record("played") == "played@0"
    version = greenfork.open_version("played", store)
    rows = version.query("FROM decisions ORDER BY sim_time, signal_id").to_pylist()
    examples = {row["id"]: row for row in version.examples("all").to_pylist()}
    assert len(rows) == len(said) - 1
    assert len({row["action"] for row in rows}) > 1
    seen.sort(key=lambda pair: (pair[0]["time"], pair[0]["signal"]))
    for row, (situation, costs) in zip(rows, seen, strict=True):
        example = examples[row["id"]]
        assert example["features"] == situation["features"]
        assert example["delays"] == costs[: len(example["actions"])].tolist()
    verified = json.loads(command("verify", "played", "--sample", "2", "--workers", "1"))
    assert (verified["checked"], verified["mismatched"]) == (2, 0)
    command(
        "dataset", "relabel", "played", "--dataset", "again", "--horizons", "5", "--workers", "1"
    )
    assert greenfork.open_version("again", store).rows == len(rows)


def test_agents_decide_at_their_own_moments(parallel):
    observations, infos = parallel.reset(seed=7)
    has_rested = False
    while parallel.agents:
        deciding = parallel.deciding
        assert deciding == [agent for agent, info in infos.items() if info["decides"]]
        for agent, situation in parallel.situations().items():
            assert np.array_equal(greenfork.observation_of(situation), observations[agent])
        has_rested |= len(deciding) < len(parallel.agents)
        observations, _, _, truncations, infos = parallel.step(parallel.suggest())
    assert has_rested
    assert all(truncations.values())
    assert parallel.state_space.contains(parallel.state())


def test_an_agent_foresees_its_own_reward_given_the_others(parallel):
    _, before = parallel.reset(seed=8)
    actions = dict.fromkeys(parallel.deciding, "switch")
    _, rewards, _, _, after = parallel.step(actions)
    agent = next(iter(actions))
    parallel.reset(seed=8)
    costs = parallel.what_if(after[agent]["time"] - before[agent]["time"], actions=actions)
    assert {name: -own[1] for name, own in costs.items()} == {
        name: rewards[name] for name in actions
    }
    assert len(set(rewards.values())) > 1


def test_bad_calls_are_explained_and_harm_nothing(by_turns, parallel):
    expected = play(by_turns, 9)
    with pytest.raises(greenfork.GreenforkError, match="Call reset"):
        by_turns.step(0)

    def misuse():
        for action in [-1, 99, 0.5, None, "extend", [0]]:
            with pytest.raises(ValueError, match="has no action"):
                by_turns.step(action)
        with pytest.raises(greenfork.GreenforkError, match="horizon must be above 0"):
            by_turns.what_if(0)
        with pytest.raises(greenfork.GreenforkError, match="Only a whole episode"):
            by_turns.record("early")

    assert play(by_turns, 9, misuse) == expected
    parallel.reset(seed=9)
    with pytest.raises(ValueError, match="decide now, and have no action"):
        parallel.step({})
    with pytest.raises(ValueError, match="There is no agent 'nobody'"):
        parallel.step({"nobody": 0})


def test_bad_options_are_explained(below):
    before = below()
    with pytest.raises(TypeError, match="Did you mean max_red"):
        greenfork.make("junction", maxred=60)
    with pytest.raises(ValueError, match=r"only finite numbers.*'duration': inf"):
        greenfork.make("junction", duration=float("inf"))
    with pytest.raises(
        greenfork.GreenforkError, match=r"max_red.*reward|reward.*max_red"
    ) as raised:
        greenfork.make("junction", reward="delay@30", max_red=1)
    assert copy.deepcopy(raised.value).code == "bad-option"
    assert below() == before


def test_environments_run_side_by_side_in_forked_workers(by_turns, below):
    expected = [by_turns.reset(seed=seed)[0] for seed in (10, 11)]
    before = below()
    # Each worker inherits the open environment, and must start a process of its own for it.
    envs = gymnasium.vector.AsyncVectorEnv([lambda: Unclosed(by_turns)] * 2, context="fork")
    assert np.array_equal(envs.reset(seed=10)[0], expected)
    envs.step([0, 1])
    envs.close()
    assert by_turns.situation()["time"] > 0
    assert below() == before


class Unclosed(gymnasium.Wrapper):
    def close(self):
        pass
