import { clamp, mapValues, range } from 'es-toolkit';
import type { Green, SignalPlan } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import type { RunSettings } from '../../sumo/scenario/stage.ts';
import { elementsToLoad, type TimingPlan } from '../../sumo/scenario/timing-plan.ts';
import { element, type XmlElement } from '../../sumo/scenario/xml.ts';
import { hasGreen } from '../control/lights.ts';
import type { Policy } from '../control/policy.ts';

/** Baselines outside the rules, which are no `Policy`: the scenario's own programs, adaptive ones, and any plan. */
export const SUMO_CONTROLS = ['fixed', 'actuated', 'delay-based'] as const;
export type SumoControl = (typeof SUMO_CONTROLS)[number] | TimingPlan;

export function isPolicy(control: Policy | SumoControl): control is Policy {
  return typeof control !== 'string' && 'decide' in control;
}

/**
 * SUMO's type and settings for each, in seconds and metres. Without `jam-threshold`, a vehicle that
 * stands on a loop holds its green to the maximum. Loops further from the stop line miss the end of a
 * short queue. `stretch` is the most that a green may last, as a multiple of its planned length.
 */
const ADAPTIVE = {
  actuated: {
    type: 'actuated',
    settings: { 'max-gap': 3, 'jam-threshold': 5, 'detector-gap': 0.5 },
    stretch: Infinity,
  },
  'delay-based': {
    type: 'delay_based',
    settings: { detectorRange: 100 },
    // It holds a green for as long as anybody on it is slow.
    stretch: 1.5,
  },
};

/** Unlike `element`, it does not round: a step may be shorter than a hundredth of a second. */
function phaseOf(values: Readonly<Record<string, string | number>>): XmlElement {
  return element('phase', mapValues(values, String));
}

/** In seconds, of any link that is ever served, if the greens last so long. */
function longestRed(greens: readonly Green[], lengths: readonly number[]): number {
  const phases = greens.flatMap(({ state, clearance }, green) => [
    { state, duration: at(lengths, green) },
    ...clearance,
  ]);
  let longest = 0;
  for (const link of range(at(phases, 0).state.length)) {
    if (!phases.some(({ state }) => hasGreen(state, link))) continue;
    let red = 0;
    for (const { state, duration } of [...phases, ...phases]) {
      red = hasGreen(state, link) ? 0 : red + duration;
      longest = Math.max(longest, red);
    }
  }
  return longest;
}

/** The largest multiple of the plan's own greens, up to `stretch`, that keeps to its limits. */
function maximumGreens({ greens, guards }: SignalPlan, stretch: number): number[] {
  const factors = [Infinity, ...range(40, 0, -1).map((tenths) => tenths / 10)];
  const tried = factors
    .filter((factor) => factor <= stretch)
    .map((factor) =>
      greens.map(({ duration, min, max }) => clamp(Math.floor(factor * duration) || 0, min, max)),
    );
  const fits = (lengths: number[]): boolean =>
    longestRed(greens, lengths) <= (guards?.max_red ?? Infinity);
  return tried.find(fits) ?? at(tried, tried.length - 1);
}

/** A plan's greens, limits and clearances under one of SUMO's adaptive controls, with its own detectors. */
function adaptiveProgram(plan: SignalPlan, control: keyof typeof ADAPTIVE): XmlElement {
  const { type, settings, stretch } = ADAPTIVE[control];
  const maximums = maximumGreens(plan, stretch);
  const phases = plan.greens.flatMap(({ state, duration, min, clearance }, green) => {
    const max = at(maximums, green);
    const planned = clamp(duration, min, max);
    return [
      phaseOf({ state, duration: planned, minDur: min, maxDur: max }),
      ...clearance.map(phaseOf),
    ];
  });
  return element('tlLogic', { id: plan.id, programID: `greenfork-${control}`, type }, [
    ...Object.entries(settings).map(([key, value]) => element('param', { key, value })),
    ...phases,
  ]);
}

/** The programs that SUMO has to load for a control, beside the scenario's own. */
export function programsFor(
  control: Policy | SumoControl,
  signals: readonly { readonly plan: SignalPlan }[],
): Pick<RunSettings, 'programs' | 'planName'> {
  if (control === 'fixed' || isPolicy(control)) return {};
  if (typeof control !== 'string')
    return { programs: elementsToLoad(control), planName: control.name };
  return { programs: signals.map(({ plan }) => adaptiveProgram(plan, control)) };
}

/** A plan's greens and clearances at their programmed lengths. */
export function staticProgram({ id, greens }: SignalPlan): XmlElement {
  const phases = greens.flatMap(({ state, duration, clearance }) => [
    phaseOf({ state, duration }),
    ...clearance.map(phaseOf),
  ]);
  return element('tlLogic', { id, programID: '0', type: 'static' }, phases);
}
