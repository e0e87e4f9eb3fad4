import * as z from 'zod';
import type { RulesName } from '../../schemas/signals.ts';
import { at } from '../base/collections.ts';
import { GreenforkError } from '../base/errors.ts';
import { sha256 } from '../base/hash.ts';
import { faultsOf, parseJson } from '../base/text.ts';
import { askServer, type ChatServer, modelsOf } from '../nn/chat-client.ts';
import type { Policy } from '../signals/policy.ts';
import { viewFor } from '../signals/prompt.ts';
import { SIGHTS } from '../signals/sight.ts';
import { timedView } from '../signals/timed-view.ts';
import { answererOf, languageControl, type Respondent } from './language-policy.ts';
import { SERVER_ID_PREFIX } from './policy-names.ts';
import {
  FOREIGN_ANSWER_TOKENS,
  type SignalModel,
  signalModelTask,
  taskOfCard,
  viewToDrive,
} from './signal-model.ts';

/** With `default`, a server is told nothing about it. */
const thinking = z.enum(['off', 'default']);

/** What may follow the `#` of an address. No server is sent that part. */
const fragment = z.strictObject({
  model: z.string().min(1).optional(),
  view: z.enum([...SIGHTS, 'timed']).optional(),
  prompt: z.string().min(1).optional(),
  tag: z.string().min(1).optional(),
  thinking: thinking.default('off'),
  tokens: z.coerce.number().int().min(1).max(32_768).default(FOREIGN_ANSWER_TOKENS),
  timeout: z.coerce.number().positive().max(3600).default(60),
  retries: z.coerce.number().int().min(0).max(10).default(3),
});

/** What its id is the hash of. */
const definition = z.object({
  url: z.url(),
  model: z.string(),
  tag: z.string(),
  thinking,
  task: signalModelTask,
});

type Patience = Pick<z.infer<typeof fragment>, 'timeout' | 'retries'>;

export interface ServerAccess {
  readonly key: string | undefined;
  /** Stands for the server's weights where its address has no `tag`, since a server does not tell them. */
  readonly defaultTag: () => string;
}

function refuse(message: string): never {
  throw new GreenforkError('bad-option', message);
}

function parseAddress(address: string): { url: string; options: z.infer<typeof fragment> } {
  if (!URL.canParse(address))
    refuse('A policy starts with http and is no URL. Write it as http://HOST:PORT/v1.');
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

function serverAt(
  url: string,
  { timeout, retries }: Patience,
  key: string | undefined,
): ChatServer {
  return { url, timeoutSeconds: timeout, retries, key };
}

async function taskFor(
  { view, prompt }: z.infer<typeof fragment>,
  rules: RulesName,
): Promise<SignalModel['task']> {
  if (prompt === undefined) {
    const chosen = view === 'timed' ? timedView : viewFor(rules, view ?? 'full');
    return chosen.rules === rules
      ? { rules, view: chosen.name }
      : refuse('view=timed is for cycle rules. Leave it out.');
  }
  if (view !== undefined)
    refuse('view= and prompt= both say how a server is asked. Leave one out.');
  const task = await taskOfCard(prompt);
  return task.features === undefined
    ? task
    : refuse(`${prompt} is an mlp, which has no prompt. Give a language model.`);
}

async function onlyModelOf(server: ChatServer): Promise<string> {
  const models = await modelsOf(server);
  if (models.length === 1) return at(models, 0);
  const some = models.length > 0 ? `, such as ${JSON.stringify(models.slice(0, 5))}` : '';
  return refuse(
    `${server.url} has ${models.length} models${some}. Name one, as in ${server.url}#model=NAME.`,
  );
}

function policyOf(
  defined: z.infer<typeof definition>,
  server: ChatServer,
  rules: RulesName,
): Policy {
  const { url, model, task } = defined;
  const mayThink = defined.thinking === 'default';
  const view = viewToDrive({ name: url, task }, rules);
  const respondent: Respondent = {
    reply: async ({ messages, maxTokens = FOREIGN_ANSWER_TOKENS }) => ({
      text: await askServer(server, { model, maxTokens, mayThink }, messages),
    }),
  };
  const index = Buffer.from(JSON.stringify(definition.parse(defined)));
  return {
    ...{ id: SERVER_ID_PREFIX + sha256(index), blobs: () => [index] },
    ...languageControl(answererOf(respondent, task, view), view),
  };
}

/** A server that fails for longer than its retries stops the run. It is never counted as a bad answer. */
export async function serverPolicy(
  address: string,
  rules: RulesName,
  access: ServerAccess,
): Promise<Policy> {
  const { url, options } = parseAddress(address);
  const server = serverAt(url, options, access.key);
  const task = { ...(await taskFor(options, rules)), maxTokens: options.tokens };
  const model = options.model ?? (await onlyModelOf(server));
  const tag = options.tag ?? access.defaultTag();
  return policyOf({ url, model, tag, thinking: options.thinking, task }, server, rules);
}

/** Whoever wrote a log or a store chose this address, so it is asked only if its origin is `allowed`. That entry gives the time-out and retries. */
export function rebuildServerPolicy(
  index: Buffer,
  rules: RulesName,
  { key, allowed }: { key: string | undefined; allowed: readonly string[] },
): Policy {
  const source = {
    what: "A server's stored description",
    code: 'bad-model',
    cure: 'Generate again.',
  } as const;
  const defined = parseJson(String(index), definition, source);
  const { origin } = new URL(defined.url);
  const entry = allowed.find(
    (address) => URL.canParse(address) && new URL(address).origin === origin,
  );
  if (entry === undefined)
    refuse(
      `This episode's policy is the server ${origin}. To let it be asked from here, set GREENFORK_SERVERS=${origin}.`,
    );
  return policyOf(defined, serverAt(defined.url, parseAddress(entry).options, key), rules);
}
