import * as z from 'zod';
import type { RulesName } from '../../../schemas/signals.ts';
import { refuse } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { parseStored } from '../../base/text.ts';
import type { ChatClient } from '../../learning/nn/chat-client.ts';
import {
  type Caller,
  onlyModelOf,
  parseServerAddress,
  serverAt,
  serverOptions,
  thinking,
} from '../../learning/nn/server-address.ts';
import type { Policy } from '../control/policy.ts';
import { VIEW_CHOICES, viewFor } from '../control/prompt.ts';
import { answerGenerator, languageControl, type ChatBackend } from './language-policy.ts';
import {
  FOREIGN_ANSWER_TOKENS,
  type SignalModel,
  signalModelTask,
  taskOfCard,
  viewToDrive,
} from './signal-model.ts';

export const SERVER_ID_PREFIX = 'server:';

const fragment = z.strictObject({
  ...serverOptions,
  view: z.enum(VIEW_CHOICES).optional(),
  prompt: z.string().min(1).optional(),
  tokens: z.coerce.number().int().min(1).max(32_768).optional(),
});

const DEFINITION_FORMAT = 1;

/** What its id is the hash of. */
const definition = z.object({
  url: z.url(),
  model: z.string(),
  tag: z.string(),
  thinking,
  task: signalModelTask,
});

export interface ServerAccess extends Caller {
  /** Stands for the server's weights where its address has no `tag`, since a server does not tell them. */
  readonly defaultTag: () => string;
}

async function taskFor(
  { view, prompt }: z.infer<typeof fragment>,
  rules: RulesName,
): Promise<SignalModel['task']> {
  if (prompt === undefined) return { rules, view: viewFor(rules, view ?? 'full').name };
  if (view !== undefined)
    refuse('view= and prompt= both say how a server is asked. Leave one out.');
  const task = await taskOfCard(prompt);
  return task.features === undefined
    ? task
    : refuse(`${prompt} is an mlp, which has no prompt. Give a language model.`);
}

function policyOf(
  defined: z.infer<typeof definition>,
  server: ChatClient,
  rules: RulesName,
  { notify }: Caller,
): Policy {
  const { url, model, task } = defined;
  const mayThink = defined.thinking === 'default';
  const view = viewToDrive({ name: url, task }, rules);
  const backend: ChatBackend = {
    async reply({ messages, maxTokens = FOREIGN_ANSWER_TOKENS }) {
      const { text, endedBy } = await server.ask({ model, maxTokens, mayThink }, messages);
      if (endedBy === 'limit')
        notify?.(
          `A reply of ${model} was cut off at ${maxTokens} tokens, and such replies count as invalid. Allow more with #tokens=N in its address; a model that thinks may need thousands.`,
        );
      // What a reply says before it is cut off may be a thought that it would have dropped.
      return { text: endedBy === 'model' ? text : '' };
    },
  };
  const index = Buffer.from(JSON.stringify(definition.parse(defined)));
  return {
    id: SERVER_ID_PREFIX + sha256(index),
    blobs: () => [index],
    ...languageControl(answerGenerator(backend, task, view), view),
  };
}

/** A server that fails for longer than its retries stops the run. It is never counted as a bad answer. */
export async function serverPolicy(
  address: string,
  rules: RulesName,
  access: ServerAccess,
): Promise<Policy> {
  const { url, options } = parseServerAddress(address, fragment);
  const server = serverAt(url, options, access);
  const asked = await taskFor(options, rules);
  const task = { ...asked, maxTokens: options.tokens ?? asked.maxTokens ?? FOREIGN_ANSWER_TOKENS };
  const model = options.model ?? (await onlyModelOf(server));
  const tag = options.tag ?? access.defaultTag();
  return policyOf({ url, model, tag, thinking: options.thinking, task }, server, rules, access);
}

/** Whoever wrote a log or a store chose this address, so it is asked only if its origin is `allowed`. That entry gives `timeout`, `retries` and `parallel`. */
export function rebuildServerPolicy(
  index: Buffer,
  rules: RulesName,
  { allowed, ...caller }: Caller & { allowed: readonly string[] },
): Policy {
  const source = {
    what: "A server's stored description",
    code: 'bad-model',
    hint: 'Generate again.',
  } as const;
  const defined = parseStored(String(index), definition, DEFINITION_FORMAT, source);
  const { origin } = new URL(defined.url);
  const entry = allowed.find(
    (address) => URL.canParse(address) && new URL(address).origin === origin,
  );
  if (entry === undefined)
    refuse(
      `This episode's policy is the server ${origin}. To let it be asked from here, set GREENFORK_SERVERS=${origin}.`,
    );
  return policyOf(
    defined,
    serverAt(defined.url, parseServerAddress(entry, fragment).options, caller),
    rules,
    caller,
  );
}
