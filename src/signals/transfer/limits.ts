import { InputError } from '../../base/text-file.ts';

const MiB = 2 ** 20;

// A part of an import is held in memory whole, here and by the materialiser. These keep both under 1 GB.
export const PART_ENTRIES = 200_000;
/** Of its entries' values, unpacked. */
export const PART_BYTES = 64 * MiB;
/** What an outcome counts for. As an object it takes several times the memory of its JSON. */
export const OUTCOME_BYTES = 1024;

/** The ids of all parts are held, to find those that are given twice. */
export const MAX_ENTRIES = 2_000_000;
/** A text file is read whole. */
export const MAX_FILE_BYTES = 128 * MiB;
/** Of an entry's values, besides its outcomes. The store writes thousands of rows at a time, also when it compacts. */
export const MAX_ENTRY_BYTES = 16 * 1024;
/** Of an entry in its file, with the white space and the other columns. */
export const MAX_RECORD_BYTES = MiB;
export const MAX_NESTING = 32;

const SPLIT = 'Split it, and import the files one after another.';

export function checkEntryCount(entries: number): void {
  if (entries <= MAX_ENTRIES) return;
  throw new InputError(`it is over the limit of ${MAX_ENTRIES} entries. ${SPLIT}`);
}

export function checkFileBytes(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new InputError(`it is over the limit of ${MAX_FILE_BYTES / MiB} MiB. ${SPLIT}`);
}

export function checkEntryBytes(bytes: number, place: string): void {
  if (bytes <= MAX_ENTRY_BYTES) return;
  const message = `the entry is over the limit of ${MAX_ENTRY_BYTES / 1024} KiB. Shorten its prompt or metadata.`;
  throw new InputError(message, place);
}

export function oversizedRecord(place: string): InputError {
  const message = `the entry does not end within ${MAX_RECORD_BYTES / MiB} MiB. Look for a missing quote, or remove what is not needed.`;
  return new InputError(message, place);
}
