/** CityFlow joins the roads that a route names by the shortest paths between them. */
import { bisector } from 'd3-array';
import { memoize } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { lengthOf } from './geometry.ts';
import type { Road } from './roadnet.ts';

/** How many roads all remembered searches may hold together. */
const REMEMBERED_ROADS = 4_000_000;

/** The roads after `from`, up to and with `to`, or `undefined` if no turns lead there. */
export type PathFinder = (from: Road, to: Road) => Road[] | undefined;

const farthestFirst = bisector(({ metres }: { metres: number }) => -metres);

/** Dijkstra's search. It gives each road that can be reached the one before it. */
function searchFrom(origin: Road, metresOf: (road: Road) => number): Map<Road, Road> {
  const before = new Map([[origin, origin]]);
  const queue = [{ road: origin, metres: 0 }];
  for (let nearest = queue.pop(); nearest; nearest = queue.pop()) {
    for (const road of nearest.road.next) {
      // A road costs the same from wherever it is entered, so the first way to it is the shortest.
      if (before.has(road)) continue;
      before.set(road, nearest.road);
      const metres = nearest.metres + metresOf(road);
      queue.splice(farthestFirst.left(queue, -metres), 0, { road, metres });
    }
  }
  return before;
}

export function pathFinder(): PathFinder {
  const metresOf = memoize(lengthOf);
  const searches = new LRUCache<Road, Map<Road, Road>>({
    maxSize: REMEMBERED_ROADS,
    sizeCalculation: ({ size }) => size,
    memoMethod: (origin) => searchFrom(origin, metresOf),
  });
  return (from, to) => {
    if (from.next.has(to)) return [to];
    const before = searches.memo(from);
    if (!before.has(to)) return undefined;
    const path: Road[] = [];
    for (let road = to; road !== from; road = before.get(road) ?? from) path.push(road);
    return path.reverse();
  };
}
