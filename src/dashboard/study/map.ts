import type { Study } from '../../../schemas/studies.ts';
import { at } from '../../base/collections.ts';
import { clockName } from '../../base/format.ts';
import { levelOf } from '../../signals/study/levels.ts';
import type { Panel } from '../page.ts';
import { LEVEL_RANGES } from './definitions.ts';
import type { MapLayer, PlacedSignal } from './figures.ts';
import { dataOf } from './rows.ts';
import { counted, fixed, hours, policyName, signalTitle } from './words.ts';

export function placedSignals(study: Study): PlacedSignal[] {
  return study.signals.map((signal, index) => ({
    rank: index + 1,
    label: signalTitle(study, signal),
    position: signal.position,
  }));
}

function layerOf(study: Study, policyIndex: number): MapLayer {
  const policy = at(study.policies, policyIndex);
  const { volume, delay } = policy.roads;
  return {
    title: `${policyIndex === 0 ? 'Before' : 'After'}: ${policyName(policy)}`,
    roads: delay.map((seconds, road) => (volume[road] || seconds ? levelOf(seconds) : null)),
    signals: study.signals.map(({ results }) => {
      const { level, delay: seconds, lostHours } = at(results, policyIndex);
      const service = `Level ${level}, ${fixed(seconds, 1)} s a vehicle, ${hours(lostHours)} vehicle-hours lost`;
      return { level, detail: level === null ? 'No vehicle came' : service };
    }),
    locks: policy.runs.flatMap(({ seed, locks }) =>
      locks.map(({ position, time, seconds, vehicles }) => ({
        position,
        detail: `A lock of ${counted(vehicles, 'vehicle')} from ${clockName(Math.round(time))}, for ${fixed(seconds)} s, with seed ${seed}`,
      })),
    ),
  };
}

/** `shown` are indices of the study's policies. */
export function mapPanel(study: Study, shown: readonly number[], key: string): Panel {
  const { roads, lanes, junctions } = study.network;
  const rows = shown.flatMap((policyIndex) => {
    const { policy, roads: results } = at(study.policies, policyIndex);
    return roads.map(({ id, name }, index) => ({
      policy,
      road: id,
      name,
      volume: at(results.volume, index),
      delay: at(results.delay, index),
    }));
  });
  return {
    id: 'map',
    title: 'Where time is lost',
    isWide: true,
    ...dataOf(rows),
    note: 'A signal is coloured by its level of service, and numbered by its rank in hours lost. A road is coloured on the same scale, by the seconds that a vehicle loses on it.',
    figure: {
      kind: 'delay-map',
      key,
      lanes: lanes.filter(({ use }) => use === 'road'),
      junctions,
      signals: placedSignals(study),
      levels: LEVEL_RANGES,
      layers: shown.map((policyIndex) => layerOf(study, policyIndex)),
    },
  };
}
