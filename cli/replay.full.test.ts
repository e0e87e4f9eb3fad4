import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { materialize } from '../consumers/materializer.ts';
import type { SignalEvent } from '../schemas/signals.ts';
import { packagePath } from '../src/base/paths.ts';
import { appendEvents } from '../src/log/event-log.ts';
import { findSumo } from '../src/sumo/simulator/installation.ts';
import { launch, refusal, runJson } from '../testing/cli.ts';
import { feedIn } from '../testing/episodes.ts';
import {
  bundledFile,
  collect,
  configuration,
  scenarioWith,
  temporaryFolder,
  worldOf,
} from '../testing/fixtures.ts';

const SHORT = ['--episodes', '1', '--warmup', '60', '--duration', '40', '--horizons', '20'];

const inStore = (store: string) => ({
  run: (...args: string[]) => runJson([...args, '--store', store]),
  refused: (...args: string[]) => refusal([...args, '--store', store]),
  rows: (dataset: string, columns = '*') =>
    runJson([
      'sql',
      `SELECT ${columns} FROM decisions ORDER BY id`,
      '--dataset',
      dataset,
      '--store',
      store,
    ]),
});

describe('a stored dataset', async () => {
  const store = temporaryFolder();
  const scenario = scenarioWith();
  const { run, refused, rows } = inStore(store);
  const generated = await run(
    'generate',
    scenario,
    '--dataset',
    'd',
    ...SHORT,
    '--snapshots',
    'every:3',
  );
  // Replay needs nothing but the store.
  rmSync(scenario, { recursive: true });

  /** Another store, whose dataset was made from this one's events after a change to each. */
  async function altered(change: (event: SignalEvent) => void) {
    const { log } = feedIn(store);
    const ends = new Map((await log.extents('d')).map(({ end }, partition) => [partition, end]));
    const starts = new Map([...ends.keys()].map((partition) => [partition, 0]));
    const records = (await collect(log.read('d', starts, ends))).flat();
    const events = records.map(({ value }) => JSON.parse(value.toString()));
    events.forEach(change);
    const folder = temporaryFolder();
    await appendEvents(feedIn(folder).log, 'd', events);
    await materialize(feedIn(folder));
    return folder;
  }

  test('verifies', async () => {
    expect(await run('verify', 'd')).toMatchObject({ checked: generated.rows, mismatched: 0 });
  });

  test('does not verify where a value was changed, and names it', async () => {
    const folder = await altered((event) => {
      if (event.type === 'dual-outcome' && event.index === 1)
        event.result.outcomes[2]!.waiting += 0.001;
      if (event.type === 'decision-point' && event.index === 3)
        event.decision.links.blocked[5]! += 1;
    });
    const { status, stdout } = await launch(['verify', 'd', '--store', folder, '--json']).done;
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      mismatched: 2,
      mismatches: [
        { id: expect.stringMatching(/1$/), differences: [{ value: 'outcomes[3].waiting' }] },
        { id: expect.stringMatching(/3$/), differences: [{ value: 'links.blocked[6]' }] },
      ],
    });
  });

  test('does not verify where its episode, a state file or a failed row was changed', async () => {
    const blobs: string[] = [];
    const folder = await altered((event) => {
      if (event.type === 'episode-started') event.episode.signals[0]!.greens[0]!.duration += 1;
      if (event.type === 'decision-point' && event.decision.state_file)
        event.decision.state_file = blobs[0] ??= event.decision.state_file;
      if (event.type === 'dual-outcome' && event.index === 1)
        event.result = { outcomes: [], failure: 'it broke', futures: [event.result.outcomes] };
    });
    const { stdout } = await launch(['verify', 'd', '--store', folder, '--json']).done;
    const values = JSON.parse(stdout).mismatches.map(({ differences }) => differences[0].value);
    expect(values.slice(0, 3)).toEqual(['episodes.id', 'len(futures)', 'state_file']);
  });

  test('names the SUMO that made it, and the one that is here', async () => {
    const folder = await altered((event) => {
      if (event.type === 'episode-started') event.episode.sumo_version = '0.9.1';
    });
    const both = new RegExp(`SUMO 0\\.9\\.1.* ${(await findSumo())!.version}`);
    expect(await inStore(folder).refused('verify', 'd')).toMatch(both);
    expect(await inStore(folder).refused('dataset', 'relabel', 'd', '--dataset', 'e')).toMatch(
      both,
    );
    const edited = scenarioWith({ 'a.rou.xml': `${bundledFile('junction.rou.xml')}\n` });
    const { stderr } = await launch([
      'generate',
      edited,
      '--dataset',
      'd',
      ...SHORT,
      '--store',
      folder,
    ]).done;
    expect(stderr).toMatch(both);
    expect(stderr).toMatch(/another a, .*a\.rou\.xml was \w{12}, and is \w{12}\./);
  });

  test('names a stored scenario file that has changed', async () => {
    const copy = temporaryFolder();
    cpSync(store, copy, { recursive: true });
    const blobs = readdirSync(join(copy, 'blobs')).map((hash) => join(copy, 'blobs', hash));
    appendFileSync(
      blobs.find((path) => readFileSync(path, 'utf8').includes('<flow'))!,
      ' ',
    );
    expect(await inStore(copy).refused('verify', 'd', '--sample', '1')).toMatch(
      /a\.rou\.xml has changed: its SHA-256 was \w{64}, and is \w{64}/,
    );
  });

  test('relabels into the rows that generating gives', async () => {
    const labels = ['--horizons', '10,30', '--continuation', 'random', '--snapshots', 'none'];
    await run('dataset', 'relabel', 'd', '--dataset', 'again', ...labels);
    await run('generate', scenarioWith(), '--dataset', 'anew', ...SHORT, ...labels);
    expect(await rows('again')).toEqual(await rows('anew'));
    expect(await rows('again', 'prompt, action')).toEqual(await rows('d', 'prompt, action'));
    expect(await refused('dataset', 'relabel', 'd', '--dataset', 'd')).toMatch(/new name/);
  });

  test('has a state file in one row of three, equal to the one that a replay writes', async () => {
    const stored = await rows('d', 'state_file, sim_time, phase');
    expect(stored.slice(0, 4).map(({ state_file }) => state_file !== null)).toEqual([
      true,
      false,
      false,
      true,
    ]);
    await run('dataset', 'relabel', 'd', '--dataset', 'bare', '--snapshots', 'none');
    const [{ id }] = (await rows('bare', 'id')).slice(3);
    const out = join(temporaryFolder(), 'state ü.xml');
    await run('dataset', 'snapshot', 'bare', id, '--out', out);
    const blob = gunzipSync(readFileSync(join(store, 'blobs', stored[3].state_file)));
    expect(readFileSync(out, 'utf8')).toBe(blob.toString());
    expect(await refused('dataset', 'snapshot', 'bare', id, '--out', out)).toMatch(/--overwrite/);
    expect(await refused('dataset', 'snapshot', 'bare', "x'", '--out', out)).toMatch(
      /is not in bare@0/,
    );

    const { sim_time: time, phase } = stored[3];
    const folder = scenarioWith({
      'lights.xml': '<additional><timedEvent type="SaveTLSStates" dest="shown.xml"/></additional>',
    });
    const options = [
      '-n',
      'a.net.xml',
      '-a',
      'lights.xml',
      '--load-state',
      out,
      '--xml-validation.net',
      'never',
      '--begin',
      `${time}`,
      '--end',
      `${time + 3}`,
      '--fcd-output',
      'vehicles.xml',
    ];
    execFileSync((await findSumo())!.program, options, { cwd: folder, stdio: 'pipe' });
    const written = (name: string) => readFileSync(join(folder, name), 'utf8');
    expect(written('vehicles.xml').match(/<vehicle /g)!.length).toBeGreaterThan(9);
    const { state } = (await worldOf('junction')).signals[0]!.plan.greens[phase]!;
    expect(written('shown.xml').match(/(?<= state=")\w+/g)).toEqual([state, state, state]);
  });
});

test('rows of 0.1.0 and SUMO 1.15 are replayed by that release, beside rows of this one', async () => {
  const store = temporaryFolder();
  cpSync(packagePath('testing', 'releases', '0.1.0', 'greenfork-store'), store, {
    recursive: true,
  });
  const { run } = inStore(store);
  const { rows } = await run('generate', 'junction', '--dataset', 'signals', ...SHORT);
  expect(await run('verify', 'signals', '--sample', '100')).toMatchObject({
    checked: rows,
    mismatched: 0,
  });

  await run('dataset', 'relabel', 'signals', '--dataset', 'longer', '--horizons', '25');
  const releases = 'SELECT DISTINCT sumo_version FROM episodes';
  const named = new Set(['1.15.0', (await findSumo())!.version]);
  const relabelled = await run('sql', releases, '--dataset', 'longer');
  expect(new Set(relabelled.map(({ sumo_version }) => sumo_version))).toEqual(named);

  const [{ id }] = await run('sql', 'SELECT id FROM decisions', '--dataset', 'signals@first');
  const out = join(temporaryFolder(), 'state.xml');
  await run('dataset', 'snapshot', 'signals', id, '--out', out);
  expect(readFileSync(out, 'utf8')).toMatch(/<snapshot [^>]*version="1\.15\.0"/);
});

test('free rules, replicates, sampling and chosen signals verify together', async () => {
  const { run } = inStore(temporaryFolder());
  const flags = ['--rules', 'free', '--replicates', '2', '--sample', '0.5', '--scale', '1.2'];
  const chosen = ['--signals', 'a', 'c'];
  await run('generate', 'corridor', '--dataset', 'd', ...SHORT, ...flags, ...chosen);
  expect(await run('verify', 'd', '--sample', '2')).toMatchObject({ checked: 2, mismatched: 0 });
  expect(await run('dataset', 'validate', 'd')).toMatchObject({ ok: true });
});

test("TraCI's rows verify in all but their outcomes, state files included", async () => {
  const { run } = inStore(temporaryFolder());
  const flags = ['--backend', 'traci', '--snapshots', 'every:1'];
  await run('generate', 'junction', '--dataset', 'd', ...SHORT, ...flags);
  expect(await run('verify', 'd', '--sample', '2')).toMatchObject({
    mismatched: 0,
    approximate: { rows: 2 },
  });
});

test('shared branches give inexact rows, which relabel into exact ones', async () => {
  const { run, rows } = inStore(temporaryFolder());
  await run(
    'generate',
    'corridor',
    '--dataset',
    'd',
    ...SHORT,
    '--share-beyond',
    '50',
    '--green-limits',
    '8..',
  );
  expect(await rows('d', 'exact, share_beyond')).toContainEqual({ exact: false, share_beyond: 50 });
  expect(await run('verify', 'd', '--sample', '2')).toMatchObject({
    mismatched: 0,
    approximate: { rows: 2 },
  });
  await run('dataset', 'relabel', 'd', '--dataset', 'e', '--share-beyond', '0');
  expect(await run('verify', 'e', '--sample', '2')).toMatchObject({
    mismatched: 0,
    approximate: { rows: 0 },
  });
});

test('trips that draw random numbers as they load verify, also where the late ones are left out', async () => {
  const trips = range(900).map(
    (n) =>
      `<trip id="${n}" depart="${5 * n}" from="from_west" to="to_east" departLane="random" arrivalPos="random"/>`,
  );
  const scenario = scenarioWith({
    'a.sumocfg': configuration(''),
    'a.rou.xml': `<routes>${trips.join('')}</routes>`,
  });
  const { run } = inStore(temporaryFolder());
  await run('generate', scenario, '--dataset', 'd', ...SHORT);
  expect(await run('verify', 'd', '--sample', '2')).toMatchObject({ checked: 2, mismatched: 0 });
});
