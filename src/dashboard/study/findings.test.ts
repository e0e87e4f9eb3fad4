import { expect, test } from 'vitest';
import type { Study } from '../../../schemas/studies.ts';
import { mean } from '../../base/collections.ts';
import { estimateOf } from '../../base/statistics.ts';
import { findingsOf } from './findings.ts';

/** Hours lost with each seed. Cars lose theirs at the first signal, and buses at the second. */
interface Losses {
  cars: number[];
  buses?: number[];
  locks?: { signal: string }[];
}

/** Just what the findings read of a study. */
function studyOf(byPolicy: Record<string, Losses>): Study {
  const all = Object.entries(byPolicy).map(([policy, { cars, buses, locks = [] }]) => {
    const inBuses = buses ?? cars.map(() => 0);
    const total = cars.map((hours, seed) => hours + inBuses[seed]!);
    return { policy, locks, cars, buses: inBuses, all: total, onFoot: cars.map(() => 0) };
  });
  const baseline = all[0]!;
  type Mode = 'all' | 'cars' | 'buses' | 'onFoot';
  const byMode = (make: (mode: Mode) => unknown) =>
    Object.fromEntries((['all', 'cars', 'buses', 'onFoot'] as const).map((m) => [m, make(m)]));
  const saved = (own: typeof baseline, mode: Mode) =>
    estimateOf(own[mode].map((hours, seed) => baseline[mode][seed]! - hours));
  const signals = (['cars', 'buses'] as const).map((mode) => {
    const results = all.map((own) => ({
      delay: 2 * mean(own[mode]),
      savedHours: own === baseline ? null : saved(own, mode),
    }));
    const approaches = [{ from: 'NE', results }];
    return { id: mode, lostHours: mean(baseline[mode]), results, approaches };
  });
  const policies = all.map((own) => ({
    policy: own.policy,
    kind: own === baseline ? 'own' : 'plan',
    delay: 30,
    personHours: byMode((mode) => estimateOf(own[mode])),
    saved: own === baseline ? null : byMode((mode) => saved(own, mode)),
    runs: own.all.map((hours, seed) => ({
      personHours: { all: hours },
      locks: seed === 0 ? own.locks : [],
      unsafe: [],
      vehicles: 1000,
      neverEntered: 1,
    })),
  }));
  const seeds = baseline.all.map((_, seed) => seed);
  const window = { begin: 25_200, end: 28_800 };
  return { scenario: 'town', window, seeds, policies, signals } as unknown as Study;
}

function told(byPolicy: Record<string, Losses>) {
  const { paragraphs, findings } = findingsOf(studyOf(byPolicy));
  const options = findings.map(({ verdict, headline, statements }) => ({
    verdict,
    headline,
    ...Object.fromEntries(statements.map(({ label, text }) => [label, text])),
  }));
  return { today: paragraphs[0], best: paragraphs[1], options };
}

const FIXED = { cars: [80, 100, 120] };

test('a saving that every seed shares is clear, however much the seeds differ', () => {
  const { today, best, options } = told({ fixed: FIXED, retimed: { cars: [71, 90, 109] } });
  expect(today).toContain('people in town lose 100 ± 50 hours from 07:00 to 08:00');
  expect(best).toBe('Changing to “retimed” saves 10.0 person-hours of that.');
  // The savings are 9, 10 and 11, and Student's t for three is 4.303.
  expect(options).toEqual([
    {
      verdict: 'gain',
      headline: 'Saves 10.0 person-hours (10%)',
      'How sure': 'The 95% interval of the saving is 7.5 to 12.5 person-hours.',
      'Who loses': 'No mode, signal or approach is clearly worse off.',
    },
  ]);
});

test('a difference within the noise is no saving, and a clear cost is called one', () => {
  const { best, options } = told({
    fixed: FIXED,
    noisy: { cars: [80, 90, 100] },
    worse: { cars: [99, 120, 141] },
    same: FIXED,
    doubtful: { cars: [80, 110, 140] },
  });
  expect(best).toBe('No option is clearly better than the baseline over 3 seeds.');
  expect(options).toMatchObject([
    {
      verdict: 'unclear',
      headline: 'No clear difference',
      'How sure': expect.stringMatching(/within the noise.* a cost of 14.8 to a saving of 34.8/),
    },
    { verdict: 'loss', headline: 'Costs 20.0 person-hours (20%)' },
    { verdict: 'unclear', headline: 'No difference' },
    { 'Who loses': expect.stringContaining('worse on 1 approach, but within the noise') },
  ]);
});

test('the best option is not put above one that it does not clearly beat', () => {
  const { best } = told({
    fixed: FIXED,
    far: { cars: [79, 99, 119] },
    close: { cars: [59, 82, 102] },
    top: { cars: [60, 80, 100] },
  });
  expect(best).toBe(
    'Of the 3 options, “top” saves most, 20.0 person-hours, though its lead over “close” is within the noise.',
  );
});

test('one seed proves nothing, and says so', () => {
  const { best, options } = told({ fixed: { cars: [100] }, retimed: { cars: [60] } });
  expect(best).toContain('cannot tell a saving from chance');
  expect(options).toMatchObject([
    { verdict: 'unclear', headline: 'Saved 40.0 person-hours (40%) in one run' },
  ]);
});

test('an option that saves in all still names who loses, and its locks', () => {
  const { options } = told({
    fixed: { ...FIXED, buses: [10, 10, 10] },
    retimed: { cars: [50, 70, 90], buses: [14.9, 15, 15.1], locks: [{ signal: 'buses' }] },
  });
  expect(options).toMatchObject([
    {
      verdict: 'gain',
      'Who loses': [
        'People in buses lose 5.0 person-hours more (+50%).',
        '1 of 2 signals: signal 2 (20 → 30 s a vehicle).',
        '1 of 2 approaches: signal 2 from the north-east (20 → 30 s a vehicle).',
      ].join('\n'),
      'Take care': 'Traffic locked in 1 of 3 runs, near signal 2.',
    },
  ]);
});

test('a signal that loses more hours only because more traffic reaches it is no loser', () => {
  const study = studyOf({ fixed: FIXED, retimed: { cars: [99, 120, 141] } });
  const losers = () => findingsOf(study).findings[0]!.statements[1]!.text;
  expect(losers()).toContain('signal 1');
  study.signals[0]!.results[1]!.delay = 150;
  expect(losers()).not.toContain('signal 1');
});
