import type { SignalPlan } from '../../../schemas/signals.ts';
import type { XmlElement } from '../../sumo/scenario/xml.ts';

/** Baselines outside the rules, which are no `Policy`: the scenario's own programs, and actuated ones. */
export const SUMO_CONTROLS = ['fixed', 'actuated'] as const;
export type SumoControl = (typeof SUMO_CONTROLS)[number];

function phaseOf(values: Readonly<Record<string, string | number>>): XmlElement {
  const attributes = Object.entries(values).map(([name, value]) => [name, String(value)] as const);
  return { name: 'phase', attributes: Object.fromEntries(attributes), children: [] };
}

/** A plan's greens, limits and clearances under SUMO's gap-based control, with its default detectors. */
export function actuatedProgram({ id, greens }: SignalPlan): XmlElement {
  return {
    name: 'tlLogic',
    attributes: { id, programID: 'greenfork-actuated', type: 'actuated' },
    children: greens.flatMap(({ state, duration, min, max, clearance }) => [
      phaseOf({
        state,
        duration: Math.min(max, Math.max(min, duration)),
        minDur: min,
        maxDur: max,
      }),
      ...clearance.map(phaseOf),
    ]),
  };
}

/** A plan's greens and clearances at their programmed lengths. */
export function staticProgram({ id, greens }: SignalPlan): XmlElement {
  return {
    name: 'tlLogic',
    attributes: { id, programID: '0', type: 'static' },
    children: greens.flatMap(({ state, duration, clearance }) => [
      phaseOf({ state, duration }),
      ...clearance.map(phaseOf),
    ]),
  };
}
