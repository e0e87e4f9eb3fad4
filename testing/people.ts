import { builtNetwork, configuration, scenarioWith } from './fixtures.ts';

let network: string | undefined;

/**
 * Ten minutes of a wide road with a signalled crossing of about 19 m. Cars and buses go east, and a
 * person comes to cross every 40 s. With `riders`, five people ride in the first bus.
 */
export function crossingScenario({ riders = false } = {}) {
  network ??= builtNetwork(
    '<node id="w" x="-250" y="0"/><node id="c" x="0" y="0" type="traffic_light"/><node id="e" x="250" y="0"/>',
    ['w c', 'c e', 'e c', 'c w']
      .map((ends) => ends.split(' '))
      .map(
        ([from, to]) =>
          `<edge id="${from}${to}" from="${from}" to="${to}" numLanes="3" speed="13" sidewalkWidth="2"/>`,
      )
      .join(''),
    '--crossings.guess',
    '--no-turnarounds',
  );
  const program = `<tlLogic id="c" type="static" programID="own">
    <phase duration="40" state="GGGGGGr"/><phase duration="3" state="yyyyyyr"/>
    <phase duration="20" state="rrrrrrG"/><phase duration="4" state="rrrrrrr"/></tlLogic>`;
  const stops = ['wc', 'ce'].map(
    (edge) => `<busStop id="${edge}" lane="${edge}_1" startPos="20" endPos="40"/>`,
  );
  const passengers = `<personFlow id="rider" begin="0" end="5" number="5" departPos="30">
    <ride from="wc" busStop="ce" lines="1"/></personFlow>`;
  return scenarioWith({
    'a.sumocfg': configuration('<end value="600"/><additional-files value="a.add.xml"/>'),
    'a.net.xml': network,
    'a.add.xml': `<additional>${program}${stops.join('')}</additional>`,
    'a.rou.xml': `<routes><vType id="bus" vClass="bus"/>${riders ? passengers : ''}
      <flow id="car" from="wc" to="ce" begin="0" end="500" period="5"/>
      <personFlow id="walker" begin="0" end="400" period="40" departPos="230"><walk from="wc" to="cw" arrivalPos="20"/></personFlow>
      <flow id="bus" type="bus" line="1" from="wc" to="ce" begin="10" end="400" period="100">
        <stop busStop="wc" duration="10"/><stop busStop="ce" duration="10"/></flow></routes>`,
  });
}
