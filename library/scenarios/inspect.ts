import { omit } from 'es-toolkit';
import type { Loop } from '../../schemas/signals.ts';
import type { ExplainedGreen } from '../../src/signals/control/plan.ts';
import { withChoice } from '../../src/signals/episode/signal-choice.ts';
import { type Survey, surveyAll, type SurveyedSignal } from '../../src/signals/episode/survey.ts';
import { obstacleTo } from '../../src/signals/episode/world.ts';
import type { Span } from '../../src/sumo/scenario/demand.ts';
import type { SignalLink } from '../../src/sumo/scenario/layout.ts';
import { locateAll } from '../../src/sumo/scenario/locate.ts';
import { manifestOf, scaleOf, scenarioHash } from '../../src/sumo/scenario/scenario.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { names } from '../options/kinds.ts';
import { scenarioOptions } from '../options/shared.ts';
import { verb } from '../verb.ts';
import { loopSitesOf } from './load.ts';

export { SKIP_REASONS } from '../../src/signals/episode/survey.ts';

export interface SignalInspection extends Pick<
  SurveyedSignal,
  'id' | 'program' | 'type' | 'position'
> {
  readonly links: readonly SignalLink[];
  readonly skipped: NonNullable<SurveyedSignal['skipped']> | null;
  readonly greens: readonly Omit<ExplainedGreen, 'programPhases' | 'crossingMin'>[];
  /** The most seconds of red for anybody who waits. */
  readonly maxRed: number | null;
  readonly loops: readonly Loop[];
}

/** What `scenario inspect --json` prints for a scenario. Times are in seconds. */
export interface Inspection extends Span {
  readonly scenario: string;
  readonly hash: string;
  readonly step: number;
  readonly demand: Survey['counts'] & { readonly scale: number; readonly departures: Span | null };
  readonly signals: readonly SignalInspection[];
  /** Why `generate` and `evaluate` would refuse it. */
  readonly obstacle: string | null;
}

function inspectionOf(survey: Survey): Inspection {
  const { scenario, window, step, counts, demand } = survey;
  return {
    scenario: scenario.name,
    hash: scenarioHash(manifestOf(scenario)),
    ...window,
    step,
    demand: { ...counts, scale: scaleOf(scenario), departures: demand ?? null },
    signals: survey.signals.map(({ id, program, type, position, links, skipped, plan }) => ({
      id,
      program,
      type,
      position,
      links: links.map((link) => omit(link, ['road'])),
      skipped: skipped ?? null,
      greens: (plan?.greens ?? []).map(
        ({ state, duration, min, minSource, max, maxSource, clearance }) => ({
          state,
          duration,
          min,
          minSource,
          max,
          maxSource,
          clearance,
        }),
      ),
      maxRed: plan?.guards?.max_red ?? null,
      loops: plan?.loops ?? [],
    })),
    obstacle: obstacleTo(survey)?.message ?? null,
  };
}

/** Each signal's greens, clearances and limits, and why any is skipped. */
export const inspectScenarios = verb(
  'inspectScenarios',
  { scenarios: names(), ...scenarioOptions },
  async (options, report): Promise<Inspection[]> => {
    const paths = await locateAll(options.scenarios, { orNetwork: true });
    const surveys = await surveyAll(await prepareToolchain(report), paths, options);
    for (const { scenario, warnings } of surveys) report.warn(scenario.name, warnings);
    const loopSites = await loopSitesOf(options.loops);
    return withChoice(surveys, { ...options, loopSites }).map(inspectionOf);
  },
);
