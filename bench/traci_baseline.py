"""The usual way to label both actions: TraCI, with saveState and loadState around each branch.

It does the same job as Greenfork: the same rules and greedy policy, and both actions' time lost
over the horizon. It reads traffic through subscriptions, which is TraCI's fast way.

Usage: traci_baseline.py SUMO CONFIG WARMUP DURATION HORIZON GREENS_JSON
Prints {"rows": ..., "seconds": ...}. It controls one signal.
"""

import json
import os
import sys
import tempfile
import time

import traci
import traci.constants as tc

EXTENSION = 5
READ_EACH_STEP = (tc.VAR_TIMELOSS,)


class Junction:
    def __init__(self, greens):
        self.greens = greens
        self.signal = traci.trafficlight.getIDList()[0]
        self.centre = traci.junction.getIDList()[0]
        self.green, self.elapsed, self.lost = 0, 0, 0.0
        self.lost_by_vehicle = {}
        self.subscribe()

    def subscribe(self):
        traci.junction.subscribeContext(self.centre, tc.CMD_GET_VEHICLE_VARIABLE, 1e6, READ_EACH_STEP)
        traci.simulation.subscribe((tc.VAR_TIME, tc.VAR_PENDING_VEHICLES))

    def now(self):
        return traci.simulation.getSubscriptionResults()[tc.VAR_TIME]

    def show(self, state, seconds, until):
        traci.trafficlight.setRedYellowGreenState(self.signal, state)
        for _ in range(int(min(seconds, until - self.now()))):
            traci.simulationStep()
            seen = traci.junction.getContextSubscriptionResults(self.centre) or {}
            latest = {vehicle: values[tc.VAR_TIMELOSS] for vehicle, values in seen.items()}
            self.lost += sum(lost - self.lost_by_vehicle.get(v, 0) for v, lost in latest.items())
            self.lost += len(traci.simulation.getSubscriptionResults()[tc.VAR_PENDING_VEHICLES])
            self.lost_by_vehicle = latest

    def greedy_extends(self):
        state = self.greens[self.green]["state"]
        following = self.greens[(self.green + 1) % len(self.greens)]["state"]
        others_wait = False
        for vehicle in self.lost_by_vehicle:
            ahead = traci.vehicle.getNextTLS(vehicle)
            if not ahead or ahead[0][2] > 200:
                continue
            _, link, distance, _ = ahead[0]
            halted = traci.vehicle.getSpeed(vehicle) < 0.1
            if state[link] == "G" and following[link] not in "Ggs" and not halted and distance <= 40:
                return True
            others_wait = others_wait or (state[link] != "G" and halted)
        return not others_wait

    def act(self, extend, until=float("inf")):
        """Applies an action, and runs to the next decision."""
        green = self.greens[self.green]
        if extend:
            seconds = min(EXTENSION, green["max"] - self.elapsed)
            self.show(green["state"], seconds, until)
            self.elapsed += seconds
            if self.elapsed < green["max"]:
                return
        for phase in green["clearance"]:
            self.show(phase["state"], phase["duration"], until)
        self.green = (self.green + 1) % len(self.greens)
        self.elapsed = self.greens[self.green]["min"]
        self.show(self.greens[self.green]["state"], self.elapsed, until)

    def label(self, horizon, state_file):
        saved = (self.green, self.elapsed, self.lost, self.lost_by_vehicle)
        traci.simulation.saveState(state_file)
        costs = []
        for extend in (True, False):
            until = self.now() + horizon
            self.act(extend, until)
            while self.now() < until:
                self.act(self.greedy_extends(), until)
            costs.append(self.lost - saved[2])
            traci.simulation.loadState(state_file)
            self.subscribe()
            self.green, self.elapsed, self.lost, self.lost_by_vehicle = saved
        return costs


def main(sumo, config, warmup, duration, horizon, greens):
    started = time.perf_counter()
    options = ["--route-steps", "0", "--time-to-teleport", "-1", "--xml-validation", "never"]
    traci.start([sumo, "-c", config, "--no-step-log", "--no-warnings", *options], stdout=sys.stderr)
    junction = Junction(json.loads(greens))
    record_from = junction.now() + float(warmup)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        while junction.now() < record_from + float(duration):
            if junction.now() >= record_from:
                rows.append(junction.label(float(horizon), os.path.join(folder, "state.xml")))
            junction.act(junction.greedy_extends())
    traci.close()
    print(json.dumps({"rows": len(rows), "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
