// What single cells of a file of counts say: numbers, units, directions, turns and vehicle classes.
import { deburr } from 'es-toolkit';
import { InputError } from '../../../../base/text-file.ts';

export const HOUR = 3600;
export const DAY = 86_400;

/** In lower case and without accents or punctuation: `Flow(veh/15min)` is `flow veh per 15 min`. */
export function wordsOf(text: string): string {
  const spaced = deburr(text)
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .replaceAll('/', ' per ')
    .replaceAll('%', ' percent ')
    // Apart, these would be motor vehicles and bicycles.
    .replace(/motor[ _-](?=cycle|bike)/i, 'motor');
  return (spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? []).join(' ');
}

export function isTotal(cell: string): boolean {
  return /\b((sub)?totals?|totale|totaal|sum|summe|gesamt)\b|^all( |$)/.test(wordsOf(cell));
}

export type DecimalMark = '.' | ',';

/** `1,200` may be a whole number or a fraction. */
export function hasDoubtfulMark(text: string): boolean {
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/** The decimal mark that a file's numbers show, if they agree on one. */
export function decimalMarkOf(numbers: readonly string[]): DecimalMark | undefined {
  const clear = numbers.filter((text) => !hasDoubtfulMark(text));
  const hasPoint = clear.some((text) => /^[^.]*\.\d+$|,\d{3},/.test(text));
  const hasComma = clear.some((text) => /^[^,]*,\d+$|\.\d{3}\./.test(text));
  if (hasPoint !== hasComma) return hasPoint ? '.' : ',';
  // Among whole numbers of vehicles, a comma before three digits groups thousands.
  const isWhole = !hasPoint && clear.length > 0 && !numbers.some((text) => text.includes('.'));
  return isWhole ? '.' : undefined;
}

/** A number with either decimal mark, and with its thousands grouped if that leaves no doubt. */
export function parseCount(cell: string, mark?: DecimalMark): number {
  const text = cell.replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, '');
  if (hasDoubtfulMark(text)) {
    const whole = text.replace(/[.,]/, '');
    const decimal = text.replace(',', '.');
    if (mark) return Number(text.includes(mark) ? decimal : whole);
    throw new InputError(
      `the count "${cell}" can be read in two ways. Write ${whole} or ${decimal}0.`,
    );
  }
  const grouping = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/.exec(text)?.[1];
  const plain = (grouping ? text.replaceAll(grouping, '') : text).replace(',', '.');
  if (/^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain)) return Number(plain);
  const fault =
    cell === ''
      ? 'is empty'
      : /^[-−(]\s*\d/.test(cell)
        ? `"${cell}" is negative`
        : `"${cell}" is not a number`;
  throw new InputError(`the count ${fault}. Give a number of vehicles, or remove the row.`);
}

/** Parts `280 veh/h` into its number and its unit. */
export function splitCount(cell: string): { number: string; unit: string } {
  const [, number = cell, unit = ''] =
    /^([\d\s.,'’]*\d)\s*([a-z/](?![+-]?\d).*)$/i.exec(cell) ?? [];
  return { number, unit };
}

const TIME_UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?|minuten)$/, 60],
  [/^(h|hrs?|hours?|hourly|std|stunde|heure|uur|vph|(veh|pc|pcu|pce)ph)$/, HOUR],
  [/^(d|days?|daily|tag|jour|vpd|a?a[dw]t|aadf|a?awdt|dtv|tmja)$/, DAY],
];

/** The length of a unit of time, or of the time that a rate such as `vph` refers to. */
export function secondsIn(word: string): number | undefined {
  return TIME_UNITS.find(([name]) => name.test(word))?.[1];
}

const PCU = /^(pc[ue]s?|pc(u|e)?ph|uvp)$/;
const VEHICLES =
  /^(counts?|vol(umes?)?|flows?|traffic|veh(s|icles?|icules?)?|total|anzahl|kfz|fz|fahrzeuge)$/;
const FILLER =
  /^(v|per|an?|of|in|all|no|num|number|motor(i[sz]ed)?|rate|avg|average|mean|annual|peak|interval|period|counted|observed|(19|20)\d\d)$/;

export interface Unit {
  /** For a rate, the seconds that it refers to. */
  readonly per: number | undefined;
  readonly isPcu: boolean;
}

/** What a title or a cell says of the unit, and the words that are left. */
export function splitUnit(text: string): Unit & { isCount: boolean; rest: string } {
  let per: number | undefined;
  const period = /\b(?:(\d{1,3}) )?([a-z]+)\b/g;
  const words = wordsOf(text)
    .replace(period, (match: string, times: string | undefined, word: string) => {
      const seconds = secondsIn(word);
      if (seconds === undefined) return match;
      per = seconds * Number(times ?? 1);
      return '';
    })
    .split(' ')
    .filter(Boolean);
  const isPcu = words.some((word) => PCU.test(word));
  const isCount = per !== undefined || isPcu || words.some((word) => VEHICLES.test(word));
  const rest = words.filter((word) => ![PCU, VEHICLES, FILLER].some((known) => known.test(word)));
  return { per, isPcu, isCount, rest: rest.join(' ') };
}

/** The one unit that a count's cell, its column's title and a column of units give between them. */
export function parseUnit(texts: readonly string[]): Unit {
  const units = texts.filter(Boolean).map((text) => ({ text, ...splitUnit(text) }));
  const unknown = units.find(({ rest }) => rest !== '');
  if (unknown)
    throw new InputError(
      `"${unknown.text}" is not a known unit. Give vehicles, veh/h, veh/15min, veh/day or PCU.`,
    );
  const rates = units.filter(({ per }) => per !== undefined);
  if (rates.some(({ per }) => per !== rates[0]?.per))
    throw new InputError(
      `the units ${rates.map(({ text }) => `"${text}"`).join(' and ')} disagree. Remove one.`,
    );
  return { per: rates[0]?.per, isPcu: units.some(({ isPcu }) => isPcu) };
}

const COMPASS = 'n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw'.split(' ');
const IN_ENGLISH: Record<string, string> = { nord: 'n', ost: 'e', est: 'e', sud: 's', ouest: 'w' };

/** Degrees clockwise from north. `from north` heads south, and so does a plain `N` if `isOrigin`. */
export function headingOf(cell: string, isOrigin = false): number | undefined {
  const words = wordsOf(cell).replace(/^(from )?(north|south|east|west|[nsew]) to /, 'to ');
  const point = words
    .replace(/\b(from|to|towards?|heading|the|approach|arm|leg|per)\b/g, '')
    .replace(/nord|ost|sud|ouest|\best/g, (word) => IN_ENGLISH[word] ?? word)
    .replace(/orth|outh|ast|est|bound|wards?|bd?$| /g, '');
  const degrees = Number(/^(\d+(\.\d+)?) ?(°|deg(rees)?)?$/i.exec(cell.replace(',', '.'))?.[1]);
  const heading = COMPASS.includes(point) ? 22.5 * COMPASS.indexOf(point) : degrees;
  // A single digit is more often a counter's code than a bearing, and `N/E` may be two directions.
  if (!(heading <= 360) || /^[1-9]$/.test(cell) || /\/(?!b)/i.test(cell)) return undefined;
  const isTravel = /bound|ward|bd?$|^(to|heading) /.test(words);
  const isReversed = !isTravel && (isOrigin || /\b(from|approach|arm|leg)\b/.test(words));
  return (heading + (isReversed ? 180 : 0)) % 360;
}

/** Where the traffic heads. Nothing, if the cell is empty. */
export function parseDirection(cell: string, isOrigin = false): number | 'both' | undefined {
  if (cell === '') return undefined;
  if (isTotal(cell) || /^(both|(two|2) ?way|combined|bi ?directional)\b/.test(wordsOf(cell)))
    return 'both';
  const [one = NaN, other = NaN] = cell.split(/\s*(?:[/+&]|and)\s*/).map((part) => headingOf(part));
  const direction = Math.abs(one - other) === 180 ? 'both' : headingOf(cell, isOrigin);
  if (direction !== undefined) return direction;
  throw new InputError(
    `"${cell}" is not a direction. Give where the traffic is heading (N, NE, E, … or 90°), or both.`,
  );
}

export function directionName(heading: number): string {
  return COMPASS.at((2 * Math.round(heading / 45)) % 16)?.toUpperCase() ?? '';
}

const TURNS = {
  left: /^(l|lt|left|links)$/,
  through: /^(t|th|thru|through|straight( on| ahead)?|ahead|geradeaus)$/,
  right: /^(r|rt|right|rechts)$/,
  back: /^(u|ut|uturns?)$/,
};
export type Turn = keyof typeof TURNS;

/** A turn by its name, alone or after its direction: `left`, `Right turn`, `NBL`, `Eastbound Thru`. */
export function movementOf(cell: string): { direction: string; turn: Turn } | undefined {
  const words = wordsOf(cell).replace(/^turn | turn(s|ing)?$/, '');
  const [, direction = '', name = ''] = /^([nsew]{1,2}b|[a-z ]+bound)? ?(.*)$/.exec(words) ?? [];
  const turn = (Object.keys(TURNS) as Turn[]).find((one) => TURNS[one].test(name));
  return turn && { direction, turn };
}

const NOT_MOTOR =
  /^(non motor\w*|(pedal |push )?(bi)?(cycl(e|ist)|bike)s?|pcl|e (bike|scooter)s?|ped(estrian)?s?|foot|walk(ing)?|cycling|trams?|rad|fahrrad|fussganger|velos?)$/;
const MOTOR =
  /^(cars?|passenger|autos?|taxis?|vans?|[lmho]g?vs?|[lh][cd]vs?|psvs?|(mini)?bus(s?es)?|coach(es)?|trucks?|lorry|lorries|lights?|mediums?|heavy|heavies|rigids?|artic(s|ulated)?|trailers?|motor(cycle|bike)?s?|mcl?|mopeds?|[pl]kw|krad|others?|\d\d?)$/;
const WITHIN_CLASS =
  /^(and|or|per|more|class|veh(icles?)?|goods|duty|commercial|private|single|unit|axles?|two|wheeled|cycles?)$/;

/** Only motor vehicles are simulated. A total may or may not include the others. */
export function classOf(cell: string): 'motor' | 'other' | 'total' | undefined {
  const words = wordsOf(cell);
  if (NOT_MOTOR.test(words)) return 'other';
  if (/^((all|total|sum|motor|veh(icles?)?|classes|traffic|kfz)( |$))*$/.test(words))
    return 'total';
  const kinds = words.split(' ').filter((word) => !WITHIN_CLASS.test(word));
  return kinds.length > 0 && kinds.every((word) => MOTOR.test(word)) ? 'motor' : undefined;
}
