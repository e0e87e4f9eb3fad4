import { range, sum } from 'es-toolkit';
import type { Green } from '../schemas/signals.ts';
import type { ProgramPhase } from '../src/signals/control/phase-cycle.ts';

/** SUMO's record of one signal in one step. */
export interface LightStep {
  readonly timeMs: number;
  readonly program: string;
  readonly state: string;
  /** The lights that the controller last asked for. */
  readonly told: string | undefined;
}

export interface AuditRules {
  /** The program as it is written. The audit reads it in its own way, and shares no code with plans. */
  readonly phases: readonly ProgramPhase[];
  /** The places in a state that control something, and the metres of those that are crossings. */
  readonly links: readonly { readonly index: number; readonly crossing?: number | undefined }[];
  readonly stepMs: number;
  /** The limits that the plan promises. They are checked on top of the program's. */
  readonly greens?: readonly Pick<Green, 'state' | 'min' | 'max'>[];
  /** The user has replaced the program's limits on greens. Clearances hold all the same. */
  readonly hasUserLimits?: boolean;
}

export interface Violation {
  readonly kind: 'self-advance' | 'order' | 'clearance' | 'min-green' | 'max-green';
  /** Simulated seconds. */
  readonly time: number;
  readonly detail: string;
}

interface Stretch {
  readonly state: string;
  readonly fromMs: number;
  lengthMs: number;
}

/** The lights around a stretch, where the record has any. */
type Neighbours = Readonly<Record<'before' | 'after', string | undefined>>;

/** Phases in a row with the same lights, which the record cannot tell apart. */
type Chain = readonly number[];

const RANK: Record<string, number | undefined> = { G: 2, g: 1, s: 1 };
const rank = (state: string, link: number) => RANK[state[link]!] ?? 0;

function stretchesOf(record: readonly LightStep[], stepMs: number) {
  const stretches: Stretch[] = [];
  for (const { state, timeMs } of record) {
    if (stretches.at(-1)?.state !== state) stretches.push({ state, fromMs: timeMs, lengthMs: 0 });
    stretches.at(-1)!.lengthMs += stepMs;
  }
  return stretches;
}

function followers({ phases }: AuditRules, index: number) {
  const { next = -1, alternatives = [] } = phases[index]!;
  return [next, ...alternatives].map((to) => (to < 0 ? (index + 1) % phases.length : to));
}

function chainsFrom(rules: AuditRules, chain: Chain): Chain[] {
  const { state } = rules.phases[chain[0]!]!;
  return followers(rules, chain.at(-1)!).flatMap((to) => {
    if (rules.phases[to]!.state !== state) return [chain];
    return chain.includes(to) ? [] : chainsFrom(rules, [...chain, to]);
  });
}

/** Whether the phases warn, stop everyone, give a head start, or only hold back links that had green. */
function isClearance(
  { links }: AuditRules,
  parts: readonly ProgramPhase[],
  { before, after }: Neighbours,
) {
  const { state } = parts[0]!;
  const letters = links.map(({ index }) => state[index]).join('');
  if (/[yYu]/.test(letters) || !/[Gg]/.test(letters)) return true;
  const hasLimits = parts.some((part) => (part.minDuration ?? part.maxDuration) !== undefined);
  if (before === undefined || hasLimits) return false;
  const gains = (from: string, to: string) =>
    links.some(({ index }) => rank(to, index) > rank(from, index));
  const isHeadStart = after !== undefined && gains(state, after) && !gains(after, state);
  if (isHeadStart && parts.length === 1 && parts[0]!.duration < 5) return true;
  const peopleAreCrossing = links.some(
    ({ index, crossing }) => crossing && rank(before, index) > 0 && rank(state, index) === 0,
  );
  const releases = links.some(({ index }) => rank(before, index) === 0 && rank(state, index) > 0);
  if (peopleAreCrossing && !releases && !/[yYu]/.test(before)) return true;
  return !gains(before, state) && parts.every(({ duration }) => duration <= 10);
}

/** What is wrong with the length of a stretch, if it was these phases of the program. */
function lengthFault(
  rules: AuditRules,
  chain: Chain,
  { state, lengthMs }: Stretch,
  neighbours: Neighbours,
): Omit<Violation, 'time'> | undefined {
  const parts = chain.map((index) => rules.phases[index]!);
  const written = sum(parts.map(({ duration }) => duration));
  const isCut = neighbours.after === undefined;
  const isBelow = (seconds: number) => !isCut && lengthMs < Math.round(seconds * 1000);
  const fault = (kind: Violation['kind'], bound: number) => ({
    kind,
    detail: `${state} lasted ${lengthMs / 1000} s against ${bound} s`,
  });
  if (isClearance(rules, parts, neighbours)) {
    return isBelow(written) ? fault('clearance', written) : undefined;
  }
  const stated = (key: 'minDuration' | 'maxDuration') =>
    parts.some((part) => part[key]) ? sum(parts.map((p) => p[key] || p.duration)) : undefined;
  const served = rules.links.filter(({ index }) => rank(state, index) > 0);
  const walks = served.map(({ crossing = 0 }) => Math.min(written, Math.ceil(crossing / 1.2)));
  const ownMin = stated('minDuration') ?? Math.min(5, written, stated('maxDuration') ?? 5);
  const programMin = Math.max(ownMin, ...walks);
  const programMax = Math.max(programMin, stated('maxDuration') ?? 90);
  const planned = rules.greens?.filter((green) => green.state === state) ?? [];
  const min = Math.max(
    rules.hasUserLimits ? 0 : programMin,
    planned.length > 0 ? Math.min(...planned.map((green) => green.min)) : 0,
  );
  const max = Math.min(
    rules.hasUserLimits ? Infinity : programMax,
    planned.length > 0 ? Math.max(...planned.map((green) => green.max)) : Infinity,
  );
  if (isBelow(min)) return fault('min-green', min);
  // Lights change between steps, so a green may run on to the end of the step that holds its maximum.
  return lengthMs - rules.stepMs >= Math.round(max * 1000) ? fault('max-green', max) : undefined;
}

/**
 * Follows a signal's record through its program. Where the lights keep the program's order and each
 * phase its length, every link gets its yellow, all-red, red-yellow and minimum green.
 */
export function auditLights(record: readonly LightStep[], rules: AuditRules): Violation[] {
  const violations: Violation[] = [];
  const stray = record.find(({ program, state, told }) => program !== 'online' || state !== told);
  if (stray) {
    const detail = `SUMO showed ${stray.state} from program ${stray.program}, and was told ${stray.told}`;
    violations.push({ kind: 'self-advance', time: stray.timeMs / 1000, detail });
  }
  const stretches = stretchesOf(record, rules.stepMs);
  const everywhere = range(rules.phases.length);
  // The same lights may stand at several places in a program, so every place that fits is kept.
  let places = everywhere;
  for (const [turn, stretch] of stretches.entries()) {
    const time = stretch.fromMs / 1000;
    const before = stretches[turn - 1]?.state;
    const chainsAt = (starts: readonly number[]) =>
      [...new Set(starts)]
        .filter((index) => rules.phases[index]!.state === stretch.state)
        .flatMap((index) => chainsFrom(rules, [index]));
    let chains = chainsAt(places);
    if (chains.length === 0) {
      violations.push({ kind: 'order', time, detail: `${stretch.state} came after ${before}` });
      chains = chainsAt(everywhere);
    }
    const after = stretches[turn + 1]?.state;
    const faults = chains.map((chain) => lengthFault(rules, chain, stretch, { before, after }));
    const fitting = chains.filter((_, index) => !faults[index]);
    if (fitting.length === 0 && faults[0]) violations.push({ ...faults[0], time });
    const ends = (fitting.length > 0 ? fitting : chains).map((chain) => chain.at(-1)!);
    places = ends.length > 0 ? ends.flatMap((index) => followers(rules, index)) : everywhere;
  }
  return violations;
}
