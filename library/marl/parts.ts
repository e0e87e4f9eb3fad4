/** The parts of `marl compare`. Models and evaluations are kept as they come, so it goes on where it stopped. */
import { join } from 'node:path';
import { mapValues, range, uniq } from 'es-toolkit';
import { at, mean } from '../../src/base/collections.ts';
import { replaceFile } from '../../src/base/files.ts';
import { type AlgorithmName, changesFor } from '../../src/marl/design.ts';
import { IMITATION_FOLDER, UNTRAINED_FOLDER } from '../../src/marl/run-folder.ts';
import { estimatesOf, gainsOver, meanScores, type Scores } from '../../src/marl/scores.ts';
import { type Mode, MODES } from '../../src/marl/settings.ts';
import { type ObjectiveName, objectiveNamed } from '../../src/marl/state.ts';
import type { TeamScenario } from '../../src/marl/team.ts';
import type { Workspace } from '../workspace.ts';
import { growBaseline } from './grown-baseline.ts';
import type { CompareValues } from './options.ts';
import { type Runs, type RunSpec, slugOf } from './runs.ts';
import { type Candidate, policyIn, type PolicyResult, scoreCandidates } from './scoring.ts';
import type { ValidatedRun } from './validation.ts';

const DUEL_BUDGETS = 6;
const TRADE_FILE = 'trade.svg';

/** The ways of acting that a run is evaluated in. */
type Way = (run: ValidatedRun) => Mode;
const OWN_WAY: Way = ({ validation }) => validation.mode;
const BOTH_WAYS = MODES.map(
  (mode): Way =>
    () =>
      mode,
);

export interface Section {
  readonly part: CompareValues['parts'][number];
  readonly scenario: string;
  /** What `reward` is of. */
  readonly objective: string;
  readonly steps: number;
  /** Intervals are over these runs of training where there are several, and else over SUMO's seeds. */
  readonly trainingSeeds: readonly number[];
  readonly standings: readonly PolicyResult[];
  /** The path of its plot, if it has one. */
  readonly plot?: string;
}

export class Parts {
  private readonly ways: readonly Way[];

  constructor(
    private readonly workspace: Workspace,
    private readonly runs: Runs,
    private readonly options: CompareValues,
  ) {
    this.ways = options.validatedOnly ? [OWN_WAY] : BOTH_WAYS;
  }

  /** Every algorithm for one objective. With `withStarts`, each is also set against its own start. */
  async algorithms(
    teamScenario: TeamScenario,
    objective: ObjectiveName,
    withStarts: boolean,
  ): Promise<Section> {
    const { algorithms, policy: names } = this.options;
    const runs = await this.runs.train(
      teamScenario,
      algorithms.map((algorithm) => ({ algorithm, objective })),
    );
    const scored = { ...teamScenario, objective: objectiveNamed(objective) };
    const baselines = await this.score(names.map((policy) => ({ ...scored, policy })));
    const learners = await this.resultsOf(runs, (run, mode) => ({
      ...(names.includes('random') && { random: 'random' }),
      ...(withStarts && startOf(run, mode)),
    }));
    const others = names.map((policy, index) => resultOf({ policy }, at(baselines, index)));
    return this.section('algorithms', at(runs, 0), [...learners, ...others]);
  }

  /** By the mean of their ranks in training, for evaluation seeds must not choose. */
  async best(teamScenario: TeamScenario): Promise<AlgorithmName> {
    const { best, parts, algorithms, objectives } = this.options;
    if (best !== undefined || !parts.includes('algorithms')) return best ?? at(algorithms, 0);
    const rewards: number[][] = [];
    for (const objective of objectives) {
      const runs = await this.runs.train(
        teamScenario,
        algorithms.map((algorithm) => ({ algorithm, objective })),
      );
      rewards.push(runs.map(({ results }) => results.lateReward));
    }
    const ranks = algorithms.map((_, algorithm) =>
      mean(rewards.map((all) => all.filter((one) => one > at(all, algorithm)).length)),
    );
    return at(algorithms, ranks.indexOf(Math.min(...ranks)));
  }

  /** All are scored by the usual combined reward, so that the column compares. */
  async weights(teamScenario: TeamScenario): Promise<Section> {
    const algorithm = await this.best(teamScenario);
    const weights = this.options.waitWeights.toSorted((a, b) => a - b);
    const mixed = weights.map((waitWeight): RunSpec => ({
      algorithm,
      objective: 'combined',
      waitWeight,
    }));
    const runs = await this.runs.train(teamScenario, [
      { algorithm, objective: 'queue' },
      ...mixed,
      { algorithm, objective: 'delay' },
    ]);
    const named = runs.map((run) => ({
      ...run,
      objective: objectiveNamed('combined'),
      card: { ...run.card, learner: `${algorithm}, ${run.card.objective}`, objective: 'combined' },
    }));
    const section = this.section('weights', at(named, 0), await this.resultsOf(named));
    const labels = ['queue', ...weights.map((weight) => `weight ${weight}`), 'delay'];
    const points = section.standings
      .filter(({ isDefault }) => isDefault)
      .map((standing, index) => ({ ...standing, label: at(labels, index) }));
    const { tradePlot } = await import('./trade-plot.ts');
    const plot = join(this.options.out, slugOf(section.scenario), TRADE_FILE);
    await replaceFile(plot, tradePlot(`${algorithm} on ${section.scenario}, by reward`, points));
    return { ...section, plot };
  }

  async ablations(teamScenario: TeamScenario): Promise<Section> {
    const lacks = [[], ...changesFor(this.options.from !== undefined).map((change) => [change])];
    const runs = await this.runs.train(
      teamScenario,
      lacks.map((without) => ({ algorithm: 'ic3net-plus', objective: 'queue', without })),
    );
    const whole = at(runs, 0);
    const baselinesOf = (run: ValidatedRun, mode: Mode): BaselineNames => {
      const wholeMode = this.options.validatedOnly ? whole.validation.mode : mode;
      return run === whole ? {} : { whole: policyIn(whole.folder, wholeMode) };
    };
    return this.section('ablations', at(runs, 0), await this.resultsOf(runs, baselinesOf));
  }

  /** IC3Net against the improved one, with the same observations and several seeds each. */
  async duel(teamScenario: TeamScenario): Promise<Section> {
    const { seed, duelSeeds, steps, duelSteps = DUEL_BUDGETS * steps } = this.options;
    const seeds = range(duelSeeds).map((offset) => seed + offset);
    const sides: RunSpec[] = [
      { algorithm: 'ic3net', objective: 'queue', observeAll: true },
      { algorithm: 'ic3net-plus', objective: 'queue' },
    ];
    const specs = seeds.flatMap((trainingSeed) =>
      sides.map((side) => ({ ...side, seed: trainingSeed, steps: duelSteps })),
    );
    const runs = await this.runs.train(teamScenario, specs);
    const standings: PolicyResult[] = [];
    for (const way of this.ways) {
      const scores = await this.score(
        runs.map((run) => ({ ...run, policy: policyIn(run.folder, way(run)) })),
      );
      const ofSide = <Item>(all: readonly Item[], side: number): Item[] =>
        all.filter((_, index) => index % sides.length === side);
      const means = scores.map(meanScores);
      for (const side of sides.keys()) {
        const baselines: Baselines = side > 0 ? { ic3net: ofSide(means, 0) } : {};
        standings.push(resultOf(labelOf(ofSide(runs, side), way), ofSide(means, side), baselines));
      }
    }
    return { ...this.section('duel', at(runs, 0), standings), trainingSeeds: seeds };
  }

  async grown(teamScenario: TeamScenario): Promise<Section> {
    const { options, workspace } = this;
    const { name: scenario } = teamScenario.world.scenario;
    const folder = join(
      options.out,
      slugOf(scenario),
      `grown-${options.grownRows}-seed-${options.seed}`,
    );
    const grown = await growBaseline(workspace, teamScenario.world, folder, options);
    const scores = await this.score([
      { ...teamScenario, objective: objectiveNamed('queue'), policy: grown.folder },
    ]);
    const standings = [
      resultOf({ policy: 'grown', simulatedSeconds: grown.simulatedSeconds }, at(scores, 0)),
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

  private score(candidates: readonly Candidate[]): Promise<Scores[][]> {
    return scoreCandidates(this.workspace, candidates, this.options);
  }

  private section(
    part: Section['part'],
    { card }: ValidatedRun,
    standings: readonly PolicyResult[],
  ): Section {
    const { scenario, objective, steps, seed } = card;
    return { part, scenario, objective, steps, trainingSeeds: [seed], standings };
  }

  private async resultsOf(
    runs: readonly ValidatedRun[],
    baselinesOf: (run: ValidatedRun, mode: Mode) => BaselineNames = () => ({}),
  ): Promise<PolicyResult[]> {
    const lines = runs.flatMap((run) =>
      this.ways.map((way) => ({
        label: labelOf([run], way),
        policy: policyIn(run.folder, way(run)),
        baselines: baselinesOf(run, way(run)),
      })),
    );
    const policies = uniq(lines.flatMap((line) => [line.policy, ...Object.values(line.baselines)]));
    // The runs of a section have one scenario, and are scored by one reward.
    const scores = await this.score(policies.map((policy) => ({ ...at(runs, 0), policy })));
    const scoresOf = (policy: string): Scores[] => at(scores, policies.indexOf(policy));
    return lines.map(({ label, policy, baselines }) =>
      resultOf(label, scoresOf(policy), mapValues(baselines, scoresOf)),
    );
  }
}

/** By its title in a table, the name of a policy to set another against. */
type BaselineNames = Readonly<Record<string, string>>;
type Baselines = Readonly<Record<string, readonly Scores[]>>;
type Label = Pick<PolicyResult, 'policy'> &
  Partial<Pick<PolicyResult, 'mode' | 'isDefault' | 'simulatedSeconds'>>;

/** What a run's own algorithm began with. The likeliest actions of untrained weights would only jam. */
function startOf({ folder, card }: ValidatedRun, mode: Mode): BaselineNames {
  return card.origin
    ? { imitation: policyIn(join(folder, IMITATION_FOLDER), mode) }
    : { untrained: policyIn(join(folder, UNTRAINED_FOLDER), 'sample') };
}

/** Of one run, or of several that differ in their seeds, and so may differ in their ways of acting. */
function labelOf(runs: readonly ValidatedRun[], way: Way): Label {
  const { card, results } = at(runs, 0);
  const modes = uniq(runs.map(way));
  return {
    policy: card.learner,
    mode: modes.length === 1 ? at(modes, 0) : null,
    isDefault: runs.every((run) => way(run) === run.validation.mode),
    simulatedSeconds: results.simulatedSeconds,
  };
}

function resultOf(
  label: Label,
  scores: readonly Scores[],
  baselines: Baselines = {},
): PolicyResult {
  return {
    mode: null,
    isDefault: false,
    simulatedSeconds: null,
    ...label,
    ...estimatesOf(scores),
    against: mapValues(baselines, (others) => gainsOver(scores, others)),
  };
}
