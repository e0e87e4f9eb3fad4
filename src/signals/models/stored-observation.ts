import type { Decision, RulesName, SignalPlan } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import type { Row } from '../../base/json.ts';
import { withTrainingFaults } from '../control/detectors.ts';
import type { Observation } from '../control/observation.ts';
import { RULES } from '../control/rule-sets.ts';
import type { View } from '../control/view.ts';
import type { Column } from '../../store/dataset.ts';
import { streamRows } from '../../store/query.ts';
import type { Source } from '../../store/union.ts';

const PARTS = [
  'episode_id',
  'signal_id',
  'sim_time',
  'phase',
  'green_elapsed',
  'links',
  'vehicles',
  'upstream',
  'loops',
] as const;
type Stored = Pick<Decision & { episode_id: string }, (typeof PARTS)[number]>;

/** As JSON text, which parses several times quicker than nested values convert. */
export const OBSERVATION_COLUMN: Exclude<Column, string> = {
  name: 'observation',
  sql: `to_json({${PARTS.map((part) => `${part}: ${part}`).join(', ')}})::VARCHAR`,
};

/** Imported rows have a prompt alone. */
export const HAS_OBSERVATION = 'vehicles IS NOT NULL';
export const HAS_LOOPS = 'len(loops.presence) > 0';

/** A row from before people and loops were recorded has none. */
export function trafficIn(
  stored: Omit<Stored, 'episode_id' | 'signal_id'>,
): Omit<Observation, 'rules' | 'plan'> {
  const { links, vehicles } = stored;
  const zeros = links.lane.map(() => 0);
  return {
    time: stored.sim_time,
    phase: stored.phase,
    elapsed: stored.green_elapsed,
    links: {
      ...links,
      pedestrians: links.pedestrians ?? zeros,
      pedestrians_waited: links.pedestrians_waited ?? zeros,
    },
    vehicles: {
      ...vehicles,
      class: vehicles.class ?? vehicles.link.map(() => ''),
      riders: vehicles.riders ?? null,
    },
    upstream: stored.upstream,
    loops: stored.loops ?? { presence: [], busy: [], counted: [] },
  };
}

export type ObservationReader = (row: Row) => Observation;

/** Gives a row with `OBSERVATION_COLUMN` as its policy saw it. */
export async function observationReader(
  source: Source,
  rules: RulesName,
): Promise<ObservationReader> {
  const plansOf = new Map<string, Map<string, SignalPlan>>();
  // A window on a large dataset has all of its episodes, and the rows of few.
  const sql = `SELECT to_json(signals)::VARCHAR AS plans, list(id) AS ids FROM episodes
    WHERE id IN (SELECT episode_id FROM decisions) GROUP BY 1`;
  for await (const { plans, ids } of streamRows(source, sql)) {
    const byId = new Map((JSON.parse(plans as string) as SignalPlan[]).map((p) => [p.id, p]));
    for (const id of ids as string[]) plansOf.set(id, byId);
  }
  return (row) => {
    const stored = JSON.parse(row.observation as string) as Stored;
    const plan = plansOf.get(stored.episode_id)?.get(stored.signal_id);
    if (plan) return { rules: RULES[rules], plan, ...trafficIn(stored) };
    const message = `The row ${JSON.stringify(row.id)} has no episode. Run \`greenfork dataset rebuild\`.`;
    throw new GreenforkError('corrupt', message);
  };
}

/** As `observationReader`, for a model with some view to learn from. Each row's loops have their own faults. */
export async function trainingReader(source: Source, view: View): Promise<ObservationReader> {
  const observe = await observationReader(source, view.rules);
  if (view.observability !== 'detectors') return observe;
  return (row) => withTrainingFaults(observe(row), row.id as string);
}
