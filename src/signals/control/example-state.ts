import { range } from 'es-toolkit';
import type { RulesName } from '../../../schemas/signals.ts';
import { type Observation, observe } from './observation.ts';
import { promptOf } from './prompt.ts';
import { RULES } from './rule-sets.ts';
import type { View } from './view.ts';

/** A junction with a green for each of four lanes, where three vehicles wait for the second. */
export function exampleObservation(rules: RulesName): Observation {
  const greens = ['Grrr', 'rGrr', 'rrGr', 'rrrG'].map((state) => ({
    state,
    duration: 30,
    min: 5,
    max: 50,
    clearance: [{ state: state.replace('G', 'y'), duration: 3 }],
  }));
  const loops = [3, 80].map((distance) => ({
    lane: '1',
    position: 200 - distance,
    distance,
    stop_lane: '1',
    link: 1,
  }));
  const traffic = {
    vehicles: [1, 8, 15].map((distance) => ({
      link: 1,
      lane: '1',
      distance,
      speed: 0,
      halted: true,
      waitedMs: 10_000,
      class: 'passenger',
      riders: 0,
    })),
    upstream: [],
    inside: [],
    insideHalted: [],
    exitOccupancy: [],
    pedestrians: [],
    calledMs: [],
    loops: [
      { presenceMs: 11_000, busyMs: 11_000, countedMs: [11_000] },
      { presenceMs: 0, busyMs: 0, countedMs: [19_000, 18_000, 17_000] },
    ],
    hasRiders: false,
    entryLanes: range(greens.length).map(String),
  };
  const controller = RULES[rules].start({ id: 'example', greens, loops }, 0);
  return observe(controller, traffic, 20_000);
}

export function exampleState(view: View): string {
  return promptOf(exampleObservation(view.rules), view);
}
