/**
 * Where two junctions are a few cars apart, the queue of a turn that must yield reaches back into the
 * other junction. It blocks the opposite turn there, whose queue blocks it in turn, for good.
 */
import type { SignalPlan } from '../../../schemas/signals.ts';
import { indexOfMax } from '../../base/collections.ts';
import { isProtected } from './lights.ts';

/** This many vehicles that are within so many metres of a cramped turn would overflow its road. */
const PLATOON = { vehicles: 4, metres: 100 };

export interface TurnTraffic {
  /** Those that have the signal before to pass first are `upstream`. */
  readonly vehicles: readonly { link: number; distance: number; halted: boolean }[];
  readonly upstream: readonly { link: number; distance: number }[];
  /** By link, the vehicles within the junction. */
  readonly inside: readonly number[];
  readonly insideHalted: readonly number[];
}

function isFilling(
  link: number,
  { vehicles, upstream, inside, insideHalted }: TurnTraffic,
): boolean {
  if (insideHalted[link] || vehicles.some((vehicle) => vehicle.link === link && vehicle.halted))
    return true;
  const coming = [...vehicles, ...upstream].filter(
    (vehicle) => vehicle.link === link && vehicle.distance <= PLATOON.metres,
  );
  return coming.length + (inside[link] ?? 0) >= PLATOON.vehicles;
}

/** The links of the cramped turns whose roads are filling. */
export function fillingTurns({ cramped }: SignalPlan, traffic: TurnTraffic): number[] {
  return (cramped ?? []).filter((link) => isFilling(link, traffic));
}

/** The green that protects the most of those, if `lights` leave any unprotected. */
export function relievingGreen(
  plan: SignalPlan,
  lights: string,
  traffic: TurnTraffic,
): number | undefined {
  const exposed = fillingTurns(plan, traffic).filter((link) => !isProtected(lights, link));
  if (exposed.length === 0) return undefined;
  return indexOfMax(
    plan.greens.map(({ state }) => exposed.filter((link) => isProtected(state, link)).length),
  );
}
