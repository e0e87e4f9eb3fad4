import { Fault } from './source.ts';

const MB = 2 ** 20;

// An import is held in memory whole, here and by the materialiser. These keep both under 1 GB.
export const MAX_ENTRIES = 200_000;
/** Of the file, and of the values in it once they are unpacked. */
export const MAX_IMPORT_BYTES = 128 * MB;
/** Of an entry's values. */
export const MAX_ENTRY_BYTES = 64 * 1024;
/** Of an entry in its file, with the white space and the other columns. */
export const MAX_RECORD_BYTES = MB;
export const MAX_NESTING = 32;

const SPLIT = 'Split it, and import the parts one after another.';

export function checkEntryCount(entries: number): void {
  if (entries <= MAX_ENTRIES) return;
  throw new Fault(`it is over the limit of ${MAX_ENTRIES} entries. ${SPLIT}`);
}

export function checkImportBytes(bytes: number): void {
  if (bytes <= MAX_IMPORT_BYTES) return;
  throw new Fault(`its content is over the limit of ${MAX_IMPORT_BYTES / MB} MB. ${SPLIT}`);
}

export function checkEntryBytes(bytes: number, place: string): void {
  if (bytes <= MAX_ENTRY_BYTES) return;
  const message = `the entry is over the limit of ${MAX_ENTRY_BYTES / 1024} KB. Shorten its prompt or metadata.`;
  throw new Fault(message, place);
}

export function oversizedRecord(place: string): Fault {
  const message = `the entry does not end within ${MAX_RECORD_BYTES / MB} MB. Look for a missing quote, or remove what is not needed.`;
  return new Fault(message, place);
}
