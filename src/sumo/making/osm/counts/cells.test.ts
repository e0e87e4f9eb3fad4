import { expect, test } from 'vitest';
import { clockName } from '../../../../base/format.ts';
import {
  classOf,
  decimalMarkOf,
  movementOf,
  parseCount,
  parseDirection,
  parseUnit,
} from './cells.ts';
import { dateName, dateReader } from './dates.ts';
import { parseLength, splitTimes, timeReader } from './times.ts';

test.each([
  [
    ['12,5', '0.125', "1'234", '1,234,567', '1.2E+03'],
    [12.5, 0.125, 1234, 1234567, 1200],
  ],
  [
    ['1,250', '80'],
    [1250, 80],
  ],
  [
    ['1.250', '80,5'],
    [1250, 80.5],
  ],
  [
    ['1,250', '80,5'],
    [1.25, 80.5],
  ],
  [
    ['1\u00a0250', '1\u202f250,5'],
    [1250, 1250.5],
  ],
])('the numbers %j are %j', (cells, numbers) => {
  expect(cells.map((cell) => parseCount(cell, decimalMarkOf(cells)))).toEqual(numbers);
});

test.each([
  [undefined, ['veh', 'Vehicles', 'vehicles per interval', 'PCU', 'All motor vehicles']],
  [
    3600,
    [
      'veh/h',
      'vph',
      'Volume (veh/hr)',
      'vehsPerHour',
      'hourly flow',
      'Kfz/h',
      'PCU/h',
      'flow_veh_h',
    ],
  ],
  [900, ['veh/15min', '15-minute count', 'count per 15 mins']],
  [60, ['veh/min']],
  [86_400, ['AADT', 'ADT 2023', 'vpd', 'veh/day', 'Kfz/24h', 'DTV']],
])('units for %s seconds', (per, units) => {
  expect(units.map((unit) => parseUnit([unit]).per)).toEqual(units.map(() => per));
});

test.each([
  [0, ['N', 'NB', 'n/b', 'Northbound', 'north bound', 'from south', 'S to N', '0', '360°']],
  [
    90,
    ['E', 'EB', 'east', 'eastwards', 'to east', 'From the West', 'west approach', '90', '90,0 deg'],
  ],
  [225, ['SW', 'SWB', 'south-west', 'from NE']],
  ['both', ['both', 'Both directions', 'two-way', 'N/S', 'EB+WB', 'Total']],
])('directions that are %s', (heading, cells) => {
  expect(cells.map((cell) => parseDirection(cell))).toEqual(cells.map(() => heading));
});

test.each(['inbound', '2', 'N-S', 'N/E', '400', 'O'])('%s is no clear direction', (cell) => {
  expect(() => parseDirection(cell)).toThrow(/is not a direction/);
});

test.each([
  ['L', '', 'left'],
  ['Right turn', '', 'right'],
  ['straight ahead', '', 'through'],
  ['U-Turn', '', 'back'],
  ['NBL', 'nb', 'left'],
  ['WB_RT', 'wb', 'right'],
  ['Eastbound Thru', 'eastbound', 'through'],
])('%s is a turn', (cell, direction, turn) => {
  expect(movementOf(cell)).toEqual({ direction, turn });
});

test.each([
  ['motor', ['Cars', 'LGV', 'OGV2', 'buses_and_coaches', 'Motorcycles', 'Lkw', 'Class 3']],
  ['other', ['Bicycle', 'pedal_cycles', 'Peds', 'tram']],
  ['total', ['', 'All', 'all_motor_vehicles', 'Total']],
  [undefined, ['All HGVs', 'horse']],
])('classes that are %s', (kind, cells) => {
  expect(cells.map(classOf)).toEqual(cells.map(() => kind));
});

function timesIn(cell: string, unit?: number) {
  const { clocks } = splitTimes(cell);
  return clocks.map(timeReader(clocks, unit, new Set())).map(clockName);
}

test.each([
  ['7:30-07:30:15', '07:30 07:30:15'],
  ['12:05 am to 4:15 PM', '00:05 16:15'],
  ['7am – 7.15a.m.', '07:00 07:15'],
  ['7h-7h15', '07:00 07:15'],
  ['7 bis 7.15 Uhr', '07:00 07:15'],
  ['0700-0800', '07:00 08:00'],
  ['700-715', '07:00 07:15'],
  ['1600-1700', '16:00 17:00'],
  ['2345-2400', '23:45 24:00'],
  ['7.00-7.15', '07:00 07:15'],
  ['7,3-7,45', '07:30 07:45'],
  ['7.25-7.75', '07:15 07:45'],
  ['7-9', '07:00 09:00'],
  ['0.291667-0.302083', '07:00 07:15'],
  ['900-1800', '00:15 00:30'],
  ['0-1000', '00:00 00:16:40'],
  ['25200.0-26100.0', '07:00 07:15'],
  ['2025-06-03T07:00:00+02:00/2025-06-03T07:15:00.000Z', '07:00 07:15'],
  ['2025-06-03T07:00:00-05:00', '07:00'],
  ['Tue, 3 June 2025 07:00-07:15', '07:00 07:15'],
  ['6/3/25 4:00:00 PM', '16:00'],
])('the times %s are %s', (cell, times) => {
  expect(timesIn(cell).join(' ')).toBe(times);
});

test.each(['700-900', '7.00-7.50', '0-15'])('the times %s need a unit', (cell) => {
  expect(() => timesIn(cell)).toThrow(/several ways.*begin \(s\)/);
  expect(timesIn(cell, 1)).toHaveLength(2);
});

test.each(['15', '900', '15 min', '15-minute', '0:15', '00:15:00', 'PT15M', '0.25 h'])(
  '%s is a quarter of an hour',
  (cell) => expect(parseLength(cell)).toBe(900),
);

test.each([
  [['2025-06-03', '2025/6/3', '20250603', '45811', '3.6.25'], false],
  [['3 June 2025', '03-Jun-25', 'June 3rd, 2025', '3. Juni 2025'], false],
  [['03/06/2025', '13/06/2025'], false],
  [['06/03/2025', '06/13/2025'], false],
  [['03/06/2025', '04/06/2025'], true],
  [['06/03/2025', '06/04/2025'], true],
])('the first of %j is in June', (dates, isAmbiguous) => {
  const notes = new Set<string>();
  const names = dates.map(dateReader(dates, notes)).map(dateName);
  expect(names[0]).toBe('2025-06-03');
  for (const name of names) expect(name).toMatch(/^2025-06-(03|04|13)$/);
  expect([...notes].join().includes('is ambiguous')).toBe(isAmbiguous);
});
