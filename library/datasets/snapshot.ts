import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { StoredWorlds } from '../../producers/stored-world.ts';
import { indexOfRow } from '../../schemas/signals.ts';
import { refuse } from '../../src/base/errors.ts';
import type { Row } from '../../src/base/json.ts';
import { writeFile } from '../../src/base/write.ts';
import { atRow } from '../../src/signals/episode/replay.ts';
import { snapshotOf } from '../../src/signals/episode/snapshot.ts';
import { publish } from '../../src/signals/transfer/destination.ts';
import type { DatasetVersion } from '../../src/store/dataset.ts';
import { literal } from '../../src/store/duckdb.ts';
import { query } from '../../src/store/query.ts';
import { openEpisodes } from '../generation/stored-episodes.ts';
import { names, outputPath, toggle } from '../options/kinds.ts';
import { storeVerb, type Workspace } from '../workspace.ts';

export interface SnapshotResult {
  readonly dataset: string;
  readonly version: number;
  readonly id: string;
  readonly scenario: string;
  /** In simulated seconds. */
  readonly simTime: number;
  readonly out: string;
}

async function findRow(version: DatasetVersion, id: string): Promise<Row> {
  const [row] = (await query(version, `FROM decisions WHERE id = ${literal(id)}`)).rows;
  if (row?.import_id === null) return row;
  const fault = row
    ? 'was imported, so it has no episode to replay'
    : `is not in ${version.name}@${version.version}`;
  return refuse(
    `The row ${id} ${fault}. Pick one from \`greenfork sql "SELECT id FROM decisions WHERE import_id IS NULL" --dataset ${version.name}\`.`,
  );
}

async function stateOf(
  workspace: Workspace,
  version: DatasetVersion,
  row: Row,
): Promise<Uint8Array> {
  const { policies, report, store } = workspace;
  if (typeof row.state_file === 'string')
    return gunzipSync(await store.readBlob(row.state_file, 'the state file'));
  const { episodeOf, toolchainFor } = await openEpisodes(version, report, [row]);
  const episode = episodeOf(row);
  const toolchain = await toolchainFor(episode);
  const world = await new StoredWorlds().load(toolchain, episode, store.readBlob);
  const continuation = await policies.recorded(episode.continuation, episode.rules, store.readBlob);
  const recording = { world, settings: episode, actions: episode.actions, continuation };
  return atRow(recording, indexOfRow(row.id as string), (run) => snapshotOf(world, episode, run));
}

/** Writes a SUMO state file of the moment of a row's decision. */
export const snapshotRow = storeVerb(
  'snapshotRow',
  {
    datasets: names(1),
    row: z.string(),
    out: outputPath('<file>').describe('the file to write, gzipped if it ends in .gz'),
    overwrite: toggle().describe('replace that file'),
  },
  async (
    { datasets: [reference], row: id, out, overwrite },
    workspace,
  ): Promise<SnapshotResult> => {
    const opened = await workspace.openDecisions(reference);
    const row = await findRow(opened, id);
    await publish({ path: out, overwrite }, async (draft) => {
      const state = await stateOf(workspace, opened, row);
      workspace.report.signal.throwIfAborted();
      await writeFile(draft, /\.gz$/i.test(out) ? gzipSync(state) : state);
    });
    return {
      dataset: opened.name,
      version: opened.version,
      id,
      scenario: row.scenario as string,
      simTime: row.sim_time as number,
      out,
    };
  },
);
