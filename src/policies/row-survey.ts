import { RULE_NAMES, type RulesName } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { IMPORTED } from '../signals/imported-prompt.ts';
import { HAS_DELAYS, HAS_LABELS, UNDER_RULES } from '../signals/labels.ts';
import { VIEWS } from '../signals/prompt.ts';
import { type RewardName, TRAFFIC_REWARDS } from '../signals/rewards.ts';
import type { DatasetVersion } from '../store/dataset.ts';
import { query } from '../store/query.ts';
import type { RowTraits } from './signal-task.ts';

type Counts = Record<
  'labelled' | 'rows' | 'withDelays' | 'foreign' | 'inexact' | 'horizons',
  number
>;

/** The rule sets that a version has labelled rows of. */
export async function rulesIn(version: DatasetVersion): Promise<RulesName[]> {
  const columns = RULE_NAMES.map((rules) => `bool_or(${UNDER_RULES[rules]}) AS "${rules}"`);
  const { rows } = await query(
    version,
    `SELECT ${columns.join(', ')} FROM decisions WHERE ${HAS_LABELS}`,
  );
  return RULE_NAMES.filter((rules) => at(rows, 0)[rules]);
}

/** A model learns one rule set: the one asked for, or the only one that the rows have. */
async function rulesToLearn(version: DatasetVersion, asked?: RulesName): Promise<RulesName> {
  const present = await rulesIn(version);
  const has = `${version.name}@${version.version} has rows of ${present.join(' and of ')} rules`;
  if (asked === undefined && present.length > 1) {
    const flags = present.map((rules) => `--rules ${rules}`).join(' or ');
    throw new GreenforkError('bad-option', `${has}, and a model learns one set. Pass ${flags}.`);
  }
  if (asked !== undefined && present.length > 0 && !present.includes(asked)) {
    const message = `${has} only. Leave out --rules, or add rows with \`greenfork generate --rules ${asked}\`.`;
    throw new GreenforkError('bad-option', message);
  }
  return asked ?? present[0] ?? 'cycle';
}

/** Looks at the rows that a reward can use. `notes` are what the user should know before training. */
export async function surveyRows(
  version: DatasetVersion,
  reward: RewardName,
  askedRules?: RulesName,
): Promise<RowTraits & { notes: string[] }> {
  const rules = await rulesToLearn(version, askedRules);
  const { usable } = TRAFFIC_REWARDS[reward];
  const counts = await query(
    version,
    `SELECT count(*) AS labelled, count(*) FILTER (${usable}) AS rows,
       count(*) FILTER (${HAS_DELAYS}) AS withDelays, count(DISTINCT horizon) AS horizons,
       count(*) FILTER (${usable} AND view = '${IMPORTED.name}') AS "foreign",
       count(*) FILTER (${usable} AND NOT exact) AS inexact
     FROM decisions WHERE ${HAS_LABELS} AND ${UNDER_RULES[rules]}`,
  );
  const { labelled, rows, withDelays, foreign, inexact, horizons } = at(counts.rows, 0) as Counts;
  const { name } = version;
  if (rows === 0 && labelled > 0) {
    const message = `${name}@${version.version} has no delay labels: its rows were imported, and have only queues. Train with --reward queue-delta.`;
    throw new GreenforkError('bad-option', message);
  }
  const notes = [
    horizons > 1 &&
      `${name} mixes ${horizons} longest horizons, so its delay labels differ in size.`,
    rows < labelled &&
      `${labelled - rows} imported rows have no delay labels, and are left out. --reward queue-delta uses them.`,
    foreign > 0 &&
      `${foreign} imported prompts are not ${VIEWS.cycle.name} states, so the model will answer \`predict\` but cannot drive a simulation.`,
    inexact > 0 &&
      `${inexact} of the ${rows} rows have approximate labels (exact = false). They are used like the others.`,
  ];
  return {
    view: foreign > 0 ? IMPORTED : VIEWS[rules],
    measure: withDelays === rows ? 'delay' : 'queue',
    notes: notes.filter((note) => note !== false),
  };
}
