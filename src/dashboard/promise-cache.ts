// The server and the browser both import this file, so it imports nothing.

/** Keeps the results of the latest `size` keys that were asked for. A failure is not kept. */
export function promiseCache<Value>(
  size: number,
): (key: unknown, make: () => Promise<Value>) => Promise<Value> {
  const kept = new Map<string, Promise<Value>>();
  return (key, make) => {
    const id = JSON.stringify(key);
    const value = kept.get(id) ?? make();
    kept.delete(id);
    kept.set(id, value);
    if (kept.size > size) kept.delete(kept.keys().next().value ?? '');
    value.catch(() => kept.delete(id));
    return value;
  };
}
