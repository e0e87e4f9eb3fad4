// Values as people read them. The dashboard runs these in a browser, so they import nothing.

export function mebibytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function gibibytes(bytes: number): string {
  return `${(bytes / 2 ** 30).toFixed(bytes < 2 ** 30 ? 2 : 1)} GiB`;
}

/** A number with its noun, such as `1 link` or `3 links`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first `most` items, and how many others there are. */
export function shortList(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Seconds from midnight, as a time of day. */
export function clockName(seconds: number): string {
  const name = new Date(seconds * 1000).toISOString().slice(11, seconds % 60 ? 19 : 16);
  return seconds === 86_400 ? '24:00' : name;
}

/** Quotes a word for a POSIX shell, where needed, so that a printed command can be pasted. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
