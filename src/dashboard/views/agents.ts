import { group } from 'd3-array';
import { chunk } from 'es-toolkit';
import { EVALUATIONS_DATASET, settingSql } from '../../../schemas/evaluations.ts';
import { MARL_DATASET } from '../../../schemas/marl.ts';
import { literal } from '../../store/duckdb.ts';
import { described, SETTING_COLUMNS, type StoredSetting } from '../evaluation-settings.ts';
import type { Content, Data, Panel } from '../page.ts';
import { SERIES_COLOURS } from '../series.ts';
import { marginSql, POLICY_NAME, studentSql } from '../sql-text.ts';
import { EmptyState, type PageRequest } from '../page-request.ts';
import { chooseSeeds, type ChosenSeeds, onSeedsSql } from './seeds.ts';

const MOST_POINTS = 200;

/** Runs are drawn together if they have the same task and budget. Variants of an algorithm are drawn apart. */
const RUNS_SQL = `
  WITH runs AS (
    SELECT run_id, min(scenario) AS scenario, min(learner) AS learner, min(objective) AS objective,
      min(preset) AS preset, min(seed) AS seed, min(budget) AS budget, max(steps) AS steps,
      max(simulated_seconds) AS simulated_seconds, arg_max(model, time) AS model, arg_max(policy_id, time) AS policy_id,
      min(time) AS began, bool_or(stage = 'imitation') AS is_taught
    FROM rounds GROUP BY run_id
  ), filed AS (
    SELECT *, concat_ws(', ', scenario, split_part(objective, ' ', 1), budget || ' steps',
      nullif(preset, 'quick'), if(is_taught, 'from rows', NULL), if(learner LIKE '% without %', 'ablations', NULL)) AS task
    FROM runs
  ), named AS (
    SELECT *, concat_ws(', ', regexp_replace(learner, '^.* (without .*)', '\\1'), nullif(split_part(objective, ' ', 2), ''),
      if(count(DISTINCT seed) OVER (PARTITION BY task) > 1, 'seed ' || seed, NULL)) AS name
    FROM filed
  )
  SELECT if(count(*) OVER (PARTITION BY task, name) > 1, name || ' #' || left(run_id, 6), name) AS run,
    model, steps, budget, simulated_seconds, scenario, task, run_id, policy_id,
    row_number() OVER (PARTITION BY task ORDER BY began, run_id) - 1 AS number
  FROM named ORDER BY scenario, task LIKE '%ablations', task, number LIMIT 2000`;

interface Run {
  readonly run: string;
  readonly scenario: string;
  readonly task: string;
  readonly run_id: string;
  readonly policy_id: string | null;
  /** From 0, in the order in which the runs of its task began. */
  readonly number: number;
}

/** By column of `rounds`, a chart's title and its axis. */
const CURVES = {
  reward: ['Reward in training', 'reward of all agents at a decision'],
  queue: ['Queue in training', 'halted vehicles, over all links'],
  wait: ['Waits in training', "front vehicles' seconds, over all links"],
  entropy: ['Entropy', "nats of an agent's choice"],
} as const;

/** By column of the results, its SQL, a chart's title and its axis. */
const RESULTS = {
  queue: ['benchmark.link_queue', 'Final queue', "halted vehicles on a link's lane"],
  intersection_delay: [
    'benchmark.intersection_delay',
    'Final intersection delay',
    'seconds since a vehicle last moved',
  ],
  delay: ['delay', 'Final delay', 'seconds a vehicle, unfinished ones included'],
  arrived: ['throughput', 'Final arrivals', 'vehicles that arrived'],
} as const;

function valuesOf(pairs: readonly (readonly [string, string])[]): string {
  return `VALUES\n      ${pairs.map((pair) => `(${pair.map(literal).join(', ')})`).join(',\n      ')}`;
}

function curvesSql(runs: readonly Run[]): string {
  const means = Object.keys(CURVES).map((column) => `avg(${column}) AS ${column}`);
  return `
    WITH runs(run_id, run) AS (${valuesOf(runs.map(({ run_id, run }) => [run_id, run]))}
    ), points AS (
      SELECT *, ntile(${MOST_POINTS}) OVER (PARTITION BY run ORDER BY steps) AS part FROM rounds JOIN runs USING (run_id)
    )
    SELECT run, max(steps) AS steps, ${means.join(', ')} FROM points GROUP BY run, part ORDER BY run, steps`;
}

/** Pairs of a `policy_id` and the name of its run. */
type Networks = readonly (readonly [string, string])[];

/** Begins a query, with the table `measured`: the runs' networks, and every policy that is no network. */
function withMeasured(networks: Networks): string {
  return `
    WITH networks(policy_id, run) AS (${valuesOf(networks)}
    ), measured AS (
      SELECT *, ${settingSql('team_hash')} AS setting,
        coalesce(run, min(${POLICY_NAME}) OVER (PARTITION BY policy_id)) AS name
      FROM evaluations LEFT JOIN networks USING (policy_id)
      WHERE team_hash IS NOT NULL AND (run IS NOT NULL OR policy_id NOT LIKE 'agents:%')
    )`;
}

function settingsSql(networks: Networks): string {
  return `${withMeasured(networks)}
    SELECT setting, NULL AS rules, ${SETTING_COLUMNS}
    FROM measured WHERE run IS NOT NULL GROUP BY setting ORDER BY setting`;
}

function entrantsSql(networks: Networks, setting: string): string {
  return `${withMeasured(networks)}
    SELECT name AS policy, list(DISTINCT seed ORDER BY seed) AS seeds
    FROM measured WHERE setting = ${literal(setting)} GROUP BY name, policy_id ORDER BY name`;
}

function resultsSql(networks: Networks, setting: string, chosen: ChosenSeeds): string {
  const measures = Object.entries(RESULTS).map(
    ([name, [sql]]) => `avg(${sql}) AS ${name}, ${marginSql(sql)} AS ${name}_margin`,
  );
  return `${withMeasured(networks)}, alike AS (
      FROM (FROM measured WHERE setting = ${literal(setting)}) ${onSeedsSql(chosen, 'policy_id')}
    ), ${studentSql(chosen.seeds.length)}
    SELECT name AS policy, run IS NULL AS baseline, count(*) AS seeds,
      ${measures.join(',\n      ')},
      avg(benchmark.speed) AS speed, avg(benchmark.trip_wait) AS trip_wait
    FROM alike GROUP BY name, run, policy_id ORDER BY avg(benchmark.link_queue), 1 LIMIT 100`;
}

/** The policies that met the same agents, traffic and seeds as the runs' networks. */
async function resultsOf(request: PageRequest, runs: readonly Run[]): Promise<Content> {
  const networks = runs.flatMap(({ run, policy_id: id }) =>
    id === null ? [] : [[id, run] as const, [`${id}:sample`, `${run} (sampling)`] as const],
  );
  if (networks.length === 0) return {};
  const version = await request.reader.open(EVALUATIONS_DATASET);
  const ask = (sql: string): Promise<Data> => request.reader.ask(version, sql);
  const settings = described((await ask(settingsSql(networks))).rows as unknown as StoredSetting[]);
  if (settings.length === 0) return {};
  const [setting, picker] = request.choose('Settings', 'setting', settings, ['seeds']);
  const chosen = chooseSeeds(request, await ask(entrantsSql(networks, setting.setting)));
  const data = await ask(resultsSql(networks, setting.setting, chosen));
  const charts = Object.entries(RESULTS).map(([column, [, title, label]]): Panel => ({
    id: `final_${column}`,
    title,
    ...data,
    figure: {
      kind: 'intervals',
      y: 'policy',
      isBaseline: 'baseline',
      margin: `${column}_margin`,
      x: { column, label },
    },
  }));
  const note =
    "Means over SUMO's seeds, with 95% intervals. A gridlock can have a short queue, so read it with the arrivals and the delay.";
  const table: Panel = {
    id: 'results',
    title: 'All measures',
    isWide: true,
    note,
    ...data,
    figure: { kind: 'table' },
  };
  return {
    controls: [...(settings.length > 1 ? [picker] : []), ...chosen.controls],
    notices: [{ tone: 'note', text: `Final results: ${setting.description}. ${chosen.text}` }],
    panels: [...charts, table],
  };
}

/** The first colour is kept for the whole network, so ablations go round the others. */
function afterWhole(run: Run): Run {
  return { ...run, number: 1 + run.number + Math.floor(run.number / (SERIES_COLOURS - 1)) };
}

/** Each page of ablations has the whole network too. */
function pagesOf(all: readonly Run[]): { value: string; label: string; runs: Run[] }[] {
  return [...group(all, ({ task }) => task)].flatMap(([task, taskRuns]) => {
    const whole = all
      .filter((one) => `${one.task}, ablations` === task && /^ic3net-plus\b/.test(one.run))
      .slice(0, 1)
      .map((one) => ({ ...one, number: 0 }));
    const styled = task.endsWith('ablations') ? taskRuns.map(afterWhole) : taskRuns;
    return chunk(styled, SERIES_COLOURS - whole.length).map((runs, page) => {
      const label = page === 0 ? task : `${task} (${page + 1})`;
      return { value: label, label, runs: [...whole, ...runs] };
    });
  });
}

export async function agentsView(request: PageRequest): Promise<Content> {
  const { reader, pinned } = request;
  const version = pinned?.name === MARL_DATASET ? pinned : await reader.open(MARL_DATASET);
  const data = await reader.ask(version, RUNS_SQL);
  const all = await request.onPinnedScenarios(data.rows as unknown as Run[]);
  if (all.length === 0)
    throw new EmptyState(
      `No team of agents has been trained ${pinned ? "on this version's scenarios" : 'yet'}.`,
      ['npx greenfork marl train grid --out models/team'],
    );
  const [{ runs }, picker] = request.chooseAndStay('Task', 'task', pagesOf(all), [
    'setting',
    'seeds',
  ]);
  const curves = await reader.ask(version, curvesSql(runs));
  const series = {
    column: 'run',
    names: runs.map(({ run }) => run),
    styles: runs.map(({ number }) => number),
  };
  const charts = Object.entries(CURVES).map(([column, [title, label]]): Panel => ({
    id: column,
    title,
    ...curves,
    figure: { kind: 'lines', series, x: { column: 'steps', label: 'steps' }, y: { column, label } },
  }));
  const listed: Panel = {
    id: 'runs',
    title: 'Runs',
    isWide: true,
    ...data,
    figure: { kind: 'table' },
    columns: ['run', 'model', 'steps', 'budget', 'simulated_seconds'],
    rows: data.rows.filter((row) => runs.some(({ run_id }) => run_id === row.run_id)),
  };
  const { controls = [], notices = [], panels = [] } = await resultsOf(request, runs);
  return {
    controls: [picker, ...controls],
    notices,
    panels: [...charts, ...panels, listed],
  };
}
