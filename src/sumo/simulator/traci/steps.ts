/** The TraCI commands that take a step, and the subscriptions whose results come with its reply. */
import { type Command, double, ProtocolError, type Reader, TYPE } from './codec.ts';
import {
  aDouble,
  anInt,
  aText,
  get,
  INVALID,
  milliseconds,
  type Read,
  records,
  SIMULATION,
  subscribe,
  SUBSCRIBED,
  texts,
  VEHICLE,
} from './variables.ts';

export interface VehicleSample {
  readonly id: string;
  /** Seconds since it departed. Undefined in the middle of a teleport. */
  readonly timeLost: number | undefined;
  readonly speed: number;
  /** Metres since it departed. */
  readonly odometer: number;
  /** Whether it parks, or makes another planned stop. */
  readonly isAtStop: boolean;
  readonly class: string;
  readonly riders: number;
  /** The signals on its route, and the metres to their stop lines. */
  readonly ahead: readonly { signal: string; link: number; distance: number; light: string }[];
}

export interface StepEvents {
  readonly timeMs: number;
  readonly departed: readonly string[];
  readonly arrived: readonly string[];
  /** Vehicles that are waiting to enter. */
  readonly pending: number;
  /** Vehicles whose teleport has begun. */
  readonly teleported: readonly string[];
  readonly expected: number;
}

export interface StepReport extends StepEvents {
  /** Those that are subscribed to. */
  readonly vehicles: readonly VehicleSample[];
}

/** Passes the name and the status of a subscribed variable. */
function next(reply: Reader): Reader {
  reply.byte();
  if (reply.byte() !== 0) throw new ProtocolError(aText(reply));
  return reply;
}

export const stopLines: Read<VehicleSample['ahead']> = (reply) =>
  records(reply, () => ({
    signal: aText(reply),
    link: anInt(reply),
    distance: aDouble(reply),
    light: String.fromCharCode(reply.typed(TYPE.byte).byte()),
  }));

/** In the order of `VehicleValues`. */
const VEHICLE_VARIABLES: readonly (readonly [number, Read<unknown>])[] = [
  [0x8c, aDouble],
  [0x40, aDouble],
  [0x84, aDouble],
  [0xb5, anInt],
  [0x49, aText],
  [0x67, anInt],
  [0x70, stopLines],
];

type VehicleValues = [
  timeLost: number,
  speed: number,
  odometer: number,
  stopState: number,
  vehicleClass: string,
  riders: number,
  ahead: VehicleSample['ahead'],
];

export function sampleFrom(id: string, values: readonly unknown[]): VehicleSample {
  const [timeLost, speed, odometer, stopState, vehicleClass, riders, ahead] =
    values as VehicleValues;
  return {
    id,
    timeLost: timeLost === INVALID ? undefined : timeLost,
    speed,
    odometer,
    isAtStop: stopState !== 0,
    class: vehicleClass,
    riders,
    ahead,
  };
}

function readVehicle(reply: Reader): VehicleSample {
  const id = reply.text();
  reply.byte();
  return sampleFrom(
    id,
    VEHICLE_VARIABLES.map(([, read]) => read(next(reply))),
  );
}

/** In the order of `StepEvents`. */
const EVENT_VARIABLES = [0x66, 0x74, 0x7a, 0x94, 0x76, 0x7d];

function readEvents(reply: Reader): StepEvents {
  reply.text();
  reply.byte();
  return {
    timeMs: milliseconds(next(reply)),
    departed: texts(next(reply)),
    arrived: texts(next(reply)),
    pending: texts(next(reply)).length,
    teleported: texts(next(reply)),
    expected: anInt(next(reply)),
  };
}

/** One step. It must be the last of its batch, and needs `watchEvents`. */
export const step: Command<StepReport> = {
  id: 0x02,
  body: double(0),
  read(reply) {
    let events: StepEvents | undefined;
    const vehicles: VehicleSample[] = [];
    for (let left = reply.int(); left > 0; left--) {
      if (reply.header() === SUBSCRIBED + VEHICLE) vehicles.push(readVehicle(reply));
      else events = readEvents(reply);
    }
    if (events === undefined) throw new ProtocolError('a step without its events');
    return { ...events, vehicles };
  },
};

/**
 * One step beside other clients. SUMO sends every client the results of all subscriptions, which are
 * passed over. It must be alone in its batch: another client would get the replies in front of it.
 */
export const sharedStep: Command<void> = { ...step, read: (reply) => reply.skipRest() };

export const watchEvents = subscribe(SIMULATION, '', EVENT_VARIABLES, readEvents);

/** What `watchVehicle` gives, without a subscription. `sampleFrom` puts the replies together. */
export function vehicleReads(id: string): Command<unknown>[] {
  return VEHICLE_VARIABLES.map(([variable, read]) => get<unknown>(VEHICLE, variable, id, read));
}

export function watchVehicle(id: string): Command<VehicleSample> {
  return subscribe(
    VEHICLE,
    id,
    VEHICLE_VARIABLES.map(([variable]) => variable),
    readVehicle,
  );
}
