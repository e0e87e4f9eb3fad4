/**
 * What the shaders look up. WebGPU promises a shader only eight buffers, so a site's tables share one, and a
 * geometry's another. The uniform with a table's name tells where it begins.
 */
import { range, sumBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { poissonBounds } from '../../demand.ts';
import { type CalibratedSite, REAL_QUEUES } from '../../engine.ts';
import type { Geometry } from '../../geometry.ts';
import { observedOrder } from '../../objective.ts';
import { weightsOf } from '../../weights.ts';

export interface Tables {
  readonly words: Int32Array;
  readonly starts: Readonly<Record<string, number>>;
}

function packed(tables: Readonly<Record<string, Int32Array | Uint32Array | Float32Array>>): Tables {
  const words = new Int32Array(sumBy(Object.values(tables), ({ length }) => length));
  const starts: Record<string, number> = {};
  let start = 0;
  for (const [name, { buffer, byteOffset, length }] of Object.entries(tables)) {
    words.set(new Int32Array(buffer, byteOffset, length), start);
    starts[name] = start;
    start += length;
  }
  return { words, starts };
}

export function siteTables(site: CalibratedSite): Tables {
  const { computers, extremes, sizes, wires } = site;
  const { cost, drift } = weightsOf(site);
  const sources = site.sources.flat();
  const byWire = (of: (edge: number, to: number) => number): Float32Array =>
    Float32Array.from(wires.flatMap((fromEdge, edge) => fromEdge.map((_, to) => of(edge, to))));
  return packed({
    // By computer, or by client.
    places: Int32Array.from(computers, ({ places }) => places),
    firstShare: Int32Array.from(computers, ({ firstShare }) => firstShare),
    ghz: Float32Array.from(computers, ({ ghz }) => ghz),
    watts: Float32Array.from(site.watts),
    busyCost: Float32Array.from(cost.busy),
    powerCost: Float32Array.from(cost.power),
    // [edge node, edge node or cloud]
    wireMegabits: byWire((edge, to) => at(at(wires, edge), to).megabits),
    haulCost: byWire(
      (edge, to) =>
        at(at(wires, edge), to).metres * at(cost.haul, 2 * edge + Number(to === sizes.edges)),
    ),
    // By the delay queues, and then the computing queues.
    driftWeight: Float32Array.from([...drift.delay, ...drift.computing]),
    mostRise: Float32Array.from([...extremes.rise.delay, ...extremes.rise.computing]),
    mostFall: Float32Array.from([...extremes.fall.delay, ...extremes.fall.computing]),
    // [real queue, computer]
    mostBacklog: Float32Array.from(REAL_QUEUES.flatMap((name) => [...extremes.backlog[name]])),
    observedOrder: Int32Array.from(observedOrder(sizes)),
    // [client, type]
    lowMegabits: Float32Array.from(sources, ({ megabits }) => megabits[0]),
    highMegabits: Float32Array.from(sources, ({ megabits }) => megabits[1]),
    intensity: Float32Array.from(sources, ({ intensity }) => intensity),
    rate: Float32Array.from(sources, ({ rate }) => rate),
    // [client, type, count], in the generator's 32 bits, so that float32 miscounts no task.
    countBounds: Uint32Array.from(
      sources.flatMap(({ rate }) => poissonBounds(rate, sizes.tasksPerClient)),
      (bound) => Math.min(bound * 2 ** 32, 2 ** 32 - 1),
    ),
  });
}

export function geometryTables(geometry: Geometry): Tables {
  const { receivers, pathGains, components, edgesInRange } = geometry;
  const firstInRange = new Int32Array(edgesInRange.length + 1);
  for (const client of range(edgesInRange.length))
    firstInRange[client + 1] = at(firstInRange, client) + at(edgesInRange, client).length;
  return packed({
    receivers,
    pathGains: new Float32Array(pathGains),
    components,
    firstInRange,
    edgesInRange: Int32Array.from(edgesInRange.flat()),
  });
}
