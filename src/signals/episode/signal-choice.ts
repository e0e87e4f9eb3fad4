import type { Pace, RulesName } from '../../../schemas/signals.ts';
import { GreenforkError, refuse } from '../../base/errors.ts';
import { shortList } from '../../base/format.ts';
import type { LoopSite } from '../../sumo/scenario/equipment.ts';
import { DEFAULT_PACE } from '../control/free-rules.ts';
import { type GreenLimit, targetOf, withLimits } from '../control/green-limits.ts';
import type { ExplainedPlan } from '../control/plan.ts';
import { lowestLimit } from '../control/red-limit.ts';
import { RULES } from '../control/rule-sets.ts';
import { toMs } from '../control/rules.ts';
import { loopsFor } from './fitting.ts';
import { leavesChoice, SKIP_REASONS, type Survey, type SurveyedSignal } from './survey.ts';

const MOST_LISTED = 30;

/** The user's say in which signals are controlled, and within which limits. */
export interface SignalChoice {
  /** Ids. A word that is no id may be several, with commas between them. */
  readonly signals?: readonly string[] | undefined;
  readonly greenLimits?: readonly GreenLimit[] | undefined;
  /** Under `free` rules greens have no limits, so every signal with two leaves a choice. */
  readonly rules?: RulesName | undefined;
  /** The pace of `free` rules, in seconds. */
  readonly interval?: number | undefined;
  readonly yellow?: number | undefined;
  /** The most seconds of red for anybody who waits, in place of the usual limit. */
  readonly maxRed?: number | undefined;
  /** Induction loops in place of the usual ones: some, or those that each scenario defines. */
  readonly loopSites?: readonly LoopSite[] | 'own' | undefined;
  /** Runs the protocol of a published benchmark: no guards, and no yellow before yielding. */
  readonly unguarded?: boolean | undefined;
}

/** In seconds. */
const ROOM_TO_CHOOSE = 30;

function withGuards(plan: ExplainedPlan, step: number, choice: SignalChoice): ExplainedPlan {
  const { maxRed, unguarded, rules = 'cycle' } = choice;
  const { guards } = plan;
  if (unguarded || !guards) return { ...plan, guards: undefined, yellow_before: 'stop' };
  const round = lowestLimit(RULES[rules], plan, toMs(step));
  if (maxRed !== undefined && maxRed < round)
    refuse(
      `--max-red is ${maxRed} s, and ${plan.id} may need ${round} s to show each of its greens once. Give at least that.`,
    );
  // A limit that the user's long greens or intervals cannot keep would take every choice away. The
  // audit still reports such reds.
  const usual = guards.max_red < round ? round + ROOM_TO_CHOOSE : guards.max_red;
  return { ...plan, guards: { ...guards, max_red: maxRed ?? usual } };
}

function chosenPlan(
  plan: ExplainedPlan,
  { links }: SurveyedSignal,
  survey: Survey,
  choice: SignalChoice,
): ExplainedPlan {
  const sites = choice.loopSites === 'own' ? survey.loops : choice.loopSites;
  return withGuards(sites ? { ...plan, loops: loopsFor(links, sites) } : plan, survey.step, choice);
}

function checkLoops({ scenario, signals }: Survey): void {
  if (signals.some(({ plan }) => plan?.loops?.length)) return;
  refuse(
    `--loops gives ${scenario.name} no induction loop within 200 m before a stop line. Name an additional file that defines some on its lanes, or leave --loops out.`,
  );
}

/** The pace that was asked for, unless it is the default. */
function paceIn({ rules, ...asked }: SignalChoice, surveys: readonly Survey[]): Pace | undefined {
  const { interval = DEFAULT_PACE.interval, yellow = DEFAULT_PACE.yellow } = asked;
  // Lights change only at SUMO's steps.
  const lasts = (step: number): number => Math.ceil(toMs(yellow) / toMs(step)) * toMs(step);
  const isAllYellow = rules === 'free' && surveys.some(({ step }) => lasts(step) >= toMs(interval));
  if ((asked.interval ?? asked.yellow) !== undefined && rules !== 'free')
    refuse(
      '--interval and --yellow set the pace of --rules free. Pass that too, or leave them out.',
    );
  if (isAllYellow)
    refuse(
      `A yellow of ${yellow} s, in whole steps of SUMO, leaves no green within an interval of ${interval} s. Shorten --yellow, or lengthen --interval.`,
    );
  const isDefault = interval === DEFAULT_PACE.interval && yellow === DEFAULT_PACE.yellow;
  return isDefault ? undefined : { interval, yellow };
}

function refusal(fault: string, usable: readonly SurveyedSignal[]): GreenforkError {
  const ids = [...new Set(usable.map(({ id }) => id))];
  const list = ids.length > 0 ? ` Choose from ${shortList(ids, MOST_LISTED)}.` : '';
  const message = `${fault}.${list} \`greenfork scenario inspect\` shows every signal and its phases.`;
  return new GreenforkError('bad-option', message);
}

function whyNot(name: string, matches: readonly SurveyedSignal[]): string {
  const skipped = matches[0]?.skipped;
  return skipped
    ? `${name}, which is left to SUMO: ${SKIP_REASONS[skipped]}`
    : `${name}, and there is no such signal`;
}

function checkLimit(limit: GreenLimit, all: readonly SurveyedSignal[], ids: string[]): void {
  const { signals, phase = 0 } = targetOf(limit, ids);
  const matches = all.filter(({ id }) => signals.includes(id));
  const greens = matches.reduce((most, { plan }) => Math.max(most, plan?.greens.length ?? 0), 0);
  if (greens === 0) {
    const planned = all.filter(({ plan }) => plan);
    throw refusal(`--green-limits names ${whyNot(limit.target, matches)}`, planned);
  }
  if (phase >= greens) {
    const fault = `--green-limits ${limit.text} names phase ${phase}, and the greens are numbered from 0 to ${greens - 1}`;
    throw refusal(fault, []);
  }
}

/** Applies a choice to several scenarios. Each thing that it names must be in one of them at least. */
export function withChoice(surveys: readonly Survey[], choice: SignalChoice): Survey[] {
  const { signals: words, greenLimits = [], rules } = choice;
  const pace = paceIn(choice, surveys);
  if (rules === 'free' && greenLimits.length > 0)
    refuse('Greens have no limits under --rules free. Leave out --green-limits.');
  const found = surveys.flatMap(({ signals }) => signals);
  const ids = found.map(({ id }) => id);
  for (const limit of greenLimits) checkLimit(limit, found, ids);
  const limited = surveys.map((survey) => ({
    ...survey,
    signals: survey.signals.map((signal): SurveyedSignal => {
      if (!signal.plan) return signal;
      const plan = withLimits(signal.plan, greenLimits, ids);
      return {
        ...signal,
        plan: chosenPlan(pace ? { ...plan, pace } : plan, signal, survey, choice),
        skipped: rules === 'free' || leavesChoice(plan) ? undefined : 'no-choice',
      };
    }),
  }));
  if (choice.loopSites) limited.forEach(checkLoops);
  if (!words) return limited;

  const all = limited.flatMap(({ signals }) => signals);
  const usable = all.filter(({ skipped }) => !skipped);
  const picked = new Set(
    words.flatMap((word) => (ids.includes(word) ? word : word.split(',').filter(Boolean))),
  );
  if (picked.size === 0) throw refusal('--signals names no signal', usable);
  for (const name of picked) {
    if (usable.some(({ id }) => id === name)) continue;
    const matches = all.filter(({ id }) => id === name);
    throw refusal(`--signals names ${whyNot(name, matches)}`, usable);
  }
  return limited.map((survey) => ({
    ...survey,
    signals: survey.signals.map((signal) =>
      signal.skipped || picked.has(signal.id) ? signal : { ...signal, skipped: 'not-picked' },
    ),
  }));
}
