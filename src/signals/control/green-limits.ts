import { refuse } from '../../base/errors.ts';
import { type ExplainedGreen, type ExplainedPlan, withCrossingMin } from './plan.ts';

const LONGEST_GREEN = 86_400;

/** A user's limits for some greens, in seconds. */
export interface GreenLimit {
  /** As it was written. */
  readonly text: string;
  /** `SIGNAL` or `SIGNAL:PHASE`. Only the signals' own ids can tell which, as an id may hold a colon. */
  readonly target: string;
  readonly min: number | undefined;
  readonly max: number | undefined;
}

/** Reads `[SIGNAL[:PHASE]=][MIN]..[MAX]`, or gives `undefined`. */
export function parseGreenLimit(text: string): GreenLimit | undefined {
  const match = /^(?:(.+)=)?(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?$/s.exec(text);
  const [min, max] = [match?.[2], match?.[3]].map((n) => (n === undefined ? n : Number(n)));
  const given = [min, max].filter((seconds) => seconds !== undefined);
  const isValid = given.length > 0 && given.every((s) => s >= 0.1 && s <= LONGEST_GREEN);
  return isValid ? { text, target: match?.[1] ?? '*', min, max } : undefined;
}

/** Whether `id` fits a pattern in which `*` stands for any text. */
function fits(id: string, pattern: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return id === pattern;
  let from = first.length;
  for (const part of middle) {
    const found = id.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return id.startsWith(first) && id.slice(from).endsWith(last);
}

/** The signals among `ids` that a limit names, and its phase if it has one. A real id is never a pattern. */
export function targetOf(
  { target }: GreenLimit,
  ids: readonly string[],
): { signals: string[]; phase: number | undefined } {
  const split = ids.includes(target) ? undefined : /^(.+):(\d+|\*)$/s.exec(target);
  const [, pattern = target, phase = '*'] = split ?? [];
  return {
    signals: ids.includes(pattern) ? [pattern] : ids.filter((id) => fits(id, pattern)),
    phase: phase === '*' ? undefined : Number(phase),
  };
}

function limited(
  green: ExplainedGreen,
  name: string,
  limits: readonly GreenLimit[],
): ExplainedGreen {
  const userMin = limits.findLast(({ min }) => min !== undefined)?.min;
  const userMax = limits.findLast(({ max }) => max !== undefined)?.max;
  const min = userMin ?? Math.min(green.min, userMax ?? Infinity);
  const max = userMax ?? Math.max(green.max, min);
  if (min > max)
    refuse(
      `--green-limits gives ${name} a minimum of ${min} s, above its maximum of ${max} s. Lower the one or raise the other.`,
    );
  const minSource = userMin === undefined && min === green.min ? green.minSource : 'user';
  const maxSource = userMax === undefined && max === green.max ? green.maxSource : 'user';
  return withCrossingMin({ ...green, min, max, minSource, maxSource });
}

/**
 * A later limit overrides an earlier one, and any of them the plan's own, but for a crossing's time.
 * `ids` are those of all signals.
 */
export function withLimits(
  plan: ExplainedPlan,
  limits: readonly GreenLimit[],
  ids: readonly string[],
): ExplainedPlan {
  const signalLimits = limits
    .map((limit) => ({ ...limit, ...targetOf(limit, ids) }))
    .filter(({ signals }) => signals.includes(plan.id));
  const greens = plan.greens.map((green, index) =>
    limited(
      green,
      `phase ${index} of ${plan.id}`,
      signalLimits.filter(({ phase = index }) => phase === index),
    ),
  );
  return { ...plan, greens };
}
