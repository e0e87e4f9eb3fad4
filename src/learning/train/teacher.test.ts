import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../testing/fixtures.ts';
import { run, teacher } from '../../../testing/toy-training.ts';
import { readFinishedCard } from './model-folder.ts';
import { nextTokenShares } from './sft.ts';

test('the shares of next tokens multiply to the probabilities of whole replies', () => {
  const targets = [
    { tokens: [7, 1, 9], probability: 0.5 },
    { tokens: [7, 1, 0, 9], probability: 0.3 },
    { tokens: [7, 2, 9], probability: 0.2 },
  ];
  for (const { tokens, probability } of targets) {
    const shares = nextTokenShares(targets, tokens);
    const product = tokens.reduce((all, token, place) => all * shares[place]!.get(token)!, 1);
    expect(product).toBeCloseTo(probability);
  }
  expect(Object.fromEntries(nextTokenShares(targets, [7, 2, 9])[1]!)).toEqual({ 1: 0.8, 2: 0.2 });
});

test('SFT learns the decision from a teacher, which is fitted first and kept', async () => {
  const folder = temporaryFolder();
  const settings = { stage: 'sft', sftSteps: 100 } as const;
  const { card, reports } = await run(folder, settings, { teacher });
  const own = await readFinishedCard(join(folder, 'teacher'));
  expect([...new Set(reports.map(({ stage }) => stage))]).toEqual(['fit', 'sft']);
  expect(card.configuration.teacher).toBe(own.runId);
  for (const { results } of [own, card]) {
    expect(results.validation).toMatchObject({ rows: 100, strictFormatRate: 1 });
    expect(results.validation.accuracy).toBeGreaterThan(0.9);
  }

  const later = await run(folder, { ...settings, stage: 'grpo', steps: 1 }, { teacher });
  expect(later.reports.every(({ stage }) => stage === 'grpo')).toBe(true);

  const unfitted = { teacher: { ...teacher, needsFit: false } };
  await expect(run(folder, settings, unfitted)).rejects.toThrow(/holds another run/);
  await run(folder, { stage: 'sft', sftSteps: 1 }, { ...unfitted, overwrite: true });
  expect(existsSync(join(folder, 'teacher'))).toBe(false);
});
