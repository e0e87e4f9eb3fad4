import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTable } from '../../cli/text/table.ts';
import type { SearchResult } from '../../library/workflows/search-result.ts';
import { WORKFLOWS_DATASET } from '../../schemas/workflows.ts';
import { at } from '../../src/base/collections.ts';
import { percent } from '../../src/base/format.ts';
import { WARM_UP_FILE } from '../../src/base/run-folder.ts';
import { literal } from '../../src/store/duckdb.ts';
import type { Searches } from './searches.ts';

/** Without leaders no states are added, so all scores are of the same rows. */
const EXTENT = '--leaders 0 --epochs 3 --episodes 6 --rounds 3';

/**
 * What a processor can do in minutes. One pass at this rate goes about as far as the default four.
 * At a lower temperature, a small model mostly copies the parent.
 */
const TRAINING =
  '--temperature 1 --passes 1 --learning-rate 0.0001 --micro-batch-size 4 --writer-tokens 200';

interface Counts {
  readonly replies: number;
  readonly invalid: number;
  readonly repeated: number;
}

async function cellsOf(searches: Searches, result: SearchResult): Promise<string[]> {
  const sql = `
    SELECT count(*) AS replies, countif(outcome IN ('no-graph', 'invalid')) AS invalid, countif(outcome = 'duplicate') AS repeated
    FROM attempts WHERE search_id = ${literal(result.searchId)} AND attempt IS NOT NULL`;
  const rows = (await searches.greenfork(['sql', sql, '--dataset', WORKFLOWS_DATASET])) as Counts[];
  const { replies, invalid, repeated } = at(rows, 0);
  return [
    String(replies),
    ...[invalid, repeated].map((count) => `${count} (${percent(count / replies)})`),
    result.epochs.map(({ meanScore }) => meanScore.toFixed(2)).join(', '),
    result.best.score.toFixed(2),
  ];
}

/** A pretrained writer that learns by PPO, beside the same one as its warm-up left it. */
export async function loraTable(searches: Searches, model: string): Promise<string> {
  const words = ['--scenario', join(searches.scenarios, 'cologne1'), '--model', model];
  const frozen = await searches.run('lora-frozen', words, `${EXTENT} ${TRAINING} --frozen`);
  // A search takes the warm-up that it finds, if it is the same as its own.
  const out = searches.folderOf('lora-ppo');
  await cp(join(frozen.out, WARM_UP_FILE), join(out, WARM_UP_FILE));
  const taught = await searches.run('lora-ppo', words, `${EXTENT} ${TRAINING}`);
  return formatTable(
    [model, 'Replies', 'Do not parse or check', 'Repeats', 'Mean score, by epoch', 'Best'],
    [
      ['Frozen', ...(await cellsOf(searches, frozen))],
      ['PPO', ...(await cellsOf(searches, taught))],
    ],
  );
}
