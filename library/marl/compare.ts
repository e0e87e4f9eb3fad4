import { uniq } from 'es-toolkit';
import { at } from '../../src/base/collections.ts';
import { refuse } from '../../src/base/errors.ts';
import { teamOf } from '../../src/marl/team.ts';
import { isPolicy } from '../../src/signals/episode/sumo-control.ts';
import { loadScenarios } from '../scenarios/load.ts';
import { storeVerb } from '../workspace.ts';
import { compareOptions } from './options.ts';
import { Parts, type Section } from './parts.ts';
import { Runs } from './runs.ts';

export interface Comparison {
  readonly out: string;
  readonly seeds: readonly number[];
  readonly sections: readonly Section[];
}

/** Trains multi-agent algorithms with equal budgets, and compares them with other controllers. */
export const marlCompare = storeVerb(
  'marlCompare',
  compareOptions,
  async (options, workspace): Promise<Comparison> => {
    const { report } = workspace;
    const { parts, objectives, algorithms, best, seeds, out } = options;
    const canTellBest =
      best !== undefined || parts.includes('algorithms') || algorithms.length === 1;
    if (parts.includes('weights') && !canTellBest)
      refuse(
        'The part weights takes the best of the part algorithms. Add that to --parts, or name one with --best.',
      );
    const worlds = await loadScenarios(
      options.scenarios,
      { ...options, rules: 'free', unguarded: true },
      report,
    );
    const scenarios = worlds.map((world) => ({ world, team: teamOf(world) }));
    for (const name of options.policy) {
      const control = await workspace.policies.control(name, 'free');
      for (const { signals, scenario } of worlds)
        if (isPolicy(control)) control.checkFit?.(signals, scenario.name);
    }

    const runs = new Runs(workspace, options);
    await runs.prepare(scenarios);
    const comparison = new Parts(workspace, runs, options);
    const first = at(scenarios, 0);
    const pieces = {
      algorithms: scenarios.flatMap((scenario) =>
        objectives.map(
          (objective) => () => comparison.algorithms(scenario, objective, scenario === first),
        ),
      ),
      weights: [() => comparison.weights(first)],
      ablations: [() => comparison.ablations(first)],
      duel: [() => comparison.duel(first)],
      grown: scenarios.map((scenario) => () => comparison.grown(scenario)),
    };
    const wanted = uniq(parts).flatMap((part) => pieces[part].map((run) => ({ part, run })));
    const sections: Section[] = [];
    for (const { part, run } of wanted) {
      report.notify(`Piece ${sections.length + 1} of ${wanted.length}: ${part}`);
      const section = await run();
      sections.push(section);
      if (sections.length < wanted.length) report.notify(delaysIn(section));
    }
    return { out, seeds, sections };
  },
);

/** A comparison takes hours, so each piece tells its main figures as soon as it has them. */
function delaysIn({ scenario, standings }: Section): string {
  const delays = standings.map(
    ({ policy, mode, delay }) => `${policy}${mode ? ` (${mode})` : ''} ${delay.mean.toFixed(0)} s`,
  );
  return `Delay on ${scenario}: ${delays.join(', ')}.`;
}
