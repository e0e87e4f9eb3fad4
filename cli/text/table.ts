import type { Estimate } from '../../src/base/statistics.ts';

/** Control characters in a user's or a model's text must not reach the terminal as commands. */
export function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

function cellText(value: unknown): string {
  if (value === null || value === undefined) return 'NULL';
  return printable(typeof value === 'string' ? value : JSON.stringify(value));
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

/** `sign` goes before a positive mean. */
export function withMargin({ mean, margin }: Estimate, digits: number, sign = ''): string {
  if (Number.isNaN(mean)) return '-';
  return `${mean > 0 ? sign : ''}${mean.toFixed(digits)}${margin === null ? '' : ` ± ${margin.toFixed(digits)}`}`;
}

/** The line above a table of a scenario's runs. */
export function runsHeading(scenario: string, seeds: readonly number[]): string {
  return `${printable(scenario)}, ${seeds.length === 1 ? 'seed' : 'mean of seeds'} ${seeds.join(', ')}`;
}
