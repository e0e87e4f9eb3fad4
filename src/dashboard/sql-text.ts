/** Takes a query's indentation in the source away, since readers see and copy it. */
export function tidy(sql: string): string {
  const lines = sql.split('\n').filter((line) => line.trim() !== '');
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join('\n');
}

/** In SQL, a policy's name for others to see: the end of its path below any home folder, and no server's address. */
export const POLICY_NAME = `trim(regexp_replace(regexp_replace(policy, '(?i)^https?://[^#]*#?', 'server '), '^(?:/(?:home|Users)/[^/]+/)?(?:.*?/)??([^/]+(?:/[^/]+)?)/?$', '\\1'))`;
