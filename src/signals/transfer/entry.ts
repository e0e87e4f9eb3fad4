import type { DecisionRow } from '../../../schemas/signals.ts';

/** A decision as files hold it. */
export interface Entry {
  readonly id: string;
  readonly prompt: string;
  readonly state_file: string | null;
  readonly queue_current: number;
  readonly queue_extend: number | null;
  readonly queue_switch: number | null;
  readonly metadata: Readonly<Record<string, unknown>>;
}

export type Field = keyof Entry;

/** In the order of a file's columns. */
export const FIELDS = [
  'id',
  'prompt',
  'state_file',
  'queue_current',
  'queue_extend',
  'queue_switch',
  'metadata',
] as const satisfies Field[];

/** By key of a simulated row's `metadata`, the column that it comes from. */
export const METADATA_COLUMNS = {
  scenario: 'scenario',
  signal: 'signal_id',
  seed: 'seed',
  episode: 'episode_id',
  time: 'sim_time',
  phase: 'phase',
  green_elapsed: 'green_elapsed',
  action: 'action',
  horizon: 'horizon',
  delay_extend: 'delay_extend',
  delay_switch: 'delay_switch',
  view: 'view',
  rules: 'rules',
  policy: 'policy',
  continuation: 'continuation',
  exact: 'exact',
  district: 'district',
} as const satisfies Record<string, keyof DecisionRow>;

const SIMULATED_METADATA = Object.entries(METADATA_COLUMNS)
  .map(([key, column]) => `'${key}': ${column}`)
  .join(', ');

/** Selects a `FlatEntry` from `decisions`. An imported row gives back the metadata that it came with. */
export const ENTRY_SQL = `${FIELDS.filter((field) => field !== 'metadata').join(', ')},
  if(import_id IS NULL, to_json({${SIMULATED_METADATA}})::VARCHAR, metadata) AS metadata`;

export type FlatEntry = Pick<DecisionRow, Field>;

export function entryOf(flat: FlatEntry): Entry {
  const { id, prompt, state_file, queue_current, queue_extend, queue_switch } = flat;
  const metadata = JSON.parse(flat.metadata ?? '{}') as Entry['metadata'];
  return { id, prompt, state_file, queue_current, queue_extend, queue_switch, metadata };
}
