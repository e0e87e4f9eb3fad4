import { expect, test } from 'vitest';
import type { Metadata } from './metadata.ts';
import { afterRefusal } from './topic-creation.ts';

test.for([
  ['a lone broker', 3, [1], [1], 'fewer'],
  ['a new cluster of two', 3, [1, 2], [], 'fewer'],
  ['a cluster of two that takes only odd numbers', 2, [1, 2], [1, 2], 'fewer'],
  ['a cluster of three with one down', 3, [1, 2], [1, 3], 'wait'],
  ['a cluster of two with one down', 2, [1], [2], 'wait'],
  ['a cluster with none up', 3, [], [], 'wait'],
  ['a whole cluster that is large enough', 3, [1, 2, 3], [1], 'fail'],
  ['a large cluster with one down', 3, [1, 2, 3], [4], 'fail'],
  ['a lone broker that wants more', 1, [1], [], 'fail'],
] as const)('replicas that are refused by %s', ([, replicas, up, holders, next]) => {
  const seen = {
    brokers: up.map((nodeId) => ({ nodeId })),
    topicMetadata: [{ partitionMetadata: [{ replicas: holders }] }],
  };
  expect(afterRefusal(replicas, seen as unknown as Metadata)).toBe(next);
});
