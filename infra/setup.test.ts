import { expect, test } from 'vitest';
import { bareMachine, launch, refusal, runJson } from '../testing/cli.ts';

test('doctor finds everything after set-up', async () => {
  const { ok, checks } = await runJson(['doctor']);
  expect(ok).toBe(true);
  const needed = checks.filter(({ name }: { name: string }) => !['Java', 'Kafka'].includes(name));
  expect(needed.filter(({ present }: { present: boolean }) => !present)).toEqual([]);
});

test('doctor says what each missing part would add', async () => {
  const { status, stdout } = await launch(['doctor'], bareMachine()).done;
  expect(status).toBe(1);
  expect(stdout).toMatch(/missing SUMO .*\n +It would add: /);
  expect(stdout).toMatch(/missing C\+\+ compiler/);
  expect(stdout).toMatch(/ok +DuckDB/);
});

test.runIf(process.platform === 'linux')(
  'where set-up cannot install, it prints the command for this system',
  async () => {
    const machine = bareMachine({
      dnf: 'exit 1',
      python3: 'echo "No module named pip" >&2; exit 1',
    });
    expect(await refusal(['demo'], machine)).toMatch(
      /has no pip[^]*sudo dnf install -y gcc-c\+\+ python3-pip/,
    );
    expect(await refusal(['evaluate', 'junction', '--policy', 'fixed'], machine)).toMatch(
      /has no pip[^]*No other SUMO was found.*doctor --fix/,
    );
  },
);

test('doctor names a SUMO_HOME that does not work', async () => {
  const { status, stdout } = await launch(['doctor'], { env: { SUMO_HOME: '/nowhere' } }).done;
  expect(status).toBe(1);
  expect(stdout).toMatch(/missing SUMO +SUMO_HOME is \/nowhere, but there is no program/);
});
