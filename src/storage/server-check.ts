import { randomUUID } from 'node:crypto';
import { range } from 'es-toolkit';
import { mapConcurrently } from '../base/concurrency.ts';
import { contentId } from '../base/hash.ts';
import { unconditional } from './bucket-errors.ts';
import { type Storage, within } from './storage.ts';

/**
 * Some servers look for the object first and write afterwards, so they honour the condition except
 * when it matters. About every second race shows that.
 */
const RACES = 16;
const RACERS = 4;
const RACES_AT_ONCE = 4;

/** Those that have passed in this process, for whatever store. */
const soundEndpoints = new Set<string>();

type Server = Pick<Storage, 'read' | 'create' | 'remove'>;

async function race(server: Server, path: string): Promise<number> {
  const won = await Promise.all(range(RACERS).map(() => server.create(path, randomUUID())));
  await server.remove(path);
  return won.filter(Boolean).length;
}

/** Fails unless a server lets only one writer create an object. The races are run once for each endpoint. */
export async function checkServer(server: Server, root: string, endpoint: string): Promise<void> {
  const folder = within(root, 'checks');
  const passed = within(folder, contentId(endpoint));
  if (!(await server.read(passed))) {
    await mapConcurrently(
      range(soundEndpoints.has(endpoint) ? 0 : RACES),
      RACES_AT_ONCE,
      async () => {
        if ((await race(server, within(folder, randomUUID()))) > 1) throw unconditional(root);
      },
    );
    soundEndpoints.add(endpoint);
    await server.create(passed, '');
  }
  // This also shows that the login may write.
  if (await server.create(passed, '')) throw unconditional(root);
}
