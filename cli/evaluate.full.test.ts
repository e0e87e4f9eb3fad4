import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../src/base/programs.ts';
import { refusal, runJson } from '../testing/cli.ts';
import { configuration, scenarioWith, temporaryFolder } from '../testing/fixtures.ts';

const cwd = temporaryFolder();

describe.runIf(findProgram('Xvfb'))('sumo-gui', () => {
  test('shows the very run that is measured', async () => {
    const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    onTestFinished(() => void screen.kill());
    const env = { DISPLAY: `:${String(await once(screen.stdout, 'data')).trim()}` };
    const short = scenarioWith({ 'a.sumocfg': configuration('<end value="50"/>') });
    const args = ['evaluate', short, '--policy', 'greedy', '--seeds', '1000'];
    const unseen = await runJson(args, { cwd });
    expect(await runJson([...args, '--gui'], { cwd, env })).toEqual(unseen);
    expect(await refusal([...args, '--gui'], { cwd, env: { DISPLAY: ':none' } })).toMatch(
      /could not open its window/,
    );
  });
});
