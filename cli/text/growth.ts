import { comparedWithBest, type Growth } from '../../library/growth/record.ts';
import { formatTable } from './table.ts';

/** More scenarios than this are shown only by their mean. */
const MAX_NAMED_SCENARIOS = 4;

export function growthTable(growth: Pick<Growth, 'start' | 'rounds'>): string {
  const { start, rounds } = growth;
  const { length } = start.scenarios;
  const isNamed = length > 1 && length <= MAX_NAMED_SCENARIOS;
  const delays = ({ delay, scenarios }: Growth['start']): string[] =>
    [
      delay,
      ...scenarios.flatMap((scenario) =>
        length === 1 ? scenario.worst : isNamed ? scenario.delay : [],
      ),
    ].map((value) => value.toFixed(2));
  const names =
    length === 1 ? ['worst seed'] : isNamed ? start.scenarios.map(({ scenario }) => scenario) : [];
  return formatTable(
    ['round', 'version', 'rows', 'delay', ...names, 'seconds', ''],
    [
      ['-', '-', '-', ...delays(start), '-', start.policy],
      ...rounds.map((round) => [
        round.round,
        round.version,
        round.rows,
        ...delays(round),
        round.seconds.toFixed(0),
        comparedWithBest(growth, round),
      ]),
    ],
  );
}
