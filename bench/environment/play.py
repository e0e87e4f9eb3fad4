"""Steps one environment through whole episodes, and prints how many steps took how long.

Usage: play.py greenfork|sumo-rl|sumo-rl-lean CONFIGURATION EPISODES

In both, a step is 5 simulated seconds of all the signals, with 2 s of yellow at a change. Each
signal goes round its greens. Resets are timed, and making the environment is not.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

INTERVAL = 5
YELLOW = 2
STEPS_PER_GREEN = 4


def actions_at(step: int, greens: dict[str, int]) -> dict[str, int]:
    return {signal: step // STEPS_PER_GREEN % count for signal, count in greens.items()}


class Greenfork:
    def __init__(self, configuration: Path) -> None:
        import greenfork

        self.env = greenfork.parallel_env(
            configuration, rules="free", interval=INTERVAL, yellow=YELLOW, warmup=0
        )
        self.greens = {signal: len(names) for signal, names in self.env.action_names.items()}

    def play(self, seed: int) -> int:
        self.env.reset(seed=seed)
        steps = 0
        while self.env.agents:
            self.env.step(actions_at(steps, self.greens))
            steps += 1
        return steps


class SumoRl:
    def __init__(self, configuration: Path, with_info: bool) -> None:
        from sumo_rl import SumoEnvironment

        options = {
            each.tag: each.get("value", "") for each in ElementTree.parse(configuration).iter()
        }
        begin, end = int(options["begin"]), int(options["end"])
        self.env: Any = SumoEnvironment(
            str(configuration.with_name(options["net-file"])),
            str(configuration.with_name(options["route-files"])),
            begin_time=begin,
            num_seconds=end - begin,
            delta_time=INTERVAL,
            yellow_time=YELLOW,
            sumo_warnings=False,
            additional_sumo_cmd="--no-step-log",
            add_system_info=with_info,
            add_per_agent_info=with_info,
        )
        self.greens = {signal: self.env.action_spaces(signal).n for signal in self.env.ts_ids}

    def play(self, seed: int) -> int:
        self.env.reset(seed=seed)
        steps = 1
        while not self.env.step(actions_at(steps - 1, self.greens))[2]["__all__"]:
            steps += 1
        return steps


def main() -> None:
    name, configuration, episodes = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    player: Greenfork | SumoRl
    if name == "greenfork":
        player = Greenfork(configuration)
    else:
        player = SumoRl(configuration, with_info=name == "sumo-rl")
    started = time.perf_counter()
    steps = sum(player.play(seed) for seed in range(episodes))
    seconds = time.perf_counter() - started
    player.env.close()
    print(json.dumps({"steps": steps, "seconds": seconds}))


main()
