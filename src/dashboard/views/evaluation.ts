import { EVALUATIONS_DATASET, VALIDATION_SEEDS } from '../../../schemas/evaluations.ts';
import { literal } from '../../store/duckdb.ts';
import type { Content, Panel } from '../page.ts';
import { marginSql, POLICY_NAME, studentSql } from '../sql-text.ts';
import { EmptyState, plainOption, type PageRequest } from '../page-request.ts';

const BASELINES = [
  'fixed',
  'actuated',
  'delay-based',
  'greedy',
  'max-pressure',
  'rollout',
  'random',
];
const MOST_POLICIES = 40;

const IS_VALIDATION = `seed BETWEEN ${VALIDATION_SEEDS.join(' AND ')}`;

/** Runs compare only if all of this is the same. */
const SETTING = `left(md5(concat(scenario_hash, plans_hash, generator_version, sumo_version, backend, resampled, ${IS_VALIDATION},
  'teleport', teleport, 'red', max_red, 'dead', dead_loops, 'missed', missed_counts, people)), 8)`;

const SETTINGS_SQL = `
  WITH settings AS (
    SELECT ${SETTING} AS setting, min(scenario) AS scenario, count(DISTINCT seed) AS seeds,
      bool_or(${IS_VALIDATION}) AS is_validation,
      concat_ws(', ', min(scenario), if(min(scale) <> 1, 'demand × ' || min(scale), NULL),
        if(bool_or(resampled), 'resampled', NULL), nullif(min(backend), 'fork'),
        'teleports after ' || min(teleport) || ' s', 'reds up to ' || min(max_red) || ' s',
        'dead loops ' || min(dead_loops), 'missed counts ' || min(missed_counts),
        if(count(people) > 0, 'own weights of people', NULL),
        if(is_validation, 'validation seeds', NULL)) AS name
    FROM evaluations GROUP BY setting
  )
  SELECT setting AS value, scenario, seeds,
    if(count(*) OVER (PARTITION BY name) > 1, name || ' #' || setting, name) AS label
  FROM settings ORDER BY is_validation, label`;

interface Setting {
  readonly value: string;
  readonly label: string;
  readonly scenario: string;
  readonly seeds: number;
}

/** Begins a query, with the tables `runs` and `student`. */
function withRuns({ value, seeds }: Setting): string {
  return `
    WITH named AS (
      SELECT *, min(${POLICY_NAME}) OVER (PARTITION BY policy_id, rules)
        || if(rules = 'free', ' (free)', '') AS name
      FROM evaluations
      WHERE ${SETTING} = ${literal(value)}
      -- The marl commands repeat a run to take further measures.
      QUALIFY row_number() OVER (PARTITION BY policy_id, rules, seed ORDER BY id) = 1
    ), runs AS (
      SELECT if(count(DISTINCT policy_id) OVER (PARTITION BY name) > 1, name || ' #' || left(md5(policy_id), 4), name) AS policy,
        named.policy IN (${BASELINES.map(literal).join(', ')}) AS baseline,
        seed, delay, travel_time, waiting_time, queue, throughput,
        person_delay, bus_delay, pedestrian_delay, longest_red, locks, unsafe, teleports,
        list_max(list_transform(approaches, lambda approach: approach.longest)) AS longest_wait
      FROM named
    ), ${studentSql(seeds)}`;
}

function meansSql(setting: Setting): string {
  return `${withRuns(setting)}
    FROM (
      SELECT policy, bool_or(baseline) AS baseline, count(*) AS seeds, avg(delay) AS delay,
        ${marginSql('delay')} AS margin,
        max(delay) AS worst_delay, avg(person_delay) AS person_delay, avg(bus_delay) AS bus_delay,
        avg(pedestrian_delay) AS pedestrian_delay, max(longest_wait) AS longest_wait, max(longest_red) AS longest_red,
        sum(len(locks))::INT AS locks, sum(len(unsafe))::INT AS unsafe, avg(teleports) AS teleports, avg(travel_time) AS travel_time, avg(waiting_time) AS waiting_time,
        avg(queue) AS queue, avg(throughput) AS arrived
      FROM runs GROUP BY policy ORDER BY baseline DESC, delay, policy LIMIT ${MOST_POLICIES}
    ) ORDER BY delay, policy`;
}

function differencesSql(setting: Setting, other: string): string {
  return `${withRuns(setting)}
    SELECT own.policy, bool_or(own.baseline) AS baseline, count(*) AS seeds, avg(own.delay - other.delay) AS difference,
      ${marginSql('own.delay - other.delay')} AS margin
    FROM runs AS own JOIN runs AS other USING (seed)
    WHERE other.policy = ${literal(other)} AND own.policy <> other.policy
    GROUP BY own.policy ORDER BY difference, own.policy LIMIT ${MOST_POLICIES}`;
}

export async function evaluationView(request: PageRequest): Promise<Content> {
  const { reader } = request;
  const version = await reader.open(EVALUATIONS_DATASET);
  const all = (await reader.ask(version, SETTINGS_SQL)).rows as unknown as Setting[];
  const settings = await request.onPinnedScenarios(all);
  if (settings.length === 0)
    throw new EmptyState(
      `No policy has been evaluated ${request.pinned ? "on this version's scenarios" : 'yet'}.`,
      ['npx greenfork evaluate junction --policy fixed greedy pretrained'],
    );
  const [setting, settingPicker] = request.choose('Scenario', 'setting', settings, ['against']);
  const means = await reader.ask(version, meansSql(setting));
  const rank = (policy: string): number => BASELINES.indexOf(policy) + 1 || Infinity;
  const policies = means.rows
    .map(({ policy }) => policy as string)
    .sort((a, b) => rank(a) - rank(b) || 0);
  const [other, control] = request.choose('Against', 'against', policies.map(plainOption));
  const interval = {
    kind: 'intervals',
    y: 'policy',
    margin: 'margin',
    isBaseline: 'baseline',
  } as const;
  const panels: Panel[] = [
    {
      id: 'delay',
      title: 'Delay',
      ...means,
      note: 'The mean over seeds, with its 95% interval where there are several. Lower is better.',
      figure: { ...interval, x: { column: 'delay', label: 'delay, seconds a vehicle' } },
    },
    {
      id: 'difference',
      title: 'Difference in delay',
      control,
      ...(await reader.ask(version, differencesSql(setting, other.value))),
      note: `Seed by seed, on those that both were run with. An interval wholly left of 0 is a clear gain on ${other.value}.`,
      figure: { ...interval, x: { column: 'difference', label: 'difference, seconds a vehicle' } },
    },
    {
      id: 'measures',
      title: 'All measures',
      isWide: true,
      ...means,
      note: 'Times are seconds a vehicle or person, and the queue is halted vehicles at a signal. Longest times, locks and unsafe lights are of all seeds together.',
      figure: { kind: 'table' },
    },
  ];
  return { controls: [settingPicker], panels };
}
