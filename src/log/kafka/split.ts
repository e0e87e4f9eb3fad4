/** Splits items, in order, into runs of at most `limit` bytes. A larger item is a run of its own. */
export function splitByBytes<T>(
  items: readonly T[],
  limit: number,
  bytesOf: (item: T) => number,
): T[][] {
  const runs: T[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const size = bytesOf(item);
    if (bytes + size > limit) {
      runs.push([]);
      bytes = 0;
    }
    runs.at(-1)?.push(item);
    bytes += size;
  }
  return runs;
}
