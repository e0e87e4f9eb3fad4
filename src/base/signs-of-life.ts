import { channel, subscribe } from 'node:diagnostics_channel';

const signs = channel('greenfork:sign-of-life');

/**
 * Says that this process's work has moved on, however little, or waits under a time limit of its
 * own. The share of a job that is done moves too seldom to tell a slow job from a hung one.
 */
export function giveSignOfLife(): void {
  signs.publish(undefined);
}

export function onSignOfLife(listener: () => void): void {
  subscribe(signs.name, listener);
}
