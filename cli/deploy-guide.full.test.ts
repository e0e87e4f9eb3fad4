import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { pythonWith } from '../infra/python.ts';
import { packagePath } from '../src/base/paths.ts';
import { sumoEnvironment } from '../src/sumo/simulator/installation.ts';
import * as traci from '../src/sumo/simulator/traci/commands.ts';
import { launch, until } from '../testing/cli.ts';
import { configuration, scenarioWith, sumoProgram, temporaryFolder } from '../testing/fixtures.ts';
import { blocksOf } from '../testing/manual.ts';
import { needing } from '../testing/python.ts';
import { clientOf, freePort, startSumo } from '../testing/users-sumo.ts';

const GUIDE = 'docs/guides/deploy.md';

/** Runs a script in a process group of its own, which ends with the test. Gives what it has printed so far. */
async function inShell(script: string, cwd: string, env: NodeJS.ProcessEnv) {
  const shell = spawn('bash', ['-e', '-c', script], { cwd, env, detached: true });
  onTestFinished(() => void attempt(() => process.kill(-shell.pid!, 'SIGKILL')));
  let printed = '';
  for (const output of [shell.stdout, shell.stderr]) output.on('data', (more) => (printed += more));
  const [status] = await once(shell, 'exit');
  expect(status, printed).toBe(0);
  return () => printed;
}

test('the guide to deployment runs as it is written', async () => {
  const python = await needing(() => pythonWith('data'));
  const cwd = scenarioWith({ 'city.sumocfg': configuration('<end value="200"/>') });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath(), join(cwd, 'node_modules', 'greenfork'));
  const bin = temporaryFolder();
  const main = packagePath('dist', 'cli', 'main.js');
  writeFileSync(join(bin, 'npx'), `#!/bin/sh\nshift\nexec "${process.execPath}" "${main}" "$@"\n`, {
    mode: 0o755,
  });
  const sumo = sumoProgram('sumo');
  const env = {
    ...sumoEnvironment(sumo),
    PATH: [bin, dirname(python), dirname(sumo), process.env.PATH].join(':'),
    PYTHONPATH: join(dirname(dirname(sumo)), 'tools'),
    no_proxy: '127.0.0.1',
  };
  const [code = ''] = blocksOf(GUIDE, 'ts');
  writeFileSync(join(cwd, 'ask.mjs'), code);
  const outputs: (() => string)[] = [];
  for (const block of [...blocksOf(GUIDE, 'sh'), `"${process.execPath}" ask.mjs`]) {
    const port = String(await freePort());
    const withPort = (text: string) => text.replace(/\b(8813|8000)\b/g, port);
    for (const script of blocksOf(GUIDE, 'python'))
      writeFileSync(join(cwd, /^# (\S+)/.exec(script)![1]!), withPort(script));
    outputs.push(await inShell(withPort(block), cwd, env));
  }
  const expected = [
    /when the scenario was over/,
    /(?=[^]*to 120 s, when SUMO's other clients had left)(?=[^]*\d+ vehicles are on the road)/,
    /"scores":\{"extend":/,
    /"scores":\{"extend":/,
    /onnxruntime scores \[/,
    /^(extend|switch) \{ extend: /,
  ];
  expect(outputs).toHaveLength(expected.length);
  for (const [block, pattern] of expected.entries())
    await expect.poll(outputs[block]!, { timeout: 60_000 }).toMatch(pattern);
  const delayIn = (pattern: RegExp) => Number(pattern.exec(outputs[0]!())![1]);
  const gap = delayIn(/the delay was ([\d.]+) s/) - delayIn(/^(?:city +)?pretrained +([\d.]+)/m);
  expect(Math.abs(gap)).toBeLessThan(0.06);
});

test("Ctrl-C waits for the other client's steps, gives the signal back, and leaves SUMO running", async () => {
  const cwd = scenarioWith({
    'own.py': 'def decide(situation):\n    print("asked")\n    return "switch"\n',
  });
  const { port, ended } = await startSumo(cwd, { flags: '--num-clients 2' });
  const control = launch(['control', 'own.py', '--port', String(port), '--timeout', '100'], {
    cwd,
  });
  const client = await clientOf(port);
  const step = async (count: number) => {
    for (let taken = 0; taken < count; taken++) await client.send([traci.sharedStep]);
  };
  // The first green ends at 5 s, so this is in its yellow.
  await step(6);
  process.kill(control.pid, 'SIGINT');
  await until(() => control.stderr().includes('Stopping.'), 'it stops');
  await step(60);
  await client.leave();
  expect(await control.done).toMatchObject({
    status: 130,
    stderr: expect.stringContaining('own.py: asked'),
  });
  const { status, lights, lastPrograms } = await ended();
  expect([status, lastPrograms]).toEqual([0, { centre: '0' }]);
  expect(
    lights
      .get('centre')!
      .slice(0, 5)
      .map(({ time }) => time),
  ).toEqual([0, 5, 8, 9, 21]);
});
