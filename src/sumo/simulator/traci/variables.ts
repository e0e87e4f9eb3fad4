/** How TraCI gets, sets and subscribes to a variable of any domain, and reads its typed value. */
import { type Command, double, type Reader, text, TYPE } from './codec.ts';

/** Added to one of the verbs below, a domain gives a command's id. */
export const LOOP = 0x00;
export const SIGNAL = 0x02;
export const LANE = 0x03;
export const VEHICLE = 0x04;
export const EDGE = 0x0a;
export const SIMULATION = 0x0b;
export const PERSON = 0x0e;
const GET = 0xa0;
const SET = 0xc0;
const SUBSCRIBE = 0xd0;
export const SUBSCRIBED = 0xe0;

/** SUMO's "no value". As the begin and end of a subscription it means "always". */
export const INVALID = -(2 ** 30);

export type Read<Value> = (reply: Reader) => Value;

export const nothing: Read<void> = () => undefined;
export const anInt: Read<number> = (reply) => reply.typed(TYPE.int).int();
export const aDouble: Read<number> = (reply) => reply.typed(TYPE.double).double();
export const aText: Read<string> = (reply) => reply.typed(TYPE.text).text();
export const texts: Read<string[]> = (reply) => reply.typed(TYPE.texts).list(() => reply.text());
export const milliseconds: Read<number> = (reply) => Math.round(aDouble(reply) * 1000);

/** A compound's own count of its parts is unreliable, so the count after it is used. */
export function records<Item>(reply: Reader, readItem: () => Item): Item[] {
  reply.typed(TYPE.compound).int();
  return reply.typed(TYPE.int).list(readItem);
}

export function get<Value>(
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

export function set(
  domain: number,
  variable: number,
  id: string,
  type: number,
  value: Buffer,
): Command<void> {
  const body = Buffer.concat([Buffer.of(variable), text(id), Buffer.of(type), value]);
  return { id: SET + domain, body, read: nothing };
}

export function setText(
  domain: number,
  variable: number,
  id: string,
  value: string,
): Command<void> {
  return set(domain, variable, id, TYPE.text, text(value));
}

/** The reply has the values of now, and from then on so has the reply to each step. */
export function subscribe<Value>(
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
