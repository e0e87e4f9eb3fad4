import { ALGORITHM_NAMES } from '../../src/marl/design.ts';
import { OBJECTIVE_NAMES } from '../../src/marl/state.ts';
import { command } from '../command.ts';
import { useDevice } from '../devices.ts';
import { STEPS, teamFlags, WAIT_WEIGHT } from '../marl/flags.ts';
import {
  choice,
  flag,
  integer,
  list,
  optional,
  required,
  several,
  someOf,
  text,
  type ValuesOf,
} from '../options.ts';
import { loadScenarios } from '../scenarios.ts';

const PARTS = ['algorithms', 'weights', 'ablations', 'duel', 'grown'] as const;

const flags = {
  out: required(text('<dir>'), 'the folder for all the models'),
  parts: flag(
    someOf(...PARTS),
    [...PARTS],
    'what to run; weights, ablations and duel take the first scenario',
  ),
  algorithms: flag(
    someOf(...ALGORITHM_NAMES),
    [...ALGORITHM_NAMES],
    'those of the part algorithms',
  ),
  objectives: flag(someOf(...OBJECTIVE_NAMES), ['queue', 'delay'], 'those of the part algorithms'),
  waitWeights: flag(list(WAIT_WEIGHT), [0.05, 0.2, 1], 'those of the part weights'),
  best: optional(
    choice(...ALGORITHM_NAMES),
    'the algorithm of the part weights (default: the best in training)',
  ),
  duelSteps: optional(STEPS, 'the steps of each run of the duel (default: six times --steps)'),
  duelSeeds: flag(integer(1, 100), 3, 'the runs of each side of the duel'),
  grownRows: flag(integer(20, 10_000_000), 600, 'the rows that the part grown learns from'),
  policy: flag(
    several('policy'),
    ['random', 'greedy', 'max-pressure', 'pretrained'],
    'what to set beside the learners',
  ),
  ...teamFlags,
};

export type CompareFlags = ValuesOf<typeof flags>;

export default command({
  takes: '<scenario...>',
  example: 'marl compare grid --out comparison --parts algorithms --objectives queue --steps 7190',
  flags,
  async run(names, options) {
    useDevice(options.device);
    const worlds = await loadScenarios(names, { ...options, rules: 'free' });
    const { compare } = await import('../marl/comparison.ts');
    return compare(worlds, options);
  },
});
