import { omit } from 'es-toolkit';
import { refuse } from '../src/base/errors.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import { RULES } from '../src/signals/control/rule-sets.ts';
import { SupervisedPolicy } from '../src/signals/control/supervised-policy.ts';
import { remoteWorld } from '../src/signals/episode/remote-world.ts';
import { type Fallback, Takeover } from '../src/signals/episode/takeover.ts';
import type { Scenario } from '../src/sumo/scenario/scenario.ts';
import { readLoadedFiles, readSetup } from '../src/sumo/simulator/traci/remote-scenario.ts';
import { joinSimulation } from '../src/sumo/simulator/traci/remote-simulation.ts';
import { RemoteSumo } from '../src/sumo/simulator/traci/remote-sumo.ts';
import { locateConfigurations, onlyScenario } from '../src/sumo/scenario/locate.ts';
import { readScenario } from '../src/sumo/scenario/scenario.ts';
import { obtainSumo } from '../src/sumo/simulator/releases.ts';
import { drive, type Ending } from './control/drive.ts';
import { sensorsIn } from './control/sensors.ts';
import { delayIn, tripFileOf } from './control/trip-output.ts';
import { integer, positive, text, type ValuesOf } from './options/kinds.ts';
import { onePolicy } from './options/policies.ts';
import { deviceOption, paceOptions, rulesOption, scenarioOptions } from './options/shared.ts';
import type { Reporter } from './reporter.ts';
import { loopSitesOf } from './scenarios/load.ts';
import type { GivenOptions } from './verb.ts';
import { storeVerb } from './workspace.ts';

/** In seconds. The first is the time between two decisions under `free` rules. */
const TIMEOUT = 10;
const SLOW_POLICY_TIMEOUT = 60;

const controlOptions = {
  policy: onePolicy(),
  port: integer(1, 65_535).describe("SUMO's --remote-port"),
  host: text('<address>').default('127.0.0.1').describe('the machine that SUMO runs on'),
  wait: positive(86_400, '<seconds>').default(60).describe('how long to wait for SUMO to listen'),
  order: integer(0, 2 ** 30)
    .default(1000)
    .describe("our turn in each step, among SUMO's clients; the lowest is first"),
  timeout: positive(86_400, '<seconds>')
    .optional()
    .describe(
      `how long a decision may take (default: ${TIMEOUT}, or ${SLOW_POLICY_TIMEOUT} for a language model or a server)`,
    ),
  scenario: text('<scenario>')
    .optional()
    .describe("a copy of SUMO's scenario, where its own files cannot be read from here"),
  rules: rulesOption,
  ...omit(scenarioOptions, ['scale']),
  ...omit(paceOptions, ['protocol']),
  device: deviceOption,
};

export type ControlOptions = GivenOptions<typeof controlOptions>;

export interface ControlResult {
  readonly scenario: string;
  readonly policy: string;
  /** SUMO's. */
  readonly seed: number;
  /** The ids of those that were controlled. */
  readonly signals: readonly string[];
  /** Simulated seconds, when it joined and when it left. */
  readonly begin: number;
  readonly end: number;
  readonly ending: Ending;
  readonly decisions: number;
  /** The signals that went back to their own programs because of the policy. */
  readonly fallbacks: readonly Fallback[];
  /** Seconds a vehicle, from SUMO's trip output. Null unless SUMO ended with this call, and wrote one here. */
  readonly delay: number | null;
}

async function readCopy(name: string, report: Reporter): Promise<Scenario> {
  const configuration = onlyScenario(name, await locateConfigurations(name));
  return readScenario((await obtainSumo(report)).program, configuration);
}

interface Prepared {
  readonly policy: Policy;
  readonly copy: Scenario | undefined;
  readonly loopSites: Awaited<ReturnType<typeof loopSitesOf>>;
}

async function controlSumo(
  sumo: RemoteSumo,
  { policy, copy, loopSites }: Prepared,
  options: ValuesOf<typeof controlOptions>,
  report: Reporter,
): Promise<ControlResult> {
  const setup = await readSetup(sumo);
  const scenario = copy ?? (await readLoadedFiles(sumo, setup));
  const world = remoteWorld(setup, scenario, { ...options, loopSites });
  policy.checkFit?.(world.signals, scenario.name);
  const sensors = await sensorsIn(sumo, setup, world, policy, report);
  const isShared = Number(setup.options['num-clients']) > 1;
  const simulation = await joinSimulation(sumo, { ...sensors, isShared });
  const seed = Number(setup.options.seed);
  const timeout = options.timeout ?? (policy.isSlow ? SLOW_POLICY_TIMEOUT : TIMEOUT);
  const takeover = new Takeover(simulation, world.signals, {
    policy: new SupervisedPolicy(policy, timeout, report.signal),
    rules: RULES[options.rules],
    sensing: { loops: sensors.loopIds.length > 0, riders: world.hasRiders },
    seed,
    onFallback: ({ signal, time, cause, message }) =>
      report.notify(
        `${signal} goes back to its own program: ${options.policy} ${cause === 'late' ? 'was late' : 'failed'} at ${time} s. ${message}`,
      ),
  });
  const tripFile = tripFileOf(sumo.process, setup.options['tripinfo-output']);
  const hasOthers = (): boolean => isShared && (sumo.process?.hasOtherClients ?? true);

  report.runUntilCancelled();
  const ending = await drive(takeover, world, { isShared, hasOthers }, report);
  const isLast = ending !== 'disconnected' && !hasOthers();
  await sumo.leave();
  const end = takeover.timeMs / 1000;
  return {
    scenario: scenario.name,
    policy: options.policy,
    seed,
    signals: world.signals.map(({ plan }) => plan.id),
    begin: setup.beginMs / 1000,
    end,
    ending,
    decisions: takeover.decisions,
    fallbacks: takeover.fallbacks,
    delay:
      isLast && sumo.process && tripFile !== undefined
        ? await delayIn(sumo.process, tripFile, end, report.signal)
        : null,
  };
}

/** Drives the signals of a SUMO that the user has started. Cancelling it gives them back, and returns. */
export const control = storeVerb(
  'control',
  controlOptions,
  async (options, { policies, report }): Promise<ControlResult> => {
    // What can be refused without SUMO comes first, since SUMO takes its clients only once.
    const policy = await policies.named(options.policy, options.rules);
    if (policy.branches)
      refuse(
        `${options.policy} tries each action in a branch of the simulation, and a SUMO that you have started cannot be branched. Give another policy.`,
      );
    const copy =
      options.scenario === undefined ? undefined : await readCopy(options.scenario, report);
    const loopSites = await loopSitesOf(options.loops);
    const sumo = await RemoteSumo.connect(options, report);
    try {
      return await controlSumo(sumo, { policy, copy, loopSites }, options, report);
    } finally {
      await sumo.leave();
    }
  },
);
