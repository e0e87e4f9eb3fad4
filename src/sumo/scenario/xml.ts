import { gunzipSync } from 'node:zlib';
import { SaxesParser } from 'saxes';
import { decodeText } from '../../base/text.ts';

/** A file is held as one string, and V8's strings end a little above this. */
export const MAX_XML_BYTES = 400 * 2 ** 20;
const MAX_DEPTH = 64;

/** SUMO keeps all of its data in attributes, so text and comments are not kept. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: XmlElement[];
}

/** The size or the nesting of a file is past what Greenfork reads. */
export class XmlLimitError extends Error {}

/** The content of a file, gzipped or not. */
export function unzip(bytes: Uint8Array, maxBytes = MAX_XML_BYTES): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new XmlLimitError(`it unpacks to more than ${maxBytes / 2 ** 20} MiB`);
  }
}

/** Whether a file's text has a pattern. That is much faster to find out than to parse it. */
export function mentions(bytes: Uint8Array, pattern: RegExp): boolean {
  return pattern.test(decodeText(unzip(bytes)));
}

/** The children of the root to hold: their names, or a test of their names and attributes. */
export type Keep = readonly string[] | ((element: XmlElement) => boolean);

/** Parses a file, gzipped or not. */
export function parseXml(bytes: Uint8Array, keep: Keep = () => true): XmlElement {
  const keeps = typeof keep === 'function' ? keep : ({ name }: XmlElement) => keep.includes(name);
  const open: XmlElement[] = [{ name: '', attributes: {}, children: [] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw new XmlLimitError(`it nests deeper than ${MAX_DEPTH}`);
    const element: XmlElement = { name, attributes, children: [] };
    if (open.length !== 2 || keeps(element)) open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => void open.pop());
  parser.write(decodeText(unzip(bytes))).close();
  const root = open[0]?.children[0];
  if (root === undefined) throw new Error('it has no root element');
  return root;
}

/** An element and all below it, in the file's order. SUMO reads most elements at any depth. */
export function descendantsOf(element: XmlElement): XmlElement[] {
  return [element, ...element.children.flatMap(descendantsOf)];
}

/** An element without those below it that are unwanted, at any depth. */
export function without(
  element: XmlElement,
  isUnwanted: (child: XmlElement) => boolean,
): XmlElement {
  const kept = element.children.filter((child) => !isUnwanted(child));
  return { ...element, children: kept.map((child) => without(child, isUnwanted)) };
}

export function withAttributes(element: XmlElement, changes: XmlElement['attributes']): XmlElement {
  return { ...element, attributes: { ...element.attributes, ...changes } };
}

/** Writes an element as UTF-8 XML, leaving out attributes that are `undefined`. */
export function formatXml({ name, attributes, children }: XmlElement): string {
  const escape = (text: string): string =>
    text.replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  const pairs = Object.entries(attributes)
    .map(([key, value]) => (value === undefined ? '' : ` ${key}="${escape(value)}"`))
    .join('');
  if (children.length === 0) return `<${name}${pairs}/>\n`;
  return `<${name}${pairs}>\n${children.map(formatXml).join('')}</${name}>\n`;
}

/** Seconds from SUMO's spellings of a time: `25200`, `7:00:00` or `1:07:00:00`. */
export function parseTime(text: string | undefined): number | undefined {
  if (text === undefined || text.trim() === '') return undefined;
  const units = [1, 60, 3600, 86400];
  const seconds = text
    .split(':')
    .reverse()
    .reduce((total, part, index) => total + Number(part) * (units[index] ?? NaN), 0);
  return Number.isFinite(seconds) ? seconds : undefined;
}

/** SUMO writes -1 for what has not happened. */
export function timeOrNever(text: string | undefined): number {
  const time = parseTime(text) ?? -1;
  return time < 0 ? Infinity : time;
}

type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Numbers are written to two decimals, as SUMO writes its own. */
export function element(name: string, values: Attributes, children: XmlElement[] = []): XmlElement {
  const attributes: Record<string, string | undefined> = {};
  for (const [key, value] of Object.entries(values))
    attributes[key] = typeof value === 'number' ? String(Number(value.toFixed(2))) : value;
  return { name, attributes, children };
}

export function xmlFile(root: string, children: XmlElement[]): string {
  return formatXml(element(root, {}, children));
}
