// What the measures mean and how the study was made, so that the page stands on its own.
import type { Study } from '../../../schemas/studies.ts';
import { LEVEL_LIMITS } from '../../signals/study/levels.ts';
import type { Panel } from '../page.ts';
import type { DelayMap, Statement } from './figures.ts';
import { counted, listed, period, plain, quoted } from './words.ts';

export const LEVEL_RANGES: DelayMap['levels'] = [
  ...LEVEL_LIMITS.map(({ level, delay }) => ({ level, label: `up to ${delay} s` })),
  { level: 'F', label: `over ${Math.max(...LEVEL_LIMITS.map(({ delay }) => delay))} s` },
];

const MEASURES: readonly Statement[] = [
  {
    label: 'Approach',
    text: 'A road that ends at a stop line, named by the side that its traffic comes from.',
  },
  { label: 'Volume', text: 'Vehicles an hour (veh/h) across the stop line.' },
  {
    label: 'Delay',
    text: 'Control delay: the seconds that a vehicle loses (s/veh) by slowing for the signal, queueing, and getting back to speed. It includes any wait to enter the network behind the queue.',
  },
  {
    label: 'Level of service',
    text: `The delay, graded by the Highway Capacity Manual's thresholds for signals: ${listed(LEVEL_RANGES.map(({ level, label }) => `${level} ${label}`))}.`,
  },
  {
    label: '95% queue',
    text: "The 95th percentile of each cycle's longest queue, from the stop line to the back of the last halted vehicle. One cycle in twenty has a longer one. It ends where the modelled roads do.",
  },
  {
    label: 'Arrivals on green',
    text: 'The share of vehicles that had green when they reached the back of the queue, or the stop line if there was none. Good coordination raises it.',
  },
  {
    label: 'Failed greens',
    text: 'The cycles, out of all, in which a green failed to clear its queue: a vehicle that was queued when the green began had not crossed when it ended.',
  },
  {
    label: 'Time lost',
    text: 'The delay of all vehicles together, in vehicle-hours (veh-h). It also grows where more traffic gets through. Signals are ranked by it under the baseline, and keep their numbers throughout.',
  },
];

function glossaryPanel(id: string, title: string, entries: readonly Statement[]): Panel {
  return { id, title, isWide: true, columns: [], rows: [], figure: { kind: 'glossary', entries } };
}

export function definitionsPanel(): Panel {
  return glossaryPanel('definitions', 'What the measures mean', MEASURES);
}

function simulationOf({ scenario, window, settings }: Study): string {
  const { sumoVersion, scale, resample, teleport } = settings;
  return [
    `SUMO ${sumoVersion} ran ${plain(scenario)} ${period(window)}, with no warm-up.`,
    scale !== 1 && `The demand was ${scale} times the scenario's.`,
    resample && 'Each seed drew its demand anew.',
    teleport !== null && `A vehicle that stood for ${teleport} s was moved on.`,
    'The figures hold for the real streets only as far as the scenario does.',
  ]
    .filter(Boolean)
    .join(' ');
}

function seedsOf({ seeds }: Study): string {
  if (seeds.length === 1)
    return `Every policy ran once, with seed ${seeds.join()}. Another seed gives other figures.`;
  return (
    `Every policy ran with the same ${counted(seeds.length, 'seed')} (${seeds.join(', ')}), and figures are their means. ` +
    "A saving is taken seed by seed, with a 95% interval by Student's t, and is clear if that leaves out 0. " +
    'Among many signals and approaches, about one in twenty that did not change will still seem to have.'
  );
}

function peopleOf({ settings: { people } }: Study): string {
  const { carOccupancy, busOccupancy, riderWeight, pedestrianWeight } = people;
  return [
    'The time that people lose against travelling freely, over their whole trips.',
    `A car holds ${carOccupancy} people, and a bus ${busOccupancy}, unless the scenario has its riders.`,
    riderWeight !== 1 && `The time of bus riders counts ${riderWeight} times.`,
    pedestrianWeight !== 1 && `The time of people on foot counts ${pedestrianWeight} times.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function controllersOf({ policies, settings: { rules, maxRed } }: Study): Statement[] {
  const names = policies.filter(({ kind }) => kind === 'controller').map(quoted);
  if (names.length === 0) return [];
  const freedom =
    rules === 'free'
      ? "could show each signal's greens in any order"
      : "kept the order of each signal's greens, and chose how long they last";
  const limit = maxRed === null ? '' : ` Reds were limited to ${maxRed} s.`;
  return [{ label: 'Controllers', text: `Here ${listed(names)} ${freedom}.${limit}` }];
}

export function methodPanel(study: Study): Panel {
  return glossaryPanel('method', 'How this study was made', [
    { label: 'Simulation', text: simulationOf(study) },
    { label: 'Seeds', text: seedsOf(study) },
    { label: 'Person-hours', text: peopleOf(study) },
    {
      label: 'Locks',
      text: 'A lock is a place where vehicles blocked each other for five minutes or more. One far from any signal is usually a fault of the modelled network.',
    },
    ...controllersOf(study),
  ]);
}
