import { CYCLE_ACTIONS } from '../../../schemas/signals.ts';
import { MEASURE_UNITS } from '../../signals/control/labels.ts';
import { healthOf, warningsFor } from '../label-health.ts';
import {
  balanceBySql,
  gapHistogramSql,
  horizonsSql,
  MOST_GROUPS,
  REWARD_BIN,
  rewardHistogramSql,
  SAMPLE_SQL,
} from '../label-queries.ts';
import type { Channel, Content, Data, Notice, Panel } from '../page.ts';
import type { PageRequest } from '../page-request.ts';

const SIDES: Channel[] = [
  { column: 'extend_better', label: 'extend is better' },
  { column: 'tie', label: 'tie' },
  { column: 'switch_better', label: 'switch is better' },
];
const AGREEMENT: Channel[] = [
  { column: 'same_best', label: 'same best action' },
  { column: 'tie', label: 'tie' },
  { column: 'other_best', label: 'another is best' },
];

const REWARDS = [
  { value: 'delay', label: 'delay' },
  { value: 'queue_delta', label: 'queue-delta' },
] as const;
const PLACES = (['phase', 'signal', 'scenario'] as const).map((value) => ({ value, label: value }));
const SPLITS = [{ value: 'action', label: 'action' } as const, ...PLACES];

function stacked(y: string, label: string, parts: Channel[]): Pick<Panel, 'figure' | 'shares'> {
  return { figure: { kind: 'shares', y, label, parts }, shares: parts.map(({ column }) => column) };
}

function groupsNote({ rows }: Data): string {
  const isFull = new Set(rows.map(({ name }) => name)).size === MOST_GROUPS;
  return isFull ? ` These are the ${MOST_GROUPS} with the most rows.` : '';
}

export async function rewardsView(request: PageRequest): Promise<Content> {
  const [version, controls] = await request.decisions();
  const ask = (sql: string): Promise<Data> => request.reader.ask(version, sql);
  const [{ gap, result, health }, sample] = await Promise.all([healthOf(ask), ask(SAMPLE_SQL)]);
  const lastEpisode = sample.rows[0]?.last as string | null;
  const hasDelays = gap === 'gap';
  const unit = MEASURE_UNITS[hasDelays ? 'delay' : 'queue'];
  const [reward, rewardPicker] = request.choose(
    'Reward',
    'reward',
    REWARDS.slice(hasDelays ? 0 : 1),
  );
  const [split, splitPicker] = request.choose('By', 'by', SPLITS);
  const [place, placePicker] = request.choose('By', 'balance', PLACES);
  const [rewards, gaps, balance, horizons] = await Promise.all([
    ask(rewardHistogramSql(reward.value, split.value)),
    ask(gapHistogramSql(gap)),
    ask(balanceBySql(gap, place.value)),
    ask(horizonsSql(lastEpisode)),
  ]);
  const notices = warningsFor(health).map((text): Notice => ({ tone: 'warning', text }));
  const withoutDelays = health.rows - health.with_delays - health.failed - health.unlabelled;
  if (hasDelays && withoutDelays > 0) {
    const text = `${withoutDelays} imported rows have no delays. Only the queue-delta reward counts them.`;
    notices.push({ tone: 'note', text });
  }
  const panels: Panel[] = [
    {
      id: 'labels',
      title: 'Labels',
      isWide: true,
      ...result,
      note: `Judged by ${hasDelays ? 'the delay at the longest horizon' : 'the queue after 5 s'}. Under free rules, to extend is to keep the green, and to switch is to take another.`,
      shares: SIDES.map(({ column }) => column),
      figure: {
        kind: 'facts',
        facts: [
          { column: 'rows', label: 'rows' },
          ...SIDES,
          { column: 'mean_gap', label: `mean gap, ${unit}` },
          ...(health.unlabelled > 0 ? [{ column: 'unlabelled', label: 'unlabelled' }] : []),
          { column: 'inexact', label: 'inexact' },
          { column: 'failed', label: 'failed' },
        ],
      },
    },
    {
      id: 'rewards',
      title: 'Reward distribution',
      control: splitPicker,
      ...rewards,
      note: `What each action would be paid, at the default scale. Rewards past their bound count at it.${groupsNote(rewards)}`,
      shares: ['share'],
      figure: {
        kind: 'histogram',
        binWidth: REWARD_BIN,
        share: 'share',
        facet: 'name',
        x: { column: 'reward', label: `${reward.label} reward` },
        series: { column: 'move', names: CYCLE_ACTIONS },
      },
    },
    {
      id: 'gaps',
      title: 'Gap between the actions',
      ...gaps,
      note: `How much the choice matters, in ${unit}. Rows with a large gap teach the most.`,
      ...stacked('size', 'share of all rows', SIDES),
    },
    {
      id: 'balance',
      title: 'Label balance',
      control: placePicker,
      ...balance,
      note: `Where one action is always better, there is nothing to decide.${groupsNote(balance)}`,
      ...stacked('name', 'share of its rows', SIDES),
    },
    {
      id: 'horizons',
      title: 'Agreement between horizons',
      ...horizons,
      note: `How often a shorter look ahead names the action that is best at the longest, where one is.${lastEpisode ? ' From a sample of the episodes.' : ''}`,
      ...stacked('after', 'share of the rows', AGREEMENT),
    },
  ];
  return { controls: [...controls, rewardPicker], notices, panels };
}
