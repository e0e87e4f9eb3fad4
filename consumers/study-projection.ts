import { rejectedTable } from '../schemas/rejected.ts';
import { studiesTable, type StudyEvent, studyEvent, studyRunsTable } from '../schemas/studies.ts';
import { linesOf } from '../src/store/lines.ts';
import type { Projection } from './projection.ts';

export const studyProjection: Projection<StudyEvent> = {
  kind: {
    primary: studyRunsTable,
    others: [studiesTable, rejectedTable],
    views: {},
    invariants: {},
    fingerprinted: ['id', 'delay'],
    blobsSql: `SELECT blob AS hash, false AS is_index FROM ${studyRunsTable.name}
      UNION SELECT id, false FROM ${studiesTable.name}`,
  },
  event: studyEvent,
  keysSql: `SELECT id AS key FROM ${studyRunsTable.name} UNION ALL SELECT id FROM ${studiesTable.name}`,
  choosesIds: () => false,
  startJoin: () => ({
    accept({ type, id, row }) {
      const table = type === 'study' ? studiesTable : studyRunsTable;
      return { key: id, rows: { [table.name]: linesOf([JSON.stringify({ id, ...row })]) } };
    },
  }),
};
