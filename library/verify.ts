import type { Difference } from '../producers/verification.ts';
import { at } from '../src/base/collections.ts';
import { GreenforkError } from '../src/base/errors.ts';
import { IS_UNLABELLED } from '../src/signals/control/labels.ts';
import { query } from '../src/store/query.ts';
import { openEpisodes } from './generation/stored-episodes.ts';
import { integer, names, SEED } from './options/kinds.ts';
import { trustOption } from './options/policies.ts';
import { deviceOption, workersOption } from './options/shared.ts';
import type { GivenOptions } from './verb.ts';
import { runOnWorkers, type VerifyJob } from './workers/jobs.ts';
import { storeVerb } from './workspace.ts';

const verifyOptions = {
  datasets: names(1),
  sample: integer(1, 100_000).default(20).describe('rows to check'),
  seed: SEED.default(0).describe('the seed that picks the rows'),
  trust: trustOption,
  workers: workersOption,
  device: deviceOption,
};

export type VerifyOptions = GivenOptions<typeof verifyOptions>;

export interface VerifyResult {
  readonly dataset: string;
  readonly version: number;
  readonly checked: number;
  readonly mismatched: number;
  /** Rows that are marked inexact, and those of them whose outcomes differ from the replay. */
  readonly approximate: { readonly rows: number; readonly differing: number };
  readonly mismatches: readonly {
    readonly id: string;
    readonly differences: readonly Difference[];
  }[];
}

/** Replays a sample of rows from their episodes' seeds and actions, without forking, and compares. */
export const verify = storeVerb(
  'verify',
  verifyOptions,
  async (options, workspace): Promise<VerifyResult> => {
    await workspace.policies.checkTrusted();
    const opened = await workspace.openDecisions(options.datasets[0]);
    const { name: dataset, version } = opened;
    const picked = `SELECT id FROM decisions WHERE import_id IS NULL
      ORDER BY ${IS_UNLABELLED}, md5(id || ' ${options.seed}') LIMIT ${options.sample}`;
    // In this order a worker seldom has to load another scenario.
    const { rows } = await query(
      opened,
      `FROM decisions WHERE id IN (${picked}) ORDER BY scenario, id`,
    );
    if (rows.length === 0) {
      const message = `${dataset}@${version} has no simulated rows, so there is nothing to replay. Imported rows can only be checked with \`greenfork dataset validate\`.`;
      throw new GreenforkError('empty-dataset', message);
    }

    const { episodeOf, toolchainFor } = await openEpisodes(opened, workspace.report, rows);
    const jobs: VerifyJob[] = [];
    for (const [index, row] of rows.entries()) {
      const episode = episodeOf(row);
      jobs.push({
        kind: 'verify',
        toolchain: await toolchainFor(episode),
        row,
        episode,
        withEpisode: row.episode_id !== rows[index - 1]?.episode_id,
      });
    }
    const results = await runOnWorkers(workspace, 'verify', jobs, options.workers);
    const mismatches = results
      .map(({ differences }, index) => ({ id: at(rows, index).id as string, differences }))
      .filter(({ differences }) => differences.length > 0);
    const inexact = results.filter((result) => result.isApproximationExact !== undefined);
    const differing = inexact.filter((result) => !result.isApproximationExact);
    return {
      dataset,
      version,
      checked: rows.length,
      mismatched: mismatches.length,
      approximate: { rows: inexact.length, differing: differing.length },
      mismatches,
    };
  },
);
