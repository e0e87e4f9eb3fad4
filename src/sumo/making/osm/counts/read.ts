import { stat } from 'node:fs/promises';
import { groupBy, memoize, sumBy, uniq, uniqBy } from 'es-toolkit';
import { at } from '../../../../base/collections.ts';
import { csvHeading, type CsvKind, csvRows, type Row } from '../../../../base/csv-rows.ts';
import { GreenforkError } from '../../../../base/errors.ts';
import { InputError, readTextFile } from '../../../../base/text-file.ts';
import { hull, type Span } from '../../../scenario/demand.ts';
import { SATURATION_FLOW } from '../../traffic.ts';
import type { RoadNetwork } from '../network.ts';
import { HOUR, movementOf } from './cells.ts';
import { fieldNamed, NEEDED } from './columns.ts';
import { type Count, mergeEntries, type PlacedEntry } from './merge.ts';
import { type Place, placeFinder } from './places.ts';
import { type TimedEntry, withSpans } from './spans.ts';
import { inRow, type Table, tableOf } from './table.ts';

/** What was understood of a file. Times are seconds from the first midnight. */
export interface CountSummary extends Span {
  /** The edges and turns that have a count. */
  readonly places: readonly Place[];
  /** The sum of the counts. A vehicle that passes two places is in it twice. */
  readonly total: number;
  readonly days: readonly string[];
  readonly unusedColumns: readonly string[];
  /** How whatever was open to doubt has been read. */
  readonly notes: readonly string[];
}

const MAX_FILE_MIB = 5;
const MAX_COUNTS = 20_000;
const MAX_PLACES = 2000;
const MAX_INTERVALS = 288;
/** No lane carries more than this many times the saturation flow. */
const IMPOSSIBLE = 1.5;

const COUNTS: CsvKind = {
  fieldNamed,
  needed: NEEDED,
  maxRecordBytes: 2 ** 16,
  oversized: (place) => new InputError('the row does not end. Look for a missing quote.', place),
};

/** The stretches of time within which no count begins or ends. */
export function slicesOf(counts: readonly Span[]): Span[] {
  const times = uniq(counts.flatMap(({ begin, end }) => [begin, end])).sort((a, b) => a - b);
  return times.slice(1).map((end, index) => ({ begin: times[index] ?? 0, end }));
}

async function readTable(path: string, notes: Set<string>): Promise<Table> {
  const found = await stat(path);
  if (!found.isFile()) throw new InputError('it is not a file. Give a CSV file.');
  if (found.size > MAX_FILE_MIB * 2 ** 20)
    throw new InputError(`it is over the limit of ${MAX_FILE_MIB} MiB. Use longer intervals.`);
  const text = await readTextFile(path);
  const rows: Row[] = [];
  for await (const row of csvRows(text, COUNTS)) rows.push(row);
  return tableOf(csvHeading(text, COUNTS), rows, notes);
}

function withPlaces(
  entries: readonly TimedEntry[],
  network: RoadNetwork,
  notes: Set<string>,
): PlacedEntry[] {
  const findPlaces = memoize(placeFinder(network), {
    getCacheKey: ({ edge, way, direction, approach, to, turn }) =>
      JSON.stringify([edge, way, direction, approach, to, turn]),
  });
  return entries.flatMap((entry) => {
    const { row, cells, value } = entry;
    const places = inRow(row, () => findPlaces(cells));
    if (places.length > 1) notes.add('A count without a direction is the sum of both directions.');
    if (cells.approach && !cells.direction)
      notes.add('An approach such as N is where traffic comes from, and NB where it heads.');
    if (places.length > 0) return [{ ...entry, places }];
    // Survey forms have a column for every turn, also for those that a junction lacks.
    if (value === 0) return [];
    const turn = movementOf(cells.to || cells.turn || cells.direction || '')?.turn;
    if (turn !== 'back')
      throw new InputError(
        `no turn leads ${turn} from ${cells.edge || cells.way} there. Check the direction, or name the road that it leads to.`,
        row,
      );
    notes.add('U-turns are left out, as the network has none.');
    return [];
  });
}

function checkCounts(counts: readonly Count[], { edges }: RoadNetwork): void {
  if (!counts.some(({ vehicles }) => vehicles > 0))
    throw new InputError('it counts no vehicles with a motor. Add rows below the header.');
  if (counts.length > MAX_COUNTS)
    throw new InputError(`the limit is ${MAX_COUNTS} counts. Use longer intervals.`);
  if (uniq(counts.map(({ places }) => String(places))).length > MAX_PLACES)
    throw new InputError(`the limit is ${MAX_PLACES} places. Cut out a district.`);
  for (const { row, places, vehicles, begin, end } of counts) {
    const hourly = (vehicles * HOUR) / (end - begin);
    const lanes = sumBy(places, ([edge = '']) => edges.get(edge)?.lanes ?? 0);
    if (hourly > IMPOSSIBLE * SATURATION_FLOW * lanes)
      throw new InputError(
        `${Math.round(hourly)} vehicles an hour do not fit on ${lanes === 1 ? 'one lane' : `${lanes} lanes`}. Check its times, and name the unit if it is a rate, as in "count (veh/h)" or "count (veh/day)".`,
        row,
      );
  }
}

/** The sum of the counts, without those that are part of another, as a turn is of its approach. */
function totalOf(counts: readonly Count[]): number {
  const onWholeEdges = counts.flatMap((count) =>
    count.places.filter((place) => place.length === 1).map(([edge = '']) => ({ edge, count })),
  );
  const byEdge = groupBy(onWholeEdges, ({ edge }) => edge);
  const isPart = (part: Count): boolean => {
    const place = at(part.places, 0);
    return (byEdge[at(place, 0)] ?? []).some(
      ({ count }) =>
        (place.length > 1 || count.places.length > part.places.length) &&
        count.begin <= part.begin &&
        part.end <= count.end,
    );
  };
  return sumBy(counts, (count) => (isPart(count) ? 0 : count.vehicles));
}

/** Counts without times are rates, and hold for `duration` seconds. */
export async function readCounts(
  path: string,
  network: RoadNetwork,
  duration: number | undefined,
): Promise<{ counts: Count[]; summary: CountSummary }> {
  try {
    const notes = new Set<string>();
    const table = await readTable(path, notes);
    const entries = withSpans(table, duration, notes);
    if (slicesOf(entries).length > MAX_INTERVALS)
      throw new InputError(
        `its times make more than ${MAX_INTERVALS} intervals. Use longer ones, and the same for all places.`,
      );
    const counts = mergeEntries(withPlaces(entries, network, notes), notes);
    checkCounts(counts, network);
    const places = counts.flatMap((count) => count.places);
    const summary = {
      places: uniqBy(places, String),
      ...hull(counts),
      total: totalOf(counts),
      days: uniq(entries.map(({ day }) => day)).filter(Boolean),
      unusedColumns: table.unusedColumns,
      notes: [...notes],
    };
    return { counts, summary };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new GreenforkError('bad-scenario', error.in(path));
  }
}
