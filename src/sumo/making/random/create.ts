import { join } from 'node:path';
import { range } from 'es-toolkit';
import type { OnProgress } from '../../../base/process-pool.ts';
import { seededRandom } from '../../../base/random.ts';
import {
  type Created,
  createFolder,
  type ScenarioFiles,
  scenarioName,
  writeScenario,
} from '../folder.ts';
import { findTools, type Tools } from '../tools.ts';
import { capacityOf, CARS_ONLY, type Fleet, routeFile } from '../traffic.ts';
import { drawDesign } from './design.ts';
import { type Rng, rngFrom, TYPICAL_VALUES } from './rng.ts';
import { drawFlows } from './flows.ts';
import { drawTrips, drawWalks } from './journeys.ts';
import { withParking } from './parking.ts';
import { buildNetwork } from './plain-xml.ts';
import type { Size } from './streets.ts';

export type Layout = 'junction' | 'corridor' | 'grid';

/** What is left out is drawn from the seed. */
export interface Recipe {
  readonly seed: number;
  /** In seconds. */
  readonly duration: number;
  readonly layout?: Layout | undefined;
  /** Rows and columns of signals. It overrides `layout`. */
  readonly size?: Size | undefined;
  /** Flow over capacity at the busiest signal, at the peak. */
  readonly load?: number | undefined;
  /** Every signal has the same four arms, program and steady demand, whatever the size. */
  readonly uniform?: boolean | undefined;
  /** Gives it crossings and buses, which few would have otherwise. */
  readonly people?: boolean | undefined;
  /** Vehicles pull out from the kerb, and some stand in the lanes beyond the junctions. */
  readonly parking?: boolean | undefined;
  /** Makes a folder of so many scenarios, from consecutive seeds. */
  readonly count?: number | undefined;
}

export interface CreatedAtRandom extends Created {
  readonly seed: number;
  readonly layout: Layout;
  readonly load: number;
}

function drawSize(wanted: Layout | undefined, rng: Rng): Size {
  const drawn = rng.pick<Layout>(
    'junction',
    'junction',
    'junction',
    'corridor',
    'corridor',
    'grid',
  );
  return {
    junction: { rows: 1, columns: 1 },
    corridor: { rows: 1, columns: rng.pick(3, 2, 3, 4, 5, 6) },
    grid: { rows: rng.pick(3, 2, 2), columns: rng.pick(3, 2, 3, 4) },
  }[wanted ?? drawn];
}

export function layoutOf({ rows, columns }: Size): Layout {
  return rows * columns === 1 ? 'junction' : Math.min(rows, columns) === 1 ? 'corridor' : 'grid';
}

const USUAL_BUS_SHARE = 0.02;

function drawFleet(rng: Rng): Fleet {
  const compact = { length: rng.between(4.2, 4.7), minGap: rng.between(1.5, 2) };
  return {
    ...rng.pick<Omit<Fleet, 'lorries' | 'buses'>>(CARS_ONLY, compact),
    lorries: rng.pick(0, rng.between(0.01, 0.08)),
    buses: rng.pick(0, rng.between(0.005, 0.03)),
  };
}

async function build(
  tools: Tools,
  recipe: Recipe,
): Promise<{ files: ScenarioFiles; facts: Omit<CreatedAtRandom, 'name' | 'path'> }> {
  const { seed, duration } = recipe;
  // A stream for each step, so that another --load or --duration leaves the roads as they are.
  const rng = (step: string): Rng =>
    recipe.uniform ? TYPICAL_VALUES : rngFrom(seededRandom('scenario', step, seed));
  const random = seededRandom('scenario', 'traffic', seed);
  const size = recipe.size ?? drawSize(recipe.layout, rng('size'));
  const load = recipe.load ?? Math.round(rng('load').between(40, 100)) / 100;
  const design = drawDesign(size, rng('design'), recipe.people);
  const drawn = drawFleet(rng('fleet'));
  const fleet = recipe.people ? { ...drawn, buses: drawn.buses || USUAL_BUS_SHARE } : drawn;
  const flows = drawFlows(design, load * capacityOf(fleet), rng('flows'));
  const through = drawTrips(design, flows, duration, rng('trips'), random);
  const trips = recipe.parking ? withParking(through, design, rng('parking'), random) : through;
  const walks = drawWalks(design, duration, rng('walks'), random);
  const network = await buildNetwork(tools, design, flows.timings, rng('network'));
  const routes = routeFile([...trips, ...walks], fleet, random);
  return {
    files: { network, routes, window: { begin: 0, end: duration } },
    facts: {
      signals: design.signals.length,
      vehicles: trips.length,
      seed,
      layout: layoutOf(size),
      load,
    },
  };
}

/** Makes a random scenario in the new folder `out`, or with `count` a folder of them. */
export async function createRandom(
  out: string,
  recipe: Recipe,
  onProgress?: OnProgress,
): Promise<CreatedAtRandom[]> {
  const tools = await findTools();
  const { count } = recipe;
  return createFolder(out, async (draft) => {
    const created: CreatedAtRandom[] = [];
    for (const seed of range(count ?? 1).map((index) => recipe.seed + index)) {
      const { files, facts } = await build(tools, { ...recipe, seed });
      const subfolder = count === undefined ? '' : `${facts.layout}-${seed}`;
      const name = subfolder || scenarioName(out);
      await writeScenario(join(draft, subfolder), name, files);
      created.push({ name, path: join(out, subfolder), ...facts });
      onProgress?.(created.length / (count ?? 1));
    }
    return created;
  });
}
