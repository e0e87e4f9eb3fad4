import type { PeopleWeights } from '../../../schemas/evaluations.ts';
import type { RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { withoutDoubles } from './doubles.ts';
import { IMPORTED } from '../control/imported-prompt.ts';
import { HAS_DELAYS, HAS_LABELS, HAS_PEOPLE, UNDER_RULES } from '../control/labels.ts';
import { DEFAULT_PEOPLE } from '../control/people.ts';
import { VIEWS } from '../control/prompt.ts';
import { gainsSql, mixSql } from '../control/reward-sql.ts';
import {
  checkRewardSettings,
  isRewardName,
  type RewardSettings,
  scaleSql,
} from '../control/rewards.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { checkedExpression } from '../../store/expression.ts';
import { query } from '../../store/query.ts';
import { labelOf, unionOf } from '../../store/union.ts';
import { aggregates, conditionOf, type Rows, rulesAmong, rulesIn } from './row-choice.ts';
import { needOf, withoutDelays } from './row-needs.ts';
import type { TrainingRows } from './signal-objective.ts';
import { HAS_LOOPS, HAS_OBSERVATION } from './stored-observation.ts';

const MAX_WEIGHT = '1e12';

/** What a user asks a model to learn. The SQL is the user's own. */
export interface TrainingRowsRequest extends Pick<
  RewardSettings,
  'formatWeight' | 'trafficWeight'
> {
  readonly rules?: RulesName | undefined;
  /** The name of a reward, or a mix of measures. By default, the delay of vehicles or of people. */
  readonly reward?: string | undefined;
  readonly people?: PeopleWeights | undefined;
  readonly rewardSql?: string | undefined;
  readonly rewardScale?: number | undefined;
  readonly where?: string | undefined;
  /** A further SQL condition, which is Greenfork's own. */
  readonly drawn?: string | undefined;
  readonly weight?: string | undefined;
  /** Whether the model's inputs come from more than the stored prompt. */
  readonly needsObservations: boolean;
  /** For a teacher: if some rows have observations, the others are left out. */
  readonly prefersObservations?: boolean | undefined;
  readonly needsLoops?: boolean;
}

async function rewardIn(
  { source }: Rows,
  reward: string,
  { rewardSql, people }: TrainingRowsRequest,
): Promise<RewardSettings['reward']> {
  if (rewardSql === undefined && isRewardName(reward)) return reward;
  const sql = rewardSql ?? mixSql(reward, people) ?? reward;
  await checkedExpression(source, '--reward-sql', sql, gainsSql);
  return { sql };
}

async function withLoops({ source, label }: Rows, where: string): Promise<string> {
  const condition = `${where} AND ${HAS_LOOPS}`;
  if ((await rulesIn(source, condition)).length > 0) return condition;
  return refuse(
    `--view detectors needs rows with loops, and ${label} has none. Add some with \`greenfork generate\`.`,
  );
}

/** Sums in parallel differ in their last bits from run to run, and these become part of a run's id. */
function steady(value: number): number {
  return Number(value.toPrecision(3));
}

async function scaleFor(
  { source, label }: Rows,
  reward: RewardSettings['reward'],
  rules: RulesName,
  usable: string,
): Promise<number> {
  const { scale } = at((await query(source, scaleSql(reward, rules, usable))).rows, 0);
  if (scale !== null) return Number(scale);
  // Ties in delay are no mistake of the user's, and are worth 0 at any scale.
  if (reward === 'delay') return 1;
  return refuse(
    `In ${label} that reward is the same for every action of a row, so it cannot teach. Base it on an action's outcome, such as its delay.`,
  );
}

/** Looks at the rows that a request can use. `notes` are what the user should know before training. */
export async function surveyRows(
  versions: readonly DatasetVersion[],
  request: TrainingRowsRequest,
): Promise<{
  trainingRows: TrainingRows;
  hasForeignPrompts: boolean;
  hasObservations: boolean;
  /** Whether some buses or pedestrians lost time. */
  hasPeople: boolean;
  /** A SQL condition for the usable rows and their like without labels, and how many meet it. */
  answerable: string;
  rows: number;
  notes: string[];
}> {
  const all = { source: unionOf(versions), label: labelOf(versions) };
  const { source, label } = all;
  const chosen = `${await conditionOf(all, request.where)} AND ${request.drawn ?? 'true'}`;
  const wanted = request.needsLoops ? await withLoops(all, chosen) : chosen;
  const rules = await rulesAmong(all, wanted, request.rules);
  const { where, doubles } = await withoutDoubles(source, wanted);
  const labelled = `${HAS_LABELS} AND ${UNDER_RULES[rules]} AND ${where}`;
  const { withPeople, observed } = await aggregates(
    source,
    {
      withPeople: `count(*) FILTER (${HAS_PEOPLE})`,
      observed: `count(*) FILTER (${HAS_OBSERVATION})`,
    },
    labelled,
  );
  const hasPeople = withPeople > 0;
  const { reward: named = hasPeople ? 'person_delay' : 'delay', people = DEFAULT_PEOPLE } = request;
  const reward = await rewardIn(all, named, request);
  const weight =
    request.weight &&
    (await checkedExpression(source, '--weight', request.weight, (sql) => `(${sql}\n)::DOUBLE`));
  // Imported rows would cost the simulated ones their teacher, unless the reward was chosen for them.
  const keepsTeacher = request.prefersObservations === true && reward !== 'queue-delta';
  const need = needOf(reward, request.needsObservations || (keepsTeacher && observed > 0));
  const simulated = need.isMet;
  const rewarded =
    typeof reward === 'string'
      ? 'true'
      : `list_bool_and(list_transform(${gainsSql(reward.sql)}, lambda gain: coalesce(abs(gain) < 1e100, false)))`;
  const weighted = weight ? `${weight} > 0 AND ${weight} <= ${MAX_WEIGHT}` : 'true';
  const usable = [labelled, simulated, rewarded, weighted].join(' AND ');
  const unlabelled = `NOT (${HAS_LABELS}) AND ${HAS_OBSERVATION} AND ${UNDER_RULES[rules]} AND ${where} AND ${weighted}`;
  const answerable = `((${usable}) OR (${unlabelled}))`;
  const offered = await aggregates(
    source,
    {
      rows: 'count(*)',
      simulated: `count(*) FILTER (${simulated})`,
      withDelays: `count(*) FILTER (${HAS_DELAYS})`,
    },
    labelled,
  );
  const used = await aggregates(
    source,
    {
      rows: 'count(*)',
      withDelays: `count(*) FILTER (${HAS_DELAYS})`,
      observed: `count(*) FILTER (${HAS_OBSERVATION})`,
      horizons: 'count(DISTINCT horizon)',
      inexact: 'count(*) FILTER (NOT exact)',
      foreign: `count(*) FILTER (view = '${IMPORTED.name}')`,
      weight: `avg(${weight ?? 1})`,
    },
    usable,
  );
  const unmet = offered.withDelays > offered.simulated ? need : withoutDelays(need);
  if (offered.simulated === 0 && offered.rows > 0)
    refuse(
      `${label} has no ${unmet.name}: its rows were imported without them. Train with ${unmet.otherwise}.`,
    );
  const lacking = `a finite reward for every action, or a weight above 0 and up to ${MAX_WEIGHT}`;
  if (used.rows === 0 && offered.rows > 0)
    refuse(
      `Every row of ${label} lacks ${lacking}. A reward can only use the horizons that the table episodes lists.`,
    );
  const rewardScale =
    request.rewardScale ?? (used.rows && (await scaleFor(all, reward, rules, usable)));
  const rewards = {
    reward,
    rewardScale,
    formatWeight: request.formatWeight,
    trafficWeight: request.trafficWeight,
  };
  checkRewardSettings(rewards);
  const notes = [
    hasPeople &&
      (request.reward ?? request.rewardSql) === undefined &&
      `${label} has buses or pedestrians, so the reward is the delay of people. --reward delay counts vehicles.`,
    doubles > 0 && `${doubles} rows of ${label} repeat another's decision, and are left out.`,
    used.horizons > 1 &&
      `${label} mixes ${used.horizons} longest horizons, so its delay labels differ in size.`,
    offered.simulated < offered.rows &&
      `${offered.rows - offered.simulated} imported rows have no ${unmet.name}, and are left out.${request.needsObservations ? '' : ` To use them, train with ${unmet.otherwise}.`}`,
    used.rows < offered.simulated &&
      `${offered.simulated - used.rows} rows lack ${lacking}, and are left out.`,
    used.foreign > 0 &&
      `${used.foreign} imported prompts are not ${VIEWS.cycle.name} states, so the model will answer \`predict\` but cannot drive a simulation.`,
    used.inexact > 0 &&
      `${used.inexact} of the ${used.rows} rows have approximate labels (exact = false). They are used like the others.`,
  ];
  const stated = {
    ...(request.rewardSql === undefined
      ? { reward: named, ...(named.includes('person_delay') && { people: JSON.stringify(people) }) }
      : { rewardSql: request.rewardSql }),
    ...(request.where && { where: request.where }),
    ...(request.weight && { weight: request.weight }),
  };
  return {
    trainingRows: {
      rules,
      usable,
      rewards,
      stated,
      measure: used.withDelays === used.rows ? 'delay' : 'queue',
      weight: weight && `${weight} / '${steady(used.weight || 1)}'::DOUBLE`,
    },
    answerable,
    rows: (await aggregates(source, { rows: 'count(*)' }, answerable)).rows,
    hasObservations: used.observed === used.rows,
    hasPeople,
    hasForeignPrompts: used.foreign > 0,
    notes: notes.filter((note) => note !== false),
  };
}
