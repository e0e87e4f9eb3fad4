import { readFile, stat } from 'node:fs/promises';
import { GreenforkError, messageOf } from '../../../base/errors.ts';
import { sumoRefusal } from '../../scenario/scenario.ts';
import { parseXml } from '../../scenario/xml.ts';
import type { Tools } from '../tools.ts';

const MAX_FILE_MIB = 200;

const OPTIONS = [
  '--keep-edges.by-vclass',
  'passenger',
  '--keep-edges.components',
  '1',
  '--remove-edges.by-type',
  'highway.service,highway.track,highway.unsurfaced,highway.ford',
  '--geometry.remove',
  '--junctions.join',
  '--ramps.guess',
  '--no-turnarounds',
  '--osm.turn-lanes',
  // Mappers put a signal at each stop line, and also at crossings far from any junction.
  '--tls.guess-signals',
  '--tls.join',
  '--tls.discard-simple',
  '--tls.default-type',
  'static',
  // Counts may name a road by its way.
  '--output.original-names',
  '--output.street-names',
];

const EXPORT = 'Give an extract in OpenStreetMap XML (.osm, or .osm.gz).';
const OTHER_FORMATS = [
  {
    start: /^.{4,16}OSMHeader/s,
    name: 'a PBF file',
    hint: 'Convert it first: osmium cat FILE.osm.pbf -o FILE.osm',
  },
  { start: /^BZh\d/, name: 'compressed with bzip2', hint: 'Unpack it first, with bunzip2.' },
  // eslint-disable-next-line no-control-regex
  { start: /^PK\x03\x04/, name: 'a zip archive', hint: 'Unpack it first.' },
  { start: /^\s*\{/, name: 'JSON', hint: `${EXPORT} In an Overpass query, ask for [out:xml].` },
];

export function badExtract(path: string, fault: string, hint: string): GreenforkError {
  return new GreenforkError('bad-scenario', `${path} ${fault}. ${hint}`);
}

async function readExtract(path: string): Promise<Buffer> {
  const found = await stat(path);
  if (!found.isFile()) throw badExtract(path, 'is not a file', EXPORT);
  if (found.size > MAX_FILE_MIB * 2 ** 20)
    throw badExtract(
      path,
      `is larger than ${MAX_FILE_MIB} MiB`,
      'Cut out a district, for example with `osmium extract`.',
    );
  const bytes = await readFile(path);
  const other = OTHER_FORMATS.find(({ start }) => start.test(bytes.toString('latin1', 0, 64)));
  if (other) throw badExtract(path, `is ${other.name}, which SUMO does not read`, other.hint);
  let root: string;
  try {
    root = parseXml(bytes, []).name;
  } catch (error) {
    throw badExtract(path, `cannot be read (${messageOf(error)})`, EXPORT);
  }
  if (root !== 'osm') throw badExtract(path, `holds <${root}>, not <osm>`, EXPORT);
  return bytes;
}

export function noRoads(path: string): GreenforkError {
  return badExtract(
    path,
    'holds no roads for cars',
    'Export an area with streets, and with the nodes of their ways.',
  );
}

/** The motor roads of an extract, as a SUMO network. */
export async function importExtract(tools: Tools, path: string): Promise<string> {
  return tools({
    tool: 'netconvert',
    inputs: { 'osm-files': await readExtract(path) },
    options: OPTIONS,
    refusal: (printed) =>
      /No (nodes|edges) loaded/.test(printed)
        ? noRoads(path)
        : sumoRefusal(path, printed.replaceAll('osm-files.xml', path), 'Export the area again.'),
  });
}
