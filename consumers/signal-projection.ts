import * as z from 'zod';
import { rowId } from '../schemas/columns.ts';
import { doublesFound, doublesTable } from '../schemas/doubles.ts';
import { faultsTable, type SimulationFault, simulationFault } from '../schemas/faults.ts';
import { IMPORT_KEY_PREFIX, importEvent, importsTable } from '../schemas/imports.ts';
import { failedJobsTable, type JobFailed, jobFailed } from '../schemas/jobs.ts';
import { rejectedTable } from '../schemas/rejected.ts';
import { decisionsTable, episodesTable, seriesClaimed, signalEvent } from '../schemas/signals.ts';
import { readJson } from '../src/base/text.ts';
import { COSTS_SQL, UNDER_RULES } from '../src/signals/control/labels.ts';
import { type BlobReference, type DatasetKind } from '../src/store/dataset.ts';
import { linesOf } from '../src/store/lines.ts';
import { joinAttempts } from './attempt-join.ts';
import type { Place, Projection, Unit } from './projection.ts';
import { EMBEDDED_COLUMNS, episodeAttempts, importAttempts } from './signal-attempts.ts';
import { dropDoubles } from './signal-doubles.ts';
import { signalInvariants } from './signal-invariants.ts';
import { signalViews } from './signal-views.ts';

/** The costs of a `free` row take the place of a label that it lacks, so other rows hash as ever. */
const DELAY_OR_COSTS = {
  name: 'labels',
  sql: `if(${UNDER_RULES.free}, to_json(${COSTS_SQL.free}), to_json(delay_switch))`,
};

/** A model's blob lists its files, and a workflow's has the id of the policy that it consults. */
const policyIndex = z.object({
  files: z.record(z.string(), z.string()).optional(),
  consults: z.string().optional(),
});

export function blobsNamedIn(index: Buffer): BlobReference[] {
  const { files = {}, consults = '' } = readJson(String(index), policyIndex) ?? {};
  const consulted = consults.split(':').slice(1, 2);
  return [
    ...Object.values(files).map((hash) => ({ hash, is_index: false })),
    ...consulted.map((hash) => ({ hash, is_index: true })),
  ];
}

const kind: DatasetKind = {
  primary: decisionsTable,
  others: [episodesTable, importsTable, failedJobsTable, faultsTable, rejectedTable, doublesTable],
  views: signalViews,
  fingerprinted: [
    'id',
    'prompt',
    'action',
    'queue_current',
    'queue_extend',
    'queue_switch',
    'delay_extend',
    DELAY_OR_COSTS,
  ],
  invariants: signalInvariants,
  blobsSql: `
    SELECT unnest(manifest.files).hash AS hash, false AS is_index FROM episodes
    UNION SELECT state_file, false FROM decisions WHERE import_id IS NULL AND state_file IS NOT NULL
    UNION SELECT split_part(name, ':', 2), true FROM (SELECT unnest([policy, continuation]) AS name FROM episodes)
      WHERE contains(name, ':')`,
  blobsNamedIn,
};

const event = z.discriminatedUnion('type', [
  ...signalEvent.options,
  ...importEvent.options,
  jobFailed,
  simulationFault,
  doublesFound,
  seriesClaimed,
]);

/** An event that is a row by itself. The table's name keeps its key apart from the episodes'. */
function singleRowUnit(
  table: string,
  event: JobFailed | SimulationFault,
  { timestamp }: Place,
): Unit {
  const row = { ...event, episode_id: event.key, time: new Date(timestamp).toISOString() };
  return { key: `${table}/${event.id}`, rows: { [table]: linesOf([JSON.stringify(row)]) } };
}

export const signalProjection: Projection<z.infer<typeof event>> = {
  kind,
  event,
  keysSql: `SELECT id AS key FROM episodes UNION ALL SELECT id FROM imports
    UNION ALL SELECT 'failed_jobs/' || id FROM failed_jobs UNION ALL SELECT 'faults/' || id FROM faults`,
  embedded: EMBEDDED_COLUMNS,
  choosesIds: (key) => key.startsWith(IMPORT_KEY_PREFIX),
  revise: dropDoubles,
  startJoin(context) {
    const episodes = joinAttempts(episodeAttempts, context);
    const imports = joinAttempts(importAttempts, context);
    return {
      accept(event, place, json) {
        switch (event.type) {
          case 'job-failed':
            return singleRowUnit(failedJobsTable.name, event, place);
          case 'simulation-fault':
            return singleRowUnit(faultsTable.name, event, place);
          case 'series-claimed':
            return undefined;
          case 'doubles-found':
            // Withdrawing a row twice changes nothing, so no table needs to keep this key.
            return {
              key: `${doublesTable.name}/${event.id}`,
              rows: {},
              withdraws: event.indices.map((index) => rowId(event.key, index)),
            };
          case 'import-started':
          case 'import-entry':
          case 'import-finished':
            return event.key.startsWith(IMPORT_KEY_PREFIX)
              ? imports.accept(event, place, json)
              : { reason: `The key of an import must start with "${IMPORT_KEY_PREFIX}".` };
          default:
            return episodes.accept(event, place, json);
        }
      },
    };
  },
};
