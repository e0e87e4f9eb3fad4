import { range } from 'es-toolkit';
import { observe } from './observation.ts';
import { promptOf } from './prompt.ts';
import { RULES } from './rule-sets.ts';
import type { View } from './view.ts';

/** A junction with a green for each of four lanes, where three vehicles wait for the second. */
export function exampleState(view: View): string {
  const greens = ['Grrr', 'rGrr', 'rrGr', 'rrrG'].map((state) => ({
    state,
    duration: 30,
    min: 5,
    max: 50,
    clearance: [{ state: state.replace('G', 'y'), duration: 3 }],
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
    loops: [],
    hasRiders: false,
    entryLanes: range(greens.length).map(String),
  };
  const controller = RULES[view.rules].start({ id: 'example', greens }, 0);
  return promptOf(observe(controller, traffic, 20_000), view);
}
