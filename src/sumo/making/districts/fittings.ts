import { edgeOfLane } from '../../scenario/roads.ts';
import { mayHoldDemand, parseScenarioFile } from '../../scenario/scenario-file.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { descendantsOf, withAttributes, type XmlElement } from '../../scenario/xml.ts';
import type { Classes } from './journeys.ts';

const STOPPING_PLACE = /^(busStop|trainStop|containerStop|chargingStation|parkingArea)$/;

/** A district's vehicles are those that came in the city, on the routes that they took there. */
const SETTLED_OPTIONS =
  /^(begin|end|scale|random-depart-offset|max-num-vehicles|junction-taz)|^(load-state|weights?|astar)[.-]|device\./;

const BUILT_IN_CLASSES: Classes = new Map([
  ['DEFAULT_BIKETYPE', 'bicycle'],
  ['DEFAULT_TAXITYPE', 'taxi'],
  ['DEFAULT_RAILTYPE', 'rail'],
]);

/** What a district needs of a city's route files and additional files. */
export interface Fittings {
  readonly types: readonly XmlElement[];
  readonly classes: Classes;
  /** Stopping places and speed signs. */
  readonly onLanes: readonly XmlElement[];
  readonly options: Scenario['options'];
}

function isFitting({ name }: XmlElement): boolean {
  return name === 'vType' || name === 'variableSpeedSign' || STOPPING_PLACE.test(name);
}

/** Without what would multiply a type's vehicles again, or send them elsewhere. */
function settledType(type: XmlElement): XmlElement {
  const children = type.children.filter(({ attributes }) => !attributes.key?.includes('device'));
  return { ...withAttributes(type, { scale: undefined }), children };
}

export function readFittings({ files, options }: Scenario): Fittings {
  const isTraffic = ({ name }: XmlElement): boolean => /^(vehicle|trip|flow|person)/.test(name);
  const all = files
    .filter(mayHoldDemand)
    .flatMap((file) => descendantsOf(parseScenarioFile(file, (child) => !isTraffic(child))))
    .filter(isFitting);
  const types = all.filter(({ name }) => name === 'vType').map(settledType);
  const classes = types.map(
    ({ attributes: { id = '', vClass = 'passenger' } }) => [id, vClass] as const,
  );
  return {
    types,
    classes: new Map([...BUILT_IN_CLASSES, ...classes]),
    onLanes: all.filter(({ name }) => name !== 'vType'),
    options: options.filter(({ name }) => !SETTLED_OPTIONS.test(name)),
  };
}

/** The stopping places and speed signs on some roads, by their ids. */
export function fittingsOn({ onLanes }: Fittings, roads: ReadonlySet<string>): XmlElement[] {
  const isKept = (lane: string): boolean => roads.has(edgeOfLane(lane));
  return onLanes.flatMap((fitting) => {
    const { lane, lanes } = fitting.attributes;
    if (lane !== undefined) {
      // An access is a way in for passengers, and none rides in a district.
      const children = fitting.children.filter(({ name }) => name !== 'access');
      return isKept(lane) ? [{ ...fitting, children }] : [];
    }
    const kept = lanes?.split(' ').filter(isKept) ?? [];
    return kept.length > 0 ? [withAttributes(fitting, { lanes: kept.join(' ') })] : [];
  });
}
