import { expect, test, vi } from 'vitest';
import { serverWith } from '../../testing/servers.ts';
import { fetchOutside } from './fetch.ts';

test('other hosts are asked through the proxy, and this machine never is', async () => {
  const heard: unknown[] = [];
  const proxy = await serverWith(({ url, headers }, response) => {
    heard.push([url, headers.authorization]);
    response.end('proxy');
  });
  const own = await serverWith((_, response) => response.end('own'));
  const ask = async (url: string) =>
    (await fetchOutside(url, { headers: { authorization: 'Bearer k' } })).text();
  for (const name of ['no_proxy', 'https_proxy']) vi.stubEnv(name, '');

  vi.stubEnv('http_proxy', 'user:secret@nowhere');
  await expect(ask('http://model.invalid/v1')).rejects.toMatchObject({
    cause: { message: 'HTTP_PROXY or HTTPS_PROXY is no URL. Write it as http://HOST:PORT.' },
  });

  vi.stubEnv('http_proxy', proxy);
  expect([await ask('http://model.invalid/v1'), await ask(own)]).toEqual(['proxy', 'own']);
  expect(heard).toEqual([['http://model.invalid/v1', 'Bearer k']]);
});
