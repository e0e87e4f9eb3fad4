"""Steps sumo-rl's environment, as it comes, through a list of actions. Usage: peer.py NETWORK ROUTES PLAY"""

import json
import sys
import time

from sumo_rl import SumoEnvironment

network, routes, play_path = sys.argv[1:]
with open(play_path, encoding="utf-8") as file:
    play = json.load(file)

environment = SumoEnvironment(network, routes, sumo_seed=play["seed"], sumo_warnings=False)
started = time.perf_counter()
environment.reset()
for actions in play["actions"]:
    environment.step(dict(zip(play["signals"], actions, strict=True)))
seconds = time.perf_counter() - started
environment.close()
print(json.dumps({"steps": len(play["actions"]), "seconds": seconds}))
