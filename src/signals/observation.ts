import type { LinkObservation, SignalPlan } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { hasGreen } from './plan.ts';
import type { Controller, Rules } from './rules.ts';

/** Where the near and the middle band end, in metres from the stop line. */
const NEAR_METRES = 40;
const MID_METRES = 100;

/** The present state of one signal and its approaches. */
export interface Observation {
  readonly rules: Rules;
  readonly plan: SignalPlan;
  readonly phase: number;
  /** Seconds since this green began. */
  readonly elapsed: number;
  readonly links: LinkObservation;
}

export interface Traffic {
  readonly vehicles: readonly { link: number; lane: string; distance: number; halted: boolean }[];
  readonly exitOccupancy: readonly number[];
}

function bandOf(distance: number): 'near' | 'mid' | 'far' {
  if (distance <= NEAR_METRES) return 'near';
  return distance <= MID_METRES ? 'mid' : 'far';
}

export function observe(controller: Controller, traffic: Traffic, nowMs: number): Observation {
  const { rules, plan, green, lights } = controller;
  const zeros = (): number[] => controller.lastGreenMs.map(() => 0);
  const links: LinkObservation = {
    halted_near: zeros(),
    halted_mid: zeros(),
    halted_far: zeros(),
    moving_near: zeros(),
    moving_mid: zeros(),
    moving_far: zeros(),
    blocked: zeros(),
    downstream_occupancy: zeros().map((_, link) => traffic.exitOccupancy[link] ?? 0),
    seconds_since_green: controller.lastGreenMs.map((lastMs, link) =>
      hasGreen(lights, link) ? 0 : (nowMs - lastMs) / 1000,
    ),
  };
  const firstRedInLane = new Map<string, number>();
  for (const { link, lane, distance } of traffic.vehicles) {
    if (hasGreen(lights, link)) continue;
    firstRedInLane.set(lane, Math.min(distance, firstRedInLane.get(lane) ?? Infinity));
  }
  for (const { link, lane, distance, halted } of traffic.vehicles) {
    const counts = links[`${halted ? 'halted' : 'moving'}_${bandOf(distance)}`];
    counts[link] = at(counts, link) + 1;
    if (hasGreen(lights, link) && distance > (firstRedInLane.get(lane) ?? Infinity)) {
      links.blocked[link] = at(links.blocked, link) + 1;
    }
  }
  const elapsed = (nowMs - controller.sinceMs) / 1000;
  return { rules, plan, phase: green, elapsed, links };
}

/** A link's vehicles: halted near, mid and far, then moving near, mid and far. */
export function countsOf(links: LinkObservation, link: number): number[] {
  const { halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far } = links;
  return [halted_near, halted_mid, halted_far, moving_near, moving_mid, moving_far].map((counts) =>
    at(counts, link),
  );
}
