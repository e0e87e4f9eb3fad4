import { partition, uniq } from 'es-toolkit';
import type {
  Study,
  StudyApproach,
  StudyLane,
  StudySignal,
  TimingSheet,
} from '../../../schemas/studies.ts';
import type { Panel } from '../page.ts';
import type { SheetPlan } from './figures.ts';
import { dataOf } from './rows.ts';
import { plain, policyName, signalTitle } from './words.ts';

/** In SUMO's letters: with priority, after yielding, and after stopping. */
const GREENS = 'Ggs';

/** Who has green in a phase, as in "N, S; part of W; on foot". */
function served(
  lanes: readonly StudyLane[],
  signal: StudySignal,
  { state, roads }: TimingSheet['phases'][number],
): string {
  const isGreen = ({ index }: StudySignal['links'][number]): boolean =>
    GREENS.includes(state[index] ?? 'r');
  const isWhole = ({ road }: StudyApproach): boolean =>
    signal.links
      .filter(({ lane }) => lanes[lane ?? -1]?.use === 'road' && lanes[lane ?? -1]?.road === road)
      .every(isGreen);
  const sidesOf = (approaches: readonly StudyApproach[]): string =>
    uniq(approaches.map(({ from }) => from))
      .sort()
      .join(', ');
  // A wide junction may have several roads from one side, and then the side has green only if all do.
  const [whole, part] = partition(
    signal.approaches.filter(({ id }) => roads.includes(id)),
    ({ from }) => signal.approaches.filter((approach) => approach.from === from).every(isWhole),
  );
  const crossings = signal.links.filter(({ via }) => lanes[via ?? -1]?.use === 'crossing');
  return [
    sidesOf(whole),
    part.length > 0 && `part of ${sidesOf(part)}`,
    crossings.some(isGreen) && 'on foot',
  ]
    .filter(Boolean)
    .join('; ');
}

function plansOf(study: Study, signal: StudySignal): SheetPlan[] {
  return study.policies.flatMap((policy) => {
    const sheet = policy.timingSheets.find((timing) => timing.signal === signal.id);
    if (!sheet) return [];
    const phases = sheet.phases.map((phase) => ({
      ...phase,
      serves: served(study.network.lanes, signal, phase),
    }));
    return [{ policy: policyName(policy), cycle: sheet.cycle, offset: sheet.offset, phases }];
  });
}

/** The fixed programs of every policy that has any. */
export function sheetPanels(study: Study): Panel[] {
  const sheets = study.signals
    .map((signal) => ({ signal, plans: plansOf(study, signal) }))
    .filter(({ plans }) => plans.length > 0);
  if (sheets.length === 0) return [];
  const rows = sheets.flatMap(({ signal, plans }) =>
    plans.flatMap(({ phases, ...plan }) =>
      phases.map((phase, index) => ({ signal: signal.id, ...plan, phase: index + 1, ...phase })),
    ),
  );
  return [
    {
      id: 'timing-sheets',
      title: 'Timing sheets',
      isWide: true,
      ...dataOf(rows),
      note: 'Times are seconds. The offset is when phase 1 begins, counted from midnight, and again every cycle. An approach is named by the side that its traffic comes from, and “part of” means that only some of its movements have green. The letters are SUMO’s, one for each movement.',
      figure: {
        kind: 'timing-sheets',
        sheets: sheets.map(({ signal, plans }) => ({
          title: signalTitle(study, signal),
          id: plain(signal.id),
          plans,
        })),
      },
    },
  ];
}
