import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { bareMachine, until } from '../../../testing/cli.ts';
import { bundledFile, scenarioWith, temporaryFolder, worldOf } from '../../../testing/fixtures.ts';
import { findProgram } from '../../base/programs.ts';
import {
  DEFAULT_RELEASE,
  findSumo,
  isOlder,
  sumoEnvironment,
  wheelFolder,
} from './installation.ts';
import { obtainSumo, obtainVersion } from './releases.ts';

const python = findProgram('python3')!;
const real = (await findSumo())!;
const sumoScript = (version: string) => `echo Eclipse SUMO sumo ${version}`;

/** A folder of small wheels, which the real pip is to take for its index. */
function indexWith(...wheels: [name: string, version: string][]) {
  const folder = temporaryFolder();
  for (const [name, version] of wheels) {
    const info = `${name}-${version}.dist-info`;
    const content = name === 'sumo_data' ? `sumo_data/${version}` : 'sumo/bin/sumo';
    const files = {
      [content]: strToU8(`#!/bin/sh\n${sumoScript(version)}\n`),
      [`${info}/METADATA`]: strToU8(`Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`),
      [`${info}/WHEEL`]: strToU8('Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n'),
      [`${info}/RECORD`]: strToU8(''),
    };
    const wheel = zipSync(files, { os: 3, attrs: 0o100755 * 2 ** 16 });
    writeFileSync(join(folder, `${name}-${version}-py3-none-any.whl`), wheel);
  }
  vi.stubEnv('PIP_NO_INDEX', '1');
  vi.stubEnv('PIP_FIND_LINKS', folder);
}

function onMachine(scripts: Record<string, string> = {}) {
  const { env } = bareMachine(scripts);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return join(env.GREENFORK_CACHE, 'sumo');
}

const withPython = { python3: `PATH='${process.env.PATH}' exec '${python}' "$@"` };

function homeWith(script: string) {
  const home = temporaryFolder();
  mkdirSync(join(home, 'bin'));
  writeFileSync(join(home, 'bin', 'sumo'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return home;
}

let notices: string[];
const caller = { notify: (message: string) => void notices.push(message) };
beforeEach(() => void (notices = []));
afterEach(() => void vi.unstubAllEnvs());

describe('the SUMO for new work', () => {
  test('is installed once, with the data of its own release, although the system has one', async () => {
    const cache = onMachine({ ...withPython, sumo: sumoScript('1.15.0') });
    // Debian's package sets this.
    vi.stubEnv('SUMO_HOME', '/usr/share/sumo');
    indexWith(
      ['eclipse_sumo', DEFAULT_RELEASE],
      ['sumo_data', DEFAULT_RELEASE],
      ['sumo_data', '9.0.0'],
    );
    const found = await Promise.all([obtainSumo(caller), obtainSumo(caller)]);
    expect(found.map(({ version }) => version)).toEqual([DEFAULT_RELEASE, DEFAULT_RELEASE]);
    expect(notices).toEqual([expect.stringMatching(/^Installing SUMO/)]);
    expect(readdirSync(cache)).toEqual([DEFAULT_RELEASE]);
    expect(readdirSync(join(cache, DEFAULT_RELEASE, 'sumo_data'))).toEqual([DEFAULT_RELEASE]);
  });

  test("is the system's where no wheel can be fetched, with one notice", async () => {
    const cache = onMachine({ python3: 'echo offline >&2; exit 1', sumo: sumoScript('1.18.0') });
    await obtainSumo(caller);
    expect((await obtainSumo(caller)).version).toBe('1.18.0');
    expect(notices.slice(1)).toEqual([expect.stringMatching(/offline[^]*Using SUMO 1.18.0/)]);
    expect(readdirSync(cache)).toEqual([]);
  });

  test('is the one in SUMO_HOME', async () => {
    onMachine({ sumo: sumoScript(DEFAULT_RELEASE) });
    vi.stubEnv('SUMO_HOME', homeWith(sumoScript('Version v1_20_0+0123-abc')));
    expect((await obtainSumo(caller)).version).toBe('v1_20_0+0123-abc');
    expect(notices).toEqual([]);
  });

  test.for([
    ['is empty', temporaryFolder(), /there is no program/],
    ['is broken', homeWith('echo no libfox >&2; exit 127'), /does not start: no libfox/],
    ['is too old', homeWith(sumoScript('1.9.2')), /is SUMO 1.9.2, and Greenfork needs 1.15.0/],
  ] as const)('is no other when SUMO_HOME %s', async ([, home, reason]) => {
    vi.stubEnv('SUMO_HOME', home);
    await expect(obtainSumo(caller)).rejects.toThrow(reason);
  });

  test('leaves nothing behind when its installation is cancelled', async () => {
    const cache = onMachine({ python3: `: >../../started; exec ${findProgram('sleep')} 600` });
    const stop = new AbortController();
    const installation = obtainSumo({ ...caller, signal: stop.signal });
    await until(() => existsSync(join(cache, '..', 'started')), 'pip runs');
    stop.abort(new Error('enough'));
    await expect(installation).rejects.toThrow('enough');
    expect(readdirSync(cache)).toEqual([]);
  });

  test('is given its own data, and not that of SUMO_HOME', () => {
    vi.stubEnv('SUMO_HOME', '/another');
    const home = homeWith('');
    const program = join(home, 'bin', 'sumo');
    expect(sumoEnvironment(program).SUMO_HOME).toBeUndefined();
    for (const name of ['typemap', 'proj'])
      mkdirSync(join(home, 'data', name), { recursive: true });
    expect(sumoEnvironment(program)).toMatchObject({
      SUMO_HOME: home,
      PROJ_DATA: join(home, 'data', 'proj'),
    });
  });
});

describe('the SUMO that an episode names', () => {
  test('is installed, whatever SUMO_HOME holds', async () => {
    onMachine(withPython);
    vi.stubEnv('SUMO_HOME', homeWith(sumoScript('1.22.0')));
    indexWith(['eclipse_sumo', '1.16.0']);
    expect((await obtainVersion('1.16.0', caller)).program).toContain(wheelFolder('1.16.0'));
  });

  test('is the one that another process has installed meanwhile', async () => {
    const rival = homeWith(sumoScript('1.16.0'));
    const moveIn = `PATH='${process.env.PATH}'; mkdir ../1.16.0 packages packages/sumo; mv '${rival}' ../1.16.0/sumo`;
    const cache = onMachine({ python3: moveIn });
    expect((await obtainVersion('1.16.0', caller)).version).toBe('1.16.0');
    expect(readdirSync(cache)).toEqual(['1.16.0']);
  });

  test.for(['../1.29.0', '1.29.0 --pre', '1.29.*', '1.29', '1.029.0', '1.29.0\n', '1.14.1', ''])(
    'reaches neither pip nor a path if it is %j',
    async (version) => {
      const cache = onMachine(withPython);
      await expect(obtainVersion(version, caller)).rejects.toThrow(/Only releases from 1.15.0/);
      expect(existsSync(cache)).toBe(false);
    },
  );
});

test('versions are ordered by their numbers', () => {
  const ordered = ['0.27', '1.9', '1.15.0', '1.20', 'v1_20_0+0123-abc', '1.29.0', '1.30'];
  for (const [i, one] of ordered.entries())
    for (const [j, other] of ordered.entries()) expect(isOlder(one, other)).toBe(i < j);
});

test('a refusal blames the release only if the network is from a later one', async () => {
  const withFormat = (format: string) =>
    scenarioWith({
      'a.net.xml': bundledFile('junction.net.xml')
        .replace(/<net version="[\d.]+"/, `<net version="${format}"`)
        .replace(/(<junction [^>]*type=")traffic_light/, '$1hologram'),
    });
  await expect(worldOf(withFormat('1.99'))).rejects.toThrow(
    `SUMO 1.99 or later, and is too new for SUMO ${real.version}. Set SUMO_HOME to SUMO 1.99`,
  );
  await expect(worldOf(withFormat('1.9'))).rejects.toThrow('Correct the scenario');
});
