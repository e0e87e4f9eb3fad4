import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { mean } from '../../base/collections.ts';
import { departures, type Span } from './demand.ts';
import { withoutTripsAfter } from './resampling.ts';
import { variedFiles } from './variation.ts';
import { formatXml, parseXml, type XmlElement } from './xml.ts';

const SPAN = { begin: 1000, end: 2000 };
const trips = range(1001).map(
  (i) => `<trip id="t${i}" depart="${1000 + i}" from="${i < 100 ? 'early' : 'late'}"/>`,
);
const routes = parseXml(
  Buffer.from(`<routes>
    <flow id="even" begin="1000" vehsPerHour="600"/><flow id="random" begin="1000" probability="0.1"/>
    ${trips.slice(0, 500).join('')}
    <vType id="bus &amp; &quot;co&quot;"/><vehicle id="bus" depart="1500"><stop busStop="s" until="1600"/></vehicle>
    ${trips.slice(500).join('')}
  </routes>`),
);
const variedWithin = (root: XmlElement, varyWithin: Span, seed: number) => {
  const file = { option: 'route-files', path: 'a.rou.xml', bytes: Buffer.of() };
  return variedFiles([{ file, root }], { seed, varyWithin }).files[0]!.root!;
};
const varied = (seed: number) => variedWithin(routes, SPAN, seed).children;
const tripsOf = (seed: number) =>
  varied(seed)
    .filter(({ name }) => name === 'trip')
    .map((trip) => trip.attributes);

test('the seed fixes the demand', () => {
  expect(varied(1)).toEqual(varied(1));
  expect(varied(1)).not.toEqual(varied(2));
});

test('trips stay sorted, unique and within the span, and as many on average', () => {
  for (const seed of range(5)) {
    const times = tripsOf(seed).map(({ depart }) => Number(depart));
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.every((time) => time >= 1000 && time <= 2000)).toBe(true);
    expect(new Set(tripsOf(seed).map(({ id }) => id)).size).toBe(times.length);
  }
  expect(mean(range(30).map((seed) => tripsOf(seed).length)) / 1001).toBeCloseTo(1, 1);
});

test('short episodes see different parts of the demand', () => {
  const early = range(40).map((seed) =>
    mean(
      tripsOf(seed)
        .slice(0, 50)
        .map(({ from }) => Number(from === 'early')),
    ),
  );
  expect(mean(early)).toBeLessThan(0.3);
});

test('platoons stay together, and meet those of other roads at other times', () => {
  const platoon = (from: string) =>
    range(20).map((i) => `<trip id="${from}${i}" depart="${1500 + i}" from="${from}"/>`);
  const two = parseXml(
    Buffer.from(`<routes>${[...platoon('a'), ...platoon('b')].join('')}</routes>`),
  );
  const gaps = range(10).map((seed) => {
    const all = variedWithin(two, { begin: 0, end: 1e6 }, seed).children.map(
      (trip) => trip.attributes,
    );
    const [a, b] = ['a', 'b'].map((road) =>
      all.filter(({ from }) => from === road).map(({ depart }) => Number(depart)),
    );
    expect(a!.at(-1)! - a![0]!).toBeLessThan(24);
    return Math.abs(mean(a!) - mean(b!));
  });
  expect(mean(gaps)).toBeGreaterThan(40);
});

test('types come first, timetables stay, and only evenly spaced flows change rate', () => {
  const byId = (id: string) => varied(1).find(({ attributes }) => attributes.id === id)!;
  expect(varied(1)[0]!.name).toBe('vType');
  expect(byId('bus')).toEqual(routes.children.find(({ name }) => name === 'vehicle'));
  expect(byId('random').attributes.probability).toBe('0.1');
  const change = Math.abs(Number(byId('even').attributes.vehsPerHour) / 600 - 1);
  expect(change).toBeGreaterThan(0);
  expect(change).toBeLessThanOrEqual(0.15);
});

test.for([
  ['number="100" period="72"', 7300],
  ['number="10" vehsPerHour="60"', 700],
  ['number="10" period="exp(0.5)"', 120],
  ['number="10" end="500"', 500],
  ['probability="0.1"', Infinity],
] as const)('a flow with %s ends at %d', ([attributes, end]) => {
  const flow = parseXml(Buffer.from(`<flow begin="100" ${attributes}/>`));
  expect(departures(flow, { begin: 0, end: Infinity })).toEqual([{ begin: 100, end }]);
});

test('late trips are left out, and flows and timetables are not', () => {
  const late = '<trip id="a" depart="9"/><trip id="b" depart="0:00:11"/><flow id="c" begin="20"/>';
  const file = parseXml(Buffer.from(`<routes>${late}<trip id="d" depart="30" line="4"/></routes>`));
  const kept = withoutTripsAfter(file, 10).children.map(({ attributes }) => attributes.id);
  expect(kept).toEqual(['a', 'c', 'd']);
});

test('what is written reads back', () => {
  expect(parseXml(Buffer.from(formatXml(routes)))).toEqual(routes);
});
