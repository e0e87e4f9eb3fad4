/** A CityFlow flow file, checked against its roads, with whole routes. */
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { ENDLESS, type FlowEntry, flowEntry } from './format.ts';
import { Place, quoted } from './json-file.ts';
import { type PathFinder, pathFinder } from './paths.ts';
import { lookUp, type Road, type Roadnet } from './roadnet.ts';

const FLOWS_PER_TURN = 256;

export interface Flow extends FlowEntry {
  readonly roads: readonly Road[];
}

function noPath(from: Road, to: Road): string {
  const cause = from.to.isVirtual ? ', which ends at a virtual intersection,' : '';
  return `no turns lead from ${quoted(from.name)}${cause} to ${quoted(to.name)}. CityFlow would leave this flow out. Correct its route, or remove it.`;
}

function wholeRoute(
  anchors: readonly string[],
  roadnet: Roadnet,
  findPath: PathFinder,
  place: Place,
): Road[] {
  const roads: Road[] = [];
  for (const [index, id] of anchors.entries()) {
    const road = lookUp(roadnet.roads, 'road', id, place.at(index));
    const last = roads.at(-1);
    if (last === undefined) {
      roads.push(road);
      continue;
    }
    const path = findPath(last, road);
    if (!path) throw place.at(index).fault(noPath(last, road));
    roads.push(...path);
  }
  return roads;
}

export async function readFlows(
  json: unknown,
  roadnet: Roadnet,
  onShare: (share: number) => void,
): Promise<Flow[]> {
  if (!Array.isArray(json) || json.length === 0)
    throw new Place().fault('this is no list of flows. Name the flow file second.');
  const findPath = pathFinder();
  const flows: Flow[] = [];
  for (const [index, entry] of json.entries()) {
    if (index % FLOWS_PER_TURN === 0) {
      await yieldToEvents();
      onShare(index / json.length);
    }
    const place = new Place([index]).named(`flow_${index}`);
    const flow = place.checked(entry, flowEntry);
    if (flow.endTime !== ENDLESS && flow.endTime < flow.startTime) {
      const message = `${flow.endTime} is before the startTime of ${flow.startTime}. Give a later one, or ${ENDLESS} for no end.`;
      throw place.at('endTime').fault(message);
    }
    flows.push({ ...flow, roads: wholeRoute(flow.route, roadnet, findPath, place.at('route')) });
  }
  return flows;
}
