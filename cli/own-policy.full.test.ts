import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonWith } from '../infra/python.ts';
import { packagePath } from '../src/base/paths.ts';
import { launch, refusal, runJson, until } from '../testing/cli.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { blocksOf, commandsOf } from '../testing/manual.ts';
import { policyWith } from '../testing/own-policies.ts';
import { descendantsOf, processes } from '../testing/processes.ts';
import { needing } from '../testing/python.ts';

const GUIDE = 'docs/guides/own-policy.md';
const briefly = (policy: string) => [
  'evaluate',
  'junction',
  '--seeds',
  '101',
  '--end',
  '30',
  '--policy',
  policy,
];

test('the guide runs as it is written', async () => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath(), join(cwd, 'node_modules', 'greenfork'));
  // Each block's first line names its file.
  for (const code of ['js', 'ts', 'python'].flatMap((language) => blocksOf(GUIDE, language)))
    writeFileSync(join(cwd, /^\S+ (\S+)/.exec(code)![1]!), code);
  writeFileSync(join(cwd, 'weights.json'), '[1, -1]');

  const outputs = [];
  for (const args of commandsOf(GUIDE)) outputs.push(await runJson(args, { cwd }));
  expect(outputs).toMatchObject([
    [{ policy: 'fixed' }, { policy: 'queue.js', unsafe: [] }],
    { dataset: 'mine' },
    [{ policy: 'greedy' }, { policy: 'queue.js', rows: outputs[1].rows }],
    { dataset: 'patient' },
    { checked: 2, mismatched: 0 },
  ]);
  expect(outputs[0][1].delay).toBeLessThan(outputs[0][0].delay);
  expect(await runJson(briefly('weighted.ts'), { cwd })).toMatchObject([{ policy: 'weighted.ts' }]);
  const compared = execFileSync(process.execPath, ['compare.mjs'], { cwd, timeout: 200_000 });
  expect(String(compared)).toMatch(/^fixed [\d.]+\nhold-15 [\d.]+\nhold-30 [\d.]+\n$/);
});

test("NumPy's text is an answer, and its number is told how to become one", async () => {
  const env = { GREENFORK_PYTHON: await needing(() => pythonWith('data')) };
  const policy = policyWith({
    'p.py': `import numpy
def decide(situation):
    print("asked at", situation.time)
    return numpy.array(situation.actions)[:1] if situation.time < 15 else numpy.argmax([0, 1])`,
  });
  expect(await refusal([...briefly(policy), '--json'], { env })).toMatch(
    /p\.py: asked at 10\n[^]*error: junction: At signal centre, time 15 s .*return actions\[1\]/,
  );
});

test.for(['SIGINT', 'SIGKILL'] as const)('%s ends a policy that loops for ever', async (signal) => {
  const policy = policyWith({
    'p.js': `import { writeSync } from 'node:fs';
      export default () => { writeSync(1, 'looping\\n'); for (;;); };`,
  });
  const command = launch(briefly(policy));
  await until(() => command.stderr().includes('looping'), 'the policy loops');
  const started = descendantsOf(command.pid).map(({ pid }) => pid);
  process.kill(-command.pid, signal);
  expect((await command.done).stdout).toBe('');
  await until(() => !processes().some(({ pid }) => started.includes(pid)), 'all have ended');
});
