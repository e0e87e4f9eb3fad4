import type * as z from 'zod';
import type { Table } from '../schemas/columns.ts';
import { EDGE_DATASET, edgeTrialEvent, edgeTrialsTable } from '../schemas/edge.ts';
import type { Envelope } from '../schemas/envelope.ts';
import {
  asColumns,
  evaluationEvent,
  EVALUATIONS_DATASET,
  evaluationsTable,
} from '../schemas/evaluations.ts';
import { MARL_DATASET, roundEvent, roundsTable } from '../schemas/marl.ts';
import { MISTAKES_DATASET, mistakesEvent, mistakesTable } from '../schemas/mistakes.ts';
import { modelRoundEvent, modelRoundsTable, MODELS_DATASET } from '../schemas/models.ts';
import { rejectedTable } from '../schemas/rejected.ts';
import { RETIMINGS_DATASET, timingRunEvent, timingRunsTable } from '../schemas/retimings.ts';
import { STUDIES_DATASET } from '../schemas/studies.ts';
import { metricsTable, TRAINING_DATASET, trainingEvent } from '../schemas/training.ts';
import { STATES_DATASET, WORKFLOWS_DATASET } from '../schemas/workflows.ts';
import { at } from '../src/base/collections.ts';
import type { DatasetKind } from '../src/store/dataset.ts';
import { linesOf } from '../src/store/lines.ts';
import { evaluationViews } from './evaluation-views.ts';
import type { Projection } from './projection.ts';
import { blobsNamedIn, signalProjection } from './signal-projection.ts';
import { studyProjection } from './study-projection.ts';
import { workflowProjection } from './workflow-projection.ts';

/** Each event gives some rows of one table by itself. The first column of the table's key holds the event's id. */
function eventByEvent<Event extends Envelope>(
  event: z.ZodType<Event>,
  table: Table,
  measures: readonly string[],
  rowsOf: (event: Event) => readonly object[],
  further: Partial<DatasetKind> = {},
): Projection<Event> {
  const idColumn = at(table.key, 0);
  return {
    kind: {
      primary: table,
      others: [rejectedTable],
      views: {},
      invariants: {},
      fingerprinted: [...table.key, ...measures],
      ...further,
    },
    event,
    keysSql: `SELECT DISTINCT ${idColumn} AS key FROM ${table.name}`,
    choosesIds: () => false,
    startJoin: () => ({
      accept(event) {
        const rows = rowsOf(event).map((row) => JSON.stringify({ [idColumn]: event.id, ...row }));
        return { key: event.id, rows: { [table.name]: linesOf(rows) } };
      },
    }),
  };
}

/** Greenfork's own datasets, by name. */
export const OWN_PROJECTIONS = new Map<string, Projection>([
  [
    TRAINING_DATASET,
    eventByEvent(trainingEvent, metricsTable, ['value'], ({ report, metrics }) =>
      Object.entries(metrics).map(([name, value]) => ({ ...report, name, value })),
    ),
  ],
  [
    EVALUATIONS_DATASET,
    eventByEvent(
      evaluationEvent,
      evaluationsTable,
      ['delay'],
      ({ run, evaluation }) => [{ ...run, ...asColumns<unknown>(evaluation) }],
      { views: evaluationViews },
    ),
  ],
  [
    MISTAKES_DATASET,
    eventByEvent(mistakesEvent, mistakesTable, ['regret'], ({ trial, mistakes }) =>
      mistakes.map((one) => ({ ...trial, ...one })),
    ),
  ],
  [
    MODELS_DATASET,
    eventByEvent(modelRoundEvent, modelRoundsTable, ['regret'], ({ round }) => [round], {
      blobsSql: `SELECT split_part(policy, ':', 2) AS hash, true AS is_index FROM ${modelRoundsTable.name}
        WHERE contains(policy, ':')`,
      blobsNamedIn,
    }),
  ],
  [
    MARL_DATASET,
    eventByEvent(roundEvent, roundsTable, ['reward'], ({ run, round }) => [{ ...run, ...round }]),
  ],
  [
    EDGE_DATASET,
    eventByEvent(edgeTrialEvent, edgeTrialsTable, ['reward'], ({ setting, stretches }) =>
      stretches.map((one) => ({ ...setting, ...one })),
    ),
  ],
  [
    RETIMINGS_DATASET,
    eventByEvent(timingRunEvent, timingRunsTable, ['lost'], ({ run, outcome }) => [
      { ...run, ...outcome },
    ]),
  ],
  [STUDIES_DATASET, studyProjection],
  [WORKFLOWS_DATASET, workflowProjection],
  [STATES_DATASET, signalProjection],
]);
