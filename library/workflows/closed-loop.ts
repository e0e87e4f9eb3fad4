import { join } from 'node:path';
import { sortBy } from 'es-toolkit';
import { at, mean } from '../../src/base/collections.ts';
import { greedy } from '../../src/signals/control/greedy.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { writeWorkflowFile } from '../../src/workflows/language/file.ts';
import { RESULTS } from '../../src/workflows/search-folder.ts';
import { nameOfWorkflow } from '../../src/workflows/signals/policy.ts';
import { runTrials } from '../evaluation/trials.ts';
import { overallDelay } from '../growth/record.ts';
import type { Workspace } from '../workspace.ts';
import type { SearchValues } from './options.ts';
import type { ScoredWorkflow } from './records.ts';

/** Every leader has at least so many runs, and then only the best go on to the other seeds. */
const FEWEST_RUNS = 5;
const FINALISTS = 3;

/** Writes a leader's file, and gives its name as a policy. */
export async function saveLeader(
  { node_id, code }: ScoredWorkflow,
  { out, consult }: SearchValues,
): Promise<string> {
  const path = join(out, RESULTS.leaders, `${node_id}.workflow`);
  await writeWorkflowFile(path, code);
  return nameOfWorkflow(path, consult);
}

interface Contestant {
  readonly policy: string;
  /** By scenario, its delay on each seed so far. */
  readonly delays: number[][];
}

/** In seconds a person, and over the scenarios as `grow` takes it. */
function delayOf({ delays }: Contestant): number {
  return overallDelay(delays.map((bySeed) => ({ delay: mean(bySeed) })));
}

/** Runs rules in SUMO, on the validation seeds. */
export class ClosedLoop {
  constructor(
    private readonly workspace: Workspace,
    private readonly worlds: readonly World[],
    private readonly options: SearchValues,
  ) {}

  async greedyDelay(): Promise<number> {
    const contestant = this.contestant(greedy.id);
    await this.run([contestant], this.options.validationSeeds);
    return delayOf(contestant);
  }

  /** By node, the delay of those that were good enough to run on all the seeds. */
  async race(leaders: readonly ScoredWorkflow[]): Promise<Map<string, number>> {
    const { options, worlds } = this;
    let field: (Contestant & { node: string })[] = [];
    for (const leader of leaders)
      field.push({ ...this.contestant(await saveLeader(leader, options)), node: leader.node_id });
    const firstSeeds = Math.ceil(FEWEST_RUNS / worlds.length);
    await this.run(field, options.validationSeeds.slice(0, firstSeeds));
    if (firstSeeds < options.validationSeeds.length) {
      field = sortBy(field, [delayOf]).slice(0, FINALISTS);
      await this.run(field, options.validationSeeds.slice(firstSeeds));
    }
    return new Map(field.map((runner) => [runner.node, delayOf(runner)]));
  }

  private contestant(policy: string): Contestant {
    return { policy, delays: this.worlds.map(() => []) };
  }

  private async run(field: readonly Contestant[], seeds: readonly number[]): Promise<void> {
    const entries = field.flatMap(({ policy, delays }) =>
      this.worlds.flatMap((world, place) =>
        seeds.map((seed) => ({
          trial: { world, policy, seed, rules: 'cycle' as const, resample: false },
          delays: at(delays, place),
        })),
      ),
    );
    const trials = entries.map(({ trial }) => trial);
    const runs = await runTrials(this.workspace, trials, this.options);
    entries.forEach(({ delays }, index) => delays.push(at(runs, index).personDelay));
  }
}
