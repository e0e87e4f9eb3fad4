// The tables of signals and of approaches.
import { upperFirst } from 'es-toolkit';
import type { ApproachResult, Study, StudySignal } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { Row } from '../../base/json.ts';
import type { Panel } from '../page.ts';
import type { Cell, Comparison } from './figures.ts';
import { verdictOn } from './findings.ts';
import { dataOf } from './rows.ts';
import { decimalsOf, fixed, plain, policyName, sideOf, signalName, signalTitle } from './words.ts';

type Service = StudySignal['results'][number];

interface Measure<Result> {
  readonly label: string;
  readonly unit: string;
  /** From the results of the policies that are shown. */
  cell(results: readonly Result[]): Cell;
}

function measure<Result>(
  label: string,
  unit: string,
  text: (result: Result) => string,
): Measure<Result> {
  return { label, unit, cell: (results) => ({ values: results.map(text) }) };
}

const VOLUME = measure<Service>('Volume', 'veh/h', ({ volume }) => fixed(volume));
const DELAY = measure<Service>('Delay', 's/veh', ({ delay }) => fixed(delay, 1));
const LEVEL: Measure<Service> = {
  label: 'Level',
  unit: 'of service',
  cell: (results) => ({ values: results.map(({ level }) => level ?? '–'), areLevels: true }),
};

/** `most` is the largest in the table, and gives the scale of the bars, if there are any. */
function timeLost(most: number, hasBars: boolean): Measure<Service> {
  const decimals = Math.max(1, decimalsOf(most));
  return {
    label: 'Time lost',
    unit: 'veh-h',
    cell: (results) => ({
      values: results.map(({ lostHours }) => fixed(lostHours, decimals)),
      verdict: verdictOn(results[1]?.savedHours ?? null),
      ...(hasBars && { bars: results.map(({ lostHours }) => lostHours / (most || 1)) }),
    }),
  };
}

const AT_STOP_LINE = [
  measure<ApproachResult>('95% queue', 'm', ({ queueMetres }) => fixed(queueMetres)),
  measure<ApproachResult>('Arrivals on green', '%', ({ arrivalsOnGreen: share }) =>
    fixed(share === null ? null : 100 * share),
  ),
  measure<ApproachResult>('Failed greens', 'of cycles', ({ failedGreens, greens }) =>
    // A mean over seeds: a failure in one run of ten must not read as none.
    [fixed(failedGreens, failedGreens > 0 && failedGreens < 1 ? 1 : 0), fixed(greens)].join('/'),
  ),
];

function serviceRow(result: Service): Row {
  return {
    volume: result.volume,
    delay: result.delay,
    level: result.level,
    hours_lost: result.lostHours,
    hours_saved: result.savedHours?.mean ?? null,
    hours_saved_margin: result.savedHours?.margin ?? null,
  };
}

function mostLost(
  all: readonly { results: readonly Service[] }[],
  shown: readonly number[],
): number {
  return Math.max(
    0,
    ...all.flatMap(({ results }) => shown.map((policyIndex) => at(results, policyIndex).lostHours)),
  );
}

function headOf(
  study: Study,
  shown: readonly number[],
  measures: readonly Measure<never>[],
): Pick<Comparison, 'kind' | 'policies' | 'measures'> {
  return {
    kind: 'comparison',
    policies: shown.map((policyIndex) => policyName(at(study.policies, policyIndex))),
    measures: measures.map(({ label, unit }) => ({ label, unit })),
  };
}

/** `shown` are indices of the study's policies. The rows, which are saved, have every policy. */
export function signalsPanel(study: Study, shown: readonly number[]): Panel {
  const measures = [timeLost(mostLost(study.signals, shown), true), DELAY, LEVEL, VOLUME];
  const rows = study.signals.flatMap(({ id, name, results }, index) =>
    results.map((result, policyIndex) => ({
      rank: index + 1,
      signal: id,
      name,
      policy: at(study.policies, policyIndex).policy,
      ...serviceRow(result),
    })),
  );
  const groups = study.signals.map((signal, index) => {
    const results = shown.map((policyIndex) => at(signal.results, policyIndex));
    const cells = measures.map((measure) => measure.cell(results));
    const line = { label: `Signal ${index + 1}`, detail: signalName(signal), cells };
    return { title: null, lines: [line] };
  });
  return {
    id: 'signals',
    title: 'Signals, ranked by the time lost at them',
    isWide: true,
    ...dataOf(rows),
    figure: { ...headOf(study, shown, measures), subject: 'Signal', groups },
  };
}

export function approachesPanel(study: Study, shown: readonly number[]): Panel {
  const all = study.signals.flatMap(({ approaches }) => approaches);
  const measures = [VOLUME, DELAY, LEVEL, ...AT_STOP_LINE, timeLost(mostLost(all, shown), false)];
  const rows = study.signals.flatMap((signal, index) =>
    signal.approaches.flatMap(({ id, name, from, results }) =>
      results.map((result, policyIndex) => ({
        rank: index + 1,
        signal: signal.id,
        approach: id,
        name,
        from,
        policy: at(study.policies, policyIndex).policy,
        ...serviceRow(result),
        queue_metres: result.queueMetres,
        queue_vehicles: result.queueVehicles,
        arrivals_on_green: result.arrivalsOnGreen,
        greens: result.greens,
        failed_greens: result.failedGreens,
      })),
    ),
  );
  const groups = study.signals.map((signal) => ({
    title: signalTitle(study, signal),
    lines: signal.approaches.map((approach) => {
      const results = shown.map((policyIndex) => at(approach.results, policyIndex));
      return {
        label: upperFirst(sideOf(approach)),
        detail: plain(approach.name ?? `road ${approach.id}`),
        cells: measures.map((measure) => measure.cell(results)),
      };
    }),
  }));
  return {
    id: 'approaches',
    title: 'Approaches',
    isWide: true,
    ...dataOf(rows),
    figure: { ...headOf(study, shown, measures), subject: 'Traffic from', groups },
  };
}
