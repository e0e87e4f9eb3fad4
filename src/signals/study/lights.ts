/** What a signal showed to a movement. */
import type { LightSpan, Playback } from '../../../schemas/studies.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import type { LightsRecord } from '../../sumo/simulator/lights-record.ts';
import { hasGreen } from '../control/lights.ts';
import type { Movement } from './streets.ts';

type Changes = NonNullable<ReturnType<LightsRecord['get']>>;

/** The best that any of some links has. */
export function lightOf(state: string, links: readonly number[]): LightSpan['light'] {
  if (links.some((link) => hasGreen(state, link))) return 'green';
  return links.some((link) => state[link] === 'y' || state[link] === 'Y') ? 'yellow' : 'red';
}

/** Without gaps, and each of another light than the one before. */
export function lightSpans(changes: Changes, { links }: Movement, within: Span): LightSpan[] {
  const spans: LightSpan[] = [];
  for (const [index, { time, state }] of changes.entries()) {
    const begin = Math.max(time, within.begin);
    const end = Math.min(changes[index + 1]?.time ?? Infinity, within.end);
    if (begin >= end) continue;
    const light = lightOf(state, links);
    const last = spans.at(-1);
    if (last?.light === light) last.end = end;
    else spans.push({ begin, end, light });
  }
  return spans;
}

/** From each start of green to the red that follows it. One that the run cut short is left out. */
export function greensIn(spans: readonly LightSpan[]): Span[] {
  const greens: Span[] = [];
  let begin: number | undefined;
  for (const span of spans) {
    if (span.light === 'green') begin ??= span.begin;
    if (span.light !== 'red' || begin === undefined) continue;
    greens.push({ begin, end: span.begin });
    begin = undefined;
  }
  return greens;
}

export function packLights(signal: string, changes: Changes): Playback['lights'][number] {
  const states = [...new Set(changes.map(({ state }) => state))];
  return {
    signal,
    states,
    times: changes.map(({ time }) => time),
    shown: changes.map(({ state }) => states.indexOf(state)),
  };
}

export function unpackLights({ lights }: Playback, signal: string): Changes {
  const signalLights = lights.find((one) => one.signal === signal);
  return (signalLights?.times ?? []).map((time, index) => ({
    time,
    state: signalLights?.states[signalLights.shown[index] ?? 0] ?? '',
  }));
}
