import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RulesName } from '../../../schemas/signals.ts';
import { namesIn, unlessMissing } from '../../base/files.ts';

export const CARD_FILE = 'README.md';
export const DATA_FOLDER = 'data';

const MARK = '<!-- Written by greenfork dataset export -->';
const SHARD_NAME = /^(train|validation)-\d{5}\.parquet$/;

export type SplitName = 'train' | 'validation';

export function shardName(split: SplitName, number: number): string {
  return `${split}-${String(number).padStart(5, '0')}.parquet`;
}

export async function isOwnFolder(folder: string): Promise<boolean> {
  if (String(await namesIn(folder)) !== String([CARD_FILE, DATA_FOLDER])) return false;
  const card = await unlessMissing(readFile(join(folder, CARD_FILE), 'utf8'));
  const shards = await namesIn(join(folder, DATA_FOLDER));
  return card?.includes(MARK) === true && shards.every((name) => SHARD_NAME.test(name));
}

export interface CardFacts {
  readonly dataset: string;
  readonly version: number;
  readonly splits: readonly { readonly name: SplitName; readonly rows: number }[];
  /** The largest first. Imported rows may name none. */
  readonly scenarios: readonly { readonly scenario: string | null; readonly rows: number }[];
  readonly rules: readonly RulesName[];
  /** How the prompts and rewards were made, for each kind of row. */
  readonly settings: readonly object[];
  readonly completions: keyof typeof COMPLETIONS | false;
}

const COMPLETIONS = {
  best: 'The answer with the highest reward. A tie goes to the least delay, and then keeps the green.',
  reasoned:
    "A rationale between `<think>` and `</think>`, and then a small network's answer. Both come from the state alone, so the answer need not have the highest reward.",
};

const ANSWERS: Record<RulesName, string> = {
  cycle:
    'Under `cycle` rules the green is extended or ended. The answer is `{"extend": "yes"}` or `{"extend": "no"}`.',
  free: 'Under `free` rules any green may follow. The answer is `{"phase": N}`, whose action in `outcomes` is `phase-N`. The columns that end in `_extend` and `_switch` are null.',
};

/** docs/guides/import-export.md shows it too. */
const REWARD_FUNCTION = `def reward(completions, answers, rewards, **_):
    texts = [turns[-1]["content"].split("</think>")[-1].strip() for turns in completions]
    return [dict(zip(a, r)).get(text, -10.0) for text, a, r in zip(texts, answers, rewards)]`;

function cell(text: string): string {
  return text.replace(/[\\`*_[\]<>|]/g, '\\$&').replace(/\s+/g, ' ');
}

export function cardText({
  dataset,
  version,
  splits,
  scenarios,
  rules,
  settings,
  completions,
}: CardFacts): string {
  const files = splits.map(
    ({ name }) => `      - split: ${name}\n        path: ${DATA_FOLDER}/${name}-*.parquet`,
  );
  const sources = scenarios.map(
    ({ scenario, rows }) => `| ${cell(scenario ?? '(not named)')} | ${rows} |`,
  );
  return `---
pretty_name: ${JSON.stringify(`${dataset}@${version}`)}
task_categories:
  - text-generation
tags:
  - traffic-signal-control
  - greenfork
configs:
  - config_name: default
    data_files:
${files.join('\n')}
---

${MARK}

# ${cell(dataset)}

Decisions of traffic signals, each with what every allowed action led to. This is
version ${version} of the Greenfork dataset \`${dataset}\`.

${rules.map((name) => ANSWERS[name]).join('\n\n')}

| Split | Rows |
| --- | --- |
${splits.map(({ name, rows }) => `| ${name} | ${rows} |`).join('\n')}

Rows with one seed, or failing that one episode, are in the same split.

## Columns

| Column | Meaning |
| --- | --- |
| \`id\` | Unique in the dataset |
| \`prompt\` | Chat messages: the task, and the signal's state |
${completions ? `| \`completion\` | ${COMPLETIONS[completions]} |\n` : ''}| \`queue_current\`, \`queue_extend\`, \`queue_switch\` | Halted vehicles now, and 5 s after each action |
| \`delay_extend\`, \`delay_switch\`, \`horizon\` | Vehicle-seconds lost within \`horizon\` seconds of each action. Null in rows that were imported without them. |
| \`outcomes\` | Every measure, by action and horizon. Null in rows that were imported without them. |
| \`state_file\` | The name of a simulator state, or null |
| \`metadata\` | JSON text: where the row comes from |
| \`answers\`, \`rewards\` | Every well-formed answer, and the reward of each: 1 for the format, plus the traffic reward |
| \`stored_prompt\` | The signal's full state, where \`prompt\` words it otherwise. Else null. |

\`greenfork dataset import NAME FOLDER\` reads this folder back, with its outcomes and its split.

## Train with GRPO

Give this function to TRL's \`GRPOTrainer\` as \`reward_funcs\`. It reads what follows a thought, and
gives -10 to anything that is not one of \`answers\`.

\`\`\`python
${REWARD_FUNCTION}
\`\`\`

The prompts and rewards were made with these settings, a line for each kind of row:

\`\`\`json
${settings.map((each) => JSON.stringify(each)).join('\n')}
\`\`\`

## Sources and licence

| Scenario | Rows |
| --- | --- |
${sources.join('\n')}

The rows derive from these scenarios, whose licences apply to them. Check those before you publish.
`;
}
