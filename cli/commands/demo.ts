import { pick } from 'es-toolkit';
import { setUp } from '../../infra/setup.ts';
import { demoOptions, planDemo } from '../../library/demo.ts';
import { evaluate, summariesOf } from '../../library/evaluate.ts';
import { generate } from '../../library/generate.ts';
import { givenAmong } from '../../library/options/kinds.ts';
import { storeOptions, type StoreValues } from '../../library/options/store.ts';
import { train } from '../../library/train.ts';
import { verb } from '../../library/verb.ts';
import { openVersion } from '../../library/versions.ts';
import { at } from '../../src/base/collections.ts';
import { command } from '../command.ts';
import { commandLine } from '../text/command-line.ts';
import { evaluationTable } from '../text/evaluation.ts';
import { labelOfVersion } from '../text/versions.ts';

/** Where the store is, unless that is the default. */
function storeFlags(options: StoreValues): Partial<StoreValues> {
  return pick(options, givenAmong(storeOptions, options));
}

/** Calls three verbs as a program would, and shows the command that stands for each. */
const demo = verb('demo', demoOptions, async (options, report) => {
  const { scenario, warmup, steps, seed, seeds, workers } = options;
  const toolchain = await setUp(report);
  const plan = await planDemo(options, toolchain.backend, report);
  const { dataset, episodes, duration, districts, sample, model, rules, backend } = plan;
  const store = storeFlags(options);
  const announce = (title: string, line: string): void => report.notify(`\n${title}\n$ ${line}`);

  const generation = {
    dataset,
    episodes,
    duration,
    warmup,
    districts,
    sample,
    keepUnlabelled: sample === undefined ? undefined : (true as const),
    policy: plan.policy,
    seed,
    workers,
    rules,
    backend,
    ...store,
  };
  announce(
    '1/3  Fork the simulation at every decision',
    commandLine(['generate', scenario], generation),
  );
  const made = await generate({ scenarios: scenario, ...generation, ...report.nested });

  const pinned = labelOfVersion(made);
  const training = { out: model, steps, seed, ...store };
  announce(
    `2/3  Train a language model on ${made.rows} rows`,
    commandLine(['train', pinned], training),
  );
  const { validation } = await train({ datasets: pinned, ...training, ...report.nested });

  const { sftModel, teacher } = plan;
  // A run of a city takes long, and longer still once `random` has locked it.
  const policy = districts
    ? [model, 'fixed', 'greedy']
    : [model, sftModel, teacher, 'fixed', 'greedy', 'random'];
  const evaluation = { policy, seeds, workers, rules, backend, ...store };
  announce(
    '3/3  Run it in closed loop, beside the baselines',
    commandLine(['evaluate', scenario], evaluation),
  );
  const evaluations = await evaluate({ scenarios: scenario, ...evaluation, ...report.nested });

  const { version, rows } = made;
  return { dataset, version, rows, model, sftModel, teacher, validation, evaluations };
});

export default command({
  verb: demo,
  takes: { scenario: '[scenario]' },
  example: 'demo path/to/city.sumocfg',
  async text(result, options) {
    const { model, sftModel, teacher, evaluations } = result;
    const titles = new Map([
      ['fixed', 'fixed'],
      ['random', 'random'],
      ['greedy', 'greedy'],
      [teacher, 'teacher'],
      [sftModel, 'model after SFT'],
      [model, 'model after GRPO'],
    ]);
    const titled = [...titles].flatMap(([policy, title]) =>
      evaluations.filter((run) => run.policy === policy).map((run) => ({ ...run, policy: title })),
    );
    const pinned = labelOfVersion(result);
    const version = await openVersion(pinned, { store: options.store });
    const examples = await version.query('SELECT min_by(prompt, id) AS prompt FROM decisions');
    const store = storeFlags(options);
    const rules = options.rules === 'cycle' ? undefined : options.rules;
    const regrets = 'SELECT phase, action, avg(regret) FROM rewards GROUP BY ALL ORDER BY ALL';
    const next = [
      commandLine(['dashboard'], store),
      commandLine(['dataset', 'stats', pinned], store),
      commandLine(['sql', regrets], { dataset: pinned, ...store }),
      commandLine(['predict', model, at(examples, 0).prompt as string]),
      commandLine(['evaluate', options.scenario], {
        policy: ['fixed', model],
        seeds: [104, 105],
        rules,
        ...store,
      }),
    ];
    return [
      `\n${evaluationTable(summariesOf(titled))}`,
      `The model is in ${model}. Try next:`,
      next.map((line) => `  ${line}`).join('\n'),
    ].join('\n\n');
  },
});
