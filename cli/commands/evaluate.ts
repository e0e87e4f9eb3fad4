import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { evaluationTable } from '../evaluation-table.ts';
import { type EvaluateJob, runOnWorkers } from '../jobs.ts';
import { flag, list, required, rulesFlag, SEED, several, workersFlag } from '../options.ts';
import { FIXED, policyNamed } from '../policies.ts';
import { backendFlag, loadScenarios, scenarioFlags } from '../scenarios.ts';

export const evaluate = command({
  name: 'evaluate',
  takes: '<scenario...>',
  summary: 'run policies in closed loop on scenarios as they are written',
  example: 'evaluate junction --policy fixed greedy models/first --seeds 101,102',
  flags: {
    policy: required(several('policy'), 'fixed, greedy, random or model folders'),
    seeds: flag(list(SEED), [101, 102, 103], "SUMO's seeds"),
    ...scenarioFlags,
    rules: rulesFlag,
    backend: backendFlag,
    workers: workersFlag,
  },
  async run(scenarios, options) {
    const { rules } = options;
    const policies = [...new Set(options.policy)];
    for (const name of policies) if (name !== FIXED) await policyNamed(name, rules);
    const jobs = (await loadScenarios(scenarios, options)).flatMap((world) =>
      policies.flatMap((policy) =>
        options.seeds.map((seed): EvaluateJob => ({
          kind: 'evaluate',
          world,
          policy,
          rules,
          seed,
        })),
      ),
    );
    const results = await runOnWorkers('evaluate', jobs, options.workers);
    const runs = jobs.map(({ world, policy, seed }, index) => ({
      scenario: world.scenario.name,
      policy,
      seed,
      ...at(results, index),
    }));
    return { json: runs, text: evaluationTable(runs) };
  },
});
