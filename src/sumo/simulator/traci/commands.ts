/** The TraCI commands that Greenfork uses. They are the same in API versions 20 to 22. */
import { type Command, double, int, ProtocolError, type Reader, text, TYPE } from './codec.ts';
import { stopLines, type VehicleSample } from './steps.ts';
import {
  aDouble,
  anInt,
  aText,
  EDGE,
  get,
  LANE,
  LOOP,
  milliseconds,
  nothing,
  PERSON,
  type Read,
  records,
  set,
  setText,
  SIGNAL,
  SIMULATION,
  texts,
  VEHICLE,
} from './variables.ts';

export * from './steps.ts';

const OLDEST_API = 20;
const NEWEST_API = 22;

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
export const option = (name: string): Command<string> => get(SIMULATION, 0x32, name, aText);
export const programOf = (signal: string): Command<string> => get(SIGNAL, 0x29, signal, aText);
export const laneOf = (vehicle: string): Command<string> => get(VEHICLE, 0x51, vehicle, aText);
export const occupancyOf = (lane: string): Command<number> => get(LANE, 0x13, lane, aDouble);
export const vehicleNumberOn = (lane: string): Command<number> => get(LANE, 0x10, lane, anInt);
export const haltingNumberOn = (lane: string): Command<number> => get(LANE, 0x14, lane, anInt);
export const meanSpeedOn = (lane: string): Command<number> => get(LANE, 0x11, lane, aDouble);
export const vehicleIdsOn = (lane: string): Command<string[]> => get(LANE, 0x12, lane, texts);
export const speedOf = (vehicle: string): Command<number> => get(VEHICLE, 0x40, vehicle, aDouble);
export const lanePositionOf = (vehicle: string): Command<number> =>
  get(VEHICLE, 0x56, vehicle, aDouble);
export const waitingTimeOf = (vehicle: string): Command<number> =>
  get(VEHICLE, 0x7a, vehicle, aDouble);
export const saveState = (path: string): Command<void> => setText(SIMULATION, 0x95, '', path);
export const loadState = (path: string): Command<void> => setText(SIMULATION, 0x96, '', path);

export const vehicleIdsOnLoop = (loop: string): Command<string[]> => get(LOOP, 0x12, loop, texts);
export const laneOfLoop = (loop: string): Command<string> => get(LOOP, 0x51, loop, aText);
export const positionOfLoop = (loop: string): Command<number> => get(LOOP, 0x42, loop, aDouble);
export const personIdsOn = (edge: string): Command<string[]> => get(EDGE, 0x1a, edge, texts);
export const personSpeedOf = (person: string): Command<number> =>
  get(PERSON, 0x40, person, aDouble);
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
    const ownWish = anInt(reply);
    anInt(reply); // The wish as a TraCI client has changed it.
    return (ownWish & STRATEGIC_AND_URGENT) === STRATEGIC_AND_URGENT;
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
export function setPhaseDuration(signal: string, seconds: number): Command<void> {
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
