/** What someone without Greenfork needs to run the compact network: an export's README, and the page on ONNX. */
import { RULE_NAMES, type RulesName } from '../../../schemas/signals.ts';
import { ONNX_FILE } from '../../learning/nn/files/model-files.ts';
import { ONNX_INPUT, ONNX_OUTPUT, OPSET } from '../../learning/nn/files/onnx.ts';
import { EXTENSION_SECONDS } from '../control/cycle-rules.ts';
import { FEATURE_SECTIONS } from '../control/feature-descriptions.ts';
import {
  FEATURE_COUNT,
  FEATURE_COUNTS,
  FEATURES_NAME,
  NEAR_TERM_SECONDS,
} from '../control/features.ts';
import type { Observability } from '../control/observability.ts';
import { DEFAULT_MAX_RED } from '../control/red-limit.ts';
import { ACCELERATION, CRUISING_SPEED, HEADWAY } from '../control/right-of-way.ts';
import {
  FAIR_WAIT,
  FULL_EXIT,
  LOCK_RISK,
  MAX_HOLD_SECONDS,
  OVERRUN_SPAN,
  SATURATED_QUEUE,
  WAIT_SPAN,
} from '../control/safeguards.ts';
import { AT_LINE, START_UP_SECONDS } from '../control/stalled-lanes.ts';
import type { View } from '../control/view.ts';
import { README_HEADING } from './model-readme.ts';

export const EXAMPLE_FILE = 'example.json';

const ROWS: Record<RulesName, string> = {
  cycle:
    'Under `cycle` rules there are two rows. The first is `extend`, whose green is the one that is showing, and the second is `switch`, whose green is the next.',
  free: 'Under `free` rules row N is `phase-N`, whose green is the Nth of the plan, from 0.',
};

const TIMING: Record<RulesName, string> = {
  cycle:
    "Under `cycle` rules, ask once a green has lasted its `min`, and again after each extension of 5 s. At its `max`, switch without asking. A switch shows the program's own clearance, and then its next green.",
  free: 'Under `free` rules, ask every 10 s, or at the `--interval` of the training rows. A change shows 3 s of yellow, or their `--yellow`, to each link that loses right of way.',
};

const NARROWING: Record<Observability, string> = {
  full: '`full` uses the whole observation.',
  lanes:
    "`lanes` knows no turns. Every vehicle takes the first link of its lane, and every link has its lane's light: protected if all its links may go and one is protected, and else yielding if any may go. Nothing is known upstream, downstream or within the junction, nor of riders, and a crossing has 0 or 1 pedestrians.",
  queues:
    '`queues` is as `lanes`, with only the vehicles whose speed is 0, and with 0 for `waited`.',
  detectors:
    "`detectors` is as `lanes`, with vehicles that are estimated from induction loops as Greenfork's `src/signals/control/detectors.ts` does.",
};

const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function graph(rules: readonly RulesName[], inputs: number): string[] {
  return [
    '## The graph',
    table(
      ['Tensor', 'Type', 'Shape', 'Meaning'],
      [
        [
          `\`${ONNX_INPUT}\``,
          'float32',
          `[actions, ${inputs}]`,
          'The input: one row for each action of a signal',
        ],
        [
          `\`${ONNX_OUTPUT}\``,
          'float32',
          '[actions]',
          'The output: log-odds, of which the highest is the best',
        ],
      ],
    ),
    `It uses \`Gemm\`, \`Relu\` and \`Reshape\` of opset ${OPSET}. Each row is scored by itself, so one network fits any junction, and one call can hold the rows of many signals. Its metadata names its \`rules\`, \`view\` and \`features\`, and \`feature_names\` lists its inputs in order.`,
    'A row describes the traffic by what one green would do to it. That is "the action\'s green" below.',
    bullets(rules.map((name) => ROWS[name])),
  ];
}

const SAFEGUARDS: Record<RulesName, string[]> = {
  cycle: [
    `Under \`cycle\` rules, \`extend\` loses s × o / ${OVERRUN_SPAN} if o is positive. Here o is \`elapsed\` + ${EXTENSION_SECONDS / 2} s less the green's planned \`duration\`. And s rises from 0 to 1 as the most vehicles that are under 1 m/s at red in one lane go from ${SATURATED_QUEUE.from} to ${SATURATED_QUEUE.full}.`,
  ],
  free: [
    `Under \`free\` rules, an action is ruled out if its green would stop a link that is protected now and has a vehicle halted within the junction. That holds while the green is under ${MAX_HOLD_SECONDS} s old, and the link's \`downstream_occupancy\` is under ${FULL_EXIT}.`,
    `Under \`free\` rules, an action gains (w − ${FAIR_WAIT}) / ${WAIT_SPAN} if w is above ${FAIR_WAIT} s. Here w is the longest wait at red that its green would end: over the vehicles whose links have green there, the lesser of \`waited\` and \`seconds_since_green\`.`,
    `Under \`free\` rules without the guard for cramped turns, an action loses ${LOCK_RISK} while a cramped turn that yields in its green is filling.`,
  ],
};

function guards(rules: readonly RulesName[]): string[] {
  return [
    '## The guards outside it',
    'The network only ranks greens. Nothing in the file keeps lights safe or waits bounded, and it learned with the following in place. Whatever runs it must provide them.',
    bullets(rules.map((name) => TIMING[name])),
    table(
      ['Guard', 'What the caller must do'],
      [
        ['Conflicts', "Show only the greens of the signal's own program."],
        [
          'Yellow',
          'Give a link a yellow before it is stopped, of at least 3 s where the program has none.',
        ],
        [
          'Crossings',
          'Leave each crossing its time to walk, at 1.2 m/s, and then its time to empty.',
        ],
        [
          'Limit on red',
          `Overrule the network in time to serve anybody who has waited for ${DEFAULT_MAX_RED} s.`,
        ],
        [
          'Clear junction',
          'Hold the clearance at red, for up to 10 s, while a vehicle of the ended green stands or creeps within the junction.',
        ],
        [
          'Cramped turns',
          'Go to the protected green of a turn with under 30 m of road, once a vehicle halts there or four are within 100 m.',
        ],
        [
          'Fallback',
          "Go back to the signal's own program if an input is missing or an answer is late.",
        ],
      ],
    ),
    'Greenfork also changes the scores before it takes the highest. `predict` gives the result as `scores`, and the output of the graph as `networkScores`.',
    bullets(rules.flatMap((name) => SAFEGUARDS[name])),
  ];
}

const TERMS = table(
  ['Term', 'Meaning'],
  [
    ['Link', "One way across the junction, and one letter of a phase's `state`"],
    [
      "A link's right of way",
      'Protected for `G` and `O`, yielding for `g`, `o` and `s`, and else stopped. The first two are "green".',
    ],
    [
      "A vehicle's right of way",
      "The least of its link's, and those of the two vehicles that it follows",
    ],
    [
      'The vehicles that it follows',
      'From the nearest on: the last before it that is in or bound for its lane, and the same for the lane that its link starts from',
    ],
    [
      'Passing time',
      `The seconds to the stop line, speeding up at ${ACCELERATION} m/s² to ${CRUISING_SPEED} m/s, but at least ${HEADWAY} s more than those that it follows`,
    ],
    [
      'A stalled lane',
      `One whose first vehicle is protected, and yet within ${AT_LINE.metres} m of the line at under ${AT_LINE.speed} m/s, once the green has lasted its planned \`duration\` and at least ${START_UP_SECONDS} s. A lane with a yielding turn that is halted within the junction is not stalled. The vehicles of a stalled lane are left out of \`vehicles\`.`,
    ],
    [
      'The following green',
      `Under \`cycle\` rules, the next after the action's. Under \`free\` rules, the first that best serves the vehicles which the action's stops and which pass in under ${2 * NEAR_TERM_SECONDS} s, with 2 for protected and 1 for yielding.`,
    ],
  ],
);

/** A network of an earlier release takes only the first `count`. */
function inputs(observabilities: readonly Observability[], count: number): string[] {
  let index = 0;
  const sections = FEATURE_SECTIONS.flatMap(({ title, introduction, features }) => {
    const rows = features
      .slice(0, count - index)
      .map(({ name, meaning, unit, value }) => [
        String(index++),
        `\`${name}\``,
        meaning,
        unit,
        value,
      ]);
    if (rows.length === 0) return [];
    return [
      `### ${title}`,
      introduction,
      table(['Index', 'Name', 'x', 'Unit of x', 'Input'], rows),
    ];
  });
  return [
    '## The inputs',
    "Each input is a formula of a quantity x, and the most of nothing is 0. A name in code type within x is a part of a policy's observation, or of a row of `decisions`.",
    TERMS,
    "A model's view says how much of the observation the inputs are computed from:",
    bullets(observabilities.map((name) => NARROWING[name])),
    ...sections,
  ];
}

const CAVEAT = 'It is a research result, and not certified signal equipment.';

export function onnxReadme(
  { rules, observability, name }: View,
  features: string,
  count: number,
): string {
  const views = observability === 'full' || observability === 'lanes' ? [] : (['lanes'] as const);
  const paragraphs = [
    README_HEADING,
    `\`${ONNX_FILE}\` scores the actions of a traffic signal under \`${rules}\` rules. It has the view \`${name}\`, and the features \`${features}\`. ${CAVEAT}`,
    `\`${EXAMPLE_FILE}\` holds a \`situation\`, its \`features\`, and the \`networkScores\` that Greenfork gives them. From this folder:`,
    [
      '```python',
      'import json',
      'import numpy as np',
      'import onnxruntime',
      '',
      `example = json.load(open("${EXAMPLE_FILE}"))`,
      `session = onnxruntime.InferenceSession("${ONNX_FILE}")`,
      `[scores] = session.run(None, {"${ONNX_INPUT}": np.array(example["features"], dtype=np.float32)})`,
      'assert np.allclose(scores, list(example["networkScores"].values()), atol=1e-4)',
      '```',
    ].join('\n'),
    '`greenfork predict MODEL STATE --features --json` gives the same for any state, to test your own code against.',
    ...graph([rules], count),
    ...guards([rules]),
    ...inputs([...views, observability], count),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}

/** docs/reference/onnx.md, before it is formatted. */
export function onnxReference(): string {
  const earlier = [...FEATURE_COUNTS]
    .filter(([, count]) => count < FEATURE_COUNT)
    .map(([name = '', count]) => `A model with \`${name}\` takes only the first ${count}.`);
  const paragraphs = [
    '# The compact network in ONNX',
    '<!-- Written by src/signals/transfer/onnx-manual.ts. Renew it with `npx vitest run onnx-manual --update`. -->',
    `[\`model export --format onnx\`](../guides/deploy.md#export-to-onnx) writes \`${ONNX_FILE}\`, a \`README.md\` with the parts of this page that concern the model, and a worked \`${EXAMPLE_FILE}\`. [Guards](safety.md#guards) describes Greenfork's own guards in full. ${CAVEAT}`,
    [`The ${FEATURE_COUNT} inputs here are the features \`${FEATURES_NAME}\`.`, ...earlier].join(
      ' ',
    ),
    ...graph(RULE_NAMES, FEATURE_COUNT),
    ...guards(RULE_NAMES),
    ...inputs(Object.keys(NARROWING) as Observability[], FEATURE_COUNT),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
