import { at } from '../../../base/collections.ts';
import { COUNTED_RIDERS } from '../../scenario/contents.ts';
import type { Span } from '../../scenario/demand.ts';
import type { ScenarioFile } from '../../scenario/scenario-file.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { element, formatXml, type XmlElement, xmlFile } from '../../scenario/xml.ts';
import { readCityNetwork, type Road } from './city-network.ts';
import { districtNetwork, roadsAround } from './district-network.ts';
import { fittingsOn, readFittings } from './fittings.ts';
import { gatesFor, signOf, stubOf } from './gates.ts';
import { type Extent, groupSignals } from './grouping.ts';
import { type Journey, journeysIn } from './journeys.ts';
import { departureOf, startOf, travellersOf, visitsTo } from './visits.ts';

/** A run of a whole city. */
export interface CityRun {
  /** SUMO's route output, with exit times. */
  readonly routes: XmlElement;
  readonly span: Span;
  /** Whether SUMO simulated the people who ride in buses. */
  readonly hasRiders: boolean;
  /** By id, a `<tlLogic>` for each signal that is to be in a district. */
  readonly programs: ReadonlyMap<string, XmlElement>;
}

/** A few neighbouring signals with the roads that feed them and lead away, as a scenario of its own. */
export interface District extends Pick<Extent, 'signals' | 'approaches'> {
  /** Its first signal's id, and how many more it has, such as `J12+2`. */
  readonly name: string;
  /** It has the city's name. */
  readonly scenario: Scenario;
}

function fileOf(option: string, path: string, text: string): ScenarioFile {
  return { option, path, bytes: Buffer.from(text) };
}

function journeysByRoad(journeys: readonly Journey[]): Map<Road, Journey[]> {
  const byRoad = new Map<Road, Journey[]>();
  for (const journey of journeys) {
    for (const road of journey.roads) {
      const users = byRoad.get(road) ?? [];
      byRoad.set(road, users);
      users.push(journey);
    }
  }
  return byRoad;
}

/** Cuts a city into districts with the traffic of one run. A signal that no vehicle came to is in none. */
export function cutDistricts(city: Scenario, run: CityRun): District[] {
  const { routes, span, programs } = run;
  const networkFiles = city.files.filter(({ option }) => option === 'net-file');
  const network = readCityNetwork(at(networkFiles, 0));
  const fittings = readFittings(city);
  const journeys = journeysIn(routes, network, fittings.classes);
  const usersOf = journeysByRoad(journeys);
  const options = [
    ...fittings.options,
    { name: 'begin', value: String(span.begin) },
    { name: 'end', value: String(span.end) },
  ];

  const districtOf = ({ signals, junctions, approaches }: Extent): District[] => {
    const roads = roadsAround(network, junctions);
    const visitors = new Set([...roads].flatMap((road) => usersOf.get(road) ?? []));
    const visits = visitsTo(network, visitors, junctions, roads);
    const starts = visits.filter(({ journey }) => !journey.isWalk).map(startOf);
    if (!starts.some((time) => span.begin <= time && time < span.end)) return [];

    const gates = gatesFor(visits.flatMap(departureOf));
    const additions = [
      ...signals.flatMap((id) => programs.get(id) ?? []),
      ...gates.flatMap(stubOf),
    ];
    const additional = [
      ...fittings.types,
      ...fittingsOn(fittings, new Set([...roads].map(({ id }) => id))),
      ...gates.filter(({ closures }) => closures.length > 0).map(signOf),
    ];
    const travellers = travellersOf(visits, new Set(gates.map(({ id }) => id)));
    const files = [
      fileOf(
        'net-file',
        'district.net.xml',
        formatXml(districtNetwork(network, junctions, additions)),
      ),
      fileOf(
        'route-files',
        'district.rou.xml',
        formatXml(element('routes', run.hasRiders ? COUNTED_RIDERS : {}, travellers)),
      ),
      fileOf('additional-files', 'district.add.xml', xmlFile('additional', additional)),
    ];
    const name = at(signals, 0) + (signals.length > 1 ? `+${signals.length - 1}` : '');
    return [{ name, signals, approaches, scenario: { name: city.name, options, files } }];
  };
  return groupSignals(network, journeys, [...programs.keys()], span.end)
    .filter(({ approaches }) => approaches > 0)
    .flatMap(districtOf);
}
