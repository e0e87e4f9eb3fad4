/** The entry of a worker process. What it writes to stderr reaches the caller as notices. */
import { gunzipSync } from 'node:zlib';
import { OWN_PROJECTIONS } from '../../consumers/own-projections.ts';
import { districtEpisodes } from '../../producers/district-jobs.ts';
import { evaluationEventOf, trialId } from '../../producers/evaluation-events.ts';
import { fetchBlob } from '../../producers/job-blobs.ts';
import type { EpisodeJob } from '../../producers/signal-jobs.ts';
import { type Produced, produceEpisode } from '../../producers/signal-producer.ts';
import { type FetchFile, StoredWorlds } from '../../producers/stored-world.ts';
import { studyRunEventOf, studyRunId } from '../../producers/study-events.ts';
import { timingEventOf } from '../../producers/timing-events.ts';
import { type Verdict, verifyRow } from '../../producers/verification.ts';
import { EVALUATIONS_DATASET } from '../../schemas/evaluations.ts';
import { RETIMINGS_DATASET } from '../../schemas/retimings.ts';
import { STUDIES_DATASET } from '../../schemas/studies.ts';
import { changedInUse, GreenforkError } from '../../src/base/errors.ts';
import { sha256 } from '../../src/base/hash.ts';
import { type OnProgress, type OnQuestion, serveJobs } from '../../src/base/process-pool.ts';
import { appendEvents, type EventLog } from '../../src/log/event-log.ts';
import { FileLog } from '../../src/log/file-log.ts';
import { KafkaLog } from '../../src/log/kafka/kafka-log.ts';
import { BenchmarkObserver } from '../../src/marl/benchmark-observer.ts';
import type { Policy } from '../../src/signals/control/policy.ts';
import { RULES } from '../../src/signals/control/rule-sets.ts';
import { districtsOf } from '../../src/signals/episode/districts.ts';
import { evaluate } from '../../src/signals/episode/evaluation.ts';
import { measureRun } from '../../src/signals/study/run.ts';
import { TimingTrials } from '../../src/signals/timing/trial.ts';
import { Store } from '../../src/store/store.ts';
import type { Warning } from '../../src/sumo/scenario/warnings.ts';
import { withBackend } from '../../src/sumo/simulator/toolchain.ts';
import { Policies } from '../policies.ts';
import { type ProgressEvent, Reporter } from '../reporter.ts';
import type { Workspace } from '../workspace.ts';
import type {
  CutJob,
  EvaluateJob,
  Generated,
  GenerateJob,
  Job,
  JobMessage,
  QueueJob,
  StudyJob,
  TeamJob,
  TimingJob,
  VerifyJob,
} from './jobs.ts';

/** A blob that is no gzipped file is no state either, and is compared as it is. */
function unzipped(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes);
  } catch {
    return bytes;
  }
}

/** A district's episode and a row's replay may take less time than a policy needs to load. */
function placeOf(job: Job): { scenario: string; isBrief: boolean } {
  switch (job.kind) {
    case 'generate':
    case 'cut': {
      const { world, settings } = job.episode;
      return { scenario: world.scenario.name, isBrief: settings.district !== null };
    }
    case 'queued': {
      const { scenario, settings } = job.published;
      return { scenario, isBrief: settings.district !== null };
    }
    case 'verify':
      return { scenario: job.episode.scenario, isBrief: true };
    case 'evaluate':
    case 'timing':
    case 'count':
    case 'study':
      return { scenario: job.world.scenario.name, isBrief: false };
    case 'team':
      return { scenario: job.plan.world.scenario.name, isBrief: false };
  }
}

/** Keeps its log, its policies and its latest scenario from job to job. */
class Worker {
  private readonly ownLog: EventLog;
  private readonly log: EventLog;
  private readonly policies: Policies;
  private readonly worlds = new StoredWorlds();
  private timingTrials: TimingTrials | undefined;

  constructor(
    private readonly settings: JobMessage['settings'],
    askCaller: OnQuestion,
  ) {
    const warn = (message: string): void => void process.stderr.write(`${message}\n`);
    this.ownLog = FileLog.inside(new Store(settings.store));
    this.log =
      settings.log === 'file' ? this.ownLog : new KafkaLog(settings.log, { warn, isProven: true });
    // The caller has loaded the same policies, and has been told all but the warnings from their use.
    const onProgress = (event: ProgressEvent): void => {
      if (event.type === 'notice' && event.subject !== undefined) warn(event.message);
    };
    this.policies = new Policies(settings, new Reporter({ onProgress }), askCaller, () =>
      this.workspace(),
    );
  }

  /** A policy file starts afresh for each run, so that its globals carry nothing into the next. */
  async run(job: Job, onProgress: OnProgress): Promise<unknown> {
    const { scenario, isBrief } = placeOf(job);
    let keepsProcesses = false;
    try {
      const result = await this.work(job, onProgress);
      keepsProcesses = isBrief;
      return result;
    } catch (error) {
      if (!(error instanceof GreenforkError) || error.code !== 'bad-policy') throw error;
      throw new GreenforkError(error.code, `${scenario}: ${error.message}`);
    } finally {
      if (!keepsProcesses) await this.policies.own.endProcesses();
    }
  }

  private work(job: Job, onProgress: OnProgress): Promise<unknown> {
    switch (job.kind) {
      case 'generate':
        return this.generate(job, onProgress);
      case 'cut':
        return this.cut(job, onProgress);
      case 'queued':
        return this.generateQueued(job, onProgress);
      case 'evaluate':
        return this.evaluate(job, onProgress);
      case 'timing':
        return this.tryTiming(job, onProgress);
      case 'count':
        return new TimingTrials(job.world).counts(job, onProgress);
      case 'study':
        return this.study(job, onProgress);
      case 'verify':
        return this.verify(job);
      case 'team':
        return this.trainTeam(job, onProgress);
    }
  }

  private async generate(job: GenerateJob, onProgress: OnProgress): Promise<Generated> {
    let rows = 0;
    const produced = await produceEpisode(job.episode, {
      log: OWN_PROJECTIONS.has(job.dataset) ? this.ownLog : this.log,
      topic: job.dataset,
      policy: await this.policyFor(job, 'policy'),
      continuation: await this.policyFor(job, 'continuation'),
      onProgress,
      onFinished: (count) => (rows = count),
    });
    return { ...produced, rows };
  }

  private async cut(job: CutJob, onProgress: OnProgress): Promise<EpisodeJob[]> {
    const { world, settings } = job.episode;
    const policy = await this.policyFor(job, 'policy');
    return districtEpisodes(job.episode, await districtsOf(world, settings, policy, onProgress));
  }

  /** An episode's id holds its policy's id, so the model must still be the one that was planned with. */
  private async policyFor(
    job: GenerateJob | CutJob,
    role: 'policy' | 'continuation',
  ): Promise<Policy> {
    const name = job[role];
    const { [role]: id, rules } = job.episode.settings;
    const isReplayed = role === 'policy' && job.episode.actions !== undefined;
    if (isReplayed) return this.policies.recorded(id, rules, this.readBlob);
    if (name === undefined) return this.policies.withId(id, rules, this.readBlob);
    const policy = await this.policies.named(name, rules);
    if (policy.id === id) return policy;
    throw changedInUse(name);
  }

  private async generateQueued(
    { published: job, toolchain }: QueueJob,
    onProgress: OnProgress,
  ): Promise<Produced> {
    const { log, policies } = this;
    const { settings } = job;
    const fetch: FetchFile = (hash) => fetchBlob(log, job, hash);
    const world = await this.worlds.load(withBackend(toolchain, settings.backend), job, fetch);
    return produceEpisode(
      { id: job.episode_id, world, settings, earlierRuns: job.earlier_runs },
      {
        log,
        topic: job.dataset,
        policy: await policies.withId(settings.policy, settings.rules, fetch),
        continuation: await policies.withId(settings.continuation, settings.rules, fetch),
        onProgress,
      },
    );
  }

  private async evaluate(job: EvaluateJob, onProgress: OnProgress): Promise<Warning[]> {
    const control = await this.policies.control(job.policy, job.rules);
    if (trialId(job, control) !== job.id) throw changedInUse(job.policy);
    const observer = job.team && new BenchmarkObserver(job.team, job.world.window);
    const warnings: Warning[] = [];
    const onWarning = (warning: Warning): void => void warnings.push(warning);
    const conditions = { ...job, rules: RULES[job.rules], observer, onWarning };
    const result = await evaluate(job.world, control, job.seed, onProgress, conditions);
    await appendEvents(this.ownLog, EVALUATIONS_DATASET, [evaluationEventOf(job, control, result)]);
    return warnings;
  }

  private async tryTiming(job: TimingJob, onProgress: OnProgress): Promise<void> {
    // The jobs of one process are all of one search.
    this.timingTrials ??= new TimingTrials(job.world);
    const outcome = await this.timingTrials.outcome(job, onProgress);
    await appendEvents(this.ownLog, RETIMINGS_DATASET, [timingEventOf(job, outcome)]);
  }

  private async study(job: StudyJob, onProgress: OnProgress): Promise<Warning[]> {
    const control = await this.policies.control(job.policy, job.rules);
    if (studyRunId(job, control) !== job.id) throw changedInUse(job.policy);
    const warnings: Warning[] = [];
    const onWarning = (warning: Warning): void => void warnings.push(warning);
    const conditions = { ...job, rules: RULES[job.rules], onWarning };
    const run = await measureRun(job.world, control, job.seed, onProgress, conditions);
    const bytes = Buffer.from(JSON.stringify(run));
    await (await this.workspace()).store.putBlob(bytes);
    const event = studyRunEventOf(job, control, run.delay, sha256(bytes));
    await appendEvents(this.ownLog, STUDIES_DATASET, [event]);
    return warnings;
  }

  private async verify({ toolchain, episode, row, withEpisode }: VerifyJob): Promise<Verdict> {
    const { state_file: stateFile } = row;
    return verifyRow(row, {
      episode,
      withEpisode,
      world: await this.worlds.load(toolchain, episode, this.readBlob),
      continuation: await this.policies.withId(episode.continuation, episode.rules, this.readBlob),
      state:
        typeof stateFile === 'string'
          ? unzipped(await this.readBlob(stateFile, 'a state file'))
          : undefined,
    });
  }

  private async trainTeam(job: TeamJob, onProgress: OnProgress): Promise<unknown> {
    const { trainTeamIn } = await import('../marl/team-job.ts');
    return trainTeamIn(await this.workspace(), job, onProgress);
  }

  private readonly readBlob: FetchFile = async (hash, name) =>
    (await this.workspace()).store.readBlob(hash, name);

  /** The store loads DuckDB, which a worker that only simulates has no use for. */
  private async workspace(): Promise<Workspace> {
    const { Workspace } = await import('../workspace.ts');
    return new Workspace({ ...this.settings, log: 'file' });
  }
}

let worker: Worker | undefined;

serveJobs(async (message, onProgress, askCaller) => {
  const { settings, job } = message as JobMessage;
  worker ??= new Worker(settings, askCaller);
  return worker.run(job, onProgress);
});
