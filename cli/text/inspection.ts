import {
  type Inspection,
  type SignalInspection,
  SKIP_REASONS,
} from '../../library/scenarios/inspect.ts';
import { counted } from '../../src/base/format.ts';
import { formatTable, printableLines } from './table.ts';

const seconds = (time: number): string => `${Number(time.toFixed(3))} s`;
const between = ({ begin, end }: Pick<Inspection, 'begin' | 'end'>): string =>
  `from ${seconds(begin)} to ${seconds(end)}`;

function signalText(signal: SignalInspection): string {
  const { id, program, type, links, skipped, greens, maxRed, loops } = signal;
  const lengths = links.flatMap(({ crossing }) => crossing ?? []);
  const crossings = ` (${lengths.length} for pedestrians, up to ${Math.max(...lengths)} m)`;
  const title = `${id}: program ${program} (${type}), ${counted(links.length, 'link')}${lengths.length > 0 ? crossings : ''}`;
  if (skipped) return `${title}\n  Skipped: ${SKIP_REASONS[skipped]}.`;
  const rows = greens.flatMap((green, phase) => [
    [
      phase,
      'green',
      green.state,
      seconds(green.duration),
      `${seconds(green.min)} (${green.minSource})`,
      `${seconds(green.max)} (${green.maxSource})`,
    ],
    ...green.clearance.map(({ state, duration }) => ['', 'clearance', state, seconds(duration)]),
  ]);
  const table = formatTable(['phase', 'part', 'lights', 'duration', 'min', 'max'], rows);
  const guards = `Nobody waits at red for more than ${seconds(maxRed ?? 0)}. It has ${counted(loops.length, 'induction loop')}.`;
  return `${title}\n${`${table}\n${guards}`.replace(/^/gm, '  ')}`;
}

export function inspectionText(inspection: Inspection): string {
  const { scenario, step, demand, signals, obstacle } = inspection;
  const { trips, flows, persons, scale, departures } = demand;
  const traffic = [
    counted(trips, 'trip'),
    counted(flows, 'flow'),
    counted(persons, 'person'),
    ...(scale === 1 ? [] : [`scaled by ${scale}`]),
    ...(departures ? [`departing ${between(departures)}`] : []),
  ];
  const controlled = signals.filter(({ skipped }) => !skipped).length;
  const summary = [
    scenario,
    `  Time:    ${between(inspection)}, in steps of ${seconds(step)}`,
    `  Demand:  ${traffic.join(', ')}`,
    `  Signals: ${controlled} controlled, ${signals.length - controlled} skipped`,
  ];
  return printableLines(
    [summary.join('\n'), ...signals.map(signalText), ...(obstacle === null ? [] : [obstacle])].join(
      '\n\n',
    ),
  );
}
