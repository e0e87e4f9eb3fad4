/** CityFlow's flows as SUMO's vehicles. Times are in seconds. */
import { range, sumBy } from 'es-toolkit';
import { refuse } from '../../../base/errors.ts';
import { mebibytes } from '../../../base/format.ts';
import { element, MAX_XML_BYTES, type XmlElement, xmlFile } from '../../scenario/xml.ts';
import { checkVehicleCount } from '../traffic.ts';
import type { Flow } from './flows.ts';
import { ENDLESS, type Vehicle } from './format.ts';

/** How long the literature's runs last. */
const USUAL_DURATION = 3600;

/** SUMO's drivers collide if they keep less than a step's time to the vehicle ahead. */
export const MIN_HEADWAY = 1;

/** So that 30 intervals of 0.1 fit into 3. */
const ROUNDING = 1e-9;

/** What a vehicle takes in the route file, without its roads. */
const VEHICLE_BYTES = 150;

const FEWER_VEHICLES = 'Give the flows longer intervals, earlier ends or less --duration.';

/** When flows without an end stop: after an hour, or with the last of the others if that is later. */
export function endlessUntil(flows: readonly Flow[]): number {
  return flows.reduce(
    (latest, { startTime, endTime }) => Math.max(latest, startTime + 1, endTime),
    USUAL_DURATION,
  );
}

/** A flow sends a vehicle at its start and after each interval, also at its end if it has one. */
function vehicleCount({ startTime, endTime, interval }: Flow, duration: number): number {
  if (endTime !== ENDLESS) return Math.floor((endTime - startTime) / interval + ROUNDING) + 1;
  if (startTime >= duration)
    refuse(`A flow without an end starts at ${startTime} s. Give a --duration beyond that.`);
  return Math.max(1, Math.ceil((duration - startTime) / interval - ROUNDING));
}

function checkFileSize(flows: readonly Flow[], duration: number): void {
  const bytesOf = ({ roads }: Flow): number =>
    VEHICLE_BYTES + sumBy(roads, ({ id }) => id.length + 1);
  const bytes = sumBy(flows, (flow) => vehicleCount(flow, duration) * bytesOf(flow));
  if (bytes > MAX_XML_BYTES)
    refuse(
      `The routes would take ${mebibytes(bytes)}, and the limit is ${mebibytes(MAX_XML_BYTES)}. ${FEWER_VEHICLES}`,
    );
}

function typeOf(vehicle: Vehicle, id: string): XmlElement {
  const { length, width, minGap, maxSpeed } = vehicle;
  return element('vType', {
    id,
    length,
    width,
    minGap,
    maxSpeed,
    accel: vehicle.maxPosAcc,
    decel: vehicle.usualNegAcc,
    emergencyDecel: Math.max(vehicle.usualNegAcc, vehicle.maxNegAcc),
    tau: Math.max(MIN_HEADWAY, vehicle.headwayTime),
    // CityFlow's drivers neither dawdle nor differ in their speeds.
    sigma: 0,
    speedDev: 0,
    // Nor do they leave the lane of their turn. SUMO's would pass a queue in a turn lane, and block it.
    lcKeepRight: 0,
    lcSpeedGain: 0,
    // One who must change lanes does so at once, and not beside the queue.
    lcStrategic: 100,
  });
}

/** A route file in order of departure, with CityFlow's ids. Flows without an end last `duration`. */
export function demandOf(
  flows: readonly Flow[],
  duration: number,
): { routes: string; vehicles: number } {
  const vehicles = sumBy(flows, (flow) => vehicleCount(flow, duration));
  checkVehicleCount(vehicles, FEWER_VEHICLES);
  checkFileSize(flows, duration);
  const types = new Map<string, XmlElement>();
  const departures = flows.flatMap((flow, index) => {
    const key = JSON.stringify(flow.vehicle);
    const type = types.get(key) ?? typeOf(flow.vehicle, `type_${types.size}`);
    types.set(key, type);
    const route = element('route', { edges: flow.roads.map(({ id }) => id).join(' ') });
    return range(vehicleCount(flow, duration)).map((turn) => ({
      id: `flow_${index}_${turn}`,
      type: type.attributes.id,
      depart: flow.startTime + turn * flow.interval,
      route,
    }));
  });
  // As in CityFlow, a vehicle starts from rest, in a lane that leads its way.
  const start = { departLane: 'best', departSpeed: 0 };
  const elements = departures
    .sort((a, b) => a.depart - b.depart)
    .map(({ route, ...own }) => element('vehicle', { ...own, ...start }, [route]));
  return { routes: xmlFile('routes', [...types.values(), ...elements]), vehicles };
}
