/**
 * What each of the compact network's inputs means, in the order of `featuresOf`. The ONNX export and
 * docs/reference/onnx.md are written from this, and a test holds it to the features.
 */
import { FULL, IN_USE, QUEUE_SPACING, WITHIN } from './demand-features.ts';
import { KNOTS, NEAR_TERM_SECONDS } from './features.ts';
import { WINDOWS } from './loop-features.ts';

export interface FeatureDescription {
  readonly name: string;
  /** Of the quantity x. */
  readonly meaning: string;
  readonly unit: string;
  /** The input, as a formula of x. */
  readonly value: string;
}

export interface FeatureSection {
  readonly title: string;
  /** What its features have in common, in Markdown. */
  readonly introduction: string;
  readonly features: readonly FeatureDescription[];
}

type Measure = readonly [name: string, meaning: string, unit: string, value: string];

/** The names of some sets of vehicles or lanes, and what is in each. */
type Sets = Readonly<Record<string, string>>;

const LOG = 'ln(1 + x)';
const logOver = (divisor: number): string => (divisor === 1 ? LOG : `ln(1 + x / ${divisor})`);

function section(
  title: string,
  introduction: string,
  measures: readonly Measure[],
): FeatureSection {
  const features = measures.map(([name, meaning, unit, value]) => ({ name, meaning, unit, value }));
  return { title, introduction, features };
}

/** Every measure of the first set, then of the second, and so on. */
function forEachSet(
  title: string,
  lead: string,
  sets: Sets,
  measures: readonly Measure[],
): FeatureSection {
  const list = Object.entries(sets).map(([name, members]) => `- \`${name}\`: ${members}`);
  const all = Object.keys(sets).flatMap((set) =>
    measures.map(([name, ...rest]): Measure => [`${set}.${name}`, ...rest]),
  );
  return section(title, `${lead}\n\n${list.join('\n')}`, all);
}

const APPROACHING = forEachSet(
  'Approaching vehicles',
  `Each vehicle within 200 m is in one of the first nine sets, by its right of way now and in the action's green, and in one of the last two. It is shared between the two \`at\` times that its passing time lies between, in proportion to how near each is. One that passes after ${KNOTS.at(-1) ?? 0} s counts at that time.`,
  {
    stays_stopped: 'stopped in both, and in the following green too',
    starts_yielding: 'stopped now, and then yielding',
    starts_protected: 'stopped now, and then protected',
    yielding_stops: 'yielding now, and then stopped',
    goes_on_yielding: 'yielding or protected now, and then yielding',
    gains_protection: 'yielding now, and then protected',
    protected_stops: 'protected now, and then stopped',
    stays_protected: 'protected in both',
    goes_after: 'stopped in both, but not in the following green',
    served: "not stopped in the action's green",
    unserved: "stopped in the action's green",
  },
  [
    ...KNOTS.map((seconds): Measure => [
      `at_${seconds}s`,
      `Those that pass in about ${seconds} s`,
      'vehicles',
      LOG,
    ]),
    ['halted', 'Those whose speed is 0', 'vehicles', logOver(2)],
    ['last_halted', 'The latest passing time of those', 's', logOver(5)],
    ['longest_wait', 'The most that any has `waited`', 's', logOver(20)],
  ],
);

const UPSTREAM = forEachSet(
  'Vehicles upstream',
  'These are within 200 m, but have another signal to pass first. One is near if it would reach our stop line in under 9 s on an empty road.',
  {
    upstream_red: "its link has no green in the action's green",
    upstream_green: 'its link has',
  },
  [
    ['free_far', 'Not held by that signal, and not near', 'vehicles', logOver(2)],
    ['free_near', 'Not held, and near', 'vehicles', logOver(2)],
    ['held_far', 'Held, and not near', 'vehicles', logOver(2)],
    ['held_near', 'Held, and near', 'vehicles', logOver(2)],
  ],
);

const DOWNSTREAM = forEachSet(
  'The roads downstream',
  `Each is a sum over the vehicles that pass within ${NEAR_TERM_SECONDS} s, of a value of the vehicle's link.`,
  {
    exit_unserved: "the vehicles that are stopped in the action's green",
    exit_served: 'the others',
  },
  [
    ['occupancy', 'The sum of `downstream_occupancy`', 'shares', LOG],
    ['vehicles', 'The sum of `downstream_vehicles`', 'vehicles', logOver(10)],
    ['red', 'The sum of `downstream_red`', 'shares', LOG],
  ],
);

const INSIDE = forEachSet(
  'Vehicles within the junction',
  "These have passed the stop line. Each counts by its link's light in the action's green.",
  {
    inside_red: 'its link has no green now',
    inside_green: 'its link has green now',
  },
  ['stopped', 'yielding', 'protected'].flatMap((then): Measure[] => [
    [`${then}_moving`, `Moving, and then ${then}`, 'vehicles', LOG],
    [`${then}_halted`, `Halted, and then ${then}`, 'vehicles', LOG],
  ]),
);

const SCALED = 'ln(1 + min(x, 200) / 10)';

const TIMING = section(
  'The signal',
  "An action keeps if its green is the one that is showing, and otherwise changes. A clearance is the program's under `cycle` rules, and `--yellow` under `free` rules. A link is served if it has green in the action's green. Where a condition does not hold, the input is 0.",
  [
    ['keeps', 'Whether it keeps', '0 or 1', 'x'],
    ['elapsed_kept', 'If it keeps: the time since the green began', 's', SCALED],
    ['elapsed_ended', 'If it changes: the same', 's', SCALED],
    ['clearance', "If it changes: the showing green's clearance", 's', 'x / 5'],
    ['next_min', "If it changes, under `cycle` rules: its green's `min`", 's', SCALED],
    ['left_to_max', 'If it keeps, under `cycle` rules: the time to `max`, up to 20', 's', SCALED],
    ['shortest_cycle', 'Under `cycle` rules: the sum of every `min` and clearance', 's', 'x / 40'],
    ['greens', "The plan's greens", 'greens', 'ln(x / 2)'],
    ['planned_share', "Its green's share of all the greens' `duration`", 'share', 'x'],
    ['showing_share', "The showing green's share of that", 'share', 'x'],
    ['lanes_served', 'The lanes that have a served link, of all lanes', 'share', 'x'],
    ['links_protected', 'The links that its green protects, of all links', 'share', 'x'],
    ...['served', 'unserved'].flatMap((side): Measure[] => [
      [`${side}_longest_red`, `The most \`seconds_since_green\` of the ${side} links`, 's', SCALED],
      [
        `${side}_mean_red`,
        `\`seconds_since_green\` of each ${side} link`,
        's',
        `Σ ${SCALED} / all links`,
      ],
    ]),
  ],
);

const DEMAND = forEachSet(
  'People and full roads',
  `A bus whose riders SUMO does not simulate counts as 20 riders. A lane's fill is ${QUEUE_SPACING} m for each vehicle that will use it, over its \`storage\`, and at most 1.`,
  {
    green_links: "the links that have green in the action's green, with their vehicles",
    red_links: 'the others',
  },
  [
    ...WITHIN.map((seconds): Measure =>
      seconds === Infinity
        ? ['riders', 'The riders of all the vehicles', 'people', logOver(10)]
        : [`riders_${seconds}s`, `The riders who pass within ${seconds} s`, 'people', logOver(10)],
    ),
    ['pedestrians', 'Those who stand at the crossings', 'people', logOver(2)],
    ['pedestrian_wait', 'The most `pedestrians_waited`', 's', logOver(20)],
    ['full_lanes', `Those with a fill of ${FULL} or more`, 'lanes', LOG],
    ['fullest', 'The highest fill', 'share', 'x'],
    ['lanes_in_use', `Those where a vehicle passes within ${IN_USE} s`, 'lanes', LOG],
  ],
);

const PROGRESS = section(
  'The green against its plan',
  'Each is 0 where its condition does not hold.',
  [
    ['progress_kept', 'If it keeps: `elapsed` over `duration`', 'share', 'min(x, 2)'],
    ['progress_ended', 'If it changes: the same', 'share', 'min(x, 2)'],
  ],
);

function loopCounts(loop: string, where: string): Measure[] {
  return WINDOWS.map((seconds) => [
    `${loop}_${seconds}s`,
    `Counted ${where} in the last ${seconds} s`,
    'vehicles',
    logOver(Math.max(1, seconds / 10)),
  ]);
}

const LOOPS = forEachSet(
  'Induction loops',
  "All are 0 unless the model has the view `detectors`. A lane's loop at the stop line is within 8 m of it, and its loop upstream is the furthest. A loop that is free and has counted nothing for 90 s counts as missing. A lane is in one set, by its right of way now and in the action's green.",
  {
    loops_losing: 'it has less then',
    loops_going: 'it has the same, and may go',
    loops_gaining: 'it has more then',
    loops_red: 'it is stopped in both',
  },
  [
    ...loopCounts('line', 'at the stop line'),
    ...loopCounts('upstream', 'upstream'),
    ['lanes', 'The lanes in the set', 'lanes', LOG],
    ['lanes_blind', 'Those without a loop upstream', 'lanes', LOG],
    ['covered', "Each lane's `presence` at the stop line", 's', 'ln(1 + Σ min(1, x / 4))'],
    ['line_presence', 'The most `presence` at the stop line', 's', logOver(10)],
    ['line_busy', 'The most `busy` at the stop line', 's', logOver(10)],
    ['upstream_presence', 'The most `presence` upstream', 's', logOver(10)],
  ],
);

export const FEATURE_SECTIONS: readonly FeatureSection[] = [
  APPROACHING,
  UPSTREAM,
  DOWNSTREAM,
  INSIDE,
  TIMING,
  DEMAND,
  PROGRESS,
  LOOPS,
];

export const FEATURE_DESCRIPTIONS = FEATURE_SECTIONS.flatMap(({ features }) => features);
