/** The measures of each approach in one run. */
import { bisectLeft, bisectRight, group, greatest, max, quantile } from 'd3-array';
import { sumBy, uniq } from 'es-toolkit';
import type { LightSpan } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { Span } from '../../sumo/scenario/demand.ts';
import type { LightsRecord } from '../../sumo/simulator/lights-record.ts';
import type { Followed, Passage } from './follower.ts';
import { greensIn, lightSpans } from './lights.ts';
import type { Streets } from './streets.ts';

/** Vehicles, and the seconds that they lost. */
export interface Counts {
  /** Those that came within the signal's reach, and of them those that crossed the stop line. */
  readonly came: number;
  readonly crossed: number;
  readonly lost: number;
}

export interface ApproachMeasures extends Counts {
  /** The same for its signal, at which a vehicle counts once however many stop lines it crosses. */
  readonly forSignal: Counts;
  /** Those that joined the queue or crossed, and of them those that did the first of these on green. */
  readonly arrivals: number;
  readonly arrivalsOnGreen: number;
  readonly queueMetres: number;
  readonly queueVehicles: number;
  readonly greens: number;
  readonly failedGreens: number;
}

/** The traffic of one movement, and its lights. */
interface Stream {
  readonly passages: readonly Passage[];
  readonly spans: readonly LightSpan[];
  readonly greens: readonly Span[];
}

function countsOf(passages: readonly Passage[]): Counts {
  return {
    came: passages.length,
    crossed: passages.filter(({ crossed }) => crossed !== undefined).length,
    lost: sumBy(passages, ({ lostDriving, lostWaiting }) => lostDriving + lostWaiting),
  };
}

function lightsOnArrival({ passages, spans }: Stream): (LightSpan['light'] | undefined)[] {
  const begins = spans.map(({ begin }) => begin);
  return passages
    .flatMap(({ queued, crossed }) => queued ?? crossed ?? [])
    .map((time) => spans[bisectRight(begins, time) - 1]?.light);
}

/** Those that ended with a vehicle before the stop line that had been queued when they began. */
function failedGreensOf({ passages, greens }: Stream): Span[] {
  const begins = greens.map(({ begin }) => begin);
  const ends = greens.map(({ end }) => end);
  return passages.flatMap(({ queued, crossed = Infinity }) =>
    queued === undefined
      ? []
      : greens.slice(bisectRight(begins, queued), bisectRight(ends, crossed)),
  );
}

/** The cycles, which end at `ends`, in which the green of any movement failed. */
function countFailures(streams: readonly Stream[], ends: readonly number[]): number {
  const cycles = streams.flatMap(failedGreensOf).map(({ end }) => bisectLeft(ends, end));
  return uniq(cycles).filter((cycle) => cycle < ends.length).length;
}

/** Of the most in each cycle. `cuts` are the frames at which cycles begin. */
function percentile95(byFrame: readonly number[], cuts: readonly number[]): number {
  const cycles = [0, ...cuts].map((cut, index) => byFrame.slice(cut, cuts[index]));
  return quantile(cycles, 0.95, (cycle) => max(cycle)) ?? 0;
}

/** In the order of `streets.approaches`. */
export function measureApproaches(
  { approaches }: Streets,
  { times, queues, passages }: Followed,
  lights: LightsRecord,
  run: Span,
): ApproachMeasures[] {
  const byApproach = group(passages, ({ movement }) => movement.approach);
  return approaches.map(({ signal }, index) => {
    const onApproach = byApproach.get(index) ?? [];
    const streams = [...group(onApproach, ({ movement }) => movement)].map(
      ([movement, passages]) => {
        const spans = lightSpans(lights.get(signal) ?? [], movement, run);
        return { passages, spans, greens: greensIn(spans) };
      },
    );
    // A queue is longest soon after its green has begun, so a cycle goes from red to red.
    const cycling = streams.filter(({ greens }) => greens.length > 0);
    const busiest = greatest(cycling, (stream) => stream.passages.length);
    const ends = (busiest?.greens ?? []).map(({ end }) => end);
    const cuts = ends.map((end) => bisectLeft(times, end));
    const counts = countsOf(onApproach);
    const arrivals = streams.flatMap(lightsOnArrival);
    return {
      ...counts,
      forSignal: { ...countsOf(onApproach.filter(({ isRepeat }) => !isRepeat)), lost: counts.lost },
      arrivals: arrivals.length,
      arrivalsOnGreen: arrivals.filter((light) => light === 'green').length,
      queueMetres: percentile95(at(queues, index).lengths, cuts),
      queueVehicles: percentile95(at(queues, index).vehicles, cuts),
      greens: ends.length,
      failedGreens: countFailures(streams, ends),
    };
  });
}
