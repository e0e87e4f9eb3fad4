import * as Plot from '@observablehq/plot';
import { extent } from 'd3-array';
import { clamp } from 'es-toolkit';
import type { LightSpan, Progression } from '../../../../schemas/studies.ts';
import { at } from '../../../base/collections.ts';
import { clockName } from '../../../base/format.ts';
import type { TimeSpace } from '../../study/figures.ts';
import { svg } from '../dom.ts';
import { type Drawing, plotted } from '../picture.ts';
import { colour } from '../theme.ts';
import { paneGrid, paneWidth } from './panes.ts';
import type { Size } from './viewport.ts';

/** In pixels. */
const HEIGHT_OF_SIGNAL = 50;
const LEAST_HEIGHT = 205;
const MOST_HEIGHT = 440;
const AXIS_HEIGHT = 22;
const LABEL_HEIGHT = 13;
const LEAST_TICK_SPACING = 70;

/** Shown beyond the outer signals, for their queues. */
const UPSTREAM_METRES = 90;

const LIGHTS = ['green', 'yellow', 'red'] as const;

/** Red is a wall and green a thread, so that they differ without their colours. */
function lightLook(light: LightSpan['light']): Plot.MarkOptions {
  return { stroke: colour(light), strokeWidth: { green: 1.5, yellow: 4, red: 6 }[light] };
}

function vehicleLook(isBus: boolean): Plot.MarkOptions {
  return isBus
    ? { stroke: colour('series-1'), strokeWidth: 1.4 }
    : { stroke: colour('text'), strokeWidth: 0.7, strokeOpacity: 0.55 };
}

/** All as one line with gaps, which is far less for a browser to hold than a line each. */
function trajectoriesOf({ trajectories }: Progression, isBus: boolean): Plot.Markish {
  const points = trajectories
    .filter((trajectory) => trajectory.isBus === isBus)
    .flatMap(({ times, distances }) => [
      ...times.map((time, index) => [time, distances[index]]),
      [NaN, NaN],
    ]);
  return Plot.line(points, { ...vehicleLook(isBus), clip: true });
}

/** Rising values, of which those nearer than `gap` are moved apart, as far up as down. */
function spread(values: readonly number[], gap: number): number[] {
  const raised = (all: readonly number[]): number[] => {
    let last = -Infinity;
    return all.map((value) => (last = Math.max(value, last + gap)));
  };
  const mirrored = (all: readonly number[]): number[] => all.map((value) => -value).reverse();
  const lowered = mirrored(raised(mirrored(values)));
  return raised(values).map((value, index) => (value + at(lowered, index)) / 2);
}

function paneOf(figure: TimeSpace, progression: Progression, size: Size): Element {
  const { begin, end, ranks, directions } = figure;
  const { stopLines } = progression;
  const [first = 0, last = 1] = extent(
    directions.flat().flatMap((pane) => pane.stopLines.map(({ distance }) => distance)),
  );
  const margin = Math.max(UPSTREAM_METRES, 0.08 * (last - first));
  const metresInPixel = (last - first + 2 * margin) / (size.height - AXIS_HEIGHT);
  const labelPlaces = spread(
    stopLines.map(({ distance }) => distance),
    LABEL_HEIGHT * metresInPixel,
  );
  const minutes = Math.ceil(((end - begin) / 60) * (LEAST_TICK_SPACING / (size.width - 80)));
  const lights = LIGHTS.map((light) => {
    const spans = stopLines.flatMap(({ distance, lights: all }) =>
      all.filter((span) => span.light === light).map((span) => ({ ...span, distance })),
    );
    return Plot.ruleY(spans, {
      y: 'distance',
      x1: 'begin',
      x2: 'end',
      ...lightLook(light),
      clip: true,
    });
  });
  return plotted({
    ...size,
    marginTop: 2,
    marginLeft: 64,
    marginRight: 54,
    marginBottom: AXIS_HEIGHT,
    x: { domain: [begin, end], label: null },
    y: { domain: [first - margin, last + margin], label: null },
    marks: [
      Plot.frame({ fill: colour('map') }),
      Plot.axisX({ interval: 60 * minutes, tickFormat: (time: number) => clockName(time) }),
      Plot.axisY({
        anchor: 'right',
        ticks: 4,
        tickFormat: (metres: number) => `${metres} m`,
        tickSize: 3,
      }),
      Plot.text(stopLines, {
        y: labelPlaces,
        text: (_, index: number) => `Signal ${at(ranks, index)}`,
        frameAnchor: 'left',
        textAnchor: 'end',
        dx: -5,
      }),
      trajectoriesOf(progression, false),
      trajectoriesOf(progression, true),
      Plot.ruleY(stopLines, { y: 'distance', stroke: colour('map'), strokeWidth: 3 }),
      lights,
    ],
  });
}

export function timeSpace(figure: TimeSpace, width: number, isEmpty: boolean): Drawing {
  const all = figure.directions.flat();
  const across = figure.directions[0]?.length ?? 1;
  const widthOfPane = paneWidth(width, across);
  const height = Math.max(
    HEIGHT_OF_SIGNAL * (figure.ranks.length + 1),
    Math.round(widthOfPane / 2),
  );
  const size = { width: widthOfPane, height: clamp(height, LEAST_HEIGHT, MOST_HEIGHT) };
  const key = (label: string, look: Plot.MarkOptions): Drawing['keys'][number] => ({
    label,
    marks: Plot.ruleY([0.5], look),
  });
  const hasBuses = all.some(({ trajectories }) => trajectories.some(({ isBus }) => isBus));
  const panes = all.map((pane) => ({
    title: pane.title,
    picture: isEmpty ? svg('g') : paneOf(figure, pane, size),
  }));
  return {
    keys: [
      ...LIGHTS.map((light) => key(light, lightLook(light))),
      key('vehicle', vehicleLook(false)),
      ...(hasBuses ? [key('bus', vehicleLook(true))] : []),
    ],
    plot: paneGrid(panes, size, width, across),
  };
}
