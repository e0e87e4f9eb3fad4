export type { ErrorCode } from '../src/base/errors.ts';
export { GreenforkError } from '../src/base/errors.ts';
export type { Row } from '../src/base/json.ts';
export type { BatchOptions, Decision, Model, ModelOptions, StoreOptions, Version } from './api.ts';
export type {
  EdgeActions,
  EdgeEnvironment,
  EdgeOptions,
  EdgeParameters,
  EdgeSizes,
  EdgeState,
  EdgeStep,
} from './edge-api.ts';
export { openEdgeEnvironment } from './edge.ts';
export type {
  Agent,
  AgentState,
  Environment,
  EnvironmentOptions,
  Step,
} from './environment-api.ts';
export { openEnvironment } from './environments.ts';
export { openModel } from './models.ts';
export { observeVersions, openVersion } from './versions.ts';
