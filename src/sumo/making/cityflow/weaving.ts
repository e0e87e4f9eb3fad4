/**
 * CityFlow's files link each lane of a turn to every lane of the next road, and its drivers take the
 * nearest. SUMO's would all take the rightmost, so that a turn of several lanes would merge into one.
 */
import { group } from 'd3-array';
import { sortBy } from 'es-toolkit';

interface LanePair {
  readonly from: { readonly id: string };
  readonly to: { readonly id: string };
  readonly fromLane: number;
  readonly toLane: number;
}

/** Whether two links of one turn cross or merge. */
function weave(a: LanePair, b: LanePair): boolean {
  return a.fromLane !== b.fromLane && (a.fromLane - b.fromLane) * (a.toLane - b.toLane) <= 0;
}

/** Keeps the straightest links that run side by side, and at least one from each lane. */
function sideBySide(links: readonly LanePair[]): LanePair[] {
  const starts = links.map(({ fromLane }) => fromLane);
  const ends = links.map(({ toLane }) => toLane);
  // Lanes keep their numbers, unless that leaves some of them without a lane ahead.
  const leastShift = Math.min(...ends) - Math.min(...starts);
  const mostShift = Math.max(...ends) - Math.max(...starts);
  const shift = Math.max(leastShift, Math.min(0, mostShift));
  const kept: LanePair[] = [];
  for (const link of sortBy(links, [
    ({ fromLane, toLane }) => Math.abs(fromLane + shift - toLane),
  ])) {
    const isFirstOfLane = kept.every(({ fromLane }) => fromLane !== link.fromLane);
    if (isFirstOfLane || !kept.some((other) => weave(link, other))) kept.push(link);
  }
  return kept;
}

/** An intersection's links, in their order, without those that weave. A turn of one lane keeps all. */
export function withoutWeaving<Link extends LanePair>(links: readonly Link[]): Link[] {
  const turns = group(links, ({ from, to }) => `${from.id} ${to.id}`);
  const kept = new Set([...turns.values()].flatMap(sideBySide));
  return links.filter((link) => kept.has(link));
}
