export type Parameters = Readonly<Record<string, string | undefined>>;

/** One page has one address, whatever the order of its parameters. */
export function addressOf(view: string, parameters: Parameters): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters))
    if (value !== undefined) search.set(name, value);
  search.sort();
  return search.size > 0 ? `${view}?${search.toString()}` : view;
}

export function parseAddress(address: string): { view: string; parameters: Parameters } {
  const [view = '', ...search] = address.split('?');
  return { view, parameters: Object.fromEntries(new URLSearchParams(search.join('?'))) };
}
