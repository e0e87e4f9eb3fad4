import { refuse } from './errors.ts';

const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,79}$/u;

export function isName(name: string): boolean {
  return NAME.test(name) && Buffer.byteLength(name) <= 200;
}

/** Dataset and topic names become folder names, so they must not be able to leave the store. */
export function checkName(name: string, what = 'a dataset'): string {
  if (isName(name)) return name;
  return refuse(
    `${JSON.stringify(name)} cannot name ${what}. Use up to 80 letters, digits, "_", "-" and ".", and do not start with "-" or ".".`,
  );
}
