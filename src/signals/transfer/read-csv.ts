import { type CsvKind, csvRows } from '../../base/csv-rows.ts';
import { MAX_RECORD_BYTES, oversizedRecord } from './limits.ts';
import {
  type Field,
  fieldNamed,
  FIELDS_NEEDED,
  locateFields,
  type RawEntry,
  valuesAt,
} from './source.ts';

const ENTRIES: CsvKind = {
  fieldNamed,
  needed: FIELDS_NEEDED,
  maxRecordBytes: MAX_RECORD_BYTES,
  oversized: oversizedRecord,
};

export async function* readCsv(text: Buffer): AsyncGenerator<RawEntry> {
  let fields: Map<Field, number> | undefined;
  for await (const { cells, place, share } of csvRows(text, ENTRIES)) {
    if (fields === undefined) fields = locateFields(cells, place);
    else yield { place, values: valuesAt(fields, cells), share };
  }
}
