import { uniqBy } from 'es-toolkit';
import { plansHashOf } from '../../producers/signal-jobs.ts';
import { NAME_JOINT, type SearchLabel } from '../../schemas/workflows.ts';
import { at } from '../../src/base/collections.ts';
import { contentId } from '../../src/base/hash.ts';
import { SPLIT_RULE } from '../../src/learning/train/split.ts';
import { greedy } from '../../src/signals/control/greedy.ts';
import type { World } from '../../src/signals/episode/world.ts';
import { assessing } from '../../src/signals/models/scorer-policy.ts';
import { viewToDrive } from '../../src/signals/models/signal-model.ts';
import { teacherModel } from '../../src/signals/models/signal-teacher.ts';
import { fingerprint } from '../../src/store/selection.ts';
import { readWorkflow } from '../../src/workflows/language/checker.ts';
import type { SearchFolder } from '../../src/workflows/search-folder.ts';
import { type Case, casesIn, type Judges } from '../../src/workflows/signals/cases.ts';
import { Screening } from '../../src/workflows/signals/screening.ts';
import { signalSubject } from '../../src/workflows/signals/subject.ts';
import { CONSULT, signalVocabulary } from '../../src/workflows/signals/vocabulary.ts';
import type { Scoring } from '../../src/workflows/task.ts';
import { loadScenarios } from '../scenarios/load.ts';
import { teacherNamed } from '../training/teachers.ts';
import type { Workspace } from '../workspace.ts';
import { ClosedLoop, saveLeader } from './closed-loop.ts';
import type { SearchValues } from './options.ts';
import type { Records, ScoredWorkflow } from './records.ts';
import type { Finalist, SearchTask, TaskScorer } from './search-task.ts';
import { openSources, type Source, worldsOf } from './signal-sources.ts';
import { States } from './states.ts';

/** The best-scored workflows, among which the leaders are found. */
const MOST_CANDIDATES = 5000;

/** The leaders that drive in each growth. */
const DRIVERS = 2;

const IS_READABLE = 'len(string_split(code, chr(10))) <= 10';
const ASKS_NO_POLICY = `NOT list_contains(operators, '${CONSULT}')`;

interface Setting {
  readonly workspace: Workspace;
  readonly records: Records;
  readonly options: SearchValues;
  readonly sources: readonly Source[];
  readonly worlds: readonly World[];
  readonly judges: Judges;
}

/** The datasets share the rows evenly, and take turns. */
async function casesFrom(setting: Setting, side: 'kept' | 'heldOut'): Promise<Case[]> {
  const { workspace, sources, judges, options } = setting;
  const most = Math.ceil(options.maxRows / sources.length);
  const parts: Case[][] = [];
  for (const { version, [side]: rows } of sources)
    if (rows)
      parts.push(
        await casesIn(version, { where: rows.where, most }, judges, workspace.report.stage('read')),
      );
  return parts
    .flatMap((part) => part.map((decision, turn) => ({ decision, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ decision }) => decision);
}

class SignalScorer implements TaskScorer {
  private readonly states: States;
  /** The cases that the search starts with, and then those of each growth. */
  private readonly parts: Case[][] = [];
  private screening = new Screening([]);

  constructor(
    private readonly setting: Setting,
    private readonly search: SearchLabel,
  ) {
    const { workspace, worlds, judges, options } = setting;
    this.states = new States(workspace, worlds, judges, options);
  }

  readonly score: Scoring = (workflow) => this.screening.score(workflow);

  /** Without a dataset, the first states are those of `greedy`. */
  async restore({ card }: SearchFolder): Promise<void> {
    if (this.setting.sources.length > 0) this.add(await casesFrom(this.setting, 'kept'));
    else await this.addEpisodes(await this.states.drive([greedy.id], 0));
    for (const { episodes } of card.growths) await this.addEpisodes(episodes);
  }

  async grow(): Promise<string[]> {
    const { workspace, options } = this.setting;
    const leaders = await this.leaders(DRIVERS);
    const policies = await Promise.all(leaders.map((leader) => saveLeader(leader, options)));
    const growth = this.parts.length;
    workspace.report.notify(
      `Growth ${growth}, driven by ${leaders.map(({ node_id }) => node_id).join(' and ')}`,
    );
    const episodes = await this.states.drive(policies, growth);
    await this.addEpisodes(episodes);
    return episodes;
  }

  async finalists(): Promise<Finalist[]> {
    const { workspace, worlds, options, judges } = this.setting;
    const closedLoop = new ClosedLoop(workspace, worlds, options);
    const candidates: ScoredWorkflow[] = [];
    const delays = new Map<string, number>();
    for (const kind of ['true', ...(judges.consulted ? [ASKS_NO_POLICY] : [])]) {
      const leaders = await this.leaders(Math.max(1, options.leaders), kind);
      candidates.push(...leaders);
      if (options.leaders > 0)
        for (const [node, delay] of await closedLoop.race(leaders)) delays.set(node, delay);
    }
    const apart = await casesFrom(this.setting, 'heldOut');
    const heldOut = apart.length > 0 ? new Screening(apart) : undefined;
    const finalists: Finalist[] = [];
    for (const candidate of uniqBy(candidates, ({ node_id }) => node_id)) {
      const scored = await heldOut?.score(readWorkflow(candidate.code, signalVocabulary(true)));
      const delay = delays.get(candidate.node_id) ?? null;
      finalists.push({ ...candidate, held_out_score: scored?.score ?? null, delay });
    }
    const rankOf = ({ delay }: Finalist): number => delay ?? Number.MAX_VALUE;
    return finalists.sort((a, b) => rankOf(a) - rankOf(b) || b.score - a.score);
  }

  async greedyDelay(): Promise<number | undefined> {
    const { workspace, worlds, options } = this.setting;
    if (options.leaders === 0) return undefined;
    return new ClosedLoop(workspace, worlds, options).greedyDelay();
  }

  private async leaders(count: number, condition = 'true'): Promise<ScoredWorkflow[]> {
    const where = `${IS_READABLE} AND ${condition}`;
    const rules = await this.setting.records.candidates(this.search, MOST_CANDIDATES, where);
    return this.screening.leaders(rules, count);
  }

  private async addEpisodes(episodes: readonly string[]): Promise<void> {
    this.add(await this.states.casesOf(episodes, this.rowsOfEach(this.parts.length + 1)));
  }

  /** Earlier states stay, or the search would forget what it has learned to avoid. They are only thinned. */
  private add(cases: Case[]): void {
    this.parts.push(cases);
    for (const part of this.parts) part.splice(this.rowsOfEach(this.parts.length));
    this.screening = new Screening(this.parts.flat());
  }

  private rowsOfEach(parts: number): number {
    return Math.ceil(this.setting.options.maxRows * Math.min(1, 2 / parts));
  }
}

/** What the states are from. Without `--scenario`, the datasets' rows also tell where the leaders drive. */
async function originOf({
  sources,
  worlds,
  options,
}: Setting): Promise<Omit<SearchTask, 'subject' | 'begin'>> {
  const named = options.scenario ? worlds : [];
  const scenario = named.map((world) => world.scenario.name).join(NAME_JOINT);
  const hashes = named.map((world) => [
    world.hash,
    plansHashOf(world),
    world.toolchain.sumoVersion,
  ]);
  if (sources.length === 0)
    return {
      data: { dataset: scenario, dataset_version: null },
      settings: { scenario, fingerprint: contentId(hashes) },
    };
  const dataset = sources.map(({ version }) => version.name).join(NAME_JOINT);
  const versions = sources.map(({ version }) => version.version);
  const only = versions.length === 1 ? at(versions, 0) : null;
  const fingerprints: string[] = [];
  for (const { kept } of sources) fingerprints.push(await fingerprint(kept));
  return {
    data: { dataset, dataset_version: only },
    settings: {
      dataset,
      version: only ?? versions.join(NAME_JOINT),
      ...(options.scenario && { scenario }),
      fingerprint: contentId([...fingerprints, ...hashes]),
      split: SPLIT_RULE,
    },
  };
}

export async function openSignalTask(
  workspace: Workspace,
  records: Records,
  options: SearchValues,
): Promise<SearchTask> {
  const { policies, report } = workspace;
  const { consult, scenario, leaders, growEvery } = options;
  const sources = await openSources(workspace, options);
  const teacher = await teacherModel(await teacherNamed(options.teacher, 'cycle'), 'cycle');
  const judges = {
    teacher: assessing(teacher, viewToDrive(teacher, 'cycle')),
    consulted: consult === undefined ? undefined : await policies.named(consult, 'cycle'),
  };
  // A scenario that cannot run is told of now, and not after the search.
  const worlds = scenario
    ? await loadScenarios(scenario, { rules: 'cycle' }, report)
    : leaders > 0
      ? await worldsOf(workspace, sources)
      : [];
  const setting = { workspace, records, options, sources, worlds, judges };
  const { data, settings } = await originOf(setting);
  return {
    subject: signalSubject(consult !== undefined),
    data,
    settings: {
      teacher: (await policies.named(options.teacher, 'cycle')).id,
      ...settings,
      maxRows: options.maxRows,
      ...(growEvery !== undefined && { growEvery }),
      ...(judges.consulted && { consult: judges.consulted.id }),
    },
    async begin(search, folder) {
      const scorer = new SignalScorer(setting, search);
      await scorer.restore(folder);
      return scorer;
    },
  };
}
