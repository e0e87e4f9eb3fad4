export type { ErrorCode } from '../src/base/errors.ts';
export { GreenforkError } from '../src/base/errors.ts';
export type { Row } from '../src/base/json.ts';
export { PartialFailure } from './verb.ts';
export type { CallOptions, ProgressEvent } from './reporter.ts';

export { generate, type GenerateOptions, type GenerateResult } from './generate.ts';
export { materialize, type MaterializeOptions } from './materialize.ts';
export type { FollowResult } from './following/run.ts';
export { train, type TrainOptions, type TrainResult } from './train.ts';
export { grow, type GrowOptions, type GrowResult } from './grow.ts';
export { evaluate, type EvaluatedRun, type EvaluateOptions } from './evaluate.ts';
export type { Summary as EvaluationSummary } from './evaluate.ts';
export type { OfflineEvaluation } from './evaluation/offline.ts';
export { type BenchmarkOptions, benchmarkResco, type BenchmarkResult } from './benchmark.ts';
export { retime, type RetimeOptions, type RetimeResult } from './retime.ts';
export { study, type StudyOptions, type StudyResult } from './study.ts';
export { control, type ControlOptions, type ControlResult } from './control.ts';
export { verify, type VerifyOptions, type VerifyResult } from './verify.ts';

export type {
  GivenPolicy,
  PolicyFunction,
  PolicyObject,
  PolicySituation as Situation,
} from '../src/signals/own/api.ts';
export type {
  PublicAction as Action,
  PublicObservation as Observation,
} from '../src/signals/control/public-situation.ts';

export { createScenarios } from './scenarios/create.ts';
export type { CityFlowScenario, OsmScenario, RandomScenario } from './scenarios/create.ts';

export { compactDataset } from './datasets/compact.ts';
export { copyDataset } from './datasets/copy.ts';
export { dedupeDataset } from './datasets/dedupe.ts';
export { diffDatasets } from './datasets/diff.ts';
export { exportDataset } from './datasets/export.ts';
export { importDataset } from './datasets/import.ts';
export { listDatasets, listVersions } from './datasets/list.ts';
export { rebuildDataset } from './datasets/rebuild.ts';
export { relabelDataset } from './datasets/relabel.ts';
export { snapshotRow } from './datasets/snapshot.ts';
export { datasetStats } from './datasets/stats.ts';
export type { VersionSummary } from './datasets/summary.ts';
export { tagDataset } from './datasets/tag.ts';
export { trimDataset } from './datasets/trim.ts';
export { vacuumDataset } from './datasets/vacuum.ts';
export { validateDataset } from './datasets/validate.ts';

export type { BatchOptions, Decision, Model, ModelOptions, StoreOptions, Version } from './api.ts';
export { openModel } from './models/predictor.ts';
export { observeVersions, openVersion } from './versions.ts';

export { openEdgeEnvironment } from './edge/environment.ts';
export type {
  EdgeActions,
  EdgeEnvironment,
  EdgeOptions,
  EdgeParameters,
  EdgeSizes,
  EdgeState,
  EdgeStep,
} from './edge/environment-api.ts';
export { openEnvironment } from './marl/environment.ts';
export type { Step } from '../src/marl/environment.ts';
export type { AgentState } from '../src/marl/state.ts';
export type { Agent, Environment, EnvironmentOptions } from './marl/environment-api.ts';
