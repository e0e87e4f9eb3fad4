import { sql } from '../../library/datasets/sql.ts';
import { command } from '../command.ts';
import { RESULT_FORMATS } from '../text/query-result.ts';

export default command({
  verb: sql,
  takes: { query: '<query>' },
  example: 'sql "SELECT action, avg(delay_reward) FROM rewards GROUP BY action" --dataset first@0',
  stream: (parts, { json, format }) => RESULT_FORMATS[json ? 'json' : format](parts),
});
