import * as z from 'zod';
import { at } from '../../base/collections.ts';
import { refuse } from '../../base/errors.ts';
import { faultsOf } from '../../base/text.ts';
import { ChatClient, type ClientSettings } from './chat-client.ts';

export function isServerAddress(name: string): boolean {
  return /^https?:\/\//i.test(name);
}

/** With `default`, a server is told nothing about it. */
export const thinking = z.enum(['off', 'default']);

/** What may follow the `#` of any server's address. No server is sent that part. */
export const serverOptions = {
  model: z.string().min(1).optional(),
  tag: z.string().min(1).optional(),
  thinking: thinking.default('off'),
  timeout: z.coerce.number().positive().max(3600).default(60),
  retries: z.coerce.number().int().min(0).max(10).default(3),
  // As many as llama-server answers at once by default.
  parallel: z.coerce.number().int().min(1).max(256).default(4),
};

export function parseServerAddress<Fragment extends z.ZodObject>(
  address: string,
  fragment: Fragment,
): { url: string; options: z.infer<Fragment> } {
  if (!URL.canParse(address))
    refuse('An address starts with http and is no URL. Write it as http://HOST:PORT/v1.');
  const { origin, pathname, hash, search, username, password } = new URL(address);
  if (username || password || search)
    refuse(
      `The address of ${origin} has a user or a query, and addresses are stored. Put a key in GREENFORK_API_KEY, and options after a #.`,
    );
  const options = fragment.safeParse(Object.fromEntries(new URLSearchParams(hash.slice(1))));
  if (!options.success)
    refuse(
      `The options after the # of ${origin} are not valid (${faultsOf(options.error)}). They are ${Object.keys(fragment.shape).join(', ')}, joined by &.`,
    );
  return {
    url: origin + (pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1'),
    options: options.data,
  };
}

/** What a client takes from the call that uses it. */
export type Caller = Pick<ClientSettings, 'key' | 'signal' | 'notify'>;

export function serverAt(
  url: string,
  { timeout, retries, parallel }: Readonly<Record<'timeout' | 'retries' | 'parallel', number>>,
  { key, signal, notify }: Caller,
): ChatClient {
  return new ChatClient({ url, timeoutSeconds: timeout, retries, parallel, key, signal, notify });
}

export async function onlyModelOf(server: ChatClient): Promise<string> {
  const models = await server.models();
  if (models.length === 1) return at(models, 0);
  const some = models.length > 0 ? `, such as ${JSON.stringify(models.slice(0, 5))}` : '';
  return refuse(
    `${server.url} has ${models.length} models${some}. Name one, as in ${server.url}#model=NAME.`,
  );
}
