// What each column of a file of counts is for, from its title and its cells.
import { minBy } from 'es-toolkit';
import { InputError } from '../../../../base/text-file.ts';
import { classOf, DAY, headingOf, isTotal, movementOf, splitUnit, wordsOf } from './cells.ts';
import { holdsClock, isBareNumber, splitTimes } from './times.ts';

export type Field =
  | 'edge'
  | 'way'
  | 'direction'
  | 'approach'
  | 'to'
  | 'turn'
  | 'lane'
  | 'class'
  | 'unit'
  | 'date'
  | 'endDate'
  | 'day'
  | 'begin'
  | 'end'
  | 'duration'
  | 'halfOfDay';

export interface Column {
  readonly index: number;
  readonly title: string;
  /** Its different cells, without the empty ones. */
  readonly values: readonly string[];
}

export interface CountColumn extends Column {
  /** What its title says of every count in it, as `NB`, `Trucks` and `07:00-07:15` do. */
  readonly says: Partial<Record<Field, string>>;
  /** Its title without that. */
  readonly unit: string;
}

type Fields = ReadonlyMap<Field, Column>;

export interface Columns {
  readonly fields: Fields;
  readonly counts: readonly CountColumn[];
  readonly unused: readonly Column[];
}

export const NEEDED = 'It needs the columns count, and edge or way.';

/** A title without spaces, and without a remark or a unit of time at its end. */
function nameOf(title: string): string {
  return wordsOf(title.replace(/[([](?!.*from).*[)\]]/i, ''))
    .replace(/(?<=.) (in )?(s|secs?|seconds|mins?|minutes|h|hours|deg|degrees|local|utc)$/, '')
    .replaceAll(' ', '');
}

type Test = (column: Column, fields: Fields) => boolean;
const any =
  (test: (cell: string) => unknown): Test =>
  ({ values }) =>
    values.some(test);
const all =
  (test: (cell: string) => unknown): Test =>
  ({ values }) =>
    values.some(test) && values.every((cell) => test(cell) || isTotal(cell));

const isCompass = (cell: string): boolean => !isBareNumber(cell) && headingOf(cell) !== undefined;
const isClass = (cell: string): boolean => /^(motor|other)$/.test(classOf(cell) ?? '');
const isDate = (cell: string): boolean => splitTimes(cell).dates.length > 0;
const isLength = (cell: string): boolean => /^(PT)?\d+[ -]?(m|mins?|minutes?|hours?)$/i.test(cell);
const isRate = (cell: string): boolean => {
  const { per, isPcu, rest } = splitUnit(cell);
  return (per !== undefined || isPcu) && rest === '' && /\/|per|veh|vp[hd]|pc[ue]|adt/i.test(cell);
};
const hasEnd = (fields: Fields): boolean =>
  fields.has('end') ||
  (fields.get('begin')?.values.some((cell) => splitTimes(cell).clocks.length > 1) ?? false);

const FROM = /^(from|von)$/;
const PERIOD = /^(time|count)?(interval|period|slot|bin|range|window)$/;

/**
 * Each field goes to the first column that a rule finds for it. A rule with a test is for a title
 * that has several meanings, where the cells decide.
 */
const RULES: readonly (readonly [Field, RegExp, Test?])[] = [
  ['edge', /^(from|sumo)?edge(id)?$/],
  ['way', /^(from)?(osm)?way(id)?$|^osmid$/],
  [
    'edge',
    FROM,
    (column, fields) => !fields.has('way') && any((id) => /^-|#/.test(id))(column, fields),
  ],
  ['way', FROM, (column, fields) => !fields.has('edge') && all(isBareNumber)(column, fields)],
  [
    'direction',
    /^(travel|traffic|flow|compass)?(direction|dir|heading|bound)(oftravel)?$|^(fahrt)?richtung$/,
  ],
  ['direction', /^(bearing|azimuth|towards?)$/],
  [
    'approach',
    /^(from|approach|arm|leg|origin|entry|comingfrom)(arm|leg|dir|direction)?$|^dir(ection)?(coming)?from$/,
    any(isCompass),
  ],
  [
    'begin',
    /^(time|interval|period|hour)?(begin(ning|n|s)?|start(ing|s)?)(at|time|datetime|hour)?$|^from(time|hour)$|^timefrom$/,
  ],
  [
    'end',
    /^(time|interval|period|hour)?(end(ing|e|s)?|finish|until)(at|time|datetime|hour)?$|^(to|stop)(time|hour)$|^timeto$/,
  ],
  ['begin', FROM, any((cell) => holdsClock(cell) || isBareNumber(cell))],
  ['end', /^(to|bis|stop)$/, any(holdsClock)],
  ['end', /^(to|bis)$/, (_, fields) => FROM.test(nameOf(fields.get('begin')?.title ?? ''))],
  [
    'begin',
    /^(count)?(time|timeofday|timestamp|dateandtime|datetime|hour|hr|(uhr)?zeit|heure)$/,
    any((cell) => /\d/.test(cell)),
  ],
  [
    'begin',
    PERIOD,
    any((cell) => (holdsClock(cell) && !/^\d+ ?h$/.test(cell)) || /^0\d{3}$/.test(cell)),
  ],
  ['begin', /^date$/, any((cell) => holdsClock(cell) && !/[ T]00?:00/.test(cell))],
  ['duration', /^(count)?(duration|dauer|minutes|mins|seconds|hours)$|^(interval|period)length$/],
  [
    'duration',
    PERIOD,
    (column, fields) => !hasEnd(fields) && any((cell) => /^(PT)?\d/.test(cell))(column, fields),
  ],
  [
    'date',
    /^(count|survey|start|begin|from)?(date|datum|day)$/,
    any((cell) => isDate(cell) || /^\d{5,8}$/.test(cell)),
  ],
  ['endDate', /^(end|to)date$/],
  ['day', /^(date|datum|day|weekday|dayofweek|tag)$/, any(Boolean)],
  ['to', /^(turn(ing|s)?)?(in)?to(edge|(osm)?way)?(id)?$/],
  [
    'to',
    /^(to|exit|dest|destination|target)(edge|(osm)?way|road|arm|leg|dir|direction)?(id)?$/,
    all((cell) => /^-?\d/.test(cell) || isCompass(cell)),
  ],
  ['turn', /^(turn(ing)?|movement|turn(ing)?movement|man(o?eu)v(re|er))(type|dir|direction)?$/],
  ['lane', /^lane(id|no|number|index)?$/],
  ['class', /^(veh(icle)?|v)(class|type|category)$/],
  ['class', /^(class(ification)?|category|type|mode|vehicle)$/, any(isClass)],
  ['unit', /^(count|flow|volume)?(units?|uom|einheit)$/],
  ['unit', /^per$/],
  ['unit', /./, all(isRate)],
  [
    'halfOfDay',
    /period|peak|ampm|amperpm|time|session/,
    any((cell) => /^p\.?m\.?( peak)?$/i.test(cell)),
  ],
];

/** Never looked into, so that any column can be set aside by its title. */
const REMARKS =
  /^(notes?|remarks?|comments?|description|(last )?(updated|modified)|created)\b|^((street|road|site) ?)?name$|^(street|road)$/;
/** Words in the titles of numbers that describe a count, and do not scale it. */
const DESCRIBES =
  /\b((object|site|link|int|[fgu])?id|(no|nr|number)$|ref|code|index|row|unnamed|site|station|sensor|detector|counter|point|node|junction|intersection|location|road|route|zone|ward|district|zip|postcode|lat(itude)?|lon(gitude)?|lng|x|y|easting|northing|speed|maxspeed|mph|kph|limit|lanes|oneway|length|width|occupancy|temp(erature)?|weather|rain|year|month|week|version|phf)\b|^$|\b(hgv|heavy|trucks?)\b.*\b(percent|pct|share)\b|\b(percent|pct|share)\b.*\b(hgv|heavy|trucks?)\b/;

/** Words in the titles of columns that may scale the counts, whatever they hold. */
const SCALES =
  /\b(factor|per|units?|basis|scale|weight(ing)?|multiplier|growth|days|hours|minutes|min$|count length)\b/;

/** What an unknown column seems to hold, if that could change the meaning of the counts. */
function suspicionOf(column: Column, fields: Fields): string | undefined {
  const title = wordsOf(column.title);
  const holds = (test: (cell: string) => unknown): boolean => all(test)(column, fields);
  const says = (words: RegExp): boolean => column.values.some((cell) => words.test(cell));
  const lacks = (...wanted: Field[]): boolean => !wanted.some((field) => fields.has(field));
  const isDescriptive = DESCRIBES.test(title);
  // An `interval` that no rule took only numbers the rows.
  const isHarmless =
    PERIOD.test(nameOf(title)) || (isDescriptive && !SCALES.test(title.replace('km per h', '')));
  if (holds((cell) => /^[-+]?[\d.,\s]+%?$/.test(cell) && !isDate(cell)))
    return isHarmless ? undefined : 'numbers';
  if (
    (SCALES.test(title) && !isDescriptive) ||
    says(/^(cumulative|running total|(hourly|daily)( rate| flow)?)$/i)
  )
    return 'a scale';
  if (!hasEnd(fields) && lacks('duration') && (holds(holdsClock) || holds(isLength)))
    return 'times';
  if (lacks('halfOfDay') && says(/^am$/i) && says(/^pm$/i)) return 'times';
  const isDirection =
    holds(isCompass) || says(/^(in|out)(bound)?$/i) || /\bdir(ection)?\b/.test(title);
  if (lacks('direction', 'approach') && isDirection) return 'directions';
  if (lacks('to', 'turn') && holds(movementOf)) return 'turns';
  if (lacks('class') && holds(isClass) && !isDescriptive) return 'vehicle classes';
  const isFlag = column.values.length > 1 && says(/^(no|false)$/i) && says(/^(yes|true)$/i);
  return (isFlag && !isDescriptive) || says(/^(invalid|faulty?|error|bad)$/i) ? 'flags' : undefined;
}

function asCounts(column: Column): CountColumn | undefined {
  const { title } = column;
  const { isCount, rest } = splitUnit(title);
  if (holdsClock(title) && !isCount) return { ...column, says: { begin: title }, unit: '' };
  if (isDate(title)) return { ...column, says: { date: title }, unit: '' };
  // `Days counted` is a length of time, where `count per day` is a rate.
  const isTime = /(?<!per |\d )\b(days|hours|min(ute)?s?|sec(ond)?s?)\b|^.$/.test(wordsOf(title));
  if (rest === '') return isCount && !isTime ? { ...column, says: {}, unit: title } : undefined;
  // One letter may mean anything, and a name such as `Bus route` holds no counts.
  if (rest.length < 2 || DESCRIBES.test(rest)) return;
  const unit = wordsOf(title)
    .split(' ')
    .filter((word) => !rest.split(' ').includes(word))
    .join(' ');
  if (!column.values.some((cell) => /^\d/.test(cell))) return;
  if (movementOf(rest)) return { ...column, says: { turn: rest }, unit };
  if (isCompass(rest)) return { ...column, says: { direction: rest }, unit };
  return isClass(rest) && !/^all /.test(wordsOf(title)) && !isBareNumber(rest)
    ? { ...column, says: { class: rest }, unit }
    : undefined;
}

/** Where several columns give the same traffic, the plainest is used. */
function rankOf({ title }: Column): number {
  const { per, isPcu } = splitUnit(title);
  const isUsual = /^(counts?|vehicles|volume|flow)$/.test(nameOf(title));
  return (per === DAY ? 8 : 0) + (isPcu ? 4 : 0) + (isUsual ? 0 : 2) + (per ? 1 : 0);
}

function twice(field: string, columns: readonly Column[]): InputError {
  const titles = columns.map(({ title }) => `"${title}"`).join(' and ');
  return new InputError(`two columns give "${field}": ${titles}. Remove or rename one.`);
}

function countsAmong(columns: readonly CountColumn[]): CountColumn[] {
  const parts = columns.filter(({ says }) => Object.keys(says).length > 0);
  // The total of several times or days is no count of its own.
  if (parts.some(({ says }) => says.begin ?? says.date)) return parts;
  const wholes = columns.filter((column) => !parts.includes(column));
  const plainest = minBy(wholes, rankOf);
  const best = wholes.filter((column) => plainest && rankOf(column) === rankOf(plainest));
  if (best.length > 1) throw twice('count', best);
  return [...best, ...parts];
}

/** For finding the header among a file's first lines. */
export function fieldNamed(title: string): string | undefined {
  const name = nameOf(title);
  const [field] = RULES.find(([, pattern]) => pattern.source !== '.' && pattern.test(name)) ?? [];
  const isCount = splitUnit(title).isCount || asCounts({ index: 0, title, values: ['0'] });
  return field ?? (isCount ? 'count' : undefined);
}

/** Every column is used, refused by name, or returned as unused because it cannot matter. */
export function interpretColumns(columns: readonly Column[]): Columns {
  const fields = new Map<Field, Column>();
  const filled = columns.filter(({ values }) => values.length > 0);
  const remarks = filled.filter(({ title }) => REMARKS.test(wordsOf(title)));
  let open = columns.filter((column) => !remarks.includes(column));
  for (const [field, pattern, test] of RULES) {
    if (fields.has(field)) continue;
    const found = open.filter(
      (column) => pattern.test(nameOf(column.title)) && (test?.(column, fields) ?? true),
    );
    if (found.length > 1 && !test) throw twice(field, found);
    if (found[0]) fields.set(field, found[0]);
    open = open.filter((column) => column !== found[0]);
  }
  const candidates = open.flatMap((column) => asCounts(column) ?? []);
  const counts = countsAmong(candidates);
  if (counts.length === 0 || !(fields.has('edge') || fields.has('way'))) {
    const titles = columns.map(({ title }) => `"${title}"`).join(', ');
    throw new InputError(`a column is missing or not understood among ${titles}. ${NEEDED}`);
  }
  const isAmong = (others: readonly Column[], { index }: Column): boolean =>
    others.some((other) => other.index === index);
  for (const column of open.filter((one) => filled.includes(one) && !isAmong(candidates, one))) {
    const suspicion = suspicionOf(column, fields);
    if (suspicion)
      throw new InputError(
        `the column "${column.title}" holds ${suspicion}, which could change what the counts mean. Give it a known title (such as direction, turn, class, begin, end, duration or unit), or the title "note" to leave it out.`,
      );
  }
  const used = [...fields.values(), ...counts];
  return { fields, counts, unused: filled.filter((column) => !isAmong(used, column)) };
}
