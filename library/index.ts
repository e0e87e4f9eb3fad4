export { GreenforkError } from '../src/base/errors.ts';
export type { Row } from '../src/base/json.ts';
export type { BatchOptions, Decision, Model, ModelOptions, StoreOptions, Version } from './api.ts';
export { openModel } from './models.ts';
export { observeVersions, openVersion } from './versions.ts';
