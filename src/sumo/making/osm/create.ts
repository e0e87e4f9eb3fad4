import { sum } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import { GreenforkError } from '../../../base/errors.ts';
import { seededRandom } from '../../../base/random.ts';
import type { Span } from '../../scenario/demand.ts';
import { type Created, createFolder, scenarioName, writeScenario } from '../folder.ts';
import { findTools } from '../tools.ts';
import { CARS_ONLY, routeFile } from '../traffic.ts';
import type { Place } from './counts/places.ts';
import { type CountSummary, readCounts } from './counts/read.ts';
import { fitDemand, randomDemand, simulateCounts } from './demand.ts';
import { geh } from './fit.ts';
import { badExtract, importExtract, noRoads } from './import.ts';
import { levelRoutes } from './level.ts';
import { parseNetwork } from './network.ts';
import { sampleRoutes } from './routes.ts';

export const OSM_CREDIT =
  'Map data © OpenStreetMap contributors, under the Open Database License (ODbL 1.0). Credit them when you share this scenario or results from it.';

const DEFAULT_LOAD = 0.5;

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
  /** What was understood of the file of counts, if there is one. */
  readonly countSummary: CountSummary | null;
}

/** Makes a scenario from an OpenStreetMap extract, in the new folder `out`. */
export async function createFromOsm(
  out: string,
  recipe: OsmRecipe,
  report: (share: number, note: string) => void,
): Promise<CreatedFromOsm> {
  const { osm, seed, load = DEFAULT_LOAD, duration = 3600 } = recipe;
  const tools = await findTools();
  const random = seededRandom('scenario', 'osm', seed);
  return createFolder(out, async (draft) => {
    report(0, 'importing the roads');
    const xml = await importExtract(tools, osm);
    const network = parseNetwork(xml);
    if (network.edges.size === 0) throw noRoads(osm);
    if (network.signals === 0) {
      const message = `${osm} has no junction with traffic signals on its largest connected set of roads. Export an area in which one has a node tagged highway=traffic_signals.`;
      throw new GreenforkError('no-signals', message);
    }
    const { counts, summary } =
      recipe.counts === undefined
        ? { counts: [], summary: null }
        : await readCounts(recipe.counts, network, recipe.duration);

    report(0.2, `finding routes on ${network.edges.size} edges`);
    const routes = await sampleRoutes(tools, xml, network, summary?.places ?? [], random);
    const flows = levelRoutes(routes, network, load);
    if (sum(flows) === 0)
      throw badExtract(osm, 'has no route through a signal', 'Export a wider area.');
    const { departures, fitted, span } =
      counts.length > 0
        ? await fitDemand(routes, flows, counts, network, random)
        : randomDemand(routes, flows, duration, random);

    const endsWithin = (edges: readonly string[]): boolean =>
      Boolean(network.edges.get(edges.at(-1) ?? '')?.next.size);
    const trips = departures.map((trip) => ({ ...trip, parks: endsWithin(trip.edges) }));
    const files = {
      network: xml,
      routes: routeFile(trips, CARS_ONLY, random),
      window: span,
      credit: OSM_CREDIT,
    };
    const onSimulated = (share: number): void => report(0.4 + 0.6 * share, 'simulating the counts');
    const simulated =
      counts.length > 0 ? await simulateCounts(tools, files, counts, onSimulated) : [];
    report(1, '');
    const name = scenarioName(out);
    await writeScenario(draft, name, files);
    const fits = counts.map(({ vehicles: counted, ...count }, index): CountFit => {
      const hourly = 3600 / (count.end - count.begin);
      const sent = at(fitted, index);
      const seen = at(simulated, index);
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
      countSummary: summary,
    };
  });
}
