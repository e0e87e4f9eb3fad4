// Grows and evaluates controllers on four RESCO scenarios, and writes the report that docs/results.md quotes.
// Usage: npm run results -- FOLDER [--parts free,cycle,...] [--work DIR] [--out FILE]
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { notify } from '../../cli/progress.ts';
import { messageOf } from '../../src/base/errors.ts';
import { replaceFile, unlessMissing } from '../../src/base/files.ts';
import { packagePath } from '../../src/base/paths.ts';
import { prepareToolchain } from '../../src/sumo/simulator/toolchain.ts';
import { foresight, grownUnder, otherTraffic, ready } from './controllers.ts';
import { Laboratory, SCENARIOS } from './laboratory.ts';
import { gradients, labels, languageModel, rewards, views } from './learning.ts';
import type { Part, Section } from './section.ts';

const PARTS: Record<string, Part> = {
  baselines: ready,
  free: grownUnder('free'),
  cycle: grownUnder('cycle'),
  traffic: otherTraffic,
  foresight,
  language: languageModel,
  gradients,
  rewards,
  views,
  labels,
};

function introduction(sumoVersion: string): string {
  return `# Controllers

\`\`\`sh
npm run results -- FOLDER   # it holds the four scenarios; \`greenfork scenario fetch\` gets them
\`\`\`

That command writes this page, and goes on where it stopped. This run had SUMO ${sumoVersion} and
${availableParallelism()} cores (${cpus()[0]?.model.trim() ?? 'of an unknown kind'}). Minutes are by the clock, so other work on the machine adds to them.

Figures are delay in seconds a vehicle, as the mean of seeds 101–110 unless others are named.
± is the 95% interval over those seeds, and a bracket holds a paired difference. Each model was trained
once, so the intervals leave out the luck of training.

A grown policy is the result of \`greenfork grow\` with its defaults. It has learned from shifted and
resampled copies of the trip list that it is tested on, and was picked on that list with other seeds: it
shows control of a known network under known demand. \`pretrained\` has learned from generated networks
only. The constants of \`greedy\` and \`max-pressure\`, the network's features and safeguards, \`grow\`'s defaults and
the mix of \`pretrained\`'s networks were all chosen with these four scenarios in view, so other cities are a
harder test.`;
}

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: {
      parts: { type: 'string', default: Object.keys(PARTS).join(',') },
      work: { type: 'string', default: 'greenfork-results' },
      out: { type: 'string' },
    },
  });
  const [folder = ''] = positionals;
  const lacking = SCENARIOS.filter((name) => !folder || !existsSync(join(folder, name)));
  if (lacking.length > 0)
    throw new Error(
      `Give a folder that holds ${lacking.join(', ')}. \`greenfork scenario fetch\` gets them.`,
    );
  const wanted = values.parts.split(',');
  const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined)
    throw new Error(`There is no part ${unknown}. Give some of ${Object.keys(PARTS).join(',')}.`);

  const { sumoVersion } = await prepareToolchain({ notify }, 'fork');
  const laboratory = new Laboratory(folder, values.work);
  const sections: string[] = [];
  const missed: string[] = [];
  for (const [name, part] of Object.entries(PARTS)) {
    // A part that is not asked for shows what it last measured in the same folder.
    const path = join(values.work, 'sections', `${name}.json`);
    if (wanted.includes(name))
      await replaceFile(path, JSON.stringify(await part.measure(laboratory)));
    const stored = await unlessMissing(readFile(path, 'utf8'));
    const section = stored === undefined ? undefined : (JSON.parse(stored) as Section);
    sections.push(
      `## ${part.title}\n\n${section?.text ?? `Not measured. \`--parts ${name}\` measures it.`}`,
    );
    missed.push(...(section?.missed ?? []));
  }
  const shortfalls =
    missed.length > 0
      ? [`## Missed targets\n\n${missed.map((line) => `- ${line}`).join('\n')}`]
      : [];
  const page = [introduction(sumoVersion), ...sections, ...shortfalls].join('\n\n');
  const style = await resolveConfig(packagePath('README.md'));
  const out = values.out ?? join(values.work, 'controllers.md');
  await replaceFile(out, await format(page, { ...style, parser: 'markdown' }));
  console.log([`Wrote ${out}.`, ...missed.map((line) => `MISSED\t${line}`)].join('\n'));
  if (missed.length > 0) process.exitCode = 1;
}

await main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
