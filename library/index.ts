export { GreenforkError } from '../src/base/errors.ts';
export type { Row } from '../src/base/json.ts';
export type { BatchOptions, StoreOptions, Version } from './api.ts';
export { observeVersions, openVersion } from './versions.ts';
