// Lints, formats or type-checks the Python files. Usage: check-python.js lint|format|typecheck
import { spawnSync } from 'node:child_process';
import { packagePath } from '../src/base/paths.ts';
import { pythonWith } from './python.ts';

const CHECKS: Record<string, string[][] | undefined> = {
  lint: [
    ['ruff', 'check', '--no-cache'],
    ['ruff', 'format', '--no-cache', '--check'],
  ],
  format: [
    ['ruff', 'check', '--no-cache', '--fix-only'],
    ['ruff', 'format', '--no-cache'],
  ],
  typecheck: [['mypy', '--config-file', 'python/pyproject.toml']],
};

const commands = CHECKS[process.argv[2] ?? ''];
if (commands === undefined) throw new Error(`Name one of ${Object.keys(CHECKS).join(', ')}.`);
const python = await pythonWith('package');
for (const command of commands) {
  const { status } = spawnSync(python, ['-m', ...command], {
    cwd: packagePath(),
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
