/**
 * Checks SUMO's own record of a signal's lights for safety. It reads the program as it is written,
 * and shares no code with the rules, so that a fault of theirs cannot hide itself here.
 */
import { sumBy } from 'es-toolkit';
import type { Unsafe } from '../../../schemas/evaluations.ts';

/** Times are in seconds. */
export interface LightChange {
  readonly time: number;
  readonly state: string;
}

export interface AuditedSignal {
  readonly id: string;
  readonly program: readonly { readonly state: string; readonly duration: number }[];
  /** Their places in a state, and the metres of those that are crossings. */
  readonly links: readonly { readonly index: number; readonly crossing?: number | undefined }[];
  /** Each change of the lights, in order. */
  readonly record: readonly LightChange[];
  /** The times in which somebody waited for a link. */
  readonly calls: readonly { link: number; from: number; until: number }[];
}

/** What the user has asked for in place of the usual, in seconds. */
export interface Allowances {
  readonly maxRed?: number | undefined;
  readonly yellow?: number | undefined;
}

const USUAL_MAX_RED = 120;
const METRES_A_SECOND_ON_FOOT = 1.2;
const USUAL_YELLOW = 3;

/** The record rounds times. */
const TOLERANCE = 1e-3;

type Colour = 'go' | 'yellow' | 'stop sign' | 'red';

function colourOf(letter = 'r'): Colour {
  if ('GgOo'.includes(letter)) return 'go';
  if ('yY'.includes(letter)) return 'yellow';
  return letter === 's' ? 'stop sign' : 'red';
}

interface Period {
  readonly colour: Colour;
  readonly from: number;
  /** `Infinity` for the last. */
  until: number;
}

function periodsOf(record: readonly LightChange[], link: number): Period[] {
  const periods: Period[] = [];
  for (const { time, state } of record) {
    const colour = colourOf(state[link]);
    const last = periods.at(-1);
    if (last?.colour === colour) continue;
    if (last) last.until = time;
    periods.push({ colour, from: time, until: Infinity });
  }
  return periods;
}

/** Three cycles of the program, as SUMO would record them. */
function asRecord({ program }: AuditedSignal): LightChange[] {
  let time = 0;
  return [...program, ...program, ...program].map(({ state, duration }) => {
    time += duration;
    return { state, time: time - duration };
  });
}

/** A link's periods of one colour that begin in the second of those cycles. */
function programmed(signal: AuditedSignal, link: number, colour: Colour): Period[] {
  const record = asRecord(signal);
  const [begin = 0, end = 0] = [1, 2].map((cycles) => record[cycles * signal.program.length]?.time);
  return periodsOf(record, link).filter(
    (period) => period.colour === colour && period.from >= begin && period.from < end,
  );
}

const secondsOf = ({ from, until }: Period): number => until - from;

type Finding = Pick<Unsafe, 'kind' | 'time' | 'seconds'>;

function yellowFindings(periods: readonly Period[], needed: number): Finding[] {
  return periods.flatMap(({ colour, until: time }, place): Finding[] => {
    const next = periods[place + 1];
    if (colour !== 'go' || !next) return [];
    if (next.colour !== 'yellow') return [{ kind: 'no-yellow', time, seconds: 0 }];
    const seconds = next.until - next.from;
    const stops = periods[place + 2]?.colour !== 'go';
    return stops && seconds < needed - TOLERANCE ? [{ kind: 'short-yellow', time, seconds }] : [];
  });
}

/** A protected link may go straight to yielding only if its program has it do so. */
function yieldingFindings(signal: AuditedSignal, link: number): Finding[] {
  const dropsIn = (record: readonly LightChange[]): LightChange[] =>
    record.filter(({ state }, place) =>
      /^[GO][go]$/.test(`${record[place - 1]?.state[link] ?? ''}${state.charAt(link)}`),
    );
  if (dropsIn(asRecord(signal)).length > 0) return [];
  return dropsIn(signal.record).map(({ time }) => ({ kind: 'no-yellow', time, seconds: 0 }));
}

/** The first green may have begun before the record did. */
function crossingFindings(periods: readonly Period[], needed: number): Finding[] {
  return periods
    .slice(1)
    .filter(({ colour, from, until }) => colour === 'go' && until - from < needed - TOLERANCE)
    .map(({ from, until }) => ({ kind: 'short-crossing', time: from, seconds: until - from }));
}

/** The stretches in which a link was red while somebody waited for it. */
function waitsAtRed(periods: readonly Period[], calls: AuditedSignal['calls']): Finding[] {
  const reds = periods.filter(({ colour }) => colour === 'red');
  return calls.flatMap((call) =>
    reds
      .filter(({ from, until }) => from < call.until && until > call.from)
      .map(({ from, until }): Finding => {
        const time = Math.max(from, call.from);
        return { kind: 'long-red', time, seconds: Math.min(until, call.until) - time };
      }),
  );
}

/** The time to walk a crossing, or the program's own green where that and what follows it are enough. */
function walkNeeded(signal: AuditedSignal, link: number, metres: number): number {
  const toWalk = metres / METRES_A_SECOND_ON_FOOT;
  const greens = programmed(signal, link, 'go');
  const releases = signal.links.flatMap(({ index }) =>
    periodsOf(asRecord(signal), index).filter(({ colour }) => colour === 'go'),
  );
  const isEnough = ({ from, until }: Period): boolean =>
    !releases.some((release) => release.from >= until && release.from < from + toWalk);
  const isTrusted = greens.length > 1 || greens.every(isEnough);
  return isTrusted ? Math.min(toWalk, ...greens.map(secondsOf)) : toWalk;
}

/** Each kind of fault of each link, at its first time, and the longest red with somebody waiting. */
export function audit(
  signal: AuditedSignal,
  { maxRed, yellow }: Allowances = {},
): { unsafe: Unsafe[]; longestRed: number } {
  const cycle = sumBy(signal.program, ({ duration }) => duration);
  const redLimit = maxRed ?? Math.max(USUAL_MAX_RED, cycle);
  const unsafe: Unsafe[] = [];
  let longestRed = 0;
  for (const link of new Set(signal.links.map(({ index }) => index))) {
    const lengths = signal.links
      .filter(({ index }) => index === link)
      .map((signalLink) => signalLink.crossing);
    const periods = periodsOf(signal.record, link);
    const calls = signal.calls.filter((call) => call.link === link);
    const waits = waitsAtRed(periods, calls);
    longestRed = waits.reduce((most, { seconds }) => Math.max(most, seconds), longestRed);
    const ownYellows = programmed(signal, link, 'yellow').map(secondsOf);
    const yellowNeeded = yellow ?? (ownYellows.length > 0 ? Math.min(...ownYellows) : USUAL_YELLOW);
    const findings = [
      ...(lengths.includes(undefined)
        ? [...yellowFindings(periods, yellowNeeded), ...yieldingFindings(signal, link)]
        : []),
      ...lengths.flatMap((metres) =>
        metres ? crossingFindings(periods, walkNeeded(signal, link, metres)) : [],
      ),
      ...waits.filter(({ seconds }) => seconds > redLimit + TOLERANCE),
    ];
    for (const kind of new Set(findings.map((finding) => finding.kind))) {
      const ofKind = findings.filter((finding) => finding.kind === kind);
      const [first] = ofKind.sort((a, b) => a.time - b.time);
      if (first) unsafe.push({ signal: signal.id, link, ...first, count: ofKind.length });
    }
  }
  return { unsafe, longestRed };
}
