import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { materialize } from '../../consumers/materializer.ts';
import { transitionProjection } from '../../consumers/transition-projection.ts';
import { recording } from '../../producers/transition-producer.ts';
import { DEFAULT_STORE } from '../../src/base/paths.ts';
import { SumoEnvironment } from '../../src/marl/environment.ts';
import { BENCHMARK_PACE } from '../../src/marl/settings.ts';
import { OBJECTIVE_NAMES, objectiveNamed } from '../../src/marl/state.ts';
import { teamOf } from '../../src/marl/team.ts';
import { onlyScenario } from '../../src/sumo/scenario/locate.ts';
import { checkedOptions } from '../options/check.ts';
import { Reporter } from '../reporter.ts';
import { loadScenarios } from '../scenarios/load.ts';
import { Workspace } from '../workspace.ts';
import type { Environment, EnvironmentOptions } from './environment-api.ts';

const optionsSchema = z
  .strictObject({
    objective: z.enum(OBJECTIVE_NAMES).default('queue'),
    waitWeight: z.number().positive().optional(),
    interval: z.number().min(1).max(600).default(BENCHMARK_PACE.interval),
    yellow: z.number().min(0.1).max(60).default(BENCHMARK_PACE.yellow),
    signals: z.array(z.string()).optional(),
    scale: z.number().min(0.01).max(100).optional(),
    record: z.string().optional(),
    store: z.string().default(DEFAULT_STORE),
  })
  .refine(({ objective, waitWeight }) => waitWeight === undefined || objective === 'combined', {
    path: ['waitWeight'],
    error: 'it is only for the objective combined',
  });

/** A scenario's signals as agents. `scenario` is a path or a bundled name, as on the command line. */
export async function openEnvironment(
  scenario: string,
  given: EnvironmentOptions = {},
): Promise<Environment> {
  const options = checkedOptions('openEnvironment', optionsSchema, given);
  const worlds = await loadScenarios(
    [scenario],
    { ...options, rules: 'free', unguarded: true },
    new Reporter(),
  );
  const world = onlyScenario(scenario, worlds);
  const objective = objectiveNamed(options.objective, options.waitWeight);
  const simulated = new SumoEnvironment(world, teamOf(world), objective);
  const { record: topic, store } = options;
  const workspace = new Workspace({ store, log: 'file' });
  const feed =
    topic === undefined ? undefined : await workspace.userFeed(topic, transitionProjection);
  // A caller's actions are not known in advance, so no two of its episodes are taken for the same.
  const source = { world, objective, policy: 'library', identity: randomUUID };
  const environment = feed
    ? recording(simulated, { ...source, log: feed.log, topic: feed.dataset.name })
    : simulated;
  return {
    agents: simulated.team.agents.map(({ id, phases, neighbours, detectors }) => ({
      id,
      phases: [...phases],
      links: detectors.length,
      neighbours: neighbours.filter((one) => one !== null),
    })),
    steps: environment.steps,
    reset: (seeds) => environment.reset(seeds),
    step: (actions) => environment.step(actions),
    async close() {
      await environment.close();
      if (feed) await materialize(feed);
    },
  };
}
