/** The studies in a store. */
import {
  type ListedStudy,
  listedStudy,
  studiesTable,
  type Study,
} from '../../../schemas/studies.ts';
import type { DatasetVersion } from '../../store/dataset.ts';
import { streamRows } from '../../store/query.ts';

/** Those in a version of `_studies`, the newest first. */
export async function listStudies(version: DatasetVersion): Promise<ListedStudy[]> {
  const studies: ListedStudy[] = [];
  const sql = `FROM ${studiesTable.name} ORDER BY created DESC, id`;
  for await (const row of streamRows(version, sql)) studies.push(listedStudy.parse(row));
  return studies;
}

/** `id` must be one that is listed, as other blobs are no studies. */
export async function readStudy(
  readBlob: (hash: string, name: string) => Promise<Uint8Array>,
  id: string,
): Promise<Study> {
  return JSON.parse(new TextDecoder().decode(await readBlob(id, 'a study'))) as Study;
}
