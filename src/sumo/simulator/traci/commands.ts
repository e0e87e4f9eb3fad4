/** The TraCI commands that Greenfork uses. They are the same in API versions 20 to 22. */
import { type Command, double, int, ProtocolError, type Reader, text, TYPE } from './codec.ts';

const OLDEST_API = 20;
const NEWEST_API = 22;

/** Added to one of the verbs below, a domain gives a command's id. */
const LOOP = 0x00;
const SIGNAL = 0x02;
const LANE = 0x03;
const VEHICLE = 0x04;
const EDGE = 0x0a;
const SIMULATION = 0x0b;
const PERSON = 0x0e;
const GET = 0xa0;
const SET = 0xc0;
const SUBSCRIBE = 0xd0;
const SUBSCRIBED = 0xe0;

/** SUMO's "no value". As the begin and end of a subscription it means "always". */
const INVALID = -(2 ** 30);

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

type Read<Value> = (reply: Reader) => Value;

const nothing: Read<void> = () => undefined;
const anInt: Read<number> = (reply) => reply.typed(TYPE.int).int();
const aDouble: Read<number> = (reply) => reply.typed(TYPE.double).double();
const aText: Read<string> = (reply) => reply.typed(TYPE.text).text();
const texts: Read<string[]> = (reply) => reply.typed(TYPE.texts).list(() => reply.text());
const milliseconds: Read<number> = (reply) => Math.round(aDouble(reply) * 1000);

/** A compound's own count of its parts is unreliable, so the count after it is used. */
function records<Item>(reply: Reader, readItem: () => Item): Item[] {
  reply.typed(TYPE.compound).int();
  return reply.typed(TYPE.int).list(readItem);
}

function get<Value>(
  domain: number,
  variable: number,
  id: string,
  as: Read<Value>,
  ...parameter: Buffer[]
): Command<Value> {
  const subject = Buffer.concat([Buffer.of(variable), text(id)]);
  const read: Read<Value> = (reply) => {
    reply.header();
    reply.skip(subject.length);
    return as(reply);
  };
  return { id: GET + domain, body: Buffer.concat([subject, ...parameter]), read };
}

function set(
  domain: number,
  variable: number,
  id: string,
  type: number,
  value: Buffer,
): Command<void> {
  const body = Buffer.concat([Buffer.of(variable), text(id), Buffer.of(type), value]);
  return { id: SET + domain, body, read: nothing };
}

function setText(domain: number, variable: number, id: string, value: string): Command<void> {
  return set(domain, variable, id, TYPE.text, text(value));
}

/** The reply has the values of now, and from then on so has the reply to each step. */
function subscribe<Value>(
  domain: number,
  id: string,
  variables: readonly number[],
  as: Read<Value>,
): Command<Value> {
  const always = [double(INVALID), double(INVALID)];
  const body = Buffer.concat([...always, text(id), Buffer.of(variables.length, ...variables)]);
  const read: Read<Value> = (reply) => {
    reply.header();
    return as(reply);
  };
  return { id: SUBSCRIBE + domain, body, read };
}

/** Passes the name and the status of a subscribed variable. */
function next(reply: Reader): Reader {
  reply.byte();
  if (reply.byte() !== 0) throw new ProtocolError(aText(reply));
  return reply;
}

const stopLines: Read<VehicleSample['ahead']> = (reply) =>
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

export interface Version {
  readonly api: number;
  readonly name: string;
}

/** Why Greenfork cannot talk to a SUMO, if it cannot. */
export function faultOfVersion({ api, name }: Version): string | undefined {
  if (api >= OLDEST_API && api <= NEWEST_API) return undefined;
  return `${name} speaks TraCI ${api}, and Greenfork ${OLDEST_API} to ${NEWEST_API}.`;
}

/** Clients take their turns in each step from the lowest order up. It must be alone in its batch. */
export function setOrder(order: number): Command<void> {
  return { id: 0x03, body: int(order), read: nothing };
}

export const version: Command<Version> = {
  id: 0x00,
  body: Buffer.alloc(0),
  read(reply) {
    reply.header();
    return { api: reply.int(), name: reply.text() };
  },
};

/** Starts afresh in the same process. It must be the last of its batch, and SUMO answers first. */
export function restart(options: readonly string[]): Command<void> {
  const body = Buffer.concat([Buffer.of(TYPE.texts), int(options.length), ...options.map(text)]);
  return { id: 0x01, body, read: nothing };
}

export const close: Command<void> = { id: 0x7f, body: Buffer.alloc(0), read: nothing };
export const stepLengthMs = get(SIMULATION, 0x7b, '', milliseconds);
export const signalIds = get(SIGNAL, 0x00, '', texts);
export const vehicleIds = get(VEHICLE, 0x00, '', texts);
export const loopIds = get(LOOP, 0x00, '', texts);
export const timeMs = get(SIMULATION, 0x66, '', milliseconds);
export const arrivedIds = get(SIMULATION, 0x7a, '', texts);
export const pendingIds = get(SIMULATION, 0x94, '', texts);
export const teleportedIds = get(SIMULATION, 0x76, '', texts);
export const expectedCount = get(SIMULATION, 0x7d, '', anInt);
export const watchEvents = subscribe(SIMULATION, '', EVENT_VARIABLES, readEvents);

export const option = (name: string): Command<string> => get(SIMULATION, 0x32, name, aText);
export const programOf = (signal: string): Command<string> => get(SIGNAL, 0x29, signal, aText);
export const laneOf = (vehicle: string): Command<string> => get(VEHICLE, 0x51, vehicle, aText);
export const occupancyOf = (lane: string): Command<number> => get(LANE, 0x13, lane, aDouble);
export const vehiclesOn = (lane: string): Command<number> => get(LANE, 0x10, lane, anInt);
export const haltedOn = (lane: string): Command<number> => get(LANE, 0x14, lane, anInt);
export const meanSpeedOn = (lane: string): Command<number> => get(LANE, 0x11, lane, aDouble);
export const idsOn = (lane: string): Command<string[]> => get(LANE, 0x12, lane, texts);
export const speedOf = (vehicle: string): Command<number> => get(VEHICLE, 0x40, vehicle, aDouble);
export const placeOf = (vehicle: string): Command<number> => get(VEHICLE, 0x56, vehicle, aDouble);
export const waitOf = (vehicle: string): Command<number> => get(VEHICLE, 0x7a, vehicle, aDouble);
export const saveState = (path: string): Command<void> => setText(SIMULATION, 0x95, '', path);
export const loadState = (path: string): Command<void> => setText(SIMULATION, 0x96, '', path);

export const onLoop = (loop: string): Command<string[]> => get(LOOP, 0x12, loop, texts);
export const laneOfLoop = (loop: string): Command<string> => get(LOOP, 0x51, loop, aText);
export const placeOfLoop = (loop: string): Command<number> => get(LOOP, 0x42, loop, aDouble);
export const peopleOn = (edge: string): Command<string[]> => get(EDGE, 0x1a, edge, texts);
export const paceOf = (person: string): Command<number> => get(PERSON, 0x40, person, aDouble);
export const nextEdgeOf = (person: string): Command<string> => get(PERSON, 0xc1, person, aText);

export function isAtStop(vehicle: string): Command<boolean> {
  return get(VEHICLE, 0xb5, vehicle, (reply) => anInt(reply) !== 0);
}

export function stopLinesOf(vehicle: string): Command<VehicleSample['ahead']> {
  return get(VEHICLE, 0x70, vehicle, stopLines);
}

export function positionOf(vehicle: string): Command<{ x: number; y: number }> {
  return get(VEHICLE, 0x42, vehicle, (reply) => ({
    x: reply.typed(TYPE.position).double(),
    y: reply.double(),
  }));
}

/** The bits of a wish to change lanes that a vehicle's route makes, and that cannot wait. */
const STRATEGIC_AND_URGENT = (1 << 3) | (1 << 8);

/** `side` is 1 for the left and -1 for the right. */
export function mustChangeLane(vehicle: string, side: number): Command<boolean> {
  const read: Read<boolean> = (reply) => {
    reply.typed(TYPE.compound).int();
    const own = anInt(reply);
    anInt(reply); // The wish as a TraCI client has changed it.
    return (own & STRATEGIC_AND_URGENT) === STRATEGIC_AND_URGENT;
  };
  return get(VEHICLE, 0x13, vehicle, read, Buffer.of(TYPE.int), int(side));
}

/** The id is empty if there is none. SUMO may look further than `metres`. */
export function leaderOf(vehicle: string, metres: number): Command<{ id: string; gap: number }> {
  const read: Read<{ id: string; gap: number }> = (reply) => {
    reply.typed(TYPE.compound).int();
    return { id: aText(reply), gap: aDouble(reply) };
  };
  return get(VEHICLE, 0x68, vehicle, read, Buffer.of(TYPE.double), double(metres));
}

export function setLights(signal: string, state: string): Command<void> {
  return setText(SIGNAL, 0x20, signal, state);
}

/** Has a signal run one of its programs again, from wherever that has got to meanwhile. */
export function setProgram(signal: string, program: string): Command<void> {
  return setText(SIGNAL, 0x23, signal, program);
}

export function setPhase(signal: string, phase: number): Command<void> {
  return set(SIGNAL, 0x22, signal, TYPE.int, int(phase));
}

/** The seconds that are left of the phase that is showing. */
export function setPhaseLeft(signal: string, seconds: number): Command<void> {
  return set(SIGNAL, 0x24, signal, TYPE.double, double(seconds));
}

/** A value of any type that a program is made of. Releases differ in how many parts a phase has. */
function anyValue(reply: Reader): unknown {
  const type = reply.byte();
  if (type === TYPE.compound) return reply.list(() => anyValue(reply));
  if (type === TYPE.texts) return reply.list(() => reply.text());
  if (type === TYPE.text) return reply.text();
  if (type === TYPE.int) return reply.int();
  if (type === TYPE.double) return reply.double();
  throw new ProtocolError(`a program with a value of type ${type}`);
}

/** By the id of each of a signal's programs, the lights of its phases. */
export function programsOf(signal: string): Command<Map<string, string[]>> {
  type Phase = [duration: number, state: string];
  type Logic = [id: string, type: number, current: number, phases: Phase[]];
  return get(SIGNAL, 0x2b, signal, (reply) => {
    const logics = anyValue(reply) as Logic[];
    return new Map(logics.map(([id, , , phases]) => [id, phases.map(([, state]) => state)]));
  });
}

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

/** By link and connection, the lane that it leads to and its first within the junction, which may be empty. */
export function linksOf(signal: string): Command<{ exit: string; via: string }[][]> {
  return get(SIGNAL, 0x27, signal, (reply) =>
    records(reply, () =>
      reply
        .typed(TYPE.int)
        .list(() => texts(reply))
        .map(([, exit = '', via = '']) => ({ exit, via })),
    ),
  );
}

/** The lane within a junction that follows another such lane, or nothing. */
export function laneAfter(lane: string): Command<string> {
  return get(LANE, 0x33, lane, (reply) => {
    const vias = records(reply, () => {
      aText(reply); // The lane that the link leads to.
      const via = aText(reply);
      // Three typed flags, then the link's light, direction and length.
      reply.skip(6);
      for (const skip of [aText, aText, aDouble]) skip(reply);
      return via;
    });
    return vias[0] ?? '';
  });
}
