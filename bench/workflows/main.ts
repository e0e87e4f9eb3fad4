// Workflow search on two junctions: PPO beside frozen weights, and the winners beside the baselines.
// Usage: npm run bench:workflows -- FOLDER [--seeds 0,1,2] [--scenarios cologne1,ingolstadt1] [--work DIR]
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/errors.ts';
import { JUNCTIONS, Laboratory } from '../results/laboratory.ts';
import { controlIn, learningIn, rulesIn } from './sections.ts';
import { type Trio, trioOn } from './trios.ts';

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: {
      seeds: { type: 'string', default: '0,1,2' },
      scenarios: { type: 'string', default: JUNCTIONS.join(',') },
      work: { type: 'string', default: 'greenfork-results' },
    },
  });
  const [folder = ''] = positionals;
  const laboratory = new Laboratory(folder, values.work);
  const scenarios = JUNCTIONS.filter((name) => values.scenarios.split(',').includes(name));
  if (scenarios.length === 0 || !scenarios.every((name) => existsSync(laboratory.scenario(name))))
    throw new Error(
      `Give a folder that holds ${JUNCTIONS.join(' and ')}. \`greenfork scenario fetch\` gets them.`,
    );
  const trios: Trio[] = [];
  for (const scenario of scenarios)
    for (const seed of values.seeds.split(','))
      trios.push(await trioOn(laboratory, scenario, Number(seed)));
  const sections = [learningIn(trios), await controlIn(laboratory, trios), rulesIn(trios)];
  const missed = sections.flatMap((section) => section.missed.map((line) => `MISSED\t${line}`));
  console.log([...sections.map(({ text }) => text), ...missed].join('\n\n'));
  if (missed.length > 0) process.exitCode = 1;
}

await main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
