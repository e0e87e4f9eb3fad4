import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OWN_PACKAGE } from '../infra/python.ts';
import { packagePath } from '../src/base/paths.ts';
import { runProgram } from '../src/base/programs.ts';
import { temporaryFolder } from '../testing/fixtures.ts';
import { blocksOf } from '../testing/manual.ts';
import { pythonOf } from '../testing/python.ts';

async function outputOf(args: readonly string[], cwd: string) {
  const env = { ...OWN_PACKAGE, PYTHONDONTWRITEBYTECODE: '' };
  const { ok, stdout, stderr } = await runProgram(await pythonOf('package'), args, { cwd, env });
  expect(ok, stdout + stderr).toBe(true);
  return stdout;
}

test.for(['signals', 'edge', 'versions', 'processes'])('pytest: %s', async (name) => {
  const args = ['-m', 'pytest', '--basetemp', temporaryFolder(), `tests/test_${name}.py`];
  expect(await outputOf(args, packagePath('python'))).toMatch(/= \d+ passed in/);
});

test("the guide's code runs as it is written", async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'guide.py'), blocksOf('docs/guides/python.md', 'python').join('\n'));
  const output = await outputOf(['guide.py'], cwd);
  expect(output).toMatch(/^[1-9]\d* vehicle-seconds lost\n.*\n.*\nmine@0\n/);
  expect(output).toMatch(/\(8, 2, \d+\) \(8, 2\)/);
});
