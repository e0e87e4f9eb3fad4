import { pick } from 'es-toolkit';
import { type ScenarioManifest, UNLABELLED } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { shellWord } from '../../base/format.ts';
import { viewNamed } from '../../signals/control/prompt.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { literal } from '../../store/duckdb.ts';
import type { Channel, Content, Link, Notice, Panel } from '../page.ts';
import { type LinkState, sceneOf } from '../scene.ts';
import type { PageRequest } from '../page-request.ts';
import { mistakesIn } from './mistakes.ts';

interface Decision {
  readonly id: string;
  readonly episode_id: string | null;
  readonly signal_id: string | null;
  readonly sim_time: number | null;
  readonly best: string | null;
  readonly view: string;
  readonly prompt: string;
  readonly failure: string | null;
  readonly is_imported: boolean;
}

function decisionSql(id: string): string {
  return `
    SELECT id, episode_id, scenario, signal_id, sim_time, phase, green_elapsed, action,
      (SELECT string_agg(o.action, ' or ') FILTER (is_best) FROM (
        SELECT o, o.delay = min(o.delay) OVER () AS is_best FROM unnest(outcomes) AS unnested(o) WHERE o.horizon = horizon
      )) AS best,
      queue_current, queue_extend, queue_switch, failure, import_id IS NOT NULL AS is_imported, view, prompt
    FROM decisions WHERE id = ${literal(id)}`;
}

function futuresSql(id: string): string {
  return `
    WITH decision AS (SELECT queue_current, outcomes FROM decisions WHERE id = ${literal(id)}),
    later AS (SELECT unnest(outcomes, recursive := true) FROM decision)
    SELECT action, horizon AS seconds, round(delay - min(delay) OVER (PARTITION BY horizon), 3) AS extra_delay,
      delay, local_delay, queue, throughput
    FROM later
    UNION ALL SELECT DISTINCT action, 0, 0, 0, 0, queue_current, 0 FROM later, decision
    ORDER BY action, seconds`;
}

function linksSql({ id, episode_id }: Decision): string {
  return `
    WITH decision AS (SELECT signal_id, phase, links, vehicles FROM decisions WHERE id = ${literal(id)}),
    lights AS (
      SELECT list_filter(signals, lambda s: s.id = signal_id)[1].greens[phase + 1].state AS state
      FROM episodes, decision WHERE episodes.id = ${literal(episode_id ?? '')}
    )
    SELECT link, state[link + 1] AS light, links.lane[link + 1] AS lane,
      links.halted_near[link + 1] + links.halted_mid[link + 1] + links.halted_far[link + 1] AS halted,
      links.moving_near[link + 1] + links.moving_mid[link + 1] + links.moving_far[link + 1] AS moving,
      [{distance: v[2], speed: v[3], lane: v[4]}
        FOR v IN list_zip(vehicles.link, vehicles.distance, vehicles.speed, vehicles.lane) IF v[1] = link] AS vehicles
    FROM decision, lights, unnest(range(len(links.lane))) AS numbers(link) ORDER BY link`;
}

interface ActionGreen {
  readonly action: string;
  readonly phase: number;
  readonly lights: string;
}

/** Under `cycle` rules a switch leads to the program's next green, and under `free` rules an action names one. */
function greensSql({ id, episode_id }: Decision): string {
  return `
    WITH decision AS (SELECT signal_id, phase AS current, rules FROM decisions WHERE id = ${literal(id)}),
    program AS (
      SELECT current, decision.rules, list_filter(signals, lambda s: s.id = signal_id)[1].greens AS greens
      FROM episodes, decision WHERE episodes.id = ${literal(episode_id ?? '')}
    ), actions AS (
      SELECT unnest(if(rules = 'free',
        [{action: 'phase-' || green, phase: green} FOR green IN range(len(greens))],
        [{action: 'extend', phase: current}, {action: 'switch', phase: (current + 1) % len(greens)}]), recursive := true)
      FROM program
    )
    SELECT action, phase, greens[phase + 1].state AS lights FROM actions, program ORDER BY length(action), action`;
}

function neighboursSql({ episode_id, signal_id, sim_time }: Decision): string {
  return `
    SELECT arg_max(id, sim_time) FILTER (sim_time < ${sim_time ?? 0}) AS "Earlier",
      arg_min(id, sim_time) FILTER (sim_time > ${sim_time ?? 0}) AS "Later"
    FROM decisions WHERE episode_id = ${literal(episode_id ?? '')} AND signal_id = ${literal(signal_id ?? '')}`;
}

const PLACE: Channel[] = [
  { column: 'scenario', label: 'scenario' },
  { column: 'signal_id', label: 'signal' },
  { column: 'sim_time', label: 'time, seconds' },
  { column: 'phase', label: 'phase' },
  { column: 'green_elapsed', label: 'seconds of green' },
];
const CHOICES: Channel[] = [
  { column: 'action', label: 'taken in the episode' },
  { column: 'best', label: 'best action' },
];
const QUEUES: Channel[] = [
  { column: 'queue_current', label: 'queue now' },
  { column: 'queue_extend', label: 'after extend' },
  { column: 'queue_switch', label: 'after switch' },
];

const FUTURES = [
  ['Delay above the best action', 'extra_delay', 'vehicle-seconds, whole network'],
  ['Queue', 'queue', 'vehicles halted at this signal'],
  ['Delay near this signal', 'local_delay', 'vehicle-seconds within 200 m'],
  ['Throughput', 'throughput', 'vehicles that have passed'],
] as const;

async function futurePanels(
  request: PageRequest,
  version: DatasetVersion,
  id: string,
): Promise<Panel[]> {
  const data = await request.reader.ask(version, futuresSql(id));
  if (data.rows.length === 0) return [];
  const names = [...new Set(data.rows.map(({ action }) => action as string))];
  return FUTURES.map(([title, column, label]) => ({
    id: column,
    title,
    ...data,
    figure: {
      kind: 'lines',
      series: { column: 'action', names },
      x: { column: 'seconds', label: 'seconds after the decision' },
      y: { column, label, fromZero: true },
    },
  }));
}

/** A network that cannot be had costs the pictures, and not the page. */
async function junctionPanels(
  { reader }: PageRequest,
  version: DatasetVersion,
  decision: Decision,
): Promise<[junction: Panel, greens: Panel] | Notice> {
  const [data, actions, episodes] = await Promise.all([
    reader.ask(version, linksSql(decision)),
    reader.ask(version, greensSql(decision)),
    reader.ask(
      version,
      `SELECT manifest.files AS files FROM episodes WHERE id = ${literal(decision.episode_id ?? '')}`,
    ),
  ]);
  const files = episodes.rows.flatMap((row) => row.files) as ScenarioManifest['files'];
  const file = files.find(({ option }) => option === 'net-file');
  const roads =
    file &&
    (await reader.roads(file).catch((error: unknown) => {
      if (!(error instanceof GreenforkError)) throw error;
    }));
  const signal = decision.signal_id ?? '';
  const states = data.rows as unknown as LinkState[];
  const scene = roads && sceneOf(roads, signal, states);
  if (!scene) {
    const text = "The junction cannot be drawn without the store's copy of its network.";
    const command = `npx greenfork dataset validate ${shellWord(version.name)}`;
    return { tone: 'warning', text, commands: [command] };
  }
  const greens = (actions.rows as unknown as ActionGreen[]).map(({ action, phase, lights }) => {
    const lit = states.map((state) => ({ ...state, light: lights[state.link] ?? null }));
    const { links, stopLines } = sceneOf(roads, signal, lit) ?? scene;
    const name = action.startsWith('phase-') ? action : `${action}: phase ${phase}`;
    const isBest = decision.best?.split(' or ').includes(action);
    return { label: isBest ? `${name} (best)` : name, links, stopLines };
  });
  return [
    {
      id: 'junction',
      title: 'Junction',
      ...data,
      note: 'Numbers count the vehicles halted on each road, within 200 m.',
      figure: { kind: 'junction', scene },
    },
    {
      id: 'greens',
      title: 'Green after each action',
      isWide: true,
      ...actions,
      note: 'A change of green first goes through its clearance.',
      figure: { kind: 'greens', ground: pick(scene, ['lanes', 'junctions']), greens },
    },
  ];
}

async function neighboursOf(
  request: PageRequest,
  version: DatasetVersion,
  decision: Decision,
): Promise<Link[]> {
  if (request.pinned || decision.is_imported) return [];
  const { rows } = await request.reader.ask(version, neighboursSql(decision));
  return Object.entries(at(rows, 0)).flatMap(([label, id]) =>
    typeof id === 'string' ? [{ label, address: request.with({ id }) }] : [],
  );
}

export async function decisionView(request: PageRequest): Promise<Content> {
  const [version, controls] = await request.decisions();
  const { id, answer, panel: mistakes } = await mistakesIn(request, version);
  const [data, futures] = await Promise.all([
    request.reader.ask(version, decisionSql(id)),
    futurePanels(request, version, id),
  ]);
  const decision = data.rows[0] as unknown as Decision | undefined;
  if (!decision) {
    const text = `${version.name}@${version.version} has no decision ${id}. Choose one from the list.`;
    return { controls, notices: [{ tone: 'warning', text }], panels: [mistakes] };
  }
  const imported: Notice = {
    tone: 'note',
    text: 'This row was imported, so it has no junction to draw.',
  };
  const [junction, links] = await Promise.all([
    decision.is_imported ? imported : junctionPanels(request, version, decision),
    neighboursOf(request, version, decision),
  ]);
  const notices = 'tone' in junction ? [junction] : [];
  if (decision.failure === UNLABELLED)
    notices.push({
      tone: 'note',
      text: 'This decision was not labelled, so it has no best action or futures to draw.',
    });
  else if (decision.failure !== null)
    notices.push({ tone: 'warning', text: `This row cannot teach: ${decision.failure}` });
  const { systemMessage } = viewNamed(decision.view, `The row ${id} has`);
  const texts = [
    { label: 'System', text: systemMessage },
    { label: 'User', text: decision.prompt },
  ];
  const panels: Panel[] = [
    {
      id: 'decision',
      title: `Decision ${id}`,
      isWide: true,
      links,
      ...data,
      ...(answer !== undefined && { note: answer }),
      figure: { kind: 'facts', facts: [...PLACE, ...(decision.is_imported ? QUEUES : CHOICES)] },
    },
    ...('tone' in junction ? [mistakes] : [junction[0], mistakes, junction[1]]),
    ...futures,
    { id: 'prompt', title: 'Prompt', isWide: true, ...data, figure: { kind: 'texts', texts } },
  ];
  return { controls, notices, panels };
}
