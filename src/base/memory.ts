import { totalmem } from 'node:os';

/** In bytes: the machine's, or its container's limit if that is lower. */
export function hostMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
