// What each option saves, and who loses, in plain words.
import { maxBy, sortBy, sumBy, uniq, upperFirst } from 'es-toolkit';
import type { Unsafe } from '../../../schemas/evaluations.ts';
import type { Study, StudyPolicy, StudySignal } from '../../../schemas/studies.ts';
import { at, mean } from '../../base/collections.ts';
import { type Estimate, estimateOf } from '../../base/statistics.ts';
import type { Finding, Findings, Statement, Verdict } from './figures.ts';
import {
  counted,
  decimalsOf,
  fixed,
  hours,
  listed,
  period,
  plain,
  policyName,
  quoted,
  rankOf,
  sideOf,
} from './words.ts';

/** Of the signals or approaches that lose. The tables mark them all. */
const MOST_NAMED = 3;

/** A smaller loss, in hours, would be printed as nothing. */
const LEAST_HOURS = 0.005;

/** Of the vehicles. A few are always about to enter when a run ends. */
const NOTABLE_SHARE = 0.01;

const MODES = { cars: 'people in cars', buses: 'people in buses', onFoot: 'people on foot' };

const FAULTS: Record<Unsafe['kind'], string> = {
  'no-yellow': 'a red without a yellow',
  'short-yellow': 'too short a yellow',
  'short-crossing': 'too little time to cross on foot',
  'long-red': 'too long a red',
};

const DESCRIPTIONS: Record<StudyPolicy['kind'], string> = {
  own: "The scenario's own signal programs",
  plan: 'New timings for the same signals',
  adaptive: 'Greens that last while detectors see traffic',
  controller: 'A controller that decides as traffic comes',
};

/** A saving is a gain or a loss only if all of its interval is. */
export function verdictOn(saved: Estimate | null): Verdict {
  if (!saved || saved.margin === null || Math.abs(saved.mean) <= saved.margin) return 'unclear';
  return saved.mean > 0 ? 'gain' : 'loss';
}

/** With one seed nothing is clear, and what lost in that run is all that can be told. */
function loses(saved: Estimate | null): saved is Estimate {
  if (!saved || saved.mean > -LEAST_HOURS) return false;
  return saved.margin === null || verdictOn(saved) === 'loss';
}

function headlineOf(saved: Estimate, lost: number): string {
  const share = lost > 0 ? ` (${fixed((100 * Math.abs(saved.mean)) / lost)}%)` : '';
  const amount = `${hours(Math.abs(saved.mean))} person-hours${share}`;
  if (saved.mean === 0 && !saved.margin) return 'No difference';
  if (saved.margin === null) return `${saved.mean > 0 ? 'Saved' : 'Cost'} ${amount} in one run`;
  if (verdictOn(saved) === 'unclear') return 'No clear difference';
  return `${saved.mean > 0 ? 'Saves' : 'Costs'} ${amount}`;
}

function certaintyOf(saved: Estimate): string {
  const { mean: middle, margin } = saved;
  if (margin === null) return 'One seed gives no interval, so this may be chance.';
  if (middle === 0 && margin === 0) return 'Every seed gave the same total as the baseline.';
  const amount = (value: number): string => fixed(value, decimalsOf(Math.abs(middle) + margin));
  const least = amount(Math.abs(Math.abs(middle) - margin));
  const most = amount(Math.abs(middle) + margin);
  const [side, other] = middle >= 0 ? ['saving', 'cost'] : ['cost', 'saving'];
  if (verdictOn(saved) !== 'unclear')
    return `The 95% interval of the ${side} is ${least} to ${most} person-hours.`;
  return (
    `The mean ${side} of ${amount(Math.abs(middle))} person-hours is within the noise: ` +
    `its 95% interval runs from a ${other} of ${least} to a ${side} of ${most}.`
  );
}

/** A signal or an approach, under the baseline and under an option. */
interface Change {
  readonly name: string;
  readonly delays: readonly (number | null)[];
  readonly saved: Estimate | null;
}

function changeAt(name: string, results: StudySignal['results'], policyIndex: number): Change {
  const { delay, savedHours } = at(results, policyIndex);
  return { name, delays: [at(results, 0).delay, delay], saved: savedHours };
}

/** Hours also grow where more traffic gets through, and then nobody there is worse off. */
function isSlower({ delays: [before, after] }: Change): boolean {
  return (after ?? 0) > (before ?? 0);
}

/** The worst of some losers by name, or nothing if there are none. */
function losers(all: readonly Change[], nouns: string): string[] {
  const losing = all.filter((change) => isSlower(change) && loses(change.saved));
  if (losing.length === 0) return [];
  const worst = sortBy(losing, [({ saved }) => saved?.mean]).slice(0, MOST_NAMED);
  const names = worst.map(({ name, delays }, index) => {
    const seconds = delays.map((delay) => fixed(delay)).join(' → ');
    return `${name} (${seconds} s${index === 0 ? ' a vehicle' : ''})`;
  });
  const lead = losing.length > worst.length ? ', most of all' : ':';
  return [`${losing.length} of ${all.length} ${nouns}${lead} ${listed(names)}.`];
}

function modesThatLose(study: Study, { saved }: StudyPolicy): string[] {
  const { personHours } = at(study.policies, 0);
  return (Object.keys(MODES) as (keyof typeof MODES)[]).flatMap((mode) => {
    const savedInMode = saved?.[mode] ?? null;
    if (!loses(savedInMode)) return [];
    const before = personHours[mode].mean;
    const share = before > 0 ? ` (+${fixed((100 * -savedInMode.mean) / before)}%)` : '';
    return [`${MODES[mode]} lose ${hours(-savedInMode.mean)} person-hours more${share}`];
  });
}

function whoLoses(study: Study, policyIndex: number): Statement[] {
  const signals = study.signals.map(({ results }, index) =>
    changeAt(`signal ${index + 1}`, results, policyIndex),
  );
  const approaches = study.signals.flatMap((signal, index) =>
    signal.approaches.map((approach) =>
      changeAt(`signal ${index + 1} from the ${sideOf(approach)}`, approach.results, policyIndex),
    ),
  );
  const modes = listed(modesThatLose(study, at(study.policies, policyIndex)));
  const sentences = [
    ...(modes ? [`${upperFirst(modes)}.`] : []),
    ...losers(signals, signals.length === 1 ? 'signal' : 'signals'),
    ...losers(approaches, 'approaches'),
  ];
  const isSingle = study.seeds.length === 1;
  const nobody = `No mode, signal or approach ${isSingle ? 'was' : 'is clearly'} worse off.`;
  const label = isSingle ? 'Who lost in that run' : 'Who loses';
  // Few seeds make few losses clear, which must not read as there being none.
  const doubtful = approaches
    .filter(isSlower)
    .filter(({ saved }) => saved && saved.mean <= -LEAST_HOURS && !loses(saved)).length;
  const doubt = `The mean is ${sentences.length > 0 ? 'also ' : ''}worse on ${counted(doubtful, 'approach', 'approaches')}, but within the noise.`;
  const lines = [
    ...(sentences.length > 0 ? sentences : [nobody]),
    ...(doubtful > 0 ? [doubt] : []),
  ];
  return [{ label, text: lines.join('\n') }];
}

/** What a total of hours does not show. */
function cautionsOn(study: Study, { runs }: StudyPolicy): string[] {
  const locked = runs.filter(({ locks }) => locks.length > 0);
  const near = (faults: readonly { signal: string }[]): string => {
    const ranks = uniq(faults.map(({ signal }) => rankOf(study, signal))).sort((a, b) => a - b);
    const names = listed(ranks.slice(0, MOST_NAMED).map(String));
    if (ranks.length > MOST_NAMED) return `${ranks.length} signals, among them ${names}`;
    return `${ranks.length === 1 ? 'signal' : 'signals'} ${names}`;
  };
  const unsafe = runs.flatMap((run) => run.unsafe);
  const kinds = listed(uniq(unsafe.map(({ kind }) => FAULTS[kind])));
  const inRuns = runs.length > 1 ? ` in ${locked.length} of ${runs.length} runs,` : '';
  const outside = Math.round(mean(runs.map(({ neverEntered }) => neverEntered)));
  return [
    locked.length > 0 &&
      `Traffic locked${inRuns} near ${near(locked.flatMap(({ locks }) => locks))}.`,
    unsafe.length > 0 && `A check of the lights found ${kinds}, at ${near(unsafe)}.`,
    outside > NOTABLE_SHARE * mean(runs.map(({ vehicles }) => vehicles)) &&
      `${runs.length > 1 ? 'On average' : 'In all,'} ${counted(outside, 'vehicle')} found no room to enter the network before the end. The wait counts as time lost.`,
  ].filter((sentence) => sentence !== false);
}

function findingOn(study: Study, policyIndex: number): Finding {
  const baseline = at(study.policies, 0);
  const option = at(study.policies, policyIndex);
  const saved = option.saved?.all ?? { mean: 0, margin: null };
  const cautions = cautionsOn(study, option).join('\n');
  return {
    policy: policyName(option),
    description: DESCRIPTIONS[option.kind],
    verdict: verdictOn(saved),
    headline: headlineOf(saved, baseline.personHours.all.mean),
    statements: [
      { label: 'How sure', text: certaintyOf(saved) },
      ...whoLoses(study, policyIndex),
      ...(cautions ? [{ label: 'Take care', text: cautions }] : []),
    ],
  };
}

function todayIn(study: Study): string {
  const baseline = at(study.policies, 0);
  const { mean: lost, margin } = baseline.personHours.all;
  const aside = baseline.kind === 'own' ? ", the scenario's own signal programs" : '';
  const interval = margin === null ? '' : ` ± ${fixed(margin, decimalsOf(lost))}`;
  const worst = study.signals.slice(0, Math.min(MOST_NAMED, Math.floor(study.signals.length / 2)));
  const atSignals = sumBy(study.signals, ({ lostHours }) => lostHours);
  const share = fixed((100 * sumBy(worst, ({ lostHours }) => lostHours)) / atSignals);
  const subject = worst.length === 1 ? 'worst has' : `worst ${worst.length} have`;
  return [
    `The baseline is ${quoted(baseline)}${aside}.`,
    `Under it, people in ${plain(study.scenario)} lose ${hours(lost)}${interval} hours`,
    `${period(study.window)}, and a vehicle loses ${fixed(baseline.delay)} seconds on average.`,
    ...(worst.length > 0 && atSignals > 0
      ? [
          `Of the ${study.signals.length} signals, the ${subject} ${share}% of the time lost at signals.`,
        ]
      : []),
    ...cautionsOn(study, baseline),
  ].join(' ');
}

/** Which option saves most, and whether its lead over the others is more than noise. */
function bestIn({ policies, seeds }: Study): string {
  const options = policies.slice(1);
  const gains = options.filter(({ saved }) => verdictOn(saved?.all ?? null) === 'gain');
  const best = maxBy(gains, ({ saved }) => saved?.all.mean ?? 0);
  if (options.length === 0) return 'No other policy was run, so there is nothing to compare.';
  if (seeds.length === 1)
    return 'Each policy was run with one seed. That cannot tell a saving from chance, so run more seeds before deciding.';
  if (!best) return `No option is clearly better than the baseline over ${seeds.length} seeds.`;
  const leadOver = ({ runs }: StudyPolicy): Estimate =>
    estimateOf(runs.map((run, seed) => run.personHours.all - at(best.runs, seed).personHours.all));
  const close = options.filter(
    (option) => option !== best && verdictOn(leadOver(option)) !== 'gain',
  );
  const amount = `${hours(best.saved?.all.mean ?? 0)} person-hours`;
  if (options.length === 1) return `Changing to ${quoted(best)} saves ${amount} of that.`;
  const doubt = `, though its lead over ${listed(close.map(quoted))} is within the noise`;
  return `Of the ${options.length} options, ${quoted(best)} saves most, ${amount}${close.length > 0 ? doubt : ''}.`;
}

export function findingsOf(study: Study): Findings {
  return {
    kind: 'findings',
    paragraphs: [todayIn(study), bestIn(study)],
    findings: study.policies.slice(1).map((_, index) => findingOn(study, index + 1)),
  };
}
