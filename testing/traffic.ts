import type { Traffic } from '../src/signals/control/observation.ts';
import { planOf } from '../src/signals/control/plan.ts';

/** Greens and yellows in turn, each of 3 s. */
export const planWith = (...states: string[]) =>
  planOf(
    's',
    states.map((state) => ({ state, duration: 3 })),
  )!;

/** It stands, or drives at 50 km/h, in its link's own lane unless another is named. */
export const car = (link: number, distance: number, halted: boolean, lane = `lane ${link}`) => ({
  link,
  distance,
  halted,
  lane,
  speed: halted ? 0 : 13.9,
  waitedMs: halted ? 4000 : 0,
  class: 'passenger',
  riders: 0,
});

export const trafficOf = (vehicles: Traffic['vehicles'], more: Partial<Traffic> = {}): Traffic => ({
  vehicles,
  upstream: [],
  exitOccupancy: [],
  inside: [],
  insideHalted: [],
  pedestrians: [],
  calledMs: [],
  loops: [],
  hasRiders: false,
  entryLanes: [0, 1, 2, 3, 4, 5].map((link) => `lane ${link}`),
  ...more,
});
