import { at, sum } from '../../base/collections.ts';
import { GreenforkError } from '../../base/errors.ts';
import { seededRandom } from '../../base/random.ts';
import { hull } from '../../sumo/contents.ts';
import type { Span } from '../../sumo/demand.ts';
import { type Created, createFolder, scenarioName, writeScenario } from '../folder.ts';
import { findTools } from '../tools.ts';
import { arrivalTimes, CARS_ONLY, checkVehicleCount, routeFile } from '../traffic.ts';
import type { Place } from './count-places.ts';
import { fitDemand, simulateCounts } from './counted-demand.ts';
import { readCounts } from './counts.ts';
import { geh } from './fit.ts';
import { badExtract, importExtract, noRoads } from './import.ts';
import { levelRoutes } from './level.ts';
import { parseNetwork } from './network.ts';
import { sampleRoutes } from './routes.ts';

export const OSM_CREDIT =
  'Map data © OpenStreetMap contributors, under the Open Database License (ODbL 1.0). Credit them when you share this scenario or results from it.';

const DEFAULT_LOAD = 0.6;

export interface OsmRecipe {
  readonly osm: string;
  readonly seed: number;
  /** A CSV file. Without it the demand is random. */
  readonly counts?: string | undefined;
  readonly load?: number | undefined;
  readonly duration?: number | undefined;
}

/** How well one count is met. Flows are vehicles in its interval. */
export interface CountFit extends Span {
  readonly row: string;
  readonly places: readonly Place[];
  readonly counted: number;
  readonly fitted: number;
  readonly simulated: number;
  readonly fittedGeh: number;
  readonly simulatedGeh: number;
}

export interface CreatedFromOsm extends Created {
  readonly seed: number;
  readonly counts: readonly CountFit[];
}

/** Makes a scenario from an OpenStreetMap extract, in the new folder `out`. */
export async function createFromOsm(
  out: string,
  recipe: OsmRecipe,
  notify: (message: string) => void,
): Promise<CreatedFromOsm> {
  const { osm, seed, load = DEFAULT_LOAD, duration = 3600 } = recipe;
  const tools = await findTools();
  const random = seededRandom('scenario', 'osm', seed);
  return createFolder(out, async (draft) => {
    notify('Importing the roads');
    const xml = await importExtract(tools, osm);
    const network = parseNetwork(xml);
    if (network.edges.size === 0) throw noRoads(osm);
    if (network.signals === 0) {
      const message = `${osm} has no junction with traffic signals on its largest connected set of roads. Export an area in which one has a node tagged highway=traffic_signals.`;
      throw new GreenforkError('no-signals', message);
    }
    const counts =
      recipe.counts === undefined ? [] : await readCounts(recipe.counts, network, recipe.duration);

    notify(`Finding routes on ${network.edges.size} edges`);
    const places = new Map(
      counts.flatMap((count) => count.places).map((place) => [String(place), place]),
    );
    const routes = await sampleRoutes(tools, xml, network, [...places.values()], random);
    const flows = levelRoutes(routes, network, load);
    if (sum(flows) === 0)
      throw badExtract(osm, 'has no route through a signal', 'Export a wider area.');
    if (counts.length === 0)
      checkVehicleCount((sum(flows) * duration) / 3600, 'Lower --duration or --load.');
    const { departures, fitted } =
      counts.length > 0
        ? await fitDemand(routes, flows, counts, network, random)
        : {
            departures: routes.flatMap(({ edges }, route) =>
              arrivalTimes(at(flows, route), duration, random).map((depart) => ({ depart, edges })),
            ),
            fitted: [],
          };

    const trips = departures.map((trip) => ({
      ...trip,
      parks: Boolean(network.edges.get(trip.edges.at(-1) ?? '')?.next.size),
    }));
    const { begin, end } = counts.length > 0 ? hull(counts) : { begin: 0, end: duration };
    const window = {
      begin: Math.floor(trips.reduce((first, { depart }) => Math.min(first, depart), begin)),
      end,
    };
    const files = {
      network: xml,
      routes: routeFile(trips, CARS_ONLY, random),
      window,
      credit: OSM_CREDIT,
    };
    if (counts.length > 0)
      notify(`Checking the counts in a simulation of ${trips.length} vehicles`);
    const simulated = counts.length > 0 ? await simulateCounts(tools, files, counts) : [];
    const name = scenarioName(out);
    await writeScenario(draft, name, files);
    const fits = counts.map(({ vehicles: counted, ...count }, index): CountFit => {
      const hourly = 3600 / (count.end - count.begin);
      const [sent, seen] = [at(fitted, index), at(simulated, index)];
      const gehOf = (vehicles: number): number => geh(vehicles * hourly, counted * hourly);
      return {
        ...count,
        counted,
        fitted: sent,
        simulated: seen,
        fittedGeh: gehOf(sent),
        simulatedGeh: gehOf(seen),
      };
    });
    return {
      name,
      path: out,
      signals: network.signals,
      vehicles: trips.length,
      seed,
      counts: fits,
    };
  });
}
