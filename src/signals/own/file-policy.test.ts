import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { until } from '../../../testing/cli.ts';
import { policyWith } from '../../../testing/own-policies.ts';
import { descendantsOf, processes } from '../../../testing/processes.ts';
import { car, planWith, trafficOf } from '../../../testing/traffic.ts';
import { sha256 } from '../../base/hash.ts';
import { cycleRules } from '../control/cycle-rules.ts';
import { featuresOf } from '../control/features.ts';
import { observe } from '../control/observation.ts';
import { publicSituation } from '../control/public-situation.ts';
import { loadPolicyFile, policyFileNamed } from './file-policy.ts';
import { loadStoredPolicy } from './stored-policy.ts';

const controller = cycleRules.start(planWith('GGrr', 'yyrr', 'rrGG', 'rryy'), 0);

function situationAt(time: number) {
  const traffic = trafficOf([car(0, 30.5, false), car(2, 1, true)]);
  return { observation: observe(controller, traffic, time * 1000), time, seed: 7 };
}

const printed: string[] = [];
const caller = {
  notify: (line: string) => printed.push(line),
  signal: new AbortController().signal,
};

async function load(path: string) {
  const policy = await loadPolicyFile(policyFileNamed(path)!, caller);
  onTestFinished(policy.close!);
  return policy;
}

const answerOf = async (path: string) => (await (await load(path)).decide(situationAt(20))).action;

afterEach(() => {
  printed.length = 0;
  vi.unstubAllEnvs();
});

test.for<[string, Record<string, string | Uint8Array>]>([
  [
    'CommonJS in a package of modules',
    {
      'p.js': `const { join } = require('node:path');
        const word = require('./word');
        module.exports = () => word + require('fs').readFileSync(join(__dirname, 'end'), 'utf8');`,
      'word.js': `module.exports = 'swi';`,
      end: 'tch',
      'package.json': '{"type": "module"}',
    },
  ],
  [
    'a module in a CommonJS package, with await, installed packages and its own require',
    {
      'p.js': `import { createRequire } from 'node:module';
        import start from 'start';
        const require = createRequire(import.meta.url);
        const end = await Promise.resolve(require('end'));
        export async function decide() { return start + end; }`,
      'package.json': '{"type": "commonjs"}',
      'node_modules/start/package.json': '{"type": "module", "exports": "./main.js"}',
      'node_modules/start/main.js': `export default 'swi';`,
      'node_modules/end/index.js': `module.exports = 'tch';`,
    },
  ],
  [
    'TypeScript in UTF-16, with an enum, a neighbour and an object',
    {
      'my policy $(x).ts': Buffer.from(
        `\ufeffimport { type Situation } from 'greenfork';\r
        import { Place } from './lib/places.js';\r
        export default { place: Place.Second, decide(s: Situation) { return s.actions[this.place]; } };`,
        'utf16le',
      ),
      'lib/places.ts': 'export enum Place { First, Second }',
    },
  ],
  [
    'Python in UTF-16 that is async, has a dataclass, and is also a script',
    {
      'p.py': Buffer.from(
        `\ufefffrom __future__ import annotations\r
import asyncio, dataclasses\r
@dataclasses.dataclass\r
class Choice:\r
    index: int\r
async def decide(situation):\r
    await asyncio.sleep(0)\r
    return situation["actions"][Choice(1).index]\r
if __name__ == "__main__":\r
    raise SystemExit(1)`,
        'utf16le',
      ),
    },
  ],
  [
    'JavaScript that does without an optional package',
    { 'p.js': `export default () => import('absent').then(() => 'extend', () => 'switch');` },
  ],
  ...['queue.py', 'json.py', 'v1.2.py'].map((name): [string, Record<string, string>] => [
    `${name}, with the standard library and a memory of its own class`,
    {
      [name]: `import json, queue
class Memory:
    action = json.loads('"switch"')
INITIAL_MEMORY = Memory()
def decide(situation):
    return queue.Queue() and situation.memory.action`,
    },
  ]),
])('it runs %s', async ([, files]) => {
  expect(await answerOf(policyWith(files))).toBe('switch');
});

test('each language is given the same data, with the features of the compact network', async () => {
  const path = policyWith({
    'p.js': `import { writeFileSync } from 'node:fs';
      export default (s) => (writeFileSync(import.meta.filename + '.json', JSON.stringify(s)), 'extend');`,
    // It neither flushes nor closes its file.
    'p.py': `import json
log = open(__file__ + ".json", "w")
def decide(situation):
    json.dump(situation, log)
    return "extend"`,
  });
  const situation = situationAt(20);
  for (const file of [path, path.replace(/js$/, 'py')]) {
    const policy = await load(file);
    await policy.decide(situation);
    await policy.close!();
    const given = JSON.parse(readFileSync(`${file}.json`, 'utf8'));
    expect(given).toEqual(publicSituation(situation));
    expect(given).toMatchObject({ signal: 's', time: 20, seed: 7, actions: ['extend', 'switch'] });
    expect(given.features.flat()).toEqual([...featuresOf(situation.observation)]);
  }
});

describe('a failure names the file and the situation', () => {
  const js = (body: string) => ({ 'p.js': `export default async (s) => {\n${body}\n};` });
  const py = (body: string) => ({ 'p.py': `import os, sys\ndef decide(s):\n    ${body}` });

  test.for<[string, Record<string, string>, RegExp]>([
    ['an exception', js('return s.nothing.more;'), /threw TypeError: .*'more'.*p\.js:2\)$/],
    [
      'an exception in a file with brackets in its name',
      { 'my p (1).js': 'export default (s) => s.nothing.more;' },
      /\(\/.*\/my p \(1\)\.js:1\)$/,
    ],
    ['a class in place of a function', { 'p.js': 'export default class {}' }, /without 'new'$/],
    ['an exit', js('process.exit(0);'), /ended its process .*exit status 0/],
    ['no answer', js(''), /answered undefined, which is not among .*: extend, switch\./],
    ['a Python exception', py('return s["queue"]'), /raised KeyError: 'queue' .*p\.py:3\)$/],
    ['a Python exit', py('sys.exit(3)'), /called sys\.exit\(3\)/],
    ['a crash', py('os.kill(os.getpid(), 9)'), /ended its process .*SIGKILL/],
    ['an action of other rules', py('return "phase-1"'), /answered "phase-1", which is not/],
    ['an index', py('return 1'), /answered 1, .* return actions\[1\]/],
    ['a write to the channel', py('os.write(3, b"oops\\n")'), /wrote to descriptor 3/],
  ])('after %s', async ([, files, fault]) => {
    const path = policyWith(files);
    const error = await answerOf(path).catch((thrown) => thrown);
    expect(error.code).toBe('bad-policy');
    expect(error.message).toContain(`At signal s, time 20 s (seed 7, green 0 for 20 s), ${path} `);
    expect(error.message).toMatch(fault);
  });

  test('after a hang, and what it has started ends too', async () => {
    const path = policyWith({
      'p.py': `import subprocess, time
print(subprocess.Popen(["sleep", "300"]).pid)
def decide(situation):
    while True: time.sleep(0.01)`,
    });
    // Loading may take four times as long, and must not be what times out.
    vi.stubEnv('GREENFORK_POLICY_SECONDS', '3');
    const policy = await load(path);
    const answers = [policy.decide(situationAt(20)), policy.decide(situationAt(25))];
    const [first] = await Promise.allSettled(answers);
    expect(String((first as PromiseRejectedResult).reason)).toMatch(/20 s.*no answer within 3 s/);
    const started = Number(printed[0]!.split(': ')[1]);
    expect(started).toBeGreaterThan(0);
    await until(() => !processes().some(({ pid }) => pid === started), 'its child has ended');
    expect(descendantsOf(process.pid)).toEqual([]);
  });
});

test.for<[Record<string, string>, RegExp]>([
  [{ 'p.ts': '\nexport default (: number' }, /p\.ts does not compile: .*p\.ts:2\)/],
  [{ 'p.js': 'export const choose = () => "extend";' }, /no function as its default export/],
  [
    { 'p.js': 'import "absent"; export default () => "";' },
    /package 'absent'. Install it .*p\.js:1\)/,
  ],
  [{ 'p.py': 'def decide(:' }, /p\.py does not compile: .*p\.py:1\)/],
  [{ 'p.py': 'choose = print' }, /has no function decide/],
  [{ 'p.py': 'import absent' }, /No module named 'absent'.*GREENFORK_PYTHON/],
  [{ 'p.py': 'FILES = ["gone"]\ndecide = print' }, /lists .*gone among its files, and there is no/],
])('a file that cannot be used is refused: %j', async ([files, fault]) => {
  await expect(load(policyWith(files))).rejects.toThrow(fault);
  expect(descendantsOf(process.pid)).toEqual([]);
});

test('a missing file or Python is named', async () => {
  await expect(load('nowhere.py')).rejects.toThrow('There is no policy file nowhere.py.');
  vi.stubEnv('GREENFORK_PYTHON', '/no/python');
  await expect(load(policyWith({ 'p.py': '' }))).rejects.toThrow(/no program \/no\/python/);
});

test('nothing that it prints, even from native code, is taken for an answer', async () => {
  const path = policyWith({
    'p.py': `import os, sys
def decide(situation):
    os.write(1, b'{"action": "extend"}\\n\\x1b[2Jcleared\\n' + b"x" * 300_000)
    os.system("echo from a shell >&2; echo stray 2>/dev/null >&3")
    sys.stdin.read()
    return "switch"`,
  });
  const policy = await load(path);
  expect(await policy.decide(situationAt(20))).toEqual({ action: 'switch' });
  await policy.close!();
  const lines = printed.map((line) => line.slice(`${path}: `.length));
  expect(lines).toEqual(
    expect.arrayContaining(['{"action": "extend"}', 'cleared', 'from a shell', 'x'.repeat(2000)]),
  );
});

describe('the id', () => {
  const idOf = async (files: Record<string, string>) => (await load(policyWith(files))).id;

  test.for<[string, Record<string, string>]>([
    [
      'JavaScript',
      {
        'p.js': `import { readFileSync } from 'node:fs';
          readFileSync(new URL('weights', import.meta.url));
          export default async () => (await import('./later.js')).action;`,
        'later.js': 'export const action = "extend";',
        weights: '1',
      },
    ],
    [
      'Python',
      {
        'p.py': `import importlib, pathlib
importlib.import_module("named")
pathlib.Path(__file__).with_name("weights").read_bytes()
FILES = ["native"]
def decide(situation):
    from tools import later`,
        'named.py': '',
        'tools/later.py': 'from . import deeper',
        'tools/deeper.py': '',
        weights: '1',
        'native/model.onnx': '1',
      },
    ],
  ])('of %s changes with each of its files, and not with their place', async ([, files]) => {
    const [[name, code], ...others] = Object.entries(files) as [[string, string]];
    const id = await idOf(files);
    const renamed = { [`other-${name}`]: code, ...Object.fromEntries(others), 'notes.txt': '' };
    expect(await idOf(renamed)).toBe(id);
    for (const [file, content] of Object.entries(files))
      expect(await idOf({ ...files, [file]: `${content}\n` }), file).not.toBe(id);
  });

  test('changes with its version, and not with a log that it keeps', async () => {
    const path = policyWith({
      'p.py': `import os
VERSION = os.environ.get("LIMIT")
open(__file__ + ".log", "a").write("loaded")
open(__file__ + ".log").read()
decide = print`,
    });
    const { id } = await load(path);
    expect((await load(path)).id).toBe(id);
    vi.stubEnv('LIMIT', '3');
    expect((await load(path)).id).not.toBe(id);
  });

  test('cannot cover a file that is read only later, and a warning says so', async () => {
    const path = policyWith({
      'p.py': 'def decide(situation):\n    return open(__file__ + ".txt").read()',
      'p.py.txt': 'switch',
    });
    expect(await answerOf(path)).toBe('switch');
    expect(printed).toEqual([expect.stringMatching(/reads .*p\.py\.txt only when .* FILES/)]);
  });

  test('is checked when the policy starts again, and when its files are stored', async () => {
    const path = policyWith({ 'p.py': 'decide = lambda situation: "extend"' });
    const policy = await load(path);
    await policy.close!();
    writeFileSync(path, 'decide = lambda situation: "switch"');
    await expect(policy.decide(situationAt(20))).rejects.toThrow(/changed while it was in use/);
    expect(policy.blobs).toThrow(/changed while it was in use/);
  });
});

describe('a stored copy', () => {
  async function loadCopy(blobs: readonly Uint8Array[]) {
    const fetch = async (hash: string) => Buffer.from(blobs.find((blob) => sha256(blob) === hash)!);
    const copy = await loadStoredPolicy(`code:${sha256(blobs[0]!)}`, fetch, caller);
    onTestFinished(copy.close!);
    return copy;
  }

  test('runs with the files above its folder, and those that import it', async () => {
    const { id, blobs } = await load(
      policyWith({
        'a/p.ts': `import { last } from '../last.ts'; export const index = 1; export default last;`,
        'last.ts': `import { index } from './a/p.ts'; export const last = (s) => s.actions[index];`,
      }),
    );
    const copy = await loadCopy(blobs!());
    expect([copy.id, await copy.decide(situationAt(20))]).toEqual([id, { action: 'switch' }]);
  });

  test('lacks a file that was read but not listed, which may be a secret', async () => {
    const path = policyWith({
      'p.py': 'key = open(__file__ + ".env").read()\ndecide = print',
      'p.py.env': 'hunter2',
    });
    const blobs = (await load(path)).blobs!();
    expect(blobs.join()).not.toContain('hunter2');
    await expect(loadCopy(blobs)).rejects.toThrow(/read p\.py\.env without listing it/);
  });

  test('is refused if a path is absolute, or leaves its folder', async () => {
    const code = Buffer.from('decide = print');
    for (const name of [join(dirname(policyWith({ a: '' })), 'b'), 'a/../../b']) {
      const files = { '.': sha256(code), [name]: sha256(code) };
      const index = { format: 1, language: 'py', version: null, folder: '', files, read: {} };
      const copy = loadCopy([Buffer.from(JSON.stringify(index)), code]);
      await expect(copy).rejects.toThrow(/has a path that is not allowed/);
    }
  });
});
