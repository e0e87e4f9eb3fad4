import { EVALUATIONS_DATASET, settingSql } from '../../../schemas/evaluations.ts';
import { literal } from '../../store/duckdb.ts';
import {
  described,
  type Setting,
  SETTING_COLUMNS,
  type StoredSetting,
} from '../evaluation-settings.ts';
import type { Content, Panel } from '../page.ts';
import { marginSql, POLICY_NAME, studentSql } from '../sql-text.ts';
import { EmptyState, plainOption, type PageRequest } from '../page-request.ts';
import { chooseSeeds, type ChosenSeeds, onSeedsSql } from './seeds.ts';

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

const SETTING = settingSql('plans_hash');

/** SUMO's own control and fixed plans have no rules, and are compared with the policies under either. */
const SETTINGS_SQL = `
  SELECT ${SETTING} AS setting, ${SETTING_COLUMNS},
    unnest(coalesce(list(DISTINCT rules) FILTER (rules IS NOT NULL), [NULL])) AS rules
  FROM evaluations GROUP BY setting ORDER BY setting, rules`;

/** Begins a query, with the table `alike`. */
function withSetting({ setting, rules }: Setting): string {
  return `
    WITH named AS (
      SELECT *, min(${POLICY_NAME}) OVER (PARTITION BY policy_id) AS name
      FROM evaluations
      WHERE ${SETTING} = ${literal(setting)}
        AND (rules IS NULL OR rules = ${literal(rules ?? 'cycle')})
      -- The marl commands repeat a run to take further measures.
      QUALIFY row_number() OVER (PARTITION BY policy_id, seed ORDER BY id) = 1
    ), alike AS (
      SELECT if(count(DISTINCT policy_id) OVER (PARTITION BY name) > 1, name || ' #' || left(md5(policy_id), 4), name) AS policy,
        named.policy IN (${BASELINES.map(literal).join(', ')}) AS baseline,
        seed, delay, travel_time, waiting_time, queue, throughput,
        person_delay, bus_delay, pedestrian_delay, longest_red, locks, unsafe, teleports,
        list_max(list_transform(approaches, lambda approach: approach.longest)) AS longest_wait
      FROM named
    )`;
}

function entrantsSql(setting: Setting): string {
  return `${withSetting(setting)}
    SELECT policy, list(seed ORDER BY seed) AS seeds FROM alike GROUP BY policy ORDER BY policy`;
}

/** Begins a query, with the tables `runs` and `student`. */
function withRuns(setting: Setting, chosen: ChosenSeeds): string {
  return `${withSetting(setting)}, runs AS (
      FROM alike ${onSeedsSql(chosen, 'policy')}
    ), ${studentSql(chosen.seeds.length)}`;
}

function meansSql(setting: Setting, chosen: ChosenSeeds): string {
  return `${withRuns(setting, chosen)}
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

function differencesSql(setting: Setting, chosen: ChosenSeeds, other: string): string {
  return `${withRuns(setting, chosen)}
    SELECT one.policy, bool_or(one.baseline) AS baseline, count(*) AS seeds, avg(one.delay - other.delay) AS difference,
      ${marginSql('one.delay - other.delay')} AS margin
    FROM runs AS one JOIN runs AS other USING (seed)
    WHERE other.policy = ${literal(other)} AND one.policy <> other.policy
    GROUP BY one.policy ORDER BY difference, one.policy LIMIT ${MOST_POLICIES}`;
}

export async function evaluationView(request: PageRequest): Promise<Content> {
  const { reader } = request;
  const version = await reader.open(EVALUATIONS_DATASET);
  const all = (await reader.ask(version, SETTINGS_SQL)).rows as unknown as StoredSetting[];
  const settings = described(await request.onPinnedScenarios(all));
  if (settings.length === 0)
    throw new EmptyState(
      `No policy has been evaluated ${request.pinned ? "on this version's scenarios" : 'yet'}.`,
      ['npx greenfork evaluate junction --policy fixed greedy pretrained'],
    );
  const [setting, settingPicker] = request.chooseAndStay('Scenario', 'setting', settings, [
    'against',
    'seeds',
  ]);
  const chosen = chooseSeeds(request, await reader.ask(version, entrantsSql(setting)));
  const means = await reader.ask(version, meansSql(setting, chosen));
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
      ...(await reader.ask(version, differencesSql(setting, chosen, other.value))),
      note: `Seed by seed. An interval wholly left of 0 is a clear gain on ${other.value}.`,
      figure: { ...interval, x: { column: 'difference', label: 'difference, seconds a vehicle' } },
    },
    {
      id: 'measures',
      title: 'All measures',
      isWide: true,
      ...means,
      columns: means.columns.filter((column) => means.rows.some((row) => row[column] !== null)),
      note: 'Times are seconds a vehicle or person, and the queue is halted vehicles at a signal. Longest times, locks and unsafe lights are of all seeds together.',
      figure: { kind: 'table' },
    },
  ];
  const cut =
    means.rows.length === MOST_POLICIES
      ? ` Only the baselines and the best others are shown, ${MOST_POLICIES} in all.`
      : '';
  return {
    controls: [settingPicker, ...chosen.controls],
    notices: [{ tone: 'note', text: `Settings: ${setting.description}. ${chosen.text}${cut}` }],
    panels,
  };
}
