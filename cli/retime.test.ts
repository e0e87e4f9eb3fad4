import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { retime } from '../library/index.ts';
import { programsIn } from '../src/sumo/scenario/programs.ts';
import { parseXml } from '../src/sumo/scenario/xml.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import {
  bundledFile,
  configuration,
  junctionProgram,
  scenarioAdding,
  scenarioWith,
} from '../testing/fixtures.ts';
import { plainMeasures } from '../testing/plain-sumo.ts';

const programsOf = (path: string) => programsIn(parseXml(readFileSync(path)).children);

test('a stopped search goes on, and its plan does in plain SUMO what it was found to do', async () => {
  const cwd = scenarioWith({
    'a.sumocfg': configuration('<end value="900"/>'),
    'a.net.xml': bundledFile('corridor.net.xml'),
    'a.rou.xml': bundledFile('corridor.rou.xml'),
  });
  const store = join(cwd, 'greenfork-store');
  const stopping = new AbortController();
  const stopped = retime({
    scenarios: cwd,
    out: join(cwd, 'plan.add.xml'),
    runs: 30,
    store,
    signal: stopping.signal,
    onProgress(event) {
      if (event.type === 'progress' && event.stage === 'retime' && event.share > 0.6)
        stopping.abort();
    },
  });
  await expect(stopped).rejects.toThrow(/abort/);
  expect(existsSync(join(cwd, 'plan.add.xml'))).toBe(false);
  const storedRuns = () => runJson(['sql', 'FROM runs', '--dataset', '_retimings'], { cwd });
  const early = await storedRuns();

  const command = ['retime', 'a.sumocfg', '--out', 'plan.add.xml', '--runs', '30'];
  const result = await runJson(command, { cwd });
  const all = await storedRuns();
  expect(all).toEqual(expect.arrayContaining(early));
  expect(all.length).toSatisfy((count: number) => early.length < count && count <= 30);
  expect(Math.min(...all.map(({ seed }) => seed))).toBeGreaterThan(1099);
  expect(result.after).toBeLessThan(0.9 * result.before);

  const own = programsOf(join(cwd, 'a.net.xml'));
  const found = programsOf(join(cwd, 'plan.add.xml'));
  const kept = ({ signalId, phases }) => [
    signalId,
    phases.map(({ state, duration }) => (/G/.test(state) && !/y/.test(state) ? state : duration)),
  ];
  expect(found.map(kept)).toEqual(own.map(kept));
  const cycles = result.signals.map(({ cycle }) => cycle);
  expect([1, 2]).toContain(Math.max(...cycles) / Math.min(...cycles));
  const sheet = parse(readFileSync(join(cwd, 'plan.csv')), { columns: true });
  const durations = (programs) =>
    programs.flatMap(({ phases }) => phases.map((one) => one.duration));
  expect(sheet.map((row) => Number(row.duration))).toEqual(durations(found));
  expect(sheet.map((row) => Number(row.duration_before))).toEqual(durations(own));

  const judge = ['evaluate', 'a.sumocfg', '--policy', 'plan.add.xml', '--seeds', '1000-1002'];
  const runs = await runJson([...judge, '--store', 'other'], { cwd });
  expect(runs[0]).toMatchObject({ ...plainMeasures(cwd, 1000, '-a', 'plan.add.xml'), unsafe: [] });
  expect(runs.reduce((total, { delay }) => total + delay / 3, 0)).toBeCloseTo(result.after, 9);

  // Other workers, and its own files in the way, change nothing.
  expect(await runJson([...command, '--workers', '1'], { cwd })).toEqual(result);
});

test("where nothing is better, the plan is the scenario's own, under a name that is free", async () => {
  const own = junctionProgram(
    ['GGr 5 minDur="5" maxDur="600"', 'yyr 3', 'rrG 1 minDur="1" maxDur="1"', 'rry 1'],
    'type="actuated"',
  ).replace('odd', 'retimed');
  const routes =
    '<routes><flow id="f" from="from_west" to="to_east" end="500" period="2"/></routes>';
  const cwd = scenarioAdding(own, '', { 'a.rou.xml': routes });
  const command = [
    'retime',
    '.',
    '--out',
    'p.xml',
    '--runs',
    '5',
    '--green-limits',
    'centre:0=..600',
  ];
  const { stdout, stderr } = await launch([...command, '--max-red', '20'], { cwd }).done;
  expect(stderr).toContain('The best plan within the limits lost');
  expect(stdout).toContain("No plan of 5 runs beat the scenario's own programs");
  expect(programsOf(join(cwd, 'p.xml'))).toMatchObject([
    { programId: 'retimed-2', type: 'actuated' },
  ]);
  expect(await refusal(['retime', '.', '--out', 'p.add.xml'], { cwd })).toMatch(
    /p.csv is the timing sheet of p.xml/,
  );
  const { delay } = plainMeasures(cwd, 1);
  const [run] = await runJson(['evaluate', '.', '--policy', 'p.xml', '--seeds', '1'], { cwd });
  expect(run.delay).toEqual(delay);
});

test('where nothing is better, a timetable goes on switching the programs', async () => {
  const timetable = `<WAUT id="w" refTime="0" startProg="0"><wautSwitch time="30" to="odd"/></WAUT>
    <wautJunction wautID="w" junctionID="centre"/>`;
  const cwd = scenarioAdding(junctionProgram(['Ggr 30', 'yyr 3', 'rrG 15', 'rry 3']) + timetable);
  const command = ['retime', '.', '--out', 'p.xml', '--runs', '5', '--green-limits', '80..90'];
  const { stderr } = await launch(command, { cwd }).done;
  expect(stderr).toMatch(/least greens of centre[^]*--max-red[^]*outside the limits/);
  const own = plainMeasures(cwd, 1);
  expect(plainMeasures(cwd, 1, '-a', 'a.add.xml,p.xml').throughput).toBe(own.throughput);
  const runs = await runJson(['evaluate', '.', '--policy', 'p.xml', '--seeds', '1'], { cwd });
  expect(runs).toMatchObject([own]);
});

describe('a plan as a policy', () => {
  const cwd = scenarioWith();
  const write = (name: string, elements: string) =>
    writeFileSync(join(cwd, name), `<additional>${elements}</additional>`);
  const PHASES = ['Ggr 20', 'yyr 3', 'rrG 10', 'rry 3'];

  test('may shift an offset, or keep the name of the program that it replaces', async () => {
    write('offset.add.xml', '<tlLogic id="centre" programID="0" offset="17"/>');
    write('new.add.xml', junctionProgram(PHASES));
    write('edited.add.xml', junctionProgram(PHASES).replace('odd', '0'));
    const plans = ['offset.add.xml', 'new.add.xml', 'edited.add.xml'];
    const runs = await runJson(['evaluate', '.', '--seeds', '3', '--policy', ...plans], { cwd });
    const expected = [0, 1, 1].map((plan) => plainMeasures(cwd, 3, '-a', plans[plan]!));
    expect(runs).toMatchObject(expected);
    expect(runs[0]).not.toMatchObject(plainMeasures(cwd, 3));
  });

  test('runs although a loaded state names the old program', async () => {
    const saved = scenarioWith();
    plainMeasures(saved, 1, '--save-state.times', '50', '--save-state.files', 'state.xml');
    const options = '<begin value="50"/><end value="300"/><load-state value="state.xml"/>';
    writeFileSync(join(saved, 'a.sumocfg'), configuration(options));
    const plan = join(saved, 'red.add.xml');
    writeFileSync(plan, `<additional>${junctionProgram(['rrr 900'])}</additional>`);
    const command = ['evaluate', '.', '--policy', 'fixed', plan, '--seeds', '1'];
    const [own, red] = await runJson(command, { cwd: saved });
    expect(red.throughput).toBeLessThan(own.throughput / 4);
  });

  test.for([
    ['absent.add.xml', undefined, /There is no file absent.add.xml/],
    ['none.add.xml', '<vType id="car"/>', /holds no <tlLogic>/],
    ['torn.add.xml', '<tlLogic', /torn.add.xml cannot be read/],
    ['other.add.xml', junctionProgram(PHASES).replace('centre', 'J9'), /with other.add.xml[^]*J9/],
  ] as const)('is refused as %s', async ([name, elements, message]) => {
    if (elements) write(name, elements);
    expect(await refusal(['evaluate', '.', '--policy', 'fixed', name], { cwd })).toMatch(message);
  });
});

test.for([
  [['--out', 'a.net.xml', '--overwrite'], /is one of the files of a/],
  [['--out', 'notes.add.xml'], /notes.csv exists/],
  [['--out', 'plan.txt'], /a plan is XML/],
  [['--out', 'plan.xml', '--runs', '2'], /--runs must be/],
] as const)('retime refuses case %# before any run', async ([args, message]) => {
  const cwd = scenarioWith({ 'notes.csv': 'mine' });
  expect(await refusal(['retime', '.', ...args], { cwd })).toMatch(message);
  expect(existsSync(join(cwd, 'greenfork-store', 'log'))).toBe(false);
});
