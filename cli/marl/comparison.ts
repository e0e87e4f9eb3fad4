/** The parts of `marl compare`. Models and evaluations are kept as they come, so it goes on where it stopped. */
import { join } from 'node:path';
import { materialize } from '../../consumers/materializer.ts';
import { MARL_DATASET } from '../../schemas/marl.ts';
import type { Team } from '../../schemas/teams.ts';
import { at, mean, range } from '../../src/base/collections.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import type { World } from '../../src/episode/world.ts';
import { type AlgorithmName, CHANGES } from '../../src/marl/design.ts';
import { planRun, type RunPlan, type RunRequest } from '../../src/marl/plan.ts';
import { claimFolder, type FinishedTeamCard, UNTRAINED_FOLDER } from '../../src/marl/run-folder.ts';
import { estimatesOf, gainsOver, meanScores, type Scores } from '../../src/marl/standing.ts';
import { type ObjectiveName, objectiveNamed } from '../../src/marl/state.ts';
import { teamOf } from '../../src/marl/team.ts';
import type { CommonValues, Output } from '../command.ts';
import type { CompareFlags } from '../commands/marl-compare.ts';
import { runOnWorkers, type TeamJob } from '../jobs.ts';
import { controlNamed } from '../policies.ts';
import { notify } from '../progress.ts';
import { Workspace } from '../workspace.ts';
import { growRival } from './grown-rival.ts';
import {
  judge,
  type Mode,
  MODES,
  policyIn,
  type Standing,
  STANDINGS_KEY,
  standingsTable,
} from './judging.ts';

const DUEL_BUDGETS = 6;

interface Venue {
  readonly world: World;
  readonly team: Team;
}

interface Trained extends RunPlan, Readonly<Pick<FinishedTeamCard, 'results'>> {
  readonly folder: string;
}

type Wish = Pick<RunRequest, 'algorithm' | 'objective'> & Partial<RunRequest>;

interface Section {
  readonly part: CompareFlags['parts'][number];
  readonly scenario: string;
  /** What `reward` is of. */
  readonly objective: string;
  readonly steps: number;
  /** Intervals are over these runs of training where there are several, and else over SUMO's seeds. */
  readonly trainingSeeds: readonly number[];
  readonly standings: readonly Standing[];
}

const slugOf = (name: string): string => name.replace(/^\.+|[^\p{L}\p{N}.]+/gu, '-');

class Comparison {
  private readonly workspace: Workspace;
  /** Two parts may want one run, and `--overwrite` must not train it twice. */
  private readonly claimed = new Set<string>();

  constructor(private readonly options: CompareFlags & CommonValues) {
    this.workspace = new Workspace(options);
  }

  /** Every algorithm for one objective. With `untrained`, each is also set against its own start. */
  async algorithms(venue: Venue, objective: ObjectiveName, untrained: boolean): Promise<Section> {
    const { algorithms, policy: names } = this.options;
    const runs = await this.train(
      venue,
      algorithms.map((algorithm) => ({ algorithm, objective })),
    );
    const paid = { ...venue, objective: objectiveNamed(objective) };
    const rivals = await this.judge(names.map((policy) => ({ ...paid, policy })));
    const starts = untrained
      ? await this.judge(
          runs.map((run) => ({
            ...run,
            policy: policyIn(join(run.folder, UNTRAINED_FOLDER), 'sample'),
          })),
        )
      : [];
    const random = rivals[names.indexOf('random')];
    const learners = await this.standings(runs, (index) => ({ random, untrained: starts[index] }));
    const others = names.map((policy, index) => standingOf({ policy }, at(rivals, index)));
    return this.section('algorithms', at(runs, 0), [...learners, ...others]);
  }

  /** By the mean of their ranks in training, for evaluation seeds must not choose. */
  async best(venue: Venue): Promise<AlgorithmName> {
    const { best, parts, algorithms, objectives } = this.options;
    if (best !== undefined || !parts.includes('algorithms')) return best ?? at(algorithms, 0);
    const rewards: number[][] = [];
    for (const objective of objectives) {
      const runs = await this.train(
        venue,
        algorithms.map((algorithm) => ({ algorithm, objective })),
      );
      rewards.push(runs.map(({ results }) => results.lateReward));
    }
    const ranks = algorithms.map((_, own) =>
      mean(rewards.map((all) => all.filter((one) => one > at(all, own)).length)),
    );
    return at(algorithms, ranks.indexOf(Math.min(...ranks)));
  }

  /** All are scored by the usual combined reward, so that the column compares. */
  async weights(venue: Venue): Promise<Section> {
    const algorithm = await this.best(venue);
    const mixed = this.options.waitWeights.map((waitWeight): Wish => ({
      algorithm,
      objective: 'combined',
      waitWeight,
    }));
    const runs = await this.train(venue, [
      { algorithm, objective: 'queue' },
      ...mixed,
      { algorithm, objective: 'delay' },
    ]);
    const named = runs.map((run) => ({
      ...{ ...run, objective: objectiveNamed('combined') },
      card: { ...run.card, learner: `${algorithm}, ${run.card.objective}`, objective: 'combined' },
    }));
    return this.section('weights', at(named, 0), await this.standings(named));
  }

  async ablations(venue: Venue): Promise<Section> {
    const lacks = [[], ...CHANGES.map((change) => [change])];
    const runs = await this.train(
      venue,
      lacks.map((without) => ({ algorithm: 'ic3net-plus', objective: 'queue', without })),
    );
    const whole = await this.judge(
      MODES.map((mode) => ({ ...at(runs, 0), policy: policyIn(at(runs, 0).folder, mode) })),
    );
    const rivalsOf = (index: number, mode: Mode): Rivals =>
      index > 0 ? { whole: whole[MODES.indexOf(mode)] } : {};
    return this.section('ablations', at(runs, 0), await this.standings(runs, rivalsOf));
  }

  /** IC3Net against the improved one, with the same observations and several seeds each. */
  async duel(venue: Venue): Promise<Section> {
    const { seed, duelSeeds, steps, duelSteps = DUEL_BUDGETS * steps } = this.options;
    const seeds = range(duelSeeds).map((offset) => seed + offset);
    const sides: Wish[] = [
      { algorithm: 'ic3net', objective: 'queue', observeAll: true },
      { algorithm: 'ic3net-plus', objective: 'queue' },
    ];
    const wishes = seeds.flatMap((own) =>
      sides.map((side) => ({ ...side, seed: own, steps: duelSteps })),
    );
    const runs = await this.train(venue, wishes);
    const standings: Standing[] = [];
    for (const mode of MODES) {
      const means = (
        await this.judge(runs.map((run) => ({ ...run, policy: policyIn(run.folder, mode) })))
      ).map(meanScores);
      const ofSide = (side: number): Scores[] =>
        means.filter((_, index) => index % sides.length === side);
      for (const side of sides.keys())
        standings.push(
          standingOf(
            labelOf(at(runs, side), mode),
            ofSide(side),
            side > 0 ? { ic3net: ofSide(0) } : {},
          ),
        );
    }
    return { ...this.section('duel', at(runs, 0), standings), trainingSeeds: seeds };
  }

  async grown(venue: Venue): Promise<Section> {
    const { options, workspace } = this;
    const { name: scenario } = venue.world.scenario;
    const grown = await growRival(
      workspace,
      venue.world,
      join(options.out, slugOf(scenario), 'grown'),
      options,
    );
    const scores = await this.judge([
      { ...venue, objective: objectiveNamed('queue'), policy: grown.folder },
    ]);
    const standings = [
      standingOf({ policy: 'grown', simulatedSeconds: grown.simulatedSeconds }, at(scores, 0)),
    ];
    return {
      part: 'grown',
      scenario,
      objective: 'queue',
      steps: 0,
      trainingSeeds: [options.seed],
      standings,
    };
  }

  private judge(entrants: Parameters<typeof judge>[1]): Promise<Scores[][]> {
    return judge({ workspace: this.workspace, options: this.options }, entrants);
  }

  private section(
    part: Section['part'],
    { card }: Trained,
    standings: readonly Standing[],
  ): Section {
    const { scenario, objective, steps, seed } = card;
    return { part, scenario, objective, steps, trainingSeeds: [seed], standings };
  }

  private async standings(
    runs: readonly Trained[],
    rivalsOf: (index: number, mode: Mode) => Rivals = () => ({}),
  ): Promise<Standing[]> {
    const entrants = runs.flatMap((run, index) =>
      MODES.map((mode) => ({ ...run, index, mode, policy: policyIn(run.folder, mode) })),
    );
    const scores = await this.judge(entrants);
    return entrants.map((own, place) =>
      standingOf(labelOf(own, own.mode), at(scores, place), rivalsOf(own.index, own.mode)),
    );
  }

  private async train({ world, team }: Venue, wishes: readonly Wish[]): Promise<Trained[]> {
    const { out, steps, seed, settings: preset, store, log, workers, overwrite } = this.options;
    const jobs: TeamJob[] = [];
    const known = new Map<string, Trained['results']>();
    const planned = wishes.map((wish) => {
      const plan = planRun(world, team, { steps, seed, preset, ...wish });
      const { scenario, objective, learner, ...card } = plan.card;
      const names = [scenario, objective, `${learner} ${card.steps} seed ${card.seed}`];
      return { plan, folder: join(out, ...names.map(slugOf)) };
    });
    for (const { plan, folder } of planned) {
      const { results } = await claimFolder(
        folder,
        plan.card,
        overwrite && !this.claimed.has(folder),
      );
      this.claimed.add(folder);
      if (results) known.set(folder, results);
      else if (!jobs.some((job) => job.folder === folder))
        jobs.push({ kind: 'team', plan, folder, store, log });
    }
    // The topic is made once, and not by each worker.
    await this.workspace.log.append(MARL_DATASET, []);
    const results = await runOnWorkers('train', jobs, workers);
    for (const [index, { folder }] of jobs.entries()) known.set(folder, at(results, index));
    await materialize(this.workspace.feed(MARL_DATASET));
    return planned.flatMap(({ plan, folder }) => {
      const own = known.get(folder);
      return own ? [{ ...plan, folder, results: own }] : [];
    });
  }
}

type Rivals = Readonly<Record<string, readonly Scores[] | undefined>>;
type Label = Pick<Standing, 'policy'> & Partial<Pick<Standing, 'mode' | 'simulatedSeconds'>>;

function labelOf({ card, results }: Trained, mode: Mode): Label {
  return { policy: card.learner, mode, simulatedSeconds: results.simulatedSeconds };
}

function standingOf(label: Label, scores: readonly Scores[], rivals: Rivals = {}): Standing {
  const gains = Object.entries(rivals).flatMap(([name, own]) =>
    own ? [[name, gainsOver(scores, own)] as const] : [],
  );
  return {
    mode: null,
    simulatedSeconds: null,
    ...label,
    ...estimatesOf(scores),
    against: Object.fromEntries(gains),
  };
}

function textOf({ part, scenario, objective, steps, trainingSeeds, standings }: Section): string {
  const budget = steps > 0 ? `, ${steps} steps` : '';
  const seeds =
    trainingSeeds.length > 1
      ? `intervals over the training seeds ${trainingSeeds.join(', ')}`
      : `training seed ${String(trainingSeeds)}`;
  return `${part}: ${scenario}, ${objective} reward${budget}, ${seeds}\n\n${standingsTable(standings)}`;
}

export async function compare(
  worlds: readonly World[],
  options: CompareFlags & CommonValues,
): Promise<Output> {
  const { parts, objectives, algorithms, best, seeds, out } = options;
  if (
    parts.includes('weights') &&
    !parts.includes('algorithms') &&
    best === undefined &&
    algorithms.length > 1
  ) {
    const message =
      'The part weights takes the best of the part algorithms. Add that to --parts, or name one with --best.';
    throw new GreenforkError('bad-option', message);
  }
  const venues = worlds.map((world) => ({ world, team: teamOf(world) }));
  for (const name of options.policy) {
    const control = await controlNamed(name, 'free');
    for (const { signals, scenario } of worlds)
      if (typeof control !== 'string') control.checkFit?.(signals, scenario.name);
  }
  const [comparison, first] = [new Comparison(options), at(venues, 0)];
  const pieces = {
    algorithms: venues.flatMap((venue) =>
      objectives.map((objective) => () => comparison.algorithms(venue, objective, venue === first)),
    ),
    weights: [() => comparison.weights(first)],
    ablations: [() => comparison.ablations(first)],
    duel: [() => comparison.duel(first)],
    grown: venues.map((venue) => () => comparison.grown(venue)),
  };
  const wanted = [...new Set(parts)].flatMap((part) => pieces[part].map((run) => ({ part, run })));
  const sections: Section[] = [];
  for (const { part, run } of wanted) {
    notify(`\nPiece ${sections.length + 1} of ${wanted.length}: ${part}`);
    const section = await run();
    if (sections.push(section) < wanted.length) notify(`\n${textOf(section)}`);
  }
  return {
    json: { out, seeds, sections },
    text: ['', ...sections.map(textOf), `SUMO's seeds were ${seeds.join(', ')}.\n${STANDINGS_KEY}`]
      .join('\n\n')
      .slice(1),
  };
}
