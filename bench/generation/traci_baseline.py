"""The usual way to label both actions: TraCI, with saveState and loadState around each branch.

It does the same job as Greenfork: the same rules and greedy policy at every signal, and both
actions' time lost over the horizon. It reads traffic through subscriptions, which is TraCI's fast
way, and asks for a vehicle's next signal only when it is near one that has to decide.

Usage: traci_baseline.py SUMO CONFIG WARMUP DURATION HORIZON SIGNALS_JSON
Prints {"rows": ...}.
"""

import json
import math
import os
import sys
import tempfile
from collections import namedtuple

import traci
import traci.constants as tc

EXTENSION = 5
RANGE = 200
# A stop line is at most this far from the middle of its signal.
JUNCTION_RADIUS = 50

# `clearing` is the index of the clearance phase that shows, or None during the green.
Controller = namedtuple("Controller", "green clearing since due")


class City:
    def __init__(self, signals):
        self.greens = {s["plan"]["id"]: s["plan"]["greens"] for s in signals}
        self.places = {s["plan"]["id"]: (s["position"]["x"], s["position"]["y"]) for s in signals}
        self.centre = traci.junction.getIDList()[0]
        self.variables = [tc.VAR_TIMELOSS] + ([tc.VAR_POSITION] if len(signals) > 1 else [])
        self.lost, self.seen, self.shown = 0.0, {}, {}
        self.subscribe()
        self.now = traci.simulation.getTime()
        self.controllers = {
            signal: Controller(0, None, self.now, self.now + greens[0]["min"])
            for signal, greens in self.greens.items()
        }

    def subscribe(self):
        traci.junction.subscribeContext(
            self.centre, tc.CMD_GET_VEHICLE_VARIABLE, 1e6, self.variables
        )
        traci.simulation.subscribe((tc.VAR_TIME, tc.VAR_PENDING_VEHICLES))

    def step(self):
        for signal, (green, clearing, _, _) in self.controllers.items():
            phase = self.greens[signal][green]
            state = phase["state"] if clearing is None else phase["clearance"][clearing]["state"]
            if self.shown.get(signal) != state:
                traci.trafficlight.setRedYellowGreenState(signal, state)
                self.shown[signal] = state
        traci.simulationStep()
        seen = dict(traci.junction.getContextSubscriptionResults(self.centre) or {})
        for vehicle, values in seen.items():
            before = self.seen.get(vehicle)
            self.lost += values[tc.VAR_TIMELOSS] - (before[tc.VAR_TIMELOSS] if before else 0)
        simulation = traci.simulation.getSubscriptionResults()
        self.lost += len(simulation[tc.VAR_PENDING_VEHICLES])
        self.now, self.seen = simulation[tc.VAR_TIME], seen

    def greedy_extends(self, signal):
        greens, green = self.greens[signal], self.controllers[signal].green
        state, following = greens[green]["state"], greens[(green + 1) % len(greens)]["state"]
        place, others_wait = self.places[signal], False
        for vehicle, values in self.seen.items():
            if math.dist(values.get(tc.VAR_POSITION, place), place) > RANGE + JUNCTION_RADIUS:
                continue
            ahead = traci.vehicle.getNextTLS(vehicle)
            if not ahead or ahead[0][0] != signal or ahead[0][2] > RANGE:
                continue
            _, link, distance, _ = ahead[0]
            halted = traci.vehicle.getSpeed(vehicle) < 0.1
            if (
                state[link] == "G"
                and following[link] not in "Ggs"
                and not halted
                and distance <= 40
            ):
                return True
            others_wait = others_wait or (state[link] != "G" and halted)
        return not others_wait

    def act(self, signal, extend):
        green, clearing, since, _ = self.controllers[signal]
        greens = self.greens[signal]
        clearing = 0 if clearing is None else clearing + 1
        if extend:
            moved = (green, None, since, min(self.now + EXTENSION, since + greens[green]["max"]))
        elif clearing < len(greens[green]["clearance"]):
            moved = (
                green,
                clearing,
                self.now,
                self.now + greens[green]["clearance"][clearing]["duration"],
            )
        else:
            green = (green + 1) % len(greens)
            moved = (green, None, self.now, self.now + greens[green]["min"])
        self.controllers[signal] = Controller(*moved)

    def play(self, until, before_decision=lambda signal: None):
        while self.now < until:
            for signal, (green, clearing, since, due) in list(self.controllers.items()):
                if due > self.now:
                    continue
                has_choice = (
                    clearing is None and self.now < since + self.greens[signal][green]["max"]
                )
                if has_choice:
                    before_decision(signal)
                self.act(signal, has_choice and self.greedy_extends(signal))
            self.step()

    def label(self, signal, horizon, state_file):
        saved = (self.now, self.lost, self.seen)
        controllers = dict(self.controllers)
        traci.simulation.saveState(state_file)
        costs = []
        for extend in (True, False):
            self.act(signal, extend)
            self.play(self.now + horizon)
            costs.append(self.lost - saved[1])
            traci.simulation.loadState(state_file)
            self.subscribe()
            self.now, self.lost, self.seen = saved
            self.controllers, self.shown = dict(controllers), {}
        return costs


def main(sumo, config, warmup, duration, horizon, signals):
    options = ["--route-steps", "0", "--time-to-teleport", "-1", "--xml-validation", "never"]
    traci.start([sumo, "-c", config, "--no-step-log", "--no-warnings", *options], stdout=sys.stderr)
    city = City(json.loads(signals))
    city.play(city.now + float(warmup))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        state_file = os.path.join(folder, "state.xml")

        def label(signal):
            rows.append(city.label(signal, float(horizon), state_file))

        city.play(city.now + float(duration), label)
    traci.close()
    print(json.dumps({"rows": len(rows)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
