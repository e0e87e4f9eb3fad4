import { at } from '../src/base/collections.ts';
import { writeFile } from '../src/base/write.ts';
import { sheetCsv, timingSheet } from '../src/signals/timing/sheet.ts';
import type { Delays } from '../src/signals/timing/validation.ts';
import { publish } from '../src/signals/transfer/destination.ts';
import { onlyScenario } from '../src/sumo/scenario/locate.ts';
import { xmlFile } from '../src/sumo/scenario/xml.ts';
import { names, outputPath, SEED, toggle } from './options/kinds.ts';
import {
  backendOption,
  peopleIn,
  peopleOptions,
  scenarioOptions,
  windowOptions,
  workersOption,
} from './options/shared.ts';
import { destinationsOf, PLAN_HEADER } from './retiming/files.ts';
import { type Retiming, retimedPlan, runsOption } from './retiming/plan.ts';
import { loadScenarios } from './scenarios/load.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

const retimeOptions = {
  scenarios: names(),
  out: outputPath('<plan.add.xml>').describe('the file to write; its timing sheet goes beside it'),
  overwrite: toggle().describe('replace those files, even if they are not an earlier plan'),
  runs: runsOption,
  seed: SEED.default(0).describe("of the search's steps and traffic"),
  ...windowOptions,
  signals: scenarioOptions.signals.describe('retime only these signals'),
  scale: scenarioOptions.scale,
  greenLimits: scenarioOptions.greenLimits,
  maxRed: scenarioOptions.maxRed,
  ...peopleOptions,
  backend: backendOption,
  workers: workersOption,
};

export type RetimeOptions = GivenOptions<typeof retimeOptions>;

export interface RetimeResult extends Pick<Retiming, 'isImproved' | 'validationSeeds' | 'runs'> {
  readonly scenario: string;
  /** `personDelay` on the validation seeds, under the scenario's own programs and under the plan. */
  readonly before: number;
  readonly after: number;
  /** The same, with the delay of each mode. */
  readonly delays: { readonly before: Delays; readonly after: Delays };
  /** Signals of one group share a cycle, or half of it. Times are in seconds. */
  readonly signals: readonly {
    readonly id: string;
    readonly group: number;
    readonly cycle: number;
    readonly offset: number;
    readonly greens: readonly number[];
  }[];
  readonly out: string;
  readonly sheet: string;
}

/** Searches by simulation for the cycles, splits and offsets of a better fixed plan. */
export const retime = storeVerb(
  'retime',
  retimeOptions,
  async (options, workspace): Promise<RetimeResult> => {
    const { out, overwrite } = options;
    const worlds = await loadScenarios(options.scenarios, options, workspace.report);
    const world = onlyScenario(options.scenarios.join(' with '), worlds);
    const files = await destinationsOf(world.scenario, out, overwrite);

    // The draft is made first, so that a folder that cannot be written to is found before the work.
    const retiming = await publish(files.plan, async (draft) => {
      await writeFile(draft, '');
      const found = await retimedPlan(workspace, world, { ...options, people: peopleIn(options) });
      await writeFile(draft, PLAN_HEADER + xmlFile('additional', [...found.plan.programs]));
      return found;
    });
    const { plan, own, retimed, groups, isImproved, validationSeeds, runs } = retiming;
    const sheet = timingSheet(world.signals, plan);
    const csv = sheetCsv(sheet, timingSheet(world.signals));
    await publish(files.sheet, (draft) => writeFile(draft, csv));

    const signals = groups.flatMap((ids, group) =>
      ids.map((id) => {
        const rows = sheet.filter(({ signal }) => signal === id);
        const { cycle, offset } = at(rows, 0);
        const greens = rows.filter(({ part }) => part === 'green').map(({ duration }) => duration);
        return { id, group, cycle, offset, greens };
      }),
    );
    return {
      scenario: world.scenario.name,
      before: own.personDelay,
      after: retimed.personDelay,
      delays: { before: own, after: retimed },
      isImproved,
      validationSeeds,
      runs,
      signals,
      out,
      sheet: files.sheet.path,
    };
  },
);
