/** Puts a study together from its runs. */
import { group } from 'd3-array';
import { mapValues, pick, sum, sumBy } from 'es-toolkit';
import {
  type Study,
  STUDY_VERSION,
  type StudyPolicy,
  type StudyRun,
  type TimingSheet,
} from '../../../schemas/studies.ts';
import { at, mean } from '../../base/collections.ts';
import { estimateOf } from '../../base/statistics.ts';
import { scaleOf } from '../../sumo/scenario/scenario.ts';
import type { Policy } from '../control/policy.ts';
import { isPolicy, type SumoControl } from '../episode/sumo-control.ts';
import type { World } from '../episode/world.ts';
import { type SheetRow, timingSheet } from '../timing/sheet.ts';
import { corridorsOf } from './diagrams.ts';
import { HOUR, type MeasuredRun } from './run.ts';
import { signalsOf } from './signals.ts';
import { inTenths, type Streets, streetsOf } from './streets.ts';

export interface StudiedPolicy {
  /** What the study calls it. */
  readonly label: string;
  readonly control: Policy | SumoControl;
  /** By seed. The first has a recording. */
  readonly runs: readonly MeasuredRun[];
}

export type StudyConditions = Pick<Study['settings'], 'resample' | 'rules' | 'teleport' | 'people'>;

function recordingOf({ runs }: StudiedPolicy): NonNullable<MeasuredRun['recording']> {
  const { recording } = at(runs, 0);
  if (!recording) throw new Error("A study's first run has no playback");
  return recording;
}

function kindOf(control: Policy | SumoControl): StudyPolicy['kind'] {
  if (typeof control === 'string') return control === 'fixed' ? 'own' : 'adaptive';
  return isPolicy(control) ? 'controller' : 'plan';
}

function phaseOf(row: SheetRow): TimingSheet['phases'][number] {
  const clearance = /y/i.test(row.state) ? 'yellow' : 'red';
  return {
    kind: row.part === 'green' ? 'green' : clearance,
    ...pick(row, ['start', 'duration', 'state']),
    roads: [...row.roads],
  };
}

function timingSheetsOf({ signals }: World, control: Policy | SumoControl): TimingSheet[] {
  if (isPolicy(control) || kindOf(control) === 'adaptive') return [];
  const rows = timingSheet(signals, typeof control === 'string' ? undefined : control);
  const fixed = rows.filter(({ type }) => type === 'static');
  return [...group(fixed, ({ signal }) => signal).values()].map((ofSignal) => ({
    ...pick(at(ofSignal, 0), ['signal', 'cycle', 'offset']),
    phases: ofSignal.map(phaseOf),
  }));
}

/** A lock is marked at the end of the lane on which its first vehicle stands. */
function runOf({ roads }: Streets, run: MeasuredRun): StudyRun {
  return {
    ...pick(run, ['seed', 'delay', 'personDelay', 'personHours', 'longestRed', 'unsafe']),
    ...pick(run, ['vehicles', 'unfinished', 'neverEntered']),
    locks: run.locks.map((lock) => {
      const [x = 0, y = 0] = roads.lanes.get(lock.lane)?.shape.at(-1) ?? [];
      return { ...lock, position: { x, y } };
    }),
  };
}

function roadsOf({ lengths }: Streets, runs: readonly MeasuredRun[]): StudyPolicy['roads'] {
  const total = (of: 'roadVehicles' | 'roadLost', road: number): number =>
    sumBy(runs, (run) => at(run[of], road));
  const hours = sumBy(runs, ({ seconds }) => seconds) / HOUR;
  return {
    volume: lengths.map((_, road) => inTenths(total('roadVehicles', road) / hours)),
    delay: lengths.map((_, road) =>
      inTenths(total('roadLost', road) / (total('roadVehicles', road) || 1)),
    ),
  };
}

function hoursLostElsewhere({ delay, vehicles, approaches }: MeasuredRun): number {
  return Math.max(0, delay * vehicles - sum(approaches.map(({ lost }) => lost))) / HOUR;
}

function totalsOf(
  runs: readonly MeasuredRun[],
  baseline: readonly MeasuredRun[] | undefined,
): Pick<StudyPolicy, 'delay' | 'delayMargin' | 'personHours' | 'saved' | 'lostElsewhere'> {
  const delay = estimateOf(runs.map((run) => run.delay));
  const modes = at(runs, 0).personHours;
  const saved =
    baseline &&
    mapValues(modes, (_, mode) =>
      estimateOf(
        runs.map((run, seed) => at(baseline, seed).personHours[mode] - run.personHours[mode]),
      ),
    );
  return {
    delay: delay.mean,
    delayMargin: delay.margin,
    personHours: mapValues(modes, (_, mode) =>
      estimateOf(runs.map((run) => run.personHours[mode])),
    ),
    saved: saved ?? null,
    lostElsewhere: mean(runs.map(hoursLostElsewhere)),
  };
}

/** The first policy is the baseline. */
export async function assembleStudy(
  world: World,
  studied: readonly StudiedPolicy[],
  conditions: StudyConditions,
): Promise<Study> {
  const streets = streetsOf(world.scenario);
  const baseline = at(studied, 0);
  const signals = signalsOf(
    streets,
    studied.map(({ runs }) => runs),
  );
  const policies = studied.map((studiedPolicy): StudyPolicy => {
    const sheets = timingSheetsOf(world, studiedPolicy.control);
    return {
      policy: studiedPolicy.label,
      kind: kindOf(studiedPolicy.control),
      ...totalsOf(studiedPolicy.runs, studiedPolicy === baseline ? undefined : baseline.runs),
      runs: studiedPolicy.runs.map((run) => runOf(streets, run)),
      roads: roadsOf(streets, studiedPolicy.runs),
      timingSheets: signals.flatMap(({ id }) => sheets.filter(({ signal }) => signal === id)),
      playback: recordingOf(studiedPolicy).playback,
    };
  });
  const traffic = { routes: recordingOf(baseline).routes, seconds: at(baseline.runs, 0).seconds };
  const playbacks = policies.map(({ playback }) => playback);
  return {
    version: STUDY_VERSION,
    scenario: world.scenario.name,
    window: world.window,
    seeds: baseline.runs.map(({ seed }) => seed),
    settings: {
      sumoVersion: world.toolchain.sumoVersion,
      scale: scaleOf(world.scenario),
      maxRed: world.maxRed ?? null,
      ...conditions,
    },
    network: streets.network,
    policies,
    signals,
    corridors: await corridorsOf(world, streets, traffic, playbacks),
  };
}
