import * as z from 'zod';
import type { Table } from './columns.ts';
import { envelope } from './envelope.ts';

/** The dataset, and topic, that holds the metrics of every training run in a store. */
export const TRAINING_DATASET = '_training';

/** A language model has the first two, and a network that scores actions the last. */
export const stageName = z.enum(['sft', 'grpo', 'fit']);
export type StageName = z.infer<typeof stageName>;

const report = z.object({
  run_id: z.string(),
  dataset: z.string(),
  dataset_version: z.int(),
  /** Further versions that the run learns from, each as `NAME@VERSION`. */
  others: z.array(z.string()).default([]),
  stage: stageName,
  step: z.int(),
  /** The end of the path of the model's folder. */
  model: z.string().nullable().default(null),
  /** In ISO 8601. */
  time: z.string().nullable().default(null),
});

/** `key` is the run's id. Metrics have TRL's names. */
export const trainingEvent = envelope.extend({
  type: z.literal('training-metrics'),
  report,
  metrics: z.record(z.string(), z.number()),
});
export type TrainingEvent = z.infer<typeof trainingEvent>;

export const metricsTable: Table = {
  name: 'metrics',
  row: z.object({ report_id: z.string(), ...report.shape, name: z.string(), value: z.number() }),
  key: ['report_id', 'name'],
};
