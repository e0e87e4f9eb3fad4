import { group } from 'd3-array';
import { mapValues } from 'es-toolkit';
import { EDGE_DATASET, LEAST_GAP, LOOK_AHEAD_NAME, offloadsTable } from '../../../schemas/edge.ts';
import { contentId } from '../../base/hash.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import type { Content, Panel } from '../page.ts';
import { SERIES_COLOURS } from '../series.ts';
import { marginSql, studentSql } from '../sql-text.ts';
import { EmptyState, type Option, type PageRequest } from '../page-request.ts';
import { chooseSeeds, type ChosenSeeds, onSeedsSql } from './seeds.ts';

const SITES_SQL = `
  SELECT site_id, min(concat(mobility, ' after ' || warmup || ' s', ' × ' || nullif(scale, 1))) AS mobility, min(parameters) AS parameters
  FROM trials GROUP BY site_id ORDER BY site_id LIMIT 200`;

/** Each has a colour of its own. */
const BASELINES = [
  'local',
  'v2v',
  'edge',
  'cloud',
  'random',
  'shortest-queue',
  'greedy',
  LOOK_AHEAD_NAME,
];

/** By column of `trials`, a chart's title and its axis. */
const MEASURES = {
  reward: ['Reward', 'reward of a slot'],
  admitted: ['Admitted tasks', "share of a slot's tasks"],
  cost: ['Cost', 'normalised cost of a slot'],
  backlog: ['Backlog', 'megabits in all queues'],
} as const;

function entrantsSql(site: string): string {
  return `
    SELECT min(policy) AS policy, list(DISTINCT seed ORDER BY seed) AS seeds
    FROM trials WHERE site_id = ${literal(site)} GROUP BY policy_id ORDER BY 1`;
}

/** The best policies of a site on some seeds, under names that differ. */
function policiesSql(site: string, chosen: ChosenSeeds): string {
  return `
    chosen_trials AS (
      FROM (FROM trials WHERE site_id = ${literal(site)}) ${onSeedsSql(chosen, 'policy_id')}
    ), ranked AS (
      SELECT policy_id, min(policy) AS given, avg(reward) AS mean FROM chosen_trials GROUP BY policy_id ORDER BY mean DESC, policy_id LIMIT ${SERIES_COLOURS}
    ), named AS (
      SELECT policy_id, if(count(*) OVER (PARTITION BY given) > 1, given || ' #' || right(policy_id, 6), given) AS name FROM ranked
    )`.trim();
}

/** The gap runs from `greedy` to the best look-ahead on these seeds, and is null without either. */
function resultsSql(site: string, chosen: ChosenSeeds): string {
  const names = Object.keys(MEASURES);
  return `
    WITH ${policiesSql(site, chosen)}, episodes AS (
      SELECT policy_id, seed, ${names.map((name) => `weighted_avg(${name}, slots) AS ${name}`).join(', ')}
      FROM chosen_trials GROUP BY policy_id, seed
    ), leads AS (
      SELECT *, reward - max(reward) FILTER (policy_id = 'greedy') OVER (PARTITION BY seed) AS over_greedy FROM episodes
    ), gap AS (
      SELECT avg(over_greedy) AS width FROM leads WHERE policy_id LIKE '${LOOK_AHEAD_NAME}:%'
      GROUP BY policy_id HAVING width >= ${LEAST_GAP} ORDER BY width DESC LIMIT 1
    ), runs AS (
      SELECT *, 100 * over_greedy / (FROM gap) AS gap_closed FROM leads JOIN named USING (policy_id)
    ), ${studentSql(chosen.seeds.length)}
    SELECT name AS policy, policy_id NOT LIKE 'offloader:%' AS baseline, count(*) AS seeds,
      ${['gap_closed', ...names].map((name) => `avg(${name}) AS ${name}, ${marginSql(`runs.${name}`)} AS ${name}_margin`).join(',\n      ')}
    FROM runs GROUP BY name, policy_id ORDER BY avg(runs.reward) DESC`;
}

function curvesSql(site: string, chosen: ChosenSeeds): string {
  const means = Object.keys(MEASURES).map((name) => `avg(${name}) AS ${name}`);
  return `
    WITH ${policiesSql(site, chosen)}
    SELECT name AS policy, policy_id, slot, ${means.join(', ')} FROM chosen_trials JOIN named USING (policy_id) GROUP BY name, policy_id, slot ORDER BY name, slot`;
}

/** Trials have no time to number the policies by. So a trained one's style comes from its id, and is no baseline's. */
function styleOf(policyId: string): number {
  const index = BASELINES.indexOf(policyId.replace(/:.*/, ''));
  if (index >= 0) return index;
  const hash = Number.parseInt(contentId(policyId).slice(0, 8), 16);
  return SERIES_COLOURS + (hash % (SERIES_COLOURS * (SERIES_COLOURS - 1)));
}

interface Site {
  readonly site_id: string;
  readonly mobility: string;
  /** As JSON. */
  readonly parameters: string;
}

/** A label has the site's size, and any other parameter in which it differs from a site of that size. */
function labelled(sites: readonly Site[]): Option[] {
  const parsed = sites.map(({ site_id, mobility, parameters }) => {
    const all = JSON.parse(parameters) as Record<'site' | 'vehicles' | 'edges' | 'slots', number>;
    const size = `${mobility}, site ${all.site}, ${all.vehicles} vehicles, ${all.edges} edges, ${all.slots} slots`;
    return {
      value: site_id,
      size,
      texts: mapValues<Record<string, unknown>, string, string>(all, (value) =>
        JSON.stringify(value),
      ),
    };
  });
  const options = parsed.map(({ value, size, texts }) => {
    const telling = Object.entries(texts).filter(([name, text]) =>
      parsed.some((other) => other.size === size && other.texts[name] !== text),
    );
    return { value, label: [size, ...telling.map((pair) => pair.join(' '))].join(', ') };
  });
  return [...group(options, ({ label }) => label).values()]
    .flatMap((alike) =>
      alike.map(({ value, label }, index) => ({
        value,
        label: alike.length > 1 ? `${label}, variant ${index + 1}` : label,
      })),
    )
    .sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
}

/** A report is about one dataset, and shows the sites that it was made on. */
async function sitesIn({ reader, pinned }: PageRequest, trials: DatasetVersion): Promise<Option[]> {
  const sites = labelled((await reader.ask(trials, SITES_SQL)).rows as unknown as Site[]);
  if (!pinned || pinned.name === EDGE_DATASET) return sites;
  if (pinned.kind.primary !== offloadsTable) return [];
  const { rows } = await reader.ask(pinned, 'SELECT DISTINCT site_id FROM episodes');
  return sites.filter(({ value }) => rows.some(({ site_id }) => site_id === value));
}

export async function edgeView(request: PageRequest): Promise<Content> {
  const { reader, pinned } = request;
  const trials = pinned?.name === EDGE_DATASET ? pinned : await reader.open(EDGE_DATASET);
  const sites = await sitesIn(request, trials);
  if (sites.length === 0)
    throw new EmptyState(
      `No offloading policy has been evaluated ${pinned ? "on this version's sites" : 'yet'}.`,
      ['npx greenfork edge evaluate'],
    );
  const [{ value: site, label: siteLabel }, picker] = request.chooseAndStay('Site', 'site', sites, [
    'seeds',
  ]);
  const chosen = chooseSeeds(request, await reader.ask(trials, entrantsSql(site)));
  const results = await reader.ask(trials, resultsSql(site, chosen));
  const curves = await reader.ask(trials, curvesSql(site, chosen));
  const ids = new Map(curves.rows.map((row) => [row.policy as string, row.policy_id as string]));
  const series = {
    column: 'policy',
    names: [...ids.keys()],
    styles: [...ids.values()].map(styleOf),
  };
  const intervals = (column: string, title: string, label: string): Panel => ({
    id: column,
    title,
    ...results,
    figure: {
      kind: 'intervals',
      y: 'policy',
      isBaseline: 'baseline',
      margin: `${column}_margin`,
      x: { column, label },
    },
  });
  const gap: Panel = {
    ...intervals('gap_closed', 'Gap closed', '% of the way from greedy to the look-ahead'),
    isWide: true,
    note: 'The look-ahead is the best plan that a search found, knowing the future and admitting no fewer tasks than greedy. It is no bound. The reward can pay for refusing tasks, so read this with the admitted share.',
  };
  const charts = Object.entries(MEASURES).flatMap(([column, [title, label]]): Panel[] => [
    intervals(column, title, label),
    {
      id: `${column}_by_slot`,
      title: `${title} over an episode`,
      ...curves,
      figure: {
        kind: 'lines',
        series,
        x: { column: 'slot', label: 'slot', isWhole: true },
        y: { column, label },
      },
    },
  ]);
  const note = `Means over the seeds, with 95% intervals, of up to ${SERIES_COLOURS} policies with the most reward. A refused task adds no backlog, so read that with the admitted share.`;
  return {
    controls: [picker, ...chosen.controls],
    notices: [{ tone: 'note', text: `Site: ${siteLabel}. ${chosen.text}` }],
    panels: [
      ...(results.rows.some((row) => row.gap_closed !== null) ? [gap] : []),
      ...charts,
      {
        id: 'results',
        title: 'All measures',
        isWide: true,
        note,
        ...results,
        figure: { kind: 'table' },
      },
    ],
  };
}
