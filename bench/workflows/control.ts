import { join } from 'node:path';
import { minBy } from 'es-toolkit';
import { formatTable } from '../../cli/text/table.ts';
import type { SearchResult } from '../../library/workflows/search-result.ts';
import { at, mean } from '../../src/base/collections.ts';
import {
  type EvaluatedRun,
  summariesOf,
  type Summary,
} from '../../src/signals/episode/comparison.ts';
import { report } from '../verdict.ts';
import type { Searches, WriterName } from './searches.ts';

/** Neither the search nor `pretrained`, its teacher, has seen any of their junctions. */
export const UNSEEN = ['cologne8', 'ingolstadt1', 'ingolstadt7', 'hangzhou'];

const HANGZHOU_FILES = ['roadnet_4_4.json.gz', 'anon_4_4_hangzhou_real.json.gz'];

const TEST_SEEDS = '101-103';

/** A run of `bologna` costs as much as thirty of the others. */
const BOLOGNA_SEEDS = '101,102';

const TARGET_CHANGE = -0.05;

const signedPercent = (share: number): string =>
  `${share < 0 ? '−' : '+'}${Math.abs(100 * share).toFixed(1)}%`;

async function evaluated(
  searches: Searches,
  scenario: string,
  policies: readonly string[],
  seeds: string,
): Promise<Summary[]> {
  const words = ['evaluate', scenario, '--policy', ...policies];
  const runs = await searches.greenfork(words, `--seeds ${seeds} ${searches.workers}`);
  return summariesOf(runs as EvaluatedRun[]);
}

/** CityFlow's drivers have no randomness, so one seed tells all. */
async function onUnseen(searches: Searches, name: string, policies: string[]): Promise<Summary[]> {
  const folder = join(searches.scenarios, name);
  if (name !== 'hangzhou') return evaluated(searches, folder, policies, TEST_SEEDS);
  const files = HANGZHOU_FILES.map((file) => join(folder, file));
  return evaluated(
    searches,
    await searches.created(name, ['--cityflow', ...files]),
    policies,
    '101',
  );
}

/** Prints each writer's rules, and their delays beside `greedy`'s. */
export async function compareWriters(
  searches: Searches,
  seeds: readonly number[],
  withEdits: boolean,
): Promise<void> {
  const writers: WriterName[] = ['PPO', 'Random search'];
  if (withEdits) writers.push('Random edits');
  const found: { writer: WriterName; seed: number; result: SearchResult }[] = [];
  for (const writer of writers)
    for (const seed of seeds)
      found.push({ writer, seed, result: await searches.forRule(writer, seed) });

  const policies = ['greedy', ...found.map(({ result }) => result.best.file)];
  const networks: Summary[][] = [];
  for (const name of UNSEEN) networks.push(await onUnseen(searches, name, policies));
  const delaysOf = (policy: string): number[] =>
    networks.flat().flatMap((summary) => (summary.policy === policy ? summary.delay.mean : []));
  const changeOf = (policy: string): number =>
    mean(delaysOf(policy).map((delay, network) => delay / at(delaysOf('greedy'), network) - 1));
  const meanChange = (name: WriterName): number =>
    mean(
      found.flatMap(({ writer, result }) => (writer === name ? changeOf(result.best.file) : [])),
    );
  const cellsOf = (policy: string): string[] => delaysOf(policy).map((delay) => delay.toFixed(1));

  const rows = found.map(({ writer, seed, result: { best } }) => [
    `${writer}, seed ${seed}`,
    best.score.toFixed(2),
    ...cellsOf(best.file),
    signedPercent(changeOf(best.file)),
  ]);
  for (const { writer, seed, result } of found)
    console.log(
      `${writer}, seed ${seed}, ${result.evaluations} evaluations:\n${result.best.code}\n`,
    );
  const header = ['Delay', 'Score', ...UNSEEN, 'Mean change'];
  console.log(formatTable(header, [['greedy', '0.50', ...cellsOf('greedy'), ''], ...rows]));
  const ppoChange = meanChange('PPO');
  report(ppoChange <= TARGET_CHANGE, `PPO against greedy: ${signedPercent(ppoChange)}`);
  const random = meanChange('Random search');
  report(ppoChange < random, `PPO beats random search, which has ${signedPercent(random)}`);
  if (withEdits) console.log(`Random edits have ${signedPercent(meanChange('Random edits'))}`);
}

/** The rule that validated best, in a city with buses and pedestrians. */
export async function peopleTable(searches: Searches, seeds: readonly number[]): Promise<string> {
  const results: SearchResult[] = [];
  for (const seed of seeds) results.push(await searches.forRule('PPO', seed));
  const { best } = minBy(results, (result) => result.best.delay ?? Infinity) ?? at(results, 0);
  const bologna = join(searches.scenarios, 'bologna');
  const summaries = await evaluated(searches, bologna, ['greedy', best.file], BOLOGNA_SEEDS);
  const rows = summaries.map(({ policy, delay, personDelay, busDelay, pedestrianDelay }) => [
    policy,
    ...[delay.mean, personDelay, busDelay, pedestrianDelay].map(
      (seconds) => seconds?.toFixed(0) ?? '',
    ),
  ]);
  const header = ['bologna', 'Delay', 'personDelay', 'Buses', 'Pedestrians'];
  return formatTable(header, rows);
}
