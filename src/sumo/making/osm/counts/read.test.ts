import { beforeAll, expect, test } from 'vitest';
import { fileWith } from '../../../../../testing/fixtures.ts';
import { town } from '../../../../../testing/osm.ts';
import { clockName } from '../../../../base/format.ts';
import { findTools } from '../../tools.ts';
import { importExtract } from '../import.ts';
import { parseNetwork, type RoadNetwork } from '../network.ts';
import { readCounts } from './read.ts';

let network: RoadNetwork;
beforeAll(async () => {
  network = parseNetwork(await importExtract(await findTools(), fileWith('town.osm', town())));
});

const read = (content: string | Uint8Array) =>
  readCounts(fileWith('c.csv', content), network, undefined);

test.each([
  ['plainly', 'edge,count\n10,1200.5\n-11,80\n'],
  [
    'by a German spreadsheet',
    '\ufeffZählung;;\r\n;;\r\nEdge ID;Note;COUNT (veh/h)\r\n10;"a; b";1.200,5\r\n;;\r\n\'-11;;80\r\n',
  ],
  ['as UTF-16 with tabs', Buffer.from('\ufeffcount\tedge\n1 200,5\t10\n80\t-11', 'utf16le')],
  ['by way and direction', 'osm_way_id,direction,vehicles\nway/10,Eastbound,"1,200.5"\n11.0,WB,80'],
])('counts saved %s read the same', async (_, content) => {
  expect((await read(content)).counts).toMatchObject([
    { places: [['10']], vehicles: 1200.5, begin: 0, end: 3600 },
    { places: [['-11']], vehicles: 80 },
  ]);
});

test.each([
  ['edge,count\n10,5\n99,5', /c\.csv, row 3: the network has no edge "99"/],
  ['edge,count\n10#4,5', /row 2: .*That way has the edges -10, 10/],
  ['way,count\n40,5', /row 2: the network has no way "40"/],
  ['edge,count\n10,-5', /row 2: the count "-5" is negative/],
  ['edge,count\n10,n/a', /row 2: the count "n\/a" is not a number/],
  ['edge,count\n10,', /row 2: the count is empty/],
  ['edge;count\n10;1.200', /row 2: .*two ways. Write 1200 or 1.2000/],
  ['edge,count\n30,14000', /row 2: 14000 vehicles an hour do not fit on one lane/],
  ['edge,count\n10,5\n\n10,6', /row 4: row 2 counts the same place/],
  ['edge,to,count\n10,12,5', /row 2: no turn leads from 10 to 12/],
  ['way,direction,count\n10,N,5', /row 2: .*heads W or E, not N/],
  ['edge,begin,end,count\n10,8:00,7:00,5', /row 2: 8:00 to 7:00 is not a minute or more/],
  ['edge,begin,count\n10,8:00,5', /row 2: .*both begin and end/],
  ['edge,count,volume\n10,5,5', /row 1: two columns give "count"/],
  ['edge,count\n', /counts no vehicles/],
  ['edge,count,factor\n10,5,1.2', /row 1: the column "factor" holds numbers.*"note"/],
  ['edge,count,no. of days\n10,5,7', /the column "no. of days" holds numbers/],
  ['edge,count,scale\n10,5,x10', /the column "scale" holds a scale/],
  ['way,count,side\n10,5,E', /the column "side" holds directions/],
  ['edge,count,seen\n10,5,7:00', /the column "seen" holds times/],
  ['edge,count,goes\n10,5,left', /the column "goes" holds turns/],
  ['edge,count,what\n10,5,bicycle', /the column "what" holds vehicle classes/],
  ['edge,count,valid\n10,5,yes\n11,5,no', /the column "valid" holds flags/],
  ['edge,count (thousands)\n10,5', /not understood among "edge", "count \(thousands\)"/],
  ['edge,count,unit\n10,5,axles', /row 2: "axles" is not a known unit/],
  ['edge,vph,unit\n10,5,veh/day', /"veh\/day" and "vph" disagree/],
  ['edge,time,AADT\n10,7:00-8:00,900', /row 2: a count for 24 hours/],
  ['edge,count,plan\n10,5,old\n10,6,new', /row 3: row 2 counts.*differ in "plan"/],
  ['edge,vehicle type,count\n10,horse,5', /"horse" is not a known class/],
  ['edge,cars,buses,total\n10,50,9,40', /the total 40 is less than its classes/],
  ['edge,direction,count\n10,W,5', /edge 10 heads E, not W.*opposite edge/],
  ['way,direction,turn,count\n10,W,left,5', /row 2: no turn leads left from 10/],
  ['edge,time,count\n10,7:00,5\n10,17:00,5', /nothing tells how long/],
  ['edge,begin,end,count\n10,7:00,7:15,5\n10,7:15,,5', /row 3: nothing tells how long/],
  ['edge,begin,end,minutes,count\n10,7:00,7:15,10,5', /"minutes" says 10 min/],
  ['edge,time,count\n10,7:00-7:15,5\n10,7:00-8:00,50', /row 3: row 2 counts the same place/],
  ['edge,date,count\n10,31/02/2025,5', /row 2: "31\/02\/2025" is not a date/],
  ['way,count\nNorthbound\n20,5', /row 2: /],
  ['10,5\n', /no header row names the columns/],
])('%j is refused', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

/** Each count as `edges time vehicles`. Rows of `content` are parted by `|`. */
async function countsIn(content: string) {
  const { counts } = await read(content.replaceAll('|', '\n'));
  return counts.map(
    ({ places, begin, end, vehicles }) =>
      `${places.map((place) => place.join('>')).join('+')} ${clockName(begin)}-${clockName(end)} ${vehicles}`,
  );
}

test.each([
  'way,Dir,Start Time,End Time,Volume (veh/h)|10,EB,7:00 AM,7:15 AM,360',
  'way,heading,from_time,to_time,count,units|10,90,07:00:00,07:14:59,360,vph',
  'way,approach,from,to,count|10,W,7h,7h15,360 veh/h',
  'way,Direction of travel,From,To,PCU|10,from west,700,715,90',
  'edge,period,count,measure|10,07:00 - 07:14,6,veh/min',
  'edge,begin (min),end (min),count|10,420,435,90',
  'edge,timestamp,interval,count|10,2025-06-03T07:00:00Z,15,90',
  'edge,time of day,15-min count|10,0700,90',
  'Flows in vehicles per hour|edge,time (15 min),count|10,0700-0715,360',
  'edge,interval,begin,end,count|10,1,7.00,7.15,90',
  'edge,end,duration (s),count|10,7:15,900,90',
  'way,direction (from),begin,end,count,per|10,W,="0700",="0715",360,h',
  'way;Richtung;Datum;von;bis;Anzahl;Straße|10;Ost;3. Juni;7:00;7:15;90;Bus Lane',
  'edge,07:00-07:15,Total|10,90,90',
  'edge,time,count,AADT,PCU|10,7:00-7:15,90,4000,99',
  'edge,time,cars,HGV,Motor cycles,bicycles,observer|10,7:00-7:15,80,6,4,7,PM',
  'edge,time,Cars,Buses,Cycles,Total|10,7:00-7:15,80,10,7,97',
  'edge,time,count,heavy vehicles,HGV %|10,7:00-7:15,90,9,10',
  'edge,time,class,count|10,7:00-7:15,car,80|10,7:00-7:15,van,10|10,7:00-7:15,all,90',
  'edge,time,mode,count|10,7:00-7:15,car,90|11,7:00-7:15,pedestrian,30',
  'edge,lane,time,count|10,1,7:00-7:15,50|10,2,7:00-7:15,40',
  'date,edge,time,count|03/06/2025,10,7:00-7:15,80|04/06/2025,10,7:00-7:15,100',
  'day,edge,time,count|Mon,10,7:00-7:15,80|Tue,10,7:00-7:15,100',
  'edge,time,count|10,7:00-7:15,90|10,Total,90|TOTAL,,90|Source: the council',
  ',Site No,Street,lat,edge,time,count,Bemerkung,Remarks|0,4,North,50.1,10,7:00-7:15,90,Regen,left',
])('%s is 90 vehicles from 07:00 to 07:15', async (content) => {
  expect(await countsIn(content)).toEqual(['10 07:00-07:15 90']);
});

test.each([
  ['way,turn,count|10,L,5|10,S,6', '10>21 00:00-01:00 5, 10>11 00:00-01:00 6'],
  ['way,bearing,count|10,88,5|20,2,6', '10 00:00-01:00 5, 20 00:00-01:00 6'],
  ['edge,period,count|10,7h00,5|10,7h30,6', '10 07:00-07:30 5, 10 07:30-08:00 6'],
  ['edge,AADT|10,4800', '10 00:00-01:00 200'],
  ['edge,begin,end,count|10,0,900,5|10,900,1800,6', '10 00:00-00:15 5, 10 00:15-00:30 6'],
  ['edge,time,count|10,4:00-4:30 PM,5', '10 16:00-16:30 5'],
  ['edge,time,period,count|10,4:00-4:30,PM,5', '10 16:00-16:30 5'],
  ['edge,hour,count|10,7,5|10,17,6', '10 07:00-08:00 5, 10 17:00-18:00 6'],
  ['edge,time,vph|10,7:00,60|10,7:20,30', '10 07:00-07:20 20, 10 07:20-07:40 10'],
  ['edge,interval ending,count|10,7:15,5|10,7:30,6', '10 07:00-07:15 5, 10 07:15-07:30 6'],
  ['edge,7:00,7:30|10,5,6', '10 07:00-07:30 5, 10 07:30-08:00 6'],
  [
    'edge,time,count|10,7:00-7:30,5|10,7:30-8:00,6|10,7:00-8:00,11',
    '10 07:00-07:30 5, 10 07:30-08:00 6',
  ],
  ['way,NB,SB|20,5,6', '20 00:00-01:00 5, -20 00:00-01:00 6'],
  ['edge,direction,count|10,both,5', '10+-10 00:00-01:00 5'],
  ['way,dir,Left,Thru,U-turn|10,E,5,6,1', '10>21 00:00-01:00 5, 10>11 00:00-01:00 6'],
  ['way,movement,count|11,EBR,5|11,WB Right,6', '11>-30 00:00-01:00 5, -11>21 00:00-01:00 6'],
  ['way,turn_to,count|10,20,5|20,east,6', '10>-20 00:00-01:00 5, 20>11 00:00-01:00 6'],
  ['from,to,count|-11,-10,5', '-11>-10 00:00-01:00 5'],
])('%s is %s', async (content, counts) => {
  expect((await countsIn(content)).join(', ')).toBe(counts);
});

test.each([
  ['edge,begin,end,count|10,23:30,00:30,9', 23.5, 24.5],
  ['edge,begin,end,count|10,23:30,24:00,4|10,0:00,0:30,5', 23.5, 24.5],
  ['edge,time,count|10,2025-06-04 00:00,5|10,2025-06-03 23:30,4', 23.5, 24.5],
  ['edge,start,end,count|10,6/3/2025 11:30 PM,6/4/2025 12:30 AM,9', 23.5, 24.5],
  ['edge,begin,end,count|10,0:00,0:30,5|10,23:30,0:00,4', 0, 24],
  ['edge,date,time,count|10,3.6.25,16:00-17:00,4|11,4.6.25,7:00-8:00,5', 7, 17],
])('%s runs from hour %d to %d', async (content, begin, end) => {
  const { summary } = await read(content.replaceAll('|', '\n'));
  expect(summary).toMatchObject({ begin: 3600 * begin, end: 3600 * end, total: 9 });
});

test('the summary names what was assumed and left out, and holds no vehicle twice', async () => {
  const { summary } = await read(
    'date,street,way,dir,left,through,right,bikes,total\n3.6.25,High St,10,E,5,20,5,2,30',
  );
  expect(summary).toMatchObject({
    places: [['10'], ['10', '21'], ['10', '11'], ['10', '-20']],
    total: 30,
    days: ['2025-06-03'],
    unusedColumns: ['street'],
  });
  expect(summary.notes.join()).toMatch(/vehicles an hour.*Left out.*bikes/);
});
