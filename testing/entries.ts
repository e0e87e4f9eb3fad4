import { range } from 'es-toolkit';
import { seededRandom } from '../src/base/random.ts';

export function entry(id: string | number, changes: object = {}) {
  return { id, prompt: 'cars 3', queue_current: 3, queue_extend: 1, queue_switch: 5, ...changes };
}

export function jsonLines(entries: readonly object[]) {
  return entries.map((value) => `${JSON.stringify(value)}\n`).join('');
}

const TEXTS = [
  'Köln 交差点 😀',
  '=SUM(A1)',
  "'quoted",
  'a,"b";\tc\r\nd',
  '-1',
  '2020-01-01',
  '\\u0041',
];

const random = seededRandom('entries');
/** Enough for three of parquetjs's row groups, of which the last has no state file at all. */
export const awkward = range(9000).map((index) => {
  const text = TEXTS[index % TEXTS.length]!;
  return {
    id: `-${String(index).padStart(4, '0')}`,
    prompt: text,
    state_file: index < 8000 && random() < 0.3 ? `../${text}` : null,
    queue_current: index % 50,
    queue_extend: 0,
    queue_switch: 1_000_000,
    metadata: index % 3 ? { [text]: [0.1, null, { text }] } : {},
  };
});
