import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { junctionProgram, scenarioWith, worldOf } from '../../../testing/fixtures.ts';
import { plainMeasures } from '../../../testing/plain-sumo.ts';
import { pick, seededRandom } from '../../base/random.ts';
import { evaluate } from './evaluation.ts';

const SEEDS = range(16);
const SIDES = ['north', 'east', 'south', 'west'];

/** A small scenario on the bundled junction that mixes what real ones hold. */
function randomScenario(seed: number) {
  const random = seededRandom('scenario', seed);
  const upTo = (limit: number) => Math.floor(random() * limit);
  const sometimes = (text: string, chance = 0.5) => (random() < chance ? text : '');
  const way = () => {
    const from = pick(SIDES, random);
    const to = pick(
      SIDES.filter((side) => side !== from),
      random,
    );
    return { from: `from_${from}`, to: `to_${to}`, ends: `from="from_${from}" to="to_${to}"` };
  };
  const hasEnd = random() < 0.7;
  const type = () => sometimes(`type="${pick(['bus', 'mix'], random)}"`);
  const kinds: ((id: string, time: number) => string)[] = [
    (id, time) => `<trip id="${id}" depart="${time}" ${way().ends} ${type()}/>`,
    (id, time) => {
      const { from, to } = way();
      return `<route id="${id}" edges="${from} ${to}"/><vehicle id="${id}" depart="${time}" route="${id}" departLane="random"/>`;
    },
    (id, time) => {
      const { from, ends } = way();
      const length = pick([`duration="${upTo(90)}"`, `until="${time + upTo(200)}"`], random);
      return `<trip id="${id}" depart="${time}" ${ends} ${type()}><stop lane="${from}_0" endPos="150" ${length} ${sometimes('parking="true"')}/></trip>`;
    },
    (id, time) => {
      const rate = pick(
        ['period="7"', 'probability="0.15"', 'number="12"', 'period="exp(0.1)"'],
        random,
      );
      return `<flow id="${id}" begin="${time}" end="${time + 30 + upTo(200)}" ${rate} ${way().ends} ${type()}/>`;
    },
    (id, time) => `<person id="${id}" depart="${time}"><walk edges="${way().to}"/></person>`,
    (id, time) =>
      `<personFlow id="${id}" begin="${time}" end="${time + 90}" period="30"><walk edges="${way().to}"/></personFlow>`,
    (id, time) => {
      const { from, to, ends } = way();
      return `<vehicle id="${id}" depart="triggered" departPos="30"><route edges="${from} ${to}"/></vehicle><person id="${id}" depart="${time}" departPos="30"><ride ${ends} lines="${id}"/></person>`;
    },
  ];
  const stray = junctionProgram(['GGr 80', 'yyr 3', 'rrG 9', 'rry 3']).replace('odd', 'stray');
  const names = range(1 + upTo(3)).map((file) => `${file}.rou.xml`);
  const routeFiles = names.map((name, file) => {
    // All who wait for a driver have got one by the end, but for the idle car.
    const times = range(6 + upTo(12))
      .map(() => 60 + upTo(500))
      .sort((a, b) => a - b);
    const elements = times.map((time, index) => pick(kinds, random)(`${file}-${index}`, time));
    const idle = `<trip id="idle${file}" depart="triggered" ${way().ends}/>`;
    const early = `<trip id="early${file}" depart="61" ${way().ends}/>`;
    const first = file === 0 ? sometimes(stray, 0.3) : '';
    return [
      name,
      `<routes>${first}${hasEnd ? sometimes(idle) : ''}${elements.join('\n')}${sometimes(early, 0.2)}</routes>`,
    ];
  });
  const slow = junctionProgram(['Ggr 45', 'yyr 3', 'rrg 25', 'rry 3']);
  const waut = `<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="${upTo(400)}" to="odd"/></WAUT><wautJunction wautID="w" junctionID="centre"/>`;
  const additional = [
    '<vType id="bus" vClass="bus"/>',
    '<vTypeDistribution id="mix"><vType id="van" length="7" probability="1"/><vType id="slow" maxSpeed="8" probability="1"/></vTypeDistribution>',
    sometimes(pick([slow, `<tlLogics>${slow}</tlLogics>`], random) + sometimes(waut), 0.7),
    sometimes(
      `<rerouter id="r" edges="from_east" probability="0.5"><interval begin="${upTo(300)}" end="500"><closingLaneReroute id="from_east_1" allow="authority"/><destProbReroute id="to_north"/></interval></rerouter>`,
    ),
    sometimes(
      `<variableSpeedSign id="v" lanes="to_east_0"><step time="${upTo(400)}" speed="4"/></variableSpeedSign>`,
    ),
  ];
  const options = [
    hasEnd ? `<end value="${pick([600, 900, 1e9], random)}"/>` : '',
    sometimes('<begin value="50"/>', 0.3),
    sometimes('<step-length value="0.5"/>', 0.2),
    sometimes(
      '<device.rerouting.probability value="0.5"/><device.rerouting.period value="30"/>',
      0.3,
    ),
    sometimes('<route-steps value="30"/>', 0.2),
  ];
  return scenarioWith({
    ...Object.fromEntries(routeFiles),
    'a.add.xml': `<additional>${additional.join('')}</additional>`,
    'a.sumocfg': `<configuration><net-file value="a.net.xml"/><route-files value="${names.join(',')}"/><additional-files value="a.add.xml"/>${options.join('')}</configuration>`,
  });
}

test.for(SEEDS)("`fixed` measures plain SUMO's trips in the random scenario %i", async (seed) => {
  const folder = randomScenario(seed);
  const world = await worldOf(folder);
  // Plain SUMO would run on to 1e9 s. By this time all have arrived.
  const end = world.ending.end > 900 ? ['--end', '3000'] : [];
  expect(await evaluate(world, 'fixed', seed, () => undefined)).toMatchObject(
    plainMeasures(folder, seed, ...end),
  );
});
