import { MISTAKES_DATASET } from '../../../schemas/mistakes.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import type { Panel } from '../page.ts';
import { POLICY_NAME } from '../sql-text.ts';
import type { PageRequest } from '../page-request.ts';

const LISTED = 20;
const MOST_LISTS = 50;

interface List {
  readonly value: string;
  readonly name?: string;
  readonly label: string;
  readonly note: string;
}

const DRIVER: List = {
  value: 'driver',
  label: 'the policy that drove',
  note: 'Of the actions that were taken while generating, exploration included. Regret is in vehicle-seconds. Rows that were imported without delays have none, and come last, by their gap in queue.',
};

const DRIVER_SQL = `
  SELECT regret, action, id AS decision
  FROM gaps WHERE regret > 0 OR (regret IS NULL AND queue_gap IS NOT NULL)
  ORDER BY regret DESC NULLS LAST, abs(queue_gap) DESC, id LIMIT ${LISTED}`;

/** For a policy without mistakes: the decision where a wrong choice would have cost most. */
const WEIGHTIEST_SQL = 'SELECT id FROM gaps ORDER BY abs(gap) DESC NULLS LAST, id LIMIT 1';

function listsSql({ name, version }: DatasetVersion): string {
  return `
    SELECT DISTINCT list_id, ${POLICY_NAME} AS name, dataset_version, rows_judged, held_out, regret_unit, time
    FROM mistakes WHERE dataset = ${literal(name)} AND dataset_version <= ${version}
    ORDER BY time DESC, list_id LIMIT ${MOST_LISTS}`;
}

function listSql(id: string): string {
  return `
    SELECT regret, coalesce(action, '(invalid)') AS action, decision_id AS decision
    FROM mistakes WHERE list_id = ${literal(id)} AND regret > 0 ORDER BY regret DESC, decision`;
}

interface StoredList {
  readonly list_id: string;
  readonly name: string;
  readonly dataset_version: number;
  readonly rows_judged: number;
  readonly held_out: boolean;
  readonly regret_unit: string;
}

function listOf(stored: StoredList): List {
  const { list_id, name, dataset_version, rows_judged, held_out, regret_unit } = stored;
  return {
    value: list_id,
    name,
    label: `${name}, on version ${dataset_version}`,
    note: `Among ${rows_judged.toLocaleString('en')} ${held_out ? 'held-out ' : ''}rows. Regret is in ${regret_unit}.`,
  };
}

export interface Mistakes {
  /** The decision to show: the one asked for, or else the costliest. */
  readonly id: string;
  /** Says what the chosen policy answered there, if it is among its mistakes. */
  readonly answer: string | undefined;
  readonly panel: Panel;
}

/** The costliest mistakes of the policy that the page chooses, by default the latest to be judged. */
export async function mistakesIn(request: PageRequest, version: DatasetVersion): Promise<Mistakes> {
  const { reader } = request;
  const recorded = await reader.open(MISTAKES_DATASET);
  const stored = (await reader.ask(recorded, listsSql(version))).rows as unknown as StoredList[];
  const [list, control] = request.chooseAndStay(
    'Of',
    'list',
    [...stored.map(listOf), DRIVER],
    ['id'],
  );
  const data = await (list === DRIVER
    ? reader.ask(version, DRIVER_SQL)
    : reader.ask(recorded, listSql(list.value)));
  const rows = data.rows as { decision: string; action: string | null }[];
  const id =
    request.parameters.id ??
    rows[0]?.decision ??
    ((await reader.ask(version, WEIGHTIEST_SQL)).rows[0]?.id as string);
  request.settle('id', id);
  const current = rows.findIndex(({ decision }) => decision === id);
  const action = rows[current]?.action;
  const links = rows.map(({ decision }, index) => ({
    label: decision,
    address: request.with({
      id: request.stated(decision, index),
      list: request.stated(list.value, control.chosen),
    }),
  }));
  return {
    id,
    answer: list.name && action ? `Here ${list.name} answered ${action}.` : undefined,
    panel: {
      id: 'mistakes',
      title: 'Costliest mistakes',
      note: rows.length > 0 ? list.note : 'It took a best action at every labelled decision.',
      control,
      ...data,
      figure: { kind: 'table', links: { decision: links }, current },
    },
  };
}
