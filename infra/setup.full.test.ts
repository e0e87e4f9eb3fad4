import { dirname } from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { findSumo } from '../src/sumo/simulator/installation.ts';
import { bareMachine, launch, refusal, runJson } from '../testing/cli.ts';
import { scenarioWith, temporaryFolder } from '../testing/fixtures.ts';

const sumo = (await findSumo())!.program;
const generate = (...flags: string[]) => [
  'generate',
  'junction',
  '--dataset',
  'd',
  '--store',
  temporaryFolder(),
  ...flags,
  '--episodes',
  '2',
  '--warmup',
  '30',
  '--duration',
  '20',
  '--horizons',
  '5',
  '--json',
];

/** The notices of a run that must give rows. */
async function noticesOf(args: string[], machine?: ReturnType<typeof bareMachine>) {
  const { status, stdout, stderr } = await launch(args, machine).done;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).rows).toBeGreaterThan(0);
  return stderr.match(/.*approximate.*/g);
}

test('a sumo program alone is enough, with one notice', async () => {
  const machine = bareMachine({ sumo: `exec '${sumo}' "$@"` });
  const { ok, checks } = await runJson(['doctor', '--fix'], machine);
  expect(ok).toBe(true);
  expect(checks).toContainEqual(expect.objectContaining({ name: 'libsumo', present: false }));
  expect(await noticesOf(generate(), machine)).toEqual([
    expect.stringMatching(/TraCI.*without libsumo.*doctor --fix/),
  ]);
  expect(await refusal(generate('--backend', 'fork'), machine)).toMatch(/libsumo.*doctor --fix/);
});

test.for([
  ['no compiler', {}, /No C\+\+ compiler.*doctor --fix/],
  ['a compiler that fails', { 'c++': 'exit 1' }, /could not build.*set CXX/],
] as const)('with %s, TraCI is used unless fork is asked for', async ([, scripts, reason]) => {
  const machine = bareMachine(scripts);
  machine.env.SUMO_HOME = dirname(dirname(sumo));
  expect(await noticesOf(generate(), machine)).toEqual([expect.stringMatching(reason)]);
  expect(await refusal(generate('--backend', 'fork'), machine)).toMatch(reason);
});

test('--backend traci says once that labels are approximate, and evaluates as fork does', async () => {
  expect(await noticesOf(generate('--backend', 'traci'))).toHaveLength(1);
  const evaluate = ['evaluate', scenarioWith(), '--policy', 'greedy', '--seeds', '101'];
  const { stdout, stderr } = await launch([...evaluate, '--backend', 'traci', '--json']).done;
  expect(stderr).not.toContain('approximate');
  expect(JSON.parse(stdout)).toEqual(await runJson([...evaluate, '--backend', 'fork']));
});

test('where its port cannot be closed, TraCI is refused unless the user opens it', async () => {
  const machine = bareMachine({ perl: 'echo no filters here >&2; exit 1' });
  machine.env.SUMO_HOME = dirname(dirname(sumo));
  expect(await refusal(generate(), machine)).toMatch(
    /other hosts.*no filters here.*doctor --fix.*GREENFORK_OPEN_PORT=1/,
  );
  const open = { env: { ...machine.env, GREENFORK_OPEN_PORT: '1' } };
  expect(await noticesOf(generate(), open)).toHaveLength(1);
});

test('the linter refuses an import against the direction, also a dynamic one', async () => {
  const faults = async (filePath: string, code: string) =>
    (
      await new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked }).lintText(code, {
        filePath,
      })
    )[0]!.messages.filter(({ ruleId }) => ruleId === 'import-x/no-restricted-paths');
  expect(await faults('src/store/store.ts', "import '../signals/control/prompt.ts';")).toHaveLength(
    1,
  );
  expect(
    await faults('src/learning/train/task.ts', "await import('../../sumo/scenario/stage.ts');"),
  ).toHaveLength(1);
  expect(await faults('src/learning/train/task.ts', "import '../nn/llama.ts';")).toHaveLength(0);
});
