import { expect, test } from 'vitest';
import { refusal, runJson } from '../testing/cli.ts';
import { temporaryFolder } from '../testing/fixtures.ts';

const SHORT = ['--episodes', '1', '--warmup', '60', '--duration', '30', '--horizons', '10'];

test('rows of districts name their city, replay, and are made once', async () => {
  const cwd = temporaryFolder();
  const generation = ['generate', 'corridor', '--dataset', 'd', ...SHORT];
  const whole = await runJson(generation, { cwd });
  const cut = await runJson([...generation, '--districts'], { cwd });
  const sql = `SELECT scenario, district IS NOT NULL AS cut, count(DISTINCT signal_id)::INT AS signals,
    count(*)::INT AS rows, min(seed)::INT AS seed FROM decisions GROUP BY ALL ORDER BY cut`;
  const [first, second] = await runJson(['sql', sql, '--dataset', 'd'], { cwd });
  expect(first).toMatchObject({ scenario: 'corridor', cut: false, rows: whole.rows });
  expect(second).toEqual({ ...first, cut: true, rows: cut.rows - whole.rows });

  expect(await runJson(['verify', 'd', '--sample', '6'], { cwd })).toMatchObject({ mismatched: 0 });
  expect(await runJson([...generation, '--districts'], { cwd })).toMatchObject({
    version: cut.version,
    episodesRun: 0,
  });
  const longer = await runJson([...generation, '--districts', '--duration', '50'], { cwd });
  expect(longer.doubles).toBe(second.rows);
});

test('grow labels either by districts or the whole network', async () => {
  const growth = ['grow', 'corridor', '--dataset', 'd', '--out', 'm'];
  expect(await refusal([...growth, '--districts', '--whole-network'])).toMatch(/contradict/);
});
