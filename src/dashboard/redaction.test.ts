import { expect, test } from 'vitest';
import { withoutAddresses } from './redaction.ts';

test.for([
  ['r.workflow#policy=https://me:secret@lab.test/v1?key=k', 'r.workflow#policy=[server]'],
  [
    'http://10.0.0.7:8000/v1/models failed: connect ECONNREFUSED 10.0.0.7:8000. Start it.',
    '[server] failed: connect ECONNREFUSED [server]. Start it.',
  ],
  ['getaddrinfo ENOTFOUND lab.test.', 'getaddrinfo ENOTFOUND [server].'],
  ['See https://lab.test/v1. Host: lab.test is wrong', 'See [server]. Host: [server] is wrong'],
  ['{"log":"kafka://broker:9092","n":1}', '{"log":"[server]","n":1}'],
  ['{"url":"http:\\/\\/lab.test\\/v1"}', '{"url":"[server]"}'],
  ['at [::1]:8000 or localhost:8000', 'at [server] or [server]'],
])('%s becomes %s', ([text, shown]) => {
  expect(withoutAddresses(text!)).toBe(shown);
});

test.for(['node 1.4.7', 'signal 1.2.3.4', '2026-01-01T10:00:00Z', 'a / centre:20', 'x // y'])(
  '%s is no address',
  (text) => expect(withoutAddresses(text)).toBe(text),
);
