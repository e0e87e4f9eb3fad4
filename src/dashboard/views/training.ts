import { chunk } from 'es-toolkit';
import { MODELS_DATASET } from '../../../schemas/models.ts';
import { TRAINING_DATASET } from '../../../schemas/training.ts';
import { shellWord } from '../../base/format.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import { labelOf } from '../../store/union.ts';
import { addressOf } from '../address.ts';
import type { Content, Control, Data, Link, Panel } from '../page.ts';
import { EmptyState, type PageRequest } from '../page-request.ts';

/** As many as colours and dashes tell apart. */
const MOST_RUNS = 6;
const MOST_POINTS = 200;
const LISTED = 200;

interface Run {
  readonly run: string;
  readonly dataset: string;
  readonly version: number;
  readonly run_id: string;
  /** From 0, in the order in which the runs began. */
  readonly number: number;
}

/** By metric, a chart's title and note. A run is drawn in those that it has values for. */
const CHARTS: Readonly<Record<string, readonly [string, string]>> = {
  eval_regret: [
    'Validation regret',
    'The vehicle-seconds that its choices lose against the best action on the validation rows, or vehicles of queue where rows were imported.',
  ],
  reward: ['Reward', 'The mean over the answers, with the parts weighted.'],
  'rewards/traffic/mean': ['Traffic reward', 'The part that pays for a good decision.'],
  'rewards/format/mean': ['Format reward', 'The part that pays for a well-formed answer.'],
  strict_format_rate: ['Format rate', 'The share of sampled answers that are strict JSON.'],
  kl: ['KL to the SFT model', 'How far GRPO has moved the model, by token.'],
  frac_reward_zero_std: [
    'Flat groups',
    'The share of prompts whose answers were all paid the same. They give no gradient.',
  ],
  loss: ['Loss', 'Stages have different losses, so compare like with like.'],
};

function runsSql(pinned: DatasetVersion | undefined): string {
  const where = pinned
    ? ` WHERE dataset = ${literal(pinned.name)} AND dataset_version <= ${pinned.version}
        OR list_bool_or([split_part(o, '@', 1) = ${literal(pinned.name)} AND split_part(o, '@', 2)::INT <= ${pinned.version} FOR o IN others])`
    : '';
  return `
    WITH runs AS (
      SELECT run_id, concat_ws(' ', max(model), if(stage <> 'fit', '(' || upper(stage) || ')', NULL)) AS name,
        arg_min(dataset, step) AS dataset, min(dataset_version) AS version,
        nullif(array_to_string(any_value(others), ', '), '') AS also_on, max(step) AS steps,
        arg_max(value, step) FILTER (metrics.name = 'eval_regret') AS regret,
        arg_max(value, step) FILTER (metrics.name = 'eval_accuracy') AS accuracy,
        arg_max(value, step) FILTER (metrics.name = 'eval_strict_format_rate') AS strict,
        max(time) AS time, row_number() OVER (ORDER BY min(time) NULLS FIRST, run_id) - 1 AS number
      FROM metrics${where} GROUP BY run_id, stage
    )
    SELECT if(name = '' OR count(*) OVER (PARTITION BY name) > 1, name || ' #' || left(run_id, 6), name) AS run,
      * EXCLUDE (name, run_id), run_id
    FROM runs ORDER BY time DESC NULLS LAST, run_id LIMIT ${LISTED}`;
}

function curveSql(metric: string, runs: readonly Run[]): string {
  const named = runs.map(({ run_id, run }) => `(${literal(run_id)}, ${literal(run)})`);
  return `
    WITH runs(run_id, run) AS (VALUES
      ${named.join(',\n      ')}
    ), points AS (
      SELECT run, step, value, ntile(${MOST_POINTS}) OVER (PARTITION BY run ORDER BY step) AS part
      FROM metrics JOIN runs USING (run_id) WHERE name = ${literal(metric)}
    )
    SELECT run, max(step) AS step, avg(value) AS value FROM points GROUP BY run, part ORDER BY run, step`;
}

function runsPanel(
  request: PageRequest,
  data: Data,
  runs: readonly Run[],
  shown: readonly Run[],
  control: Control | undefined,
): Panel {
  const toggle = (toggled: Run): Link | null => {
    const isShown = shown.includes(toggled);
    if (isShown && shown.length === 1) return null;
    const next = isShown
      ? shown.filter((run) => run !== toggled)
      : [...shown, toggled].slice(-MOST_RUNS);
    const address = request.with({ runs: next.map(({ run_id }) => run_id).join(',') });
    return { label: isShown ? 'Hide' : 'Show', address };
  };
  const source = ({ dataset, version }: Run): Link | null => {
    const parameters = request.pinned ? {} : { dataset, version: String(version) };
    const link = { label: `${dataset}@${version}`, address: addressOf('rewards', parameters) };
    return request.pinned && link.label !== labelOf([request.pinned]) ? null : link;
  };
  const others = request.pinned
    ? 'Choose others under “Charts”.'
    : 'Show or hide any in the table.';
  const notes = [
    'Regret, accuracy and the share of strict answers are those of the latest validation.',
    shown.length < runs.length &&
      `The charts show ${shown.length} of these ${runs.length} runs, and take up to ${MOST_RUNS}. ${others}`,
    runs.length === LISTED && `Only the newest ${LISTED} runs are listed.`,
  ];
  return {
    id: 'runs',
    ...(control && { control }),
    title: 'Runs',
    isWide: true,
    ...data,
    note: notes.filter(Boolean).join(' '),
    columns: data.columns.filter(
      (column) => column !== 'number' && data.rows.some((row) => row[column] !== null),
    ),
    shares: ['accuracy', 'strict'],
    figure: {
      kind: 'table',
      links: { dataset: runs.map(source), ...(!request.pinned && { charts: runs.map(toggle) }) },
    },
  };
}

/** Those that the address names, or else the newest. */
function chosenOf({ parameters }: PageRequest, runs: readonly Run[]): Run[] {
  const wanted = (parameters.runs ?? '')
    .split(',')
    .flatMap((id) => runs.find(({ run_id }) => run_id === id) ?? []);
  return [...new Set(wanted.length > 0 ? wanted : runs)].slice(0, MOST_RUNS);
}

/** A report cannot hold every choice of runs, so it charts them all, a few at a time. */
function pageOf(request: PageRequest, runs: readonly Run[]): [Run[], Control?] {
  const pages = chunk(runs, MOST_RUNS).map((pageRuns, page) => {
    const first = page * MOST_RUNS + 1;
    const label =
      pageRuns.length > 1 ? `runs ${first}–${first + pageRuns.length - 1}` : `run ${first}`;
    return { value: String(page), label, pageRuns };
  });
  const [{ pageRuns }, control] = request.choose('Charts', 'page', pages);
  return pages.length > 1 ? [pageRuns, control] : [pageRuns];
}

const VERDICTS_SQL = `
  SELECT model, round, dataset || '@' || dataset_version AS version,
    if(accepted, 'accepted', 'rejected') AS verdict, regret, rival_regret, rows_judged, time
  FROM rounds WHERE round > 0 ORDER BY time DESC, round DESC LIMIT ${LISTED}`;

async function verdictPanels({ reader, pinned }: PageRequest): Promise<Panel[]> {
  const version = await reader.open(MODELS_DATASET);
  if (pinned || version.rows === 0) return [];
  const data = await reader.ask(version, VERDICTS_SQL);
  if (data.rows.length === 0) return [];
  const note =
    'A candidate is accepted if it has less regret than its rival, the accepted model, on the same held-out rows.';
  const title = 'Rounds of train --follow';
  return [{ id: 'verdicts', title, note, isWide: true, ...data, figure: { kind: 'table' } }];
}

export async function trainingView(request: PageRequest): Promise<Content> {
  const version = await request.reader.open(TRAINING_DATASET);
  const data = await request.reader.ask(version, runsSql(request.pinned));
  const runs = data.rows as unknown as Run[];
  if (runs.length === 0) {
    const dataset = await request.exampleDataset();
    throw new EmptyState(
      `No model has been trained ${request.pinned ? 'on this version' : 'yet'}.`,
      [`npx greenfork train ${shellWord(dataset)} --out ${shellWord(`models/${dataset}`)}`],
    );
  }
  const [shown, control] = request.pinned ? pageOf(request, runs) : [chosenOf(request, runs)];
  const series = {
    column: 'run',
    names: shown.map(({ run }) => run),
    styles: shown.map(({ number }) => number),
  };
  const charts = await Promise.all(
    Object.entries(CHARTS).map(async ([metric, [title, note]]): Promise<Panel> => ({
      id: metric.replace(/\W/g, '_'),
      title,
      note,
      ...(await request.reader.ask(version, curveSql(metric, shown))),
      figure: {
        kind: 'lines',
        series,
        x: { column: 'step', label: 'step', isWhole: true },
        y: { column: 'value', label: metric },
      },
    })),
  );
  const drawn = charts.filter(({ rows }) => rows.length > 0);
  const verdicts = await verdictPanels(request);
  return { panels: [runsPanel(request, data, runs, shown, control), ...drawn, ...verdicts] };
}
