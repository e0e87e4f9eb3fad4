import { FAILURES, NAME_JOINT, WORKFLOWS_DATASET } from '../../../schemas/workflows.ts';
import { shellWord } from '../../base/format.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import type { Content, Panel } from '../page.ts';
import { EmptyState, type Option, type PageRequest } from '../page-request.ts';

const MOST_OPTIONS = 200;
const MOST_EPOCHS = 2000;
/** Of the names of a search's datasets or scenarios. */
const MOST_LETTERS = 60;

/** By column of `epochs`, a chart's title and its axis. */
const CURVES = {
  failure_rate: ['Failure rate', 'share of the generations'],
  negative_share: ['Negative rewards', 'share of the generations'],
  mean_score: ['Mean score', 'score of a round'],
  best_score: ['Best score', 'score of the epoch'],
} as const;

/** The latest first. A search that was started again in its folder has the same name. */
function searchesSql(dataset: string | undefined): string {
  return `
    WITH searches AS (
      SELECT search_id, min(search) || ', on ' || min(concat_ws('@', if(length(dataset) > ${MOST_LETTERS}, left(dataset, ${MOST_LETTERS}) || '…', dataset), dataset_version)) AS name, max(time) AS time
      FROM attempts ${dataset === undefined ? '' : `WHERE task = 'signals' AND list_contains(string_split(dataset, ${literal(NAME_JOINT)}), ${literal(dataset)})`} GROUP BY search_id
    )
    SELECT search_id AS value, if(count(*) OVER (PARTITION BY name) > 1, name || ' #' || left(search_id, 6), name) AS label
    FROM searches ORDER BY time DESC, value LIMIT ${MOST_OPTIONS}`;
}

/** Those of the last time that the search ended, unless it has gone on since. */
function leadersSql(ofSearch: string): string {
  return `
    SELECT rank, node_id AS node, score, held_out_score, delay, calls, call_tokens, code FROM leaders
    WHERE ${ofSearch} AND epochs = (SELECT max(epoch) FROM attempts WHERE ${ofSearch})
    QUALIFY time = max(time) OVER () ORDER BY rank`;
}

/** Of the latest epoch, since scores on other states do not compare. */
function bestSql(ofSearch: string): string {
  return `
    SELECT node_id AS node, score, code FROM attempts WHERE ${ofSearch} AND outcome IN ('start', 'scored')
    ORDER BY epoch DESC, score DESC, length(code), position LIMIT 1`;
}

/** Scores change when a search's states grow, so an epoch's best is its own and not the best so far. */
function curvesSql(ofSearch: string): string {
  return `
    SELECT epoch, failure_rate, negative_share, mean_score, scored.best_score FROM epochs
    JOIN (SELECT epoch, max(score) AS best_score FROM attempts WHERE ${ofSearch} GROUP BY epoch) AS scored USING (epoch)
    WHERE ${ofSearch} ORDER BY epoch LIMIT ${MOST_EPOCHS}`;
}

/** That of the node comes first, and then those whose writer did best. */
function episodesSql(ofSearch: string, node: string): string {
  return `
    SELECT epoch || '.' || episode AS value, printf('epoch %d, episode %d: best %.3f', epoch, episode, max(score)) AS label
    FROM attempts WHERE ${ofSearch} GROUP BY epoch, episode
    ORDER BY bool_or(node_id = ${literal(node)}) DESC, max(score) FILTER (outcome = 'scored') DESC, epoch, episode LIMIT ${MOST_OPTIONS}`;
}

/** A workflow from the pool joins the root in its round. */
function treeSql(ofSearch: string, episode: string): string {
  return `
    SELECT node_id AS node, parent_id AS parent, greatest(round, 1) AS round,
      CASE WHEN outcome = 'start' THEN 'start' WHEN outcome <> 'scored' THEN 'failed'
        WHEN improvement > 0 THEN 'better than its parent' ELSE 'other' END AS kind,
      score, reward, value, visits, code
    FROM attempts WHERE ${ofSearch} AND epoch || '.' || episode = ${literal(episode)} AND node_id IS NOT NULL ORDER BY position`;
}

function failuresSql(ofSearch: string): string {
  return `
    SELECT outcome AS failure, count(*) AS times, count(*) / (SELECT count(attempt) FROM attempts WHERE ${ofSearch}) AS share,
      arg_max(error, position) AS latest_error
    FROM attempts WHERE ${ofSearch} AND outcome IN (${FAILURES.map(literal).join(', ')}) GROUP BY outcome ORDER BY times DESC, failure`;
}

async function treePanel(
  request: PageRequest,
  version: DatasetVersion,
  ofSearch: string,
  node: string,
): Promise<Panel> {
  const episodes = await request.reader.ask(version, episodesSql(ofSearch, node));
  const [{ value: episode }, control] = request.choose(
    'Episode',
    'episode',
    episodes.rows as unknown as Option[],
  );
  return {
    id: 'tree',
    title: 'Tree',
    isWide: true,
    control,
    note: 'Each round writes one workflow, and a line leads to it from its parent. An episode starts with the root and one of the best in the pool.',
    ...(await request.reader.ask(version, treeSql(ofSearch, episode))),
    figure: {
      kind: 'tree',
      id: 'node',
      parent: 'parent',
      detail: 'code',
      x: { column: 'round', label: 'round' },
      y: { column: 'score', label: 'score' },
      series: { column: 'kind', names: ['other', 'better than its parent', 'start', 'failed'] },
    },
  };
}

export async function workflowsView(request: PageRequest): Promise<Content> {
  const { reader, pinned } = request;
  const isOwn = pinned?.name === WORKFLOWS_DATASET;
  const version = isOwn ? pinned : await reader.open(WORKFLOWS_DATASET);
  const searches = await reader.ask(version, searchesSql(isOwn ? undefined : pinned?.name));
  if (searches.rows.length === 0) {
    const dataset = await request.exampleDataset();
    throw new EmptyState(`No search for workflows has run ${pinned ? 'on this dataset' : 'yet'}.`, [
      `npx greenfork workflow search ${shellWord(dataset)} --out ${shellWord(`searches/${dataset}`)}`,
    ]);
  }
  const [search, picker] = request.chooseAndStay(
    'Search',
    'search',
    searches.rows as unknown as Option[],
    ['episode'],
  );
  const ofSearch = `search_id = ${literal(search.value)}`;

  const leaders = await reader.ask(version, leadersSql(ofSearch));
  const hasEnded = leaders.rows.length > 0;
  const best = hasEnded ? leaders : await reader.ask(version, bestSql(ofSearch));
  const { node, score, code } = best.rows[0] as { node: string; score: number; code: string };
  const epochs = await reader.ask(version, curvesSql(ofSearch));
  const curves = Object.entries(CURVES).map(([column, [title, label]]): Panel => ({
    id: column,
    title,
    ...epochs,
    shares: ['failure_rate', 'negative_share'],
    figure: {
      kind: 'lines',
      x: { column: 'epoch', label: 'epoch', isWhole: true },
      y: { column, label, fromZero: true },
    },
  }));
  const ranking: Panel = {
    id: 'leaders',
    title: 'Leaders',
    isWide: true,
    ...leaders,
    figure: { kind: 'table' },
    note: 'Signal rules are ranked by their delay in closed loop, in seconds a person on the validation seeds. One without a delay fell behind on the first seeds, or did not run. The held-out score is on rows or problems that the search never saw.',
  };
  const panels: Panel[] = [
    {
      id: 'best',
      title: hasEnded ? 'Best workflow' : 'Best workflow of the latest epoch',
      isWide: true,
      ...best,
      figure: {
        kind: 'texts',
        texts: [{ label: `Node ${node}, score ${score.toFixed(3)}`, text: code }],
      },
    },
    ...curves,
    await treePanel(request, version, ofSearch, node),
    ...(hasEnded ? [ranking] : []),
    {
      id: 'failures',
      title: 'Failed generations',
      isWide: true,
      shares: ['share'],
      ...(await reader.ask(version, failuresSql(ofSearch))),
      figure: { kind: 'table' },
    },
  ];
  return { controls: [picker], panels };
}
