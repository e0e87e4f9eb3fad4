import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import type { Team } from '../schemas/teams.ts';
import { seededRandom } from '../src/base/random.ts';
import type { Environment } from '../src/marl/environment.ts';
import { bundledFile, configuration, scenarioWith, temporaryFolder } from './fixtures.ts';

export const BENCHMARK_RULES = { rules: 'free', interval: 5, yellow: 2 } as const;

/** Three agents in a row and one alone. Phase p lets link p go, and the last two agents have two phases. */
export const TOY_TEAM: Team = {
  agents: [
    [null, 1],
    [0, 2],
    [1, null],
    [null, null],
  ].map((neighbours, agent) => {
    const links = range(agent < 2 ? 3 : 2);
    const next = neighbours[1];
    return {
      id: `s${agent}`,
      neighbours,
      phases: links.map((green) => links.map((link) => (link === green ? 'G' : 'r')).join('')),
      detectors: links.map(() => ({ stretches: [], capacity: 1 })),
      onward: links.map(() => (next === null ? null : { agent: next!, links: [0, 1] })),
    };
  }),
  stretches: [],
  queuesExtend: false,
  pace: { interval: 5, yellow: 2 },
};

/** One link of each agent has a wave, and the agent loses 1 unless it lets that link go. Any teacher says so. */
export function toyEnvironment(steps = 20): Environment {
  let seeds: readonly number[] = [];
  let step: number = 0;
  let isTaught = false;
  const busy = (seed: number, agent: number) =>
    Math.floor(seededRandom('toy', seed, step, agent)() * TOY_TEAM.agents[agent]!.phases.length);
  const now = (rewards: number[][], actions?: readonly (readonly number[])[]) => ({
    time: 5 * step,
    done: step === steps,
    rewards,
    ...(isTaught && {
      advice: seeds.map((seed) =>
        TOY_TEAM.agents.map(({ phases }, agent) =>
          phases.map((_, phase) => Number(phase === busy(seed, agent))),
        ),
      ),
    }),
    states: seeds.map((seed, episode) =>
      TOY_TEAM.agents.map(({ phases }, agent) => {
        const zeros = phases.map(() => 0);
        const link = busy(seed, agent);
        return {
          phase: actions?.[episode]![agent] ?? 0,
          waves: zeros.with(link, 1),
          queues: zeros,
          waits: zeros,
        };
      }),
    ),
  });
  return {
    team: TOY_TEAM,
    steps,
    async reset(given, teacher) {
      isTaught = teacher !== undefined;
      seeds = given;
      step = 0;
      return now(seeds.map(() => TOY_TEAM.agents.map(() => 0)));
    },
    async step(actions) {
      const rewards = seeds.map((seed, episode) =>
        actions[episode]!.map((action, agent) => {
          if (action >= TOY_TEAM.agents[agent]!.phases.length)
            throw new Error('A masked action was taken');
          return action === busy(seed, agent) ? 0 : -1;
        }),
      );
      step++;
      return now(rewards, actions);
    },
    close: async () => undefined,
  };
}

/** The first minutes of the bundled corridor. */
export function shortCorridor(seconds = 200) {
  return scenarioWith({
    'a.sumocfg': configuration(`<end value="${seconds}"/>`),
    'a.net.xml': bundledFile('corridor.net.xml'),
    'a.rou.xml': bundledFile('corridor.rou.xml'),
  });
}

/** A folder with the grid's network, and its description after a change. */
export function gridWith(change: (description: ReturnType<typeof JSON.parse>) => unknown) {
  const folder = temporaryFolder('changed');
  const description = JSON.parse(bundledFile('grid-scenario.json'));
  change(description);
  writeFileSync(join(folder, 'grid.net.xml'), bundledFile('grid.net.xml'));
  writeFileSync(join(folder, 'scenario.json'), JSON.stringify(description));
  return folder;
}
