import type { Rng } from './rng.ts';
import { drawApproach } from './lanes.ts';
import { type Approaches, drawSignal, type Signal } from './phases.ts';
import { approachesOf, drawStreets, type Node, type Size, type Street } from './streets.ts';

/** A network, before it has demand or green times. */
export interface Design {
  readonly nodes: readonly Node[];
  readonly streets: readonly Street[];
  readonly approachOf: Approaches;
  readonly signals: readonly Signal[];
  readonly hasPavements: boolean;
}

/** A value for each street, worked out once. */
export function byStreet<T>(
  streets: readonly Street[],
  make: (street: Street) => T,
): (street: Street) => T {
  const values = new Map(streets.map((street) => [street, make(street)]));
  return (street) => values.get(street) as T;
}

export function drawDesign(size: Size, rng: Rng, needsCrossings = false): Design {
  const nodes = drawStreets(size, rng);
  const streets = nodes.flatMap(approachesOf);
  const approachOf = byStreet(streets, (street) => drawApproach(street, rng));
  const hasPavements = rng.bernoulli(0.2) || needsCrossings;
  const signals = nodes
    .filter(({ kind }) => kind === 'signal')
    .map((node, index) =>
      drawSignal(node, approachOf, hasPavements && (index === 0 || rng.bernoulli(0.6)), rng),
    );
  return { nodes, streets, approachOf, signals, hasPavements };
}
