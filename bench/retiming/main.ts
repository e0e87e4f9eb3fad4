// `retime` with its defaults on two cores, beside the scenario's own plan and the best of SUMO's tools.
// Usage: npm run bench:retiming -- SCENARIO...
import { join } from 'node:path';
import { minBy, range } from 'es-toolkit';
import { evaluate, type EvaluatedRun, type RetimeResult } from '../../library/index.ts';
import { Reporter } from '../../library/reporter.ts';
import { loadScenarios } from '../../library/scenarios/load.ts';
import { at } from '../../src/base/collections.ts';
import { percent } from '../../src/base/format.ts';
import { scratchFolder } from '../../src/base/scratch.ts';
import { estimateOf } from '../../src/base/statistics.ts';
import { type Delays, delaysOf } from '../../src/signals/timing/validation.ts';
import { GREENFORK, measure } from '../generation/measure.ts';
import { report } from '../verdict.ts';
import { plansOfSumoTools, SETTINGS } from './sumo-tools.ts';

const TEST_SEEDS = range(101, 111);
const CORES = 2;

interface Target {
  readonly measure: 'delay' | 'personDelay';
  readonly gain: number;
  readonly minutes: number;
}

const TARGETS: Readonly<Record<string, Target>> = {
  cologne1: { measure: 'delay', gain: 0.09, minutes: 10 },
  cologne8: { measure: 'delay', gain: 0.3, minutes: 10 },
  ingolstadt1: { measure: 'delay', gain: 0.28, minutes: 10 },
  ingolstadt7: { measure: 'delay', gain: 0.15, minutes: 10 },
  bologna: { measure: 'personDelay', gain: 0.1, minutes: 30 },
};

function under(runs: readonly EvaluatedRun[], policy: string): EvaluatedRun[] {
  return runs.filter((run) => run.policy === policy);
}

function figuresOf(runs: readonly EvaluatedRun[]): string {
  const figures = (['delay', 'personDelay', 'busDelay', 'pedestrianDelay'] as const).flatMap(
    (name) => {
      const values = runs.flatMap((run) => run[name] ?? []);
      if (values.length === 0) return [];
      const { mean, margin } = estimateOf(values);
      return [`${name} ${mean.toFixed(1)} ± ${margin?.toFixed(1) ?? '-'}`];
    },
  );
  const count = (list: 'locks' | 'unsafe'): number => runs.filter((run) => run[list].length).length;
  return `${figures.join(', ')}; runs with locks ${count('locks')}, unsafe ${count('unsafe')}`;
}

function checkTarget(target: Target, ownPlan: Delays, retimed: Delays, minutes: number): void {
  const gain = 1 - retimed[target.measure] / ownPlan[target.measure];
  report(gain >= target.gain, `${percent(gain)} less ${target.measure} (${percent(target.gain)})`);
  report(minutes <= target.minutes, `within ${target.minutes} minutes`);
  if (target.measure === 'personDelay')
    report((retimed.busDelay ?? 0) <= (ownPlan.busDelay ?? 0), 'buses no worse off');
}

for (const scenario of process.argv.slice(2)) {
  const folder = scratchFolder();
  const out = join(folder, 'plan.add.xml');
  const store = join(folder, 'store');
  const flags = ['--out', out, '--store', store, '--workers', String(CORES), '--json'];
  const { printed, seconds } = await measure([...GREENFORK, 'retime', scenario, ...flags], CORES);
  const { runs, validationSeeds } = printed as RetimeResult;

  // The peer's settings are chosen as ours are: on the validation seeds, by the delay of people.
  const world = at(await loadScenarios([scenario], {}, new Reporter()), 0);
  const peers = await plansOfSumoTools(world, folder);
  const common = { scenarios: [scenario], store };
  const tried = await evaluate({ ...common, policy: peers, seeds: [...validationSeeds] });
  const peer = minBy(peers, (path) => delaysOf(under(tried, path)).personDelay) ?? at(peers, 0);
  const tested = await evaluate({ ...common, policy: ['fixed', out, peer], seeds: TEST_SEEDS });

  const { name } = world.scenario;
  const settings = at(SETTINGS, peers.indexOf(peer)).join(' ') || 'defaults';
  console.log(`${name}: ${runs} runs in ${(seconds / 60).toFixed(1)} minutes`);
  console.log(`  own plan: ${figuresOf(under(tested, 'fixed'))}`);
  console.log(`  SUMO's tools (${settings}): ${figuresOf(under(tested, peer))}`);
  console.log(`  retimed: ${figuresOf(under(tested, out))}`);
  const retimed = delaysOf(under(tested, out));
  const target = TARGETS[name];
  if (target) checkTarget(target, delaysOf(under(tested, 'fixed')), retimed, seconds / 60);
  const judged = target?.measure ?? 'delay';
  const ratio = retimed[judged] / delaysOf(under(tested, peer))[judged];
  report(ratio < 1, `${ratio.toFixed(2)} of the ${judged} under SUMO's tools`);
}
