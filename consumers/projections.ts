import {
  asColumns,
  type EvaluationEvent,
  evaluationEvent,
  EVALUATIONS_DATASET,
  evaluationsTable,
} from '../schemas/evaluations.ts';
import {
  MISTAKES_DATASET,
  type MistakesEvent,
  mistakesEvent,
  mistakesTable,
} from '../schemas/mistakes.ts';
import { rejectedTable } from '../schemas/rejected.ts';
import {
  metricsTable,
  TRAINING_DATASET,
  type TrainingEvent,
  trainingEvent,
} from '../schemas/training.ts';
import type { EventLog } from '../src/log/event-log.ts';
import { linesOf } from '../src/store/lines.ts';
import type { Store } from '../src/store/store.ts';
import type { Feed, Projection } from './projection.ts';
import { signalProjection } from './signal-projection.ts';

const trainingProjection: Projection<TrainingEvent> = {
  kind: {
    primary: metricsTable,
    others: [rejectedTable],
    views: {},
    fingerprinted: ['report_id', 'name', 'value'],
    invariants: {},
  },
  event: trainingEvent,
  keysSql: 'SELECT DISTINCT report_id AS key FROM metrics',
  choosesIds: () => false,
  startJoin: () => ({
    accept({ id, report, metrics }) {
      const rows = Object.entries(metrics).map(([name, value]) =>
        JSON.stringify({ report_id: id, ...report, name, value }),
      );
      return { key: id, rows: { metrics: linesOf(rows) } };
    },
  }),
};

const evaluationProjection: Projection<EvaluationEvent> = {
  kind: {
    primary: evaluationsTable,
    others: [rejectedTable],
    views: {},
    fingerprinted: ['id', 'delay'],
    invariants: {},
  },
  event: evaluationEvent,
  keysSql: 'SELECT id AS key FROM evaluations',
  choosesIds: () => false,
  startJoin: () => ({
    accept({ id, run, evaluation }) {
      const row = JSON.stringify({ id, ...run, ...asColumns<unknown>(evaluation) });
      return { key: id, rows: { evaluations: linesOf([row]) } };
    },
  }),
};

const mistakesProjection: Projection<MistakesEvent> = {
  kind: {
    primary: mistakesTable,
    others: [rejectedTable],
    views: {},
    fingerprinted: ['list_id', 'decision_id', 'regret'],
    invariants: {},
  },
  event: mistakesEvent,
  keysSql: 'SELECT DISTINCT list_id AS key FROM mistakes',
  choosesIds: () => false,
  startJoin: () => ({
    accept({ id, trial, mistakes }) {
      const rows = mistakes.map((one) => JSON.stringify({ list_id: id, ...trial, ...one }));
      return { key: id, rows: { mistakes: linesOf(rows) } };
    },
  }),
};

const OWN_PROJECTIONS = new Map<string, Projection>([
  [TRAINING_DATASET, trainingProjection],
  [EVALUATIONS_DATASET, evaluationProjection],
  [MISTAKES_DATASET, mistakesProjection],
]);

/** Names that start with an underscore belong to Greenfork. All others hold signal decisions. */
export function projectionFor(dataset: string): Projection {
  return OWN_PROJECTIONS.get(dataset) ?? signalProjection;
}

export function feedOf(store: Store, log: EventLog, name: string): Feed {
  const projection = projectionFor(name);
  return { log, store, dataset: store.dataset(name, projection.kind), projection };
}
