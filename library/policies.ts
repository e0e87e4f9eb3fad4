import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { clamp, sum, uniq } from 'es-toolkit';
import type { FetchFile } from '../producers/stored-world.ts';
import type { RulesName } from '../schemas/signals.ts';
import { GreenforkError, refuse } from '../src/base/errors.ts';
import { namesIn } from '../src/base/files.ts';
import { percent } from '../src/base/format.ts';
import type { DeviceChoice } from '../src/learning/settings.ts';
import {
  filesInFolder,
  filesInMemory,
  type ModelFiles,
} from '../src/learning/nn/files/model-files.ts';
import { ownModeOf } from '../src/marl/run-folder.ts';
import * as agents from '../src/marl/settings.ts';
import { absentAgent, AGENT_ID_PREFIX } from '../src/signals/control/absent-agent.ts';
import { greedy } from '../src/signals/control/greedy.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import type { SumoControl } from '../src/signals/episode/sumo-control.ts';
import {
  loadModelPolicy,
  type ModelRuntime,
  rebuildModelPolicy,
} from '../src/signals/models/model-policy.ts';
import { type Caller, isServerAddress } from '../src/learning/nn/server-address.ts';
import {
  rebuildServerPolicy,
  SERVER_ID_PREFIX,
  serverPolicy,
} from '../src/signals/models/server-policy.ts';
import {
  loadWorkflowPolicy,
  rebuildWorkflowPolicy,
  WORKFLOW_ID_PREFIX,
} from '../src/workflows/signals/policy.ts';
import { PRETRAINED } from '../src/signals/models/signal-model.ts';
import { readTimingPlan, type TimingPlan } from '../src/sumo/scenario/timing-plan.ts';
import {
  acceptanceOf,
  acceptedModel,
  isAcceptedName,
  type OpenModelStore,
} from './accepted-models.ts';
import { modelRuntime } from './devices.ts';
import {
  type AskCaller,
  isOwnId,
  OwnPolicies,
  type OwnSettings,
  unrunPolicy,
} from './own-policies.ts';
import {
  BUILT_IN,
  codeFileOf,
  editionOf,
  isOtherThanModel,
  isPlanFile,
  mayBeFile,
  modelFolderOf,
  POLICY_HELP,
  RESERVED_NAMES,
  SUMO_CONTROL_HELP,
  sumoControlNamed,
  teamNamed,
  workflowFileOf,
} from './policy-names.ts';
import type { Reporter } from './reporter.ts';

/** A run of `train --follow` that was started at the same time has this long to make its name known. */
const NAME_WAIT_MS = 20_000;
const NAME_POLL_MS = 250;

async function rebuildWorkflow(
  id: string,
  fetch: FetchFile,
  consultedWithId: (id: string) => Promise<Policy>,
): Promise<Policy> {
  return rebuildWorkflowPolicy(await fetch(id.slice(WORKFLOW_ID_PREFIX.length)), consultedWithId);
}

export interface NamedPolicy {
  readonly name: string;
  readonly policy: Policy;
}

/** What a worker needs to load the same policies as the call that started it. */
export interface PolicySettings extends OwnSettings {
  readonly device?: DeviceChoice | undefined;
  /** Stands for the model behind a server whose address has no tag. */
  readonly serverTag?: string | undefined;
  /** By name, the timing plans that have been read or made. */
  readonly plans?: ReadonlyMap<string, TimingPlan> | undefined;
  /** By a name that follows the accepted model, the id of the one that it stood for when it was loaded. */
  readonly accepted?: ReadonlyMap<string, string> | undefined;
}

/** The registry of policies. It loads each once, and holds it until `close`. */
export class Policies {
  readonly own: OwnPolicies;
  private readonly loaded = new Map<string, Promise<Policy>>();
  private readonly device: DeviceChoice | undefined;
  private readonly plans: Map<string, TimingPlan>;
  private readonly accepted: Map<string, string>;
  private readonly newestSeen = new Map<string, string>();
  private serverTag: string | undefined;

  constructor(
    settings: PolicySettings,
    private readonly report: Reporter,
    askCaller?: AskCaller,
    private readonly openStore: OpenModelStore = () => refuse('An accepted model needs a store.'),
  ) {
    this.own = new OwnPolicies(settings, report, askCaller);
    this.device = settings.device;
    this.plans = new Map(settings.plans);
    this.accepted = new Map(settings.accepted);
    this.serverTag = settings.serverTag;
  }

  get settings(): PolicySettings {
    const { device, serverTag, plans, accepted } = this;
    return { device, serverTag, plans, accepted, ...this.own.settings };
  }

  get runtime(): Required<ModelRuntime> {
    return modelRuntime(this.device, this.report);
  }

  named(name: string, rules: RulesName): Promise<Policy> {
    return this.once(`${rules} name ${name}`, () => this.load(name, rules));
  }

  /**
   * As `named`, for work that goes on while a model is replaced, as by `train --follow`. Until that
   * has accepted one, `pretrained` stands in: it would wait for ever for the rows that this work makes.
   */
  async newest(name: string, rules: RulesName): Promise<NamedPolicy> {
    await this.awaitName(name, rules);
    const found = await acceptanceOf(name, this.openStore);
    if (found.state === 'pending') {
      this.report.notifyOnce(
        `${name} has no accepted model yet. Until it has, ${PRETRAINED} drives.`,
      );
      return { name: PRETRAINED, policy: await this.named(PRETRAINED, rules) };
    }
    const key = `${rules} name ${name}`;
    const edition = found.state === 'unknown' ? editionOf(name, rules) : found.id;
    if (edition !== undefined && this.newestSeen.get(key) !== edition) {
      // Closing only frees its weights, so the name still stands for it if its successor cannot be loaded.
      await (await this.loaded.get(key))?.close?.();
      this.accepted.delete(name);
      this.loaded.set(key, Promise.resolve(await this.load(name, rules)));
      await this.storeAccepted();
      this.newestSeen.set(key, edition);
    }
    return { name, policy: await this.named(name, rules) };
  }

  /** Puts the accepted models that were loaded into the store, where workers find them after they are succeeded. */
  async storeAccepted(): Promise<void> {
    const ids = [...this.accepted.values()];
    if (ids.length === 0) return;
    const { store } = await this.openStore();
    for (const { id, blobs } of await Promise.all(this.loaded.values()))
      if (ids.includes(id)) for (const blob of blobs?.() ?? []) await store.putBlob(blob);
  }

  /** As `named`, where SUMO's own control may be named too. */
  async control(name: string, rules: RulesName): Promise<Policy | SumoControl> {
    if (!this.plans.has(name) && isPlanFile(name)) this.addPlan(await readTimingPlan(name));
    return this.plans.get(name) ?? sumoControlNamed(name) ?? this.named(name, rules);
  }

  /** Lets a plan's name stand for it, here and in the workers. */
  addPlan(plan: TimingPlan): void {
    this.plans.set(plan.name, plan);
  }

  /** As `named`, for the branches. Without a name it is the driver, if that can run in them. */
  async continuation(
    name: string | undefined,
    rules: RulesName,
    driver = greedy.id,
  ): Promise<NamedPolicy> {
    const policy = await this.named(name ?? driver, rules);
    if (!policy.branches) return { name: name ?? driver, policy };
    if (name === undefined) return { name: greedy.id, policy: greedy };
    return refuse(
      `${name} branches the simulation itself, so it cannot run in a branch. Give --continuation another policy.`,
    );
  }

  /** The policy that an episode's settings name. `fetch` gives the files of a model by hash. */
  withId(id: string, rules: RulesName, fetch: FetchFile): Promise<Policy> {
    return this.once(`${rules} id ${id}`, () => this.rebuild(id, rules, fetch));
  }

  /** As `withId`, for a replay that asks the policy nothing. So nobody's own code is run, or needs trust. */
  recorded(id: string, rules: RulesName, fetch: FetchFile): Promise<Policy> {
    return this.once(`${rules} recorded ${id}`, () => {
      if (isOwnId(id)) return unrunPolicy(id, fetch);
      if (!id.startsWith(WORKFLOW_ID_PREFIX)) return this.withId(id, rules, fetch);
      return rebuildWorkflow(id, fetch, (consulted) => this.recorded(consulted, rules, fetch));
    });
  }

  /** Loads the files that are trusted, so that a wrong one is refused before any work. */
  async checkTrusted(): Promise<void> {
    // Own code is the same under any rules.
    for (const name of this.own.trustedNames) await this.named(name, 'cycle');
    await this.own.endProcesses();
  }

  /** Fewer than are wanted if there is no room for each to load the models that were named. */
  async workersThatFit(wanted: number): Promise<number> {
    const policies = await Promise.all(this.loaded.values());
    const share = sum(uniq(policies).map(({ memoryShare = 0 }) => memoryShare));
    const fitting = clamp(Math.floor(1 / share), 1, wanted);
    if (fitting < wanted)
      this.report.notify(
        `A worker's models take ${percent(share)} of the memory, so ${fitting} of ${wanted} workers will run.`,
      );
    return fitting;
  }

  /** Frees the weights of the models, and ends the processes of the files. */
  async close(): Promise<void> {
    for (const loading of await Promise.allSettled(this.loaded.values()))
      if (loading.status === 'fulfilled') await loading.value.close?.();
    this.loaded.clear();
  }

  private get caller(): Caller {
    const { signal, notifyOnce } = this.report;
    return { key: process.env.GREENFORK_API_KEY, signal, notify: notifyOnce };
  }

  private once(key: string, load: () => Promise<Policy>): Promise<Policy> {
    const policy = this.loaded.get(key) ?? load();
    this.loaded.set(key, policy);
    return policy;
  }

  /** Gives a name that stands for nothing the time to become that of a following run. */
  private async awaitName(name: string, rules: RulesName): Promise<void> {
    const isKnown = async (): Promise<boolean> => {
      if (isAcceptedName(name))
        return (await acceptanceOf(name, this.openStore)).state !== 'unknown';
      // A run makes its folder just before its card.
      if (existsSync(name))
        return mayBeFile(name) || (await namesIn(name)).some((entry) => !entry.startsWith('.'));
      const isOther =
        RESERVED_NAMES.includes(name) ||
        isServerAddress(name) ||
        this.own.objectNamed(name) ||
        isOtherThanModel(name);
      return Boolean(isOther) || this.loaded.has(`${rules} name ${name}`);
    };
    const { signal, notifyOnce } = this.report;
    for (let waited = 0; waited < NAME_WAIT_MS && !(await isKnown()); waited += NAME_POLL_MS) {
      notifyOnce(
        `There is no policy ${name} yet. Waiting ${NAME_WAIT_MS / 1000} s for \`greenfork train --follow\` to begin it.`,
      );
      await sleep(NAME_POLL_MS, undefined, { signal });
    }
  }

  private async loadAccepted(name: string, rules: RulesName): Promise<Policy> {
    const fromStore = async (id: string): Promise<Policy> =>
      rebuildModelPolicy(id, rules, (await this.openStore()).store.readBlob, this.runtime);
    const callers = this.accepted.get(name);
    if (callers !== undefined) return fromStore(callers);
    const found = await acceptedModel(name, this.openStore);
    const policy = await (found.state === 'stored'
      ? fromStore(found.id)
      : loadModelPolicy(name, rules, this.runtime));
    this.accepted.set(name, policy.id);
    return policy;
  }

  private async load(name: string, rules: RulesName): Promise<Policy> {
    if (sumoControlNamed(name) || isPlanFile(name))
      refuse(
        `${name} is SUMO's own control, which cannot be asked for a decision. It can only be evaluated in a simulation.`,
      );
    const present = BUILT_IN.get(name) ?? this.own.objectNamed(name);
    if (present) return present;
    if (name !== PRETRAINED && isAcceptedName(name)) return this.loadAccepted(name, rules);
    const workflow = workflowFileOf(name);
    if (workflow)
      return loadWorkflowPolicy(workflow, rules, (consulted) => this.named(consulted, rules));
    const file = codeFileOf(name);
    if (file) return this.own.load(file);
    const folder = modelFolderOf(name, rules);
    if (folder) return loadModelPolicy(folder, rules, this.runtime);
    const team = teamNamed(name);
    if (team) {
      const hint =
        'If its training has not finished, run that command again. Else copy the model again.';
      const mode = team.mode ?? (await ownModeOf(team.folder));
      return this.team(filesInFolder(team.folder, hint), mode === 'sample', rules);
    }
    if (isServerAddress(name)) {
      const defaultTag = (): string => this.defaultServerTag();
      return serverPolicy(name, rules, { ...this.caller, defaultTag });
    }
    return refuse(
      `There is no policy ${name}. Give ${POLICY_HELP}; a simulated evaluation also takes ${SUMO_CONTROL_HELP}.`,
    );
  }

  private async rebuild(id: string, rules: RulesName, fetch: FetchFile): Promise<Policy> {
    const builtIn = BUILT_IN.get(id);
    if (builtIn) return builtIn;
    if (isOwnId(id)) return this.own.withId(id, fetch, (name) => this.named(name, rules));
    if (id.startsWith(AGENT_ID_PREFIX)) return absentAgent(id);
    if (id.startsWith(agents.ID_PREFIX)) {
      const weights = await fetch(id.split(':')[1] ?? '');
      const files = filesInMemory({ [agents.WEIGHTS_FILE]: weights }, id);
      return this.team(files, id.endsWith(agents.SAMPLING_ID), rules);
    }
    if (id.startsWith(WORKFLOW_ID_PREFIX))
      return rebuildWorkflow(id, fetch, (consulted) => this.withId(consulted, rules, fetch));
    if (id.startsWith(SERVER_ID_PREFIX)) {
      const allowed = (process.env.GREENFORK_SERVERS ?? '').split(/[\s,]+/);
      const index = await fetch(id.slice(SERVER_ID_PREFIX.length));
      return rebuildServerPolicy(index, rules, { ...this.caller, allowed });
    }
    return rebuildModelPolicy(id, rules, fetch, this.runtime);
  }

  private async team(files: ModelFiles, isSampling: boolean, rules: RulesName): Promise<Policy> {
    if (rules !== 'free') {
      const message = `${files.label} is a multi-agent network, which picks any phase. Pass --rules free, with the --interval and --yellow that it was trained at.`;
      throw new GreenforkError('bad-model', message);
    }
    const { teamPolicy } = await import('../src/marl/policy.ts');
    return teamPolicy(files, isSampling, this.runtime.device);
  }

  private defaultServerTag(): string {
    if (this.serverTag === undefined) {
      this.serverTag = new Date().toISOString();
      this.report.notify(
        'A server can change its model, so its runs are not reused. To resume or reuse them, end its URL with #tag=NAME.',
      );
    }
    return this.serverTag;
  }
}
