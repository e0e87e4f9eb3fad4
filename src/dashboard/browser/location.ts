import { addressOf, type Parameters, parseAddress } from '../address.ts';

export function currentAddress(): ReturnType<typeof parseAddress> {
  return parseAddress(location.hash.slice(1));
}

/** Changes what a reload or Back leads to, and loads nothing. */
export function amendAddress(changes: Parameters): void {
  const { view, parameters } = currentAddress();
  if (Object.entries(changes).every(([name, value]) => parameters[name] === value)) return;
  history.replaceState(null, '', `#${addressOf(view, { ...parameters, ...changes })}`);
}
