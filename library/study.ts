import { chunk, omit, pick, uniq } from 'es-toolkit';
import type { Study, StudyPolicy, StudySignal } from '../schemas/studies.ts';
import { at } from '../src/base/collections.ts';
import { refuse } from '../src/base/errors.ts';
import { startsWith } from '../src/base/files.ts';
import { writeFile } from '../src/base/write.ts';
import { studyDocument } from '../src/dashboard/study/document.ts';
import { isPolicy } from '../src/signals/episode/sumo-control.ts';
import type { World } from '../src/signals/episode/world.ts';
import { PRETRAINED } from '../src/signals/models/signal-model.ts';
import { assembleStudy, type StudiedPolicy } from '../src/signals/study/assemble.ts';
import { checkDestination, publish } from '../src/signals/transfer/destination.ts';
import { onlyScenario } from '../src/sumo/scenario/locate.ts';
import { checkPlans } from './evaluation/trials.ts';
import { names, outputPath, toggle, type ValuesOf } from './options/kinds.ts';
import { somePolicies } from './options/policies.ts';
import {
  backendOption,
  deviceOption,
  paceOptions,
  peopleIn,
  peopleOptions,
  rulesOption,
  scenarioOptions,
  seedsOption,
  trafficOptions,
  windowOptions,
  workersOption,
} from './options/shared.ts';
import { CONTROL_HELP } from './policy-names.ts';
import { RETIMED, retimedPlan, runsOption } from './retiming/plan.ts';
import { loadScenarios } from './scenarios/load.ts';
import { labelsOf } from './studies/labels.ts';
import { measureTrials, storeStudy } from './studies/runs.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb, type Workspace } from './workspace.ts';

const DOCTYPE = '<!doctype html>\n';

/** Tells a study from a report, so that neither command replaces the other's file unasked. */
const STUDY_START = `${DOCTYPE}<!-- Written by greenfork study. -->\n`;

const studyOptions = {
  scenarios: names(),
  out: outputPath('<file>').describe('the HTML file to write'),
  overwrite: toggle().describe('replace that file, even if it is not an earlier study'),
  policy: somePolicies()
    .default(['fixed', RETIMED, 'actuated', PRETRAINED])
    .describe(`the baseline, then the others: ${RETIMED}, ${CONTROL_HELP}`),
  runs: runsOption.describe(`for ${RETIMED}, ${runsOption.description ?? ''}`),
  rules: rulesOption,
  seeds: seedsOption,
  ...windowOptions,
  ...trafficOptions,
  ...peopleOptions,
  ...scenarioOptions,
  ...pick(paceOptions, ['interval', 'yellow']),
  backend: backendOption,
  workers: workersOption,
  device: deviceOption,
};

export type StudyOptions = GivenOptions<typeof studyOptions>;

type Values = ValuesOf<typeof studyOptions>;

/** A study's figures, without what only its page needs. */
export interface StudyResult extends Pick<Study, 'scenario' | 'window' | 'seeds'> {
  /** In the store. */
  readonly id: string;
  readonly out: string;
  readonly bytes: number;
  /** Each has the name that it was given by. */
  readonly policies: Omit<StudyPolicy, 'playback' | 'roads'>[];
  readonly signals: Omit<StudySignal, 'links'>[];
}

/** Refuses a policy that cannot run on the world, before a search or any other policy has taken time. */
async function checkPolicies(
  workspace: Workspace,
  world: World,
  { policy: given, rules }: Values,
): Promise<void> {
  const trials = given
    .filter((name) => name !== RETIMED)
    .map((policy) => ({ world, policy, rules }));
  for (const { policy } of trials) {
    const control = await workspace.policies.control(policy, rules);
    if (isPolicy(control)) control.checkFit?.(world.signals, world.scenario.name);
  }
  await checkPlans(workspace, trials);
}

/** Finds the plan that `retime` would, and lets the name `RETIMED` stand for it. */
async function addRetimed(workspace: Workspace, world: World, options: Values): Promise<void> {
  // A fixed plan keeps the program's own clearances, whatever the rules of the controllers are.
  const unpaced = omit(options, ['rules', 'interval', 'yellow']);
  const [cycleWorld = world] =
    options.rules === 'cycle'
      ? []
      : await loadScenarios(options.scenarios, unpaced, workspace.report);
  const settings = { ...pick(options, ['runs', 'workers']), people: peopleIn(options) };
  await retimedPlan(workspace, cycleWorld, settings);
}

async function studyOf(workspace: Workspace, world: World, options: Values): Promise<Study> {
  const { policy: policies, seeds, rules, resample, teleport, workers } = options;
  const conditions = { rules, resample, people: peopleIn(options) };
  const trials = policies.flatMap((policy) =>
    seeds.map((seed, index) => ({
      ...conditions,
      world,
      policy,
      seed,
      teleport,
      withPlayback: index === 0,
    })),
  );
  const runs = chunk(await measureTrials(workspace, trials, workers), seeds.length);
  const studied: StudiedPolicy[] = [];
  for (const [index, label] of labelsOf(policies).entries()) {
    const control = await workspace.policies.control(at(policies, index), rules);
    studied.push({ label, control, runs: at(runs, index) });
  }
  return assembleStudy(world, studied, { ...conditions, teleport: teleport ?? null });
}

/** Compares policies on a scenario, signal by signal, and writes the result as one HTML file. */
export const study = storeVerb(
  'study',
  studyOptions,
  async (given, workspace): Promise<StudyResult> => {
    const options = { ...given, policy: uniq(given.policy), seeds: uniq(given.seeds) };
    const { out, policy: policies, rules } = options;
    if (options.runs !== undefined && !policies.includes(RETIMED))
      refuse(`--runs is for the policy ${RETIMED}. Add that to --policy, or leave --runs out.`);
    const overwrite = options.overwrite || (await startsWith(out, STUDY_START));
    const destination = { path: out, overwrite };
    await checkDestination(destination);
    // A wrong policy is refused before the scenario, which can be slow to load.
    for (const name of policies)
      if (name !== RETIMED) await workspace.policies.control(name, rules);

    const worlds = await loadScenarios(options.scenarios, options, workspace.report);
    const world = onlyScenario(options.scenarios.join(' with '), worlds);
    await checkPolicies(workspace, world, options);

    // The draft is made first, so that a folder that cannot be written to is found before the work.
    return publish(destination, async (draft) => {
      await writeFile(draft, '');
      if (policies.includes(RETIMED)) await addRetimed(workspace, world, options);
      const made = await studyOf(workspace, world, options);
      const id = await storeStudy(workspace, made);
      const html = (await studyDocument(made)).replace(DOCTYPE, STUDY_START);
      await writeFile(draft, html);
      return {
        ...pick(made, ['scenario', 'window', 'seeds']),
        id,
        out,
        bytes: Buffer.byteLength(html),
        policies: made.policies.map((studied, index) => ({
          ...omit(studied, ['playback', 'roads']),
          policy: at(policies, index),
        })),
        signals: made.signals.map((signal) => omit(signal, ['links'])),
      };
    });
  },
);
