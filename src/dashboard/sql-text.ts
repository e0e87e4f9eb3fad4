import { range } from 'es-toolkit';
import { t95 } from '../base/statistics.ts';

/** Takes a query's indentation in the source away, since readers see and copy it. */
export function tidy(sql: string): string {
  const lines = sql.split('\n').filter((line) => line.trim() !== '');
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join('\n');
}

const WITHOUT_SERVER = `regexp_replace(part, '(?i)https?:/{2}[^# ]*[# ]?', 'server ', 'g')`;
const PATH_END = `'^(?:/(?:home|Users)/[^/]+/)?(?:.*?/)??([^/]+(?:/[^/]+)?)/?$'`;

/**
 * In SQL, a policy's name for others to see: the end of its path below any home folder, and no
 * server's address. The same goes for the policy that a workflow consults.
 */
export const POLICY_NAME = `array_to_string([trim(regexp_replace(${WITHOUT_SERVER}, ${PATH_END}, '\\1')) FOR part IN regexp_split_to_array(policy, '(?i)#policy=')], ' consulting ')`;

/** The table `student`, for up to so many samples. Its list `t` has Student's factors by degrees of freedom. */
export function studentSql(samples: number): string {
  const factors = range(Math.max(1, samples - 1)).map((index) => t95(index + 1).toFixed(4));
  return `student AS (SELECT [${factors.join(', ')}] AS t)`;
}

/** Half the width of the 95% interval of a group's mean, in a query with `studentSql`. */
export function marginSql(sample: string): string {
  return `(FROM student)[count(*) - 1] * stddev_samp(${sample}) / sqrt(count(*))`;
}
