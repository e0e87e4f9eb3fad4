import type { Corridor, Study } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { Panel } from '../page.ts';
import { dataOf } from './rows.ts';
import { fixed, plain, policyName, rankOf } from './words.ts';

const DIRECTIONS = ['outbound', 'inbound'] as const;

const HOW_TO_READ =
  'Each line is a vehicle with the first seed: it is level while that stands, and ends where it turns off. In a green wave the lines run straight through.';

function corridorPanel(
  study: Study,
  corridor: Corridor,
  number: number,
  shown: readonly number[],
): Panel {
  const { name, signals, volume, begin, end } = corridor;
  const ranks = signals.map(({ id }) => rankOf(study, id));
  const ends = [at(ranks, 0), at(ranks, ranks.length - 1)];
  const directions = DIRECTIONS.map((direction) =>
    shown.flatMap((policyIndex) => {
      const progression = at(corridor.results, policyIndex)[direction];
      const way = (direction === 'outbound' ? ends : ends.toReversed()).join(' to ');
      const when = policyIndex === 0 ? 'Before' : 'After';
      const title = `${when}, signal ${way}: ${policyName(at(study.policies, policyIndex))}`;
      return progression ? [{ ...progression, title }] : [];
    }),
  ).filter((panes) => panes.length > 0);
  const rows = shown.flatMap((policyIndex) =>
    DIRECTIONS.flatMap((direction) =>
      (at(corridor.results, policyIndex)[direction]?.stopLines ?? []).flatMap((stopLine, index) =>
        stopLine.lights.map((span) => ({
          policy: at(study.policies, policyIndex).policy,
          direction,
          signal: at(signals, index).id,
          distance: stopLine.distance,
          ...span,
        })),
      ),
    ),
  );
  const length = at(signals, signals.length - 1).distance;
  return {
    id: `corridor-${number}`,
    title: `Corridor ${number}: ${name === null ? '' : `${plain(name)}, `}signals ${ranks.join(', ')}`,
    isWide: true,
    ...dataOf(rows),
    note: `It is ${fixed(length)} m long, and carries ${fixed(volume)} vehicles an hour. ${number === 1 ? HOW_TO_READ : ''}`.trim(),
    figure: { kind: 'time-space', begin, end, ranks, directions },
  };
}

/** A time–space diagram of each corridor. `shown` are places in the study's policies. */
export function corridorPanels(study: Study, shown: readonly number[]): Panel[] {
  return study.corridors.map((corridor, index) => corridorPanel(study, corridor, index + 1, shown));
}
