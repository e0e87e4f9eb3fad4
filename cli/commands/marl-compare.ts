import { marlCompare } from '../../library/marl/compare.ts';
import type { Section } from '../../library/marl/parts.ts';
import { command } from '../command.ts';
import { RESULTS_KEY, resultsTable } from '../text/marl.ts';

function sectionText({
  part,
  scenario,
  objective,
  steps,
  trainingSeeds,
  standings,
  plot,
}: Section): string {
  const budget = steps > 0 ? `, ${steps} steps` : '';
  const seeds =
    trainingSeeds.length > 1
      ? `intervals over the training seeds ${trainingSeeds.join(', ')}`
      : `training seed ${String(trainingSeeds)}`;
  const picture = plot === undefined ? '' : `\n\n${plot} plots queue against delay.`;
  return `${part}: ${scenario}, ${objective} reward${budget}, ${seeds}\n\n${resultsTable(standings)}${picture}`;
}

export default command({
  verb: marlCompare,
  takes: { scenarios: '<scenario...>' },
  example: 'marl compare grid --out comparison --parts algorithms --objectives queue --steps 7190',
  text: ({ sections, seeds }) =>
    `\n${sections.map(sectionText).join('\n\n')}\n\nSUMO's seeds were ${seeds.join(', ')}.\n${RESULTS_KEY}`,
});
