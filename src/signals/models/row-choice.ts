import { RULE_NAMES, type RulesName } from '../../../schemas/signals.ts';
import { at } from '../../base/collections.ts';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { HAS_LABELS, UNDER_RULES } from '../control/labels.ts';
import { checkedExpression } from '../../store/expression.ts';
import { query } from '../../store/query.ts';
import type { Source } from '../../store/union.ts';

/** Decisions to choose from, and their name in messages. */
export interface Rows {
  readonly source: Source;
  readonly label: string;
}

export async function aggregates<Name extends string>(
  source: Source,
  values: Record<Name, string>,
  where: string,
): Promise<Record<Name, number>> {
  const columns = Object.entries<string>(values).map(([name, sql]) => `${sql} AS "${name}"`);
  const { rows } = await query(
    source,
    `SELECT ${columns.join(', ')} FROM decisions WHERE ${where}`,
  );
  return at(rows, 0) as Record<Name, number>;
}

/** The rule sets that there are labelled rows of. */
export async function rulesIn(source: Source, where = 'true'): Promise<RulesName[]> {
  const count = (rules: RulesName): string => `count(*) FILTER (${UNDER_RULES[rules]})`;
  const values = { cycle: count('cycle'), free: count('free') };
  const counts = await aggregates(source, values, `${HAS_LABELS} AND ${where}`);
  return RULE_NAMES.filter((rules) => counts[rules] > 0);
}

/** One rule set: the one asked for, or the only one that the rows have. */
export async function rulesAmong(
  { source, label }: Rows,
  where: string,
  asked?: RulesName,
): Promise<RulesName> {
  const present = await rulesIn(source, where);
  const has = `${label} has rows of ${present.join(' and of ')} rules`;
  if (asked === undefined && present.length > 1) {
    const flags = present.map((rules) => `--rules ${rules}`).join(' or ');
    refuse(`${has}, and a model learns one set. Pass ${flags}.`);
  }
  if (asked !== undefined && present.length > 0 && !present.includes(asked))
    refuse(
      `${has} only. Leave out --rules, or add rows with \`greenfork generate --rules ${asked}\`.`,
    );
  return asked ?? present[0] ?? 'cycle';
}

/** The user's condition, if it is one, and some labelled row meets it. */
export async function conditionOf(
  { source, label }: Rows,
  where: string | undefined,
): Promise<string> {
  if (where === undefined) return 'true';
  const condition = await checkedExpression(
    source,
    '--where',
    where,
    (sql) => `(${sql}\n)::BOOLEAN`,
  );
  if ((await rulesIn(source, condition)).length > 0) return condition;
  throw new GreenforkError(
    'empty-dataset',
    `No labelled row of ${label} meets --where. Try the condition with \`greenfork sql\`.`,
  );
}
