/** Where a scenario's vehicles enter. SUMO's outputs do not tell that of one that never could. */
import { mayHoldDemand, parseScenarioFile } from './scenario-file.ts';
import type { Scenario } from './scenario.ts';
import { descendantsOf, type XmlElement } from './xml.ts';

const read = new WeakMap<Scenario, Map<string, string | undefined>>();

function readFirstRoads({ files }: Scenario): Map<string, string | undefined> {
  const elements = files
    .filter(mayHoldDemand)
    .flatMap((file) => descendantsOf(parseScenarioFile(file)));
  const routes = new Map(
    elements.filter(({ name }) => name.startsWith('route')).map((one) => [one.attributes.id, one]),
  );
  const firstRoadOf = ({ attributes, children }: XmlElement): string | undefined => {
    const { from, edges, route, refId } = attributes;
    const named = route ?? refId;
    const way =
      named === undefined
        ? children.find(({ name }) => name.startsWith('route'))
        : routes.get(named);
    return from ?? edges?.trim().split(/\s+/)[0] ?? (way && firstRoadOf(way));
  };
  return new Map(
    elements
      .filter(({ name }) => ['vehicle', 'trip', 'flow'].includes(name))
      .map((one) => [one.attributes.id ?? '', firstRoadOf(one)]),
  );
}

/** Looks a road's id up by a vehicle's. Of a distribution of routes, the first counts. */
export function firstRoadsIn(scenario: Scenario): (vehicle: string) => string | undefined {
  return (vehicle) => {
    const roads = read.get(scenario) ?? readFirstRoads(scenario);
    read.set(scenario, roads);
    // SUMO numbers the vehicles of a flow, and the copies that a scale makes, after a full stop.
    return roads.get(vehicle) ?? roads.get(vehicle.replace(/(\.\d+)$/, ''));
  };
}
