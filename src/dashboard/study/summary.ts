import { sumBy } from 'es-toolkit';
import type { Study } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import type { Panel } from '../page.ts';
import { findingsOf } from './findings.ts';
import { dataOf } from './rows.ts';
import { policyName } from './words.ts';

const MODE_COLUMNS = { cars: 'in_cars', buses: 'in_buses', onFoot: 'on_foot' };

/** The findings, and the figures behind them. */
export function summaryPanels(study: Study): Panel[] {
  const { personHours } = at(study.policies, 0);
  const modes = (Object.keys(MODE_COLUMNS) as (keyof typeof MODE_COLUMNS)[]).filter(
    (mode) => personHours[mode].mean > 0,
  );
  const savings = dataOf(
    study.policies.slice(1).map((option) => ({
      policy: policyName(option),
      person_hours_saved: option.saved?.all.mean ?? null,
      margin: option.saved?.all.margin ?? null,
    })),
  );
  const totals = dataOf(
    study.policies.map((policy) => ({
      policy: policyName(policy),
      person_hours: policy.personHours.all.mean,
      ...Object.fromEntries(
        modes.length > 1
          ? modes.map((mode) => [MODE_COLUMNS[mode], policy.personHours[mode].mean])
          : [],
      ),
      delay: policy.delay,
      locks: sumBy(policy.runs, ({ locks }) => locks.length),
    })),
  );
  const chart: Panel = {
    id: 'savings',
    title: 'Person-hours saved',
    ...savings,
    note:
      study.seeds.length > 1
        ? 'The mean, with its 95% interval. An interval wholly right of 0 is a clear saving.'
        : 'From one seed, so without intervals.',
    figure: {
      kind: 'intervals',
      y: 'policy',
      x: { column: 'person_hours_saved', label: 'person-hours saved against the baseline' },
      margin: 'margin',
    },
  };
  const hasOptions = study.policies.length > 1;
  return [
    { id: 'findings', title: 'Findings', isWide: true, ...totals, figure: findingsOf(study) },
    ...(hasOptions ? [chart] : []),
    {
      id: 'totals',
      title: 'Time lost under each policy',
      ...(!hasOptions && { isWide: true }),
      ...totals,
      note: 'Delay is seconds a vehicle, over its whole trip. Locks are of all seeds together.',
      figure: { kind: 'table' },
    },
  ];
}
