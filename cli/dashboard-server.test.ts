import { readdirSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { refusal } from '../testing/cli.ts';
import { startDashboard } from '../testing/dashboard.ts';
import { madeUpEpisode } from '../testing/episodes.ts';
import { fileWith, temporaryFolder } from '../testing/fixtures.ts';
import { datasetOf } from '../testing/free-episodes.ts';

/** Unlike `fetch`, this sends the path and the headers just as they are given. */
function send(url: string, path: string, body?: unknown, headers = {}) {
  return new Promise<{ status: number; body: string }>((resolve, reject) => {
    const options = { path, headers, method: body === undefined ? 'GET' : 'POST' };
    request(url, options, async (answer) =>
      resolve({ status: answer.statusCode!, body: await text(answer) }),
    )
      .on('error', reject)
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
}

async function serving(...args: string[]) {
  const { root } = await datasetOf(madeUpEpisode('a', 'a'));
  const { url } = await startDashboard(temporaryFolder(), '--store', root, ...args);
  const sql = (query: string, dataset = 'd') => send(url, '/api/query', { dataset, sql: query });
  const page = async (address: string) =>
    JSON.parse((await send(url, '/api/page', { address })).body);
  return { root, url, sql, page };
}

test('it answers its own page alone, and serves no files', async () => {
  const { url, sql } = await serving();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const body = { address: 'datasets' };
  const cases = [
    [200, '/'],
    [200, '/api/page', body, { origin: url }],
    [403, '/', undefined, { host: 'elsewhere.test' }],
    [403, '/api/page', body, { origin: 'http://elsewhere.test' }],
    [403, '/api/page', body, { origin: 'null' }],
    [404, '/../package.json'],
    [404, '/%2e%2e/package.json'],
    [404, '/main.js'],
    [405, '/api/query'],
    [400, '/api/page', [1]],
    [413, '/api/page', { address: 'x'.repeat(200_000) }],
  ] as const;
  for (const [status, path, ...rest] of cases)
    expect((await send(url, path, ...rest)).status, JSON.stringify([path, rest[1]])).toBe(status);
  const secret = fileWith('secret.txt', 'the secret');
  for (const refused of [
    await sql(`FROM read_text('${secret}')`),
    await sql(`COPY decisions TO '${secret}'`),
    await sql('FROM decisions', '../d'),
  ])
    expect(refused).toEqual({ status: 400, body: expect.not.stringContaining('the secret') });
  expect(await refusal(['dashboard', '--port', new URL(url).port])).toMatch(
    /Choose another --port/,
  );
});

test('slow queries are cancelled and few run at once, and a large result is cut off', async () => {
  const { sql, page } = await serving('--timeout', '4');
  const slow = [1, 2, 3].map(() =>
    sql('SELECT count(*) FROM range(10000000000000) WHERE range % 7 = 9'),
  );
  expect((await Promise.race(slow)).status).toBe(429);
  expect((await page('rewards')).panels).toHaveLength(5);
  const answers = await Promise.all(slow);
  expect(answers.filter(({ body }) => body.includes('cancelled after 4 s'))).toHaveLength(2);
  const { rows, warning } = JSON.parse(
    (await sql("SELECT repeat('x', 1000000) FROM range(20)")).body,
  );
  expect([rows.length, warning]).toEqual([8, expect.stringContaining('cut off at 8 MiB')]);
});

test('a wrong address or a damaged store is explained on the page', async () => {
  const { root, page } = await serving();
  const notice = async (address: string) => (await page(address)).notices[0].text;
  expect(await notice('rewards?dataset=nope')).toMatch(/no dataset named nope.*There are: d/);
  expect(await notice('rewards?version=7')).toMatch(/no version 7/);
  expect(await notice("decision?id=x'")).toMatch(/no decision x'/);
  expect(await notice('training')).toMatch(/No model has been trained/);
  expect(await notice('evaluation')).toMatch(/No policy has been evaluated/);
  const table = join(root, 'datasets', 'd', 'decisions');
  rmSync(
    join(
      table,
      readdirSync(table).find((name) => name.endsWith('.parquet'))!,
    ),
  );
  expect(await notice('rewards')).toMatch(/data file .* is missing/);
  expect((await page('rewards')).controls).toMatchObject([{ label: 'Dataset' }]);
});
