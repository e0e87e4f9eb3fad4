/**
 * What a user's own code is told at a decision. It is plain JSON data, the same in every language,
 * in a simulation and offline. Its lists are named as the columns of `decisions` are.
 */
import { range } from 'es-toolkit';
import { FEATURE_COUNT, featuresOf } from './features.ts';
import { paceOf } from './free-rules.ts';
import type { Observation } from './observation.ts';
import type { Situation } from './policy.ts';

/** `extend` or `switch` under `cycle` rules. Under `free` rules it names a green by its index. */
export type PublicAction = 'extend' | 'switch' | `phase-${number}`;

export interface PublicPhase {
  /** One of SUMO's letters for each link: `G` has right of way, `g` must yield, and `r` is red. */
  readonly state: string;
  /** Seconds, as the signal's own program has it. */
  readonly duration: number;
}

export interface PublicGreen extends PublicPhase {
  /** The fewest seconds that it lasts under `cycle` rules. */
  readonly min: number;
  /** The most seconds that it lasts under `cycle` rules. */
  readonly max: number;
  /** The yellow and all-red phases that follow it under `cycle` rules. */
  readonly clearance: readonly PublicPhase[];
}

/** An induction loop. */
export interface PublicLoop {
  /** SUMO's id of the lane that it lies on. */
  readonly lane: string;
  /** Metres from the start of that lane. */
  readonly position: number;
  /** Metres to the stop line. */
  readonly distance: number;
  /** SUMO's id of the lane that ends at that stop line. */
  readonly stop_lane: string;
  /** The first link that starts from `stop_lane`. */
  readonly link: number;
}

/** What never changes about a signal in a run. */
export interface PublicPlan {
  /** In the order of the signal's own program. */
  readonly greens: readonly PublicGreen[];
  /** Under `free` rules: the seconds between decisions, and those that a change spends in yellow. Else null. */
  readonly pace: { readonly interval: number; readonly yellow: number } | null;
  /** The guards take a decision away before anybody has red for more seconds than this. Null without guards. */
  readonly max_red: number | null;
  /** By link, the metres of road for its queue, up to 200. Null in rows of Greenfork 0.1.0. */
  readonly storage: readonly number[] | null;
  /** The links of turns that yield in some greens and are protected in others, with little road to queue on. */
  readonly cramped: readonly number[];
  /** The induction loops before its stop lines. */
  readonly loops: readonly PublicLoop[];
}

/** Each list has one entry for each link, which is one letter of a phase's `state`. */
export interface PublicLinks {
  /** Halted vehicles within 40 m of the stop line. */
  readonly halted_near: readonly number[];
  /** Halted vehicles from 40 to 100 m. */
  readonly halted_mid: readonly number[];
  /** Halted vehicles from 100 to 200 m. */
  readonly halted_far: readonly number[];
  /** Moving vehicles within 40 m. */
  readonly moving_near: readonly number[];
  /** Moving vehicles from 40 to 100 m. */
  readonly moving_mid: readonly number[];
  /** Moving vehicles from 100 to 200 m. */
  readonly moving_far: readonly number[];
  /** Vehicles that have green, but are in a lane behind one that has red. */
  readonly blocked: readonly number[];
  /** The covered share of the lane that the link leads to, from 0 to 1. */
  readonly downstream_occupancy: readonly number[];
  /** The vehicles at the link that its own take at the next signal within 400 m, as a mean. 0 without one. */
  readonly downstream_vehicles: readonly number[];
  /** The share of its vehicles that have red at that signal. */
  readonly downstream_red: readonly number[];
  /** Seconds. 0 while it has green. */
  readonly seconds_since_green: readonly number[];
  /** The number of the lane that it starts from. Links that share a lane share a number. */
  readonly lane: readonly number[];
  /** Vehicles that have passed the stop line and are still within the junction. */
  readonly inside: readonly number[];
  /** Those of them that are halted. */
  readonly inside_halted: readonly number[];
  /** People who stand at the link's crossing. */
  readonly pedestrians: readonly number[];
  /** Seconds for which anyone has stood there. */
  readonly pedestrians_waited: readonly number[];
}

/** Each list has one entry for each vehicle, from the nearest. */
interface PublicMotion {
  /** The link that it will take. */
  readonly link: readonly number[];
  /** Metres to the stop line. */
  readonly distance: readonly number[];
  /** Metres a second. */
  readonly speed: readonly number[];
}

/** The vehicles within 200 m whose next signal is this one. */
export interface PublicVehicles extends PublicMotion {
  /** The number of its lane. Lanes further back have numbers above those in `links.lane`. */
  readonly lane: readonly number[];
  /** Seconds halted near this signal so far. */
  readonly waited: readonly number[];
  /** SUMO's `vClass`, such as `passenger` or `bus`. */
  readonly class: readonly string[];
  /** The people whom SUMO simulates in it. Null where the scenario has no riders. */
  readonly riders: readonly number[] | null;
}

/** The vehicles within 200 m that have another signal to pass first. */
export interface PublicUpstream extends PublicMotion {
  /** Whether it has red at that signal. */
  readonly held: readonly boolean[];
}

/** Each list has one entry for each of `plan.loops`, or none where the run keeps no record of loops. */
export interface PublicLoops {
  /** Seconds for which it has been covered. */
  readonly presence: readonly number[];
  /** Seconds for which it has had no gap of 4 s. */
  readonly busy: readonly number[];
  /** How many seconds ago it counted each vehicle of the last 90 s. */
  readonly counted: readonly (readonly number[])[];
}

/** The present state of one signal and its approaches. */
export interface PublicObservation {
  readonly rules: 'cycle' | 'free';
  readonly plan: PublicPlan;
  /** The green that is showing, as an index into `plan.greens`. */
  readonly phase: number;
  /** Seconds since this green began. */
  readonly elapsed: number;
  readonly links: PublicLinks;
  readonly vehicles: PublicVehicles;
  readonly upstream: PublicUpstream;
  readonly loops: PublicLoops;
}

/** One decision of one signal. */
export interface PublicSituation {
  /** SUMO's id of the signal. */
  readonly signal: string;
  /** Simulated seconds. */
  readonly time: number;
  /** The run's seed. With `signal` and `time`, it seeds any random choice. */
  readonly seed: number;
  /** The answer must be one of these. */
  readonly actions: readonly PublicAction[];
  readonly observation: PublicObservation;
  /** The compact network's inputs: a row of 32-bit floats for each of `actions`. */
  readonly features: readonly (readonly number[])[];
}

/** A stored plan has null where a live one has nothing, and a live one has more than is stored. */
function publicPlan({ rules, plan }: Observation): PublicPlan {
  return {
    greens: plan.greens.map(({ state, duration, min, max, clearance }) => ({
      state,
      duration,
      min,
      max,
      clearance: clearance.map((phase) => ({ state: phase.state, duration: phase.duration })),
    })),
    pace: rules.name === 'free' ? paceOf(plan) : null,
    max_red: plan.guards?.max_red ?? null,
    storage: plan.storage ?? null,
    cramped: plan.cramped ?? [],
    loops: plan.loops ?? [],
  };
}

function featureRows(observation: Observation): number[][] {
  const all = featuresOf(observation);
  return range(0, all.length, FEATURE_COUNT).map((first) =>
    Array.from(all.subarray(first, first + FEATURE_COUNT)),
  );
}

/**
 * It shares its lists with `observation`, so code that might change them must get a copy. `features`
 * cost more than all the rest, and are computed when they are first read, as `JSON.stringify` does.
 */
export function publicSituation({ observation, time, seed }: Situation): PublicSituation {
  const { rules, plan, phase, elapsed, links, vehicles, upstream, loops } = observation;
  let features: number[][] | undefined;
  return {
    signal: plan.id,
    time,
    seed,
    actions: rules.actions(plan),
    observation: {
      rules: rules.name,
      plan: publicPlan(observation),
      phase,
      elapsed,
      links,
      vehicles,
      upstream,
      loops,
    },
    get features() {
      return (features ??= featureRows(observation));
    },
  };
}
