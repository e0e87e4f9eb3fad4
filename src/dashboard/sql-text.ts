/** Takes a query's indentation in the source away, since readers see and copy it. */
export function tidy(sql: string): string {
  const lines = sql.split('\n').filter((line) => line.trim() !== '');
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join('\n');
}

/** In SQL, a policy's name. Of a model's folder it gives the end, which says nothing of the machine. */
export const POLICY_NAME = `regexp_replace(policy, '^.*/([^/]+/[^/]+)/?$', '\\1')`;
