import type { Estimate } from '../src/base/statistics.ts';

function cellText(value: unknown): string {
  if (value === null || value === undefined) return 'NULL';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // Control characters in a cell must not reach the terminal as commands.
  return text.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Aligned columns under a header. A column of figures is aligned to the right. */
export function formatTable(
  header: readonly string[],
  rows: readonly (readonly unknown[])[],
): string {
  const cells = rows.map((row) => row.map(cellText));
  const titles = header.map(cellText);
  const columns = titles.map((title, index) => {
    const texts = cells.map((row) => row[index] ?? '');
    const isFigures =
      texts.length > 0 &&
      texts.every((text) => /^([-+]?[\d.]+(e[+-]?\d+)?%?( ± [\d.]+)?|-|NULL)$/.test(text));
    return {
      width: texts.reduce((widest, text) => Math.max(widest, text.length), title.length),
      isFigures,
    };
  });
  const line = (texts: readonly string[]): string =>
    columns
      .map(({ width, isFigures }, index) =>
        (texts[index] ?? '')[isFigures ? 'padStart' : 'padEnd'](width),
      )
      .join('  ')
      .trimEnd();
  return [titles, columns.map(({ width }) => '-'.repeat(width)), ...cells].map(line).join('\n');
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** `sign` goes before a positive mean. */
export function withMargin({ mean, margin }: Estimate, digits: number, sign = ''): string {
  if (Number.isNaN(mean)) return '-';
  return `${mean > 0 ? sign : ''}${mean.toFixed(digits)}${margin === null ? '' : ` ± ${margin.toFixed(digits)}`}`;
}
