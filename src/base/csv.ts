/** Spreadsheets run a cell that starts so as a formula. The apostrophe is here to be reversible. */
const NEEDS_GUARD = /^[=+\-@\t\r']/;

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const guarded = NEEDS_GUARD.test(text) ? `'${text}` : text;
  // Semicolons and tabs separate cells in some locales. Quotes also tell empty text from null.
  return /^$|[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** A record of RFC 4180, with its line break. Nested values are JSON, and text stays text. */
export function csvLine(values: readonly unknown[]): string {
  return `${values.map(cellOf).join(',')}\n`;
}

/** The text that `csvLine` was given for a parsed cell. */
export function csvText(cell: string): string {
  return cell.startsWith("'") && NEEDS_GUARD.test(cell.slice(1)) ? cell.slice(1) : cell;
}
