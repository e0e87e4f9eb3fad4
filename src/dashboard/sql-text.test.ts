import { expect, test } from 'vitest';
import { literal } from '../store/duckdb.ts';
import { query } from '../store/query.ts';
import { POLICY_NAME } from './sql-text.ts';

test.for([
  ['greedy', 'greedy'],
  ['models/first/', 'models/first'],
  ['/data/lab/models/first', 'models/first'],
  ['/home/someone/first', 'first'],
  ['/home/someone/work/models/first', 'models/first'],
  ['http://lab.test:8000/v1', 'server'],
  ['https://lab.test/v1#tag=smol-1', 'server tag=smol-1'],
  ['a/b/c.workflow#policy=HTTP://lab.test:8000/v1', 'b/c.workflow consulting server'],
  ['mine at http://me:secret@lab.test:8000/v1', 'mine at server'],
  ['c.workflow#policy=/home/someone/first', 'c.workflow consulting first'],
])('%s is shown as %s', async ([policy, name]) => {
  const sql = `SELECT ${POLICY_NAME} AS name FROM (SELECT ${literal(policy!)} AS policy)`;
  expect((await query({ tables: {} }, sql)).rows).toEqual([{ name }]);
});
