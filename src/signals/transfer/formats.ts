import { extname } from 'node:path';
import { refuse } from '../../base/errors.ts';

export const FILE_FORMATS = ['json', 'jsonl', 'csv', 'parquet'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

export const EXPORT_FORMATS = [...FILE_FORMATS, 'hf'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const WRITTEN: Record<string, FileFormat | undefined> = {
  '.json': 'json',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.csv': 'csv',
  '.parquet': 'parquet',
};

/** Spreadsheets save tab-separated text under these, and an export has commas. */
const READ: typeof WRITTEN = { ...WRITTEN, '.tsv': 'csv', '.txt': 'csv' };

function byExtension(path: string, known: typeof WRITTEN, choices: readonly string[]): FileFormat {
  const format = known[extname(path).toLowerCase()];
  if (format) return format;
  const message = `The name ${path} does not tell its format. Pass --format with one of ${choices.join(', ')}.`;
  return refuse(message);
}

export function formatToWrite(path: string): FileFormat {
  return byExtension(path, WRITTEN, EXPORT_FORMATS);
}

export function formatToRead(path: string): FileFormat {
  return byExtension(path, READ, EXPORT_FORMATS);
}
