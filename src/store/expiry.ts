import { sumBy } from 'es-toolkit';
import type { History, Lifespan } from './history.ts';

/** Versions, from `from` to below `until`. */
export type Span = Pick<Lifespan, 'from' | 'until'>;

/** The commits of so many versions stay, whatever their age, so that `dataset log` has them. */
export const KEPT_COMMITS = 1000;

export interface Retention {
  /** Every version that was the latest since then is kept. In milliseconds since 1970. */
  readonly cutoff: number;
  readonly keptCommits?: number;
}

export interface Expiry {
  /** The oldest version that is kept for its age: the one that was the latest at the cutoff. */
  readonly oldest: number;
  /** The files that only expired versions need. */
  readonly retired: readonly Lifespan[];
  /** The commits before this version go, but for the tagged ones. */
  readonly firstCommit: number;
  /** The versions that lose a file or their commit. */
  readonly spans: readonly Span[];
}

export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { from, until } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.until) last.until = Math.max(last.until, until);
    else merged.push({ from, until });
  }
  return merged;
}

export function versionsIn(spans: readonly Span[]): number {
  return sumBy(mergeSpans(spans), ({ from, until }) => until - from);
}

/** What is left of a span without some versions. */
export function spanWithout(span: Span, versions: readonly number[]): Span[] {
  const inside = versions.filter((version) => span.from <= version && version < span.until);
  const stops = [...inside.sort((a, b) => a - b), span.until];
  return stops
    .map((until, index) => ({ from: (stops[index - 1] ?? span.from - 1) + 1, until }))
    .filter(({ from, until }) => from < until);
}

function oldestRetained({ entries }: History, cutoff: number): number {
  const after = entries.findIndex(({ time }) => time > cutoff);
  return (after < 0 ? entries.at(-1) : entries[Math.max(0, after - 1)])?.version ?? -1;
}

/** What may go, of the versions that no tag names and that were replaced before the cutoff. */
export function planExpiry(
  history: History,
  tagged: readonly number[],
  { cutoff, keptCommits = KEPT_COMMITS }: Retention,
): Expiry {
  const oldest = oldestRetained(history, cutoff);
  const retired = history.lifespans.filter(
    ({ from, until }) =>
      until <= oldest && !tagged.some((version) => from <= version && version < until),
  );
  const first = history.entries.at(0)?.version ?? 0;
  const latest = history.entries.at(-1)?.version ?? 0;
  const firstCommit = Math.max(first, Math.min(oldest, latest + 1 - keptCommits));
  const spans = mergeSpans([...retired, ...spanWithout({ from: 0, until: firstCommit }, tagged)]);
  return { oldest, retired, firstCommit, spans };
}
