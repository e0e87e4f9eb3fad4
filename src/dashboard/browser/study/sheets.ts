import { groupBy } from 'es-toolkit';
import { at } from '../../../base/collections.ts';
import type { SheetPlan, TimingSheets } from '../../study/figures.ts';
import { html } from '../dom.ts';
import { figure } from '../format.ts';
import { folded } from './fold.ts';

const SHOWN_SHEETS = 4;

/** A phase that takes less of the longest cycle has no room for its number. */
const LEAST_NUMBERED_SHARE = 0.05;

const KINDS = { green: 'Green', yellow: 'Yellow', red: 'All red', clearance: 'Clearance' };

/** While a crossing or one movement clears, others may keep their green. */
function kindOf({ kind, serves }: SheetPlan['phases'][number]): keyof typeof KINDS {
  return kind === 'red' && serves !== '' ? 'clearance' : kind;
}

/** Each plan's cycle as a bar, all on one scale. The table has the same figures. */
function barsOf(plans: readonly SheetPlan[]): HTMLElement {
  const longest = Math.max(...plans.map(({ cycle }) => cycle));
  const bars = plans.flatMap(({ policy, phases }) => {
    const pieces = phases.map((phase, index) => {
      const kind = kindOf(phase);
      const share = phase.duration / longest;
      const number = kind === 'green' && share >= LEAST_NUMBERED_SHARE && String(index + 1);
      return html('span', { class: kind, style: `width: ${100 * share}%` }, number);
    });
    return [html('span', {}, policy), html('div', { class: 'cycle' }, ...pieces)];
  });
  return html('div', { class: 'cycles', 'aria-hidden': 'true' }, ...bars);
}

/** Plans that have the same phases, with a column of times for each. */
function tableOf(plans: readonly SheetPlan[]): HTMLElement {
  const times = (time: (plan: SheetPlan) => number): HTMLElement[] =>
    plans.map((plan) => {
      const isChanged = time(plan) !== time(at(plans, 0));
      return html('td', { class: isChanged ? 'figure changed' : 'figure' }, figure(time(plan)));
    });
  const phases = at(plans, 0).phases.map((phase, index) =>
    html(
      'tr',
      {},
      html('th', { scope: 'row' }, `${index + 1} ${KINDS[kindOf(phase)]}`),
      html('td', { class: 'serves' }, phase.serves, ' ', html('code', {}, phase.state)),
      ...times((plan) => at(plan.phases, index).duration),
    ),
  );
  const total = (label: string, time: (plan: SheetPlan) => number): HTMLElement =>
    html('tr', { class: 'total' }, html('th', { scope: 'row', colspan: 2 }, label), ...times(time));
  const head = html(
    'tr',
    {},
    html('th', { scope: 'col' }, 'Phase'),
    html('th', { scope: 'col' }, 'Green for'),
    ...plans.map(({ policy }) => html('th', { scope: 'col', class: 'figure' }, policy)),
  );
  return html(
    'table',
    {},
    html('thead', {}, head),
    html(
      'tbody',
      {},
      ...phases,
      total('Cycle', ({ cycle }) => cycle),
      total('Offset', ({ offset }) => offset),
    ),
  );
}

export function sheetsOf({ sheets }: TimingSheets): HTMLElement {
  const parts = sheets.map(({ title, id, plans }) => {
    const alike = groupBy(plans, ({ phases }) => `${phases.map(({ state }) => state).join()};`);
    return html(
      'div',
      { class: 'sheet' },
      html('h3', {}, title),
      !title.endsWith(id) && html('p', { class: 'note' }, id),
      barsOf(plans),
      ...Object.values(alike).map(tableOf),
    );
  });
  return folded('sheets', html('div', { class: 'sheets' }, ...parts), parts, SHOWN_SHEETS);
}
