/** The part of the registry that holds users' own code, and decides whether code from a store may run. */
import type { FetchFile } from '../producers/stored-world.ts';
import { refuse } from '../src/base/errors.ts';
import { readJson } from '../src/base/text.ts';
import type { Policy } from '../src/signals/control/policy.ts';
import type { PolicyObject } from '../src/signals/own/api.ts';
import { policyContents } from '../src/signals/own/contents.ts';
import {
  type Caller,
  FILE_ID_PREFIX,
  loadPolicyFile,
  type PolicyFile,
  policyFileNamed,
} from '../src/signals/own/file-policy.ts';
import type { Ask, Reply } from '../src/signals/own/messages.ts';
import {
  askingObject,
  cardOf,
  OBJECT_ID_PREFIX,
  type ObjectCard,
} from '../src/signals/own/object-policy.ts';
import { ownPolicy } from '../src/signals/own/own-policy.ts';
import { loadStoredPolicy } from '../src/signals/own/stored-policy.ts';
import type { Reporter } from './reporter.ts';

/** The value of `--trust` that lets any stored code run. */
const TRUST_ALL = 'all';

/** What a worker is told of them. */
export interface OwnSettings {
  /** What may run when an episode names it: files, objects by name, ids, or `all`. */
  readonly trust?: readonly string[] | undefined;
  /** The objects that the calling program holds. */
  readonly objectCards?: readonly ObjectCard[] | undefined;
}

/** What a worker asks of an object in the calling program. */
export interface ObjectQuestion {
  readonly name: string;
  readonly question: string;
}

export type AskCaller = (question: ObjectQuestion) => Promise<unknown>;

export function isOwnId(id: string): boolean {
  return id.startsWith(FILE_ID_PREFIX) || id.startsWith(OBJECT_ID_PREFIX);
}

function untrusted(id: string, others: readonly string[]): never {
  const differing = others.length > 0 ? ` It is not ${others.join(' or ')}, as that is now.` : '';
  if (id.startsWith(OBJECT_ID_PREFIX))
    refuse(
      `This episode's policy is an object that a program passed, and no store holds its code.${differing} Pass that object as the library's option trust, with the name and the version that it had.`,
    );
  return refuse(
    `This episode's policy is someone's own code, which is not run unless you say so.${differing} Give --trust the policy's file, or run the stored copy with --trust ${id}`,
  );
}

/** Stands for code in a replay of recorded actions, which never asks it. */
export async function unrunPolicy(id: string, fetch: FetchFile): Promise<Policy> {
  const index = await fetch(id.slice(id.indexOf(':') + 1));
  const files = readJson(String(index), policyContents)?.files ?? {};
  const blobs = [index];
  for (const hash of Object.values(files)) blobs.push(await fetch(hash));
  return { id, blobs: () => blobs, decide: () => untrusted(id, []) };
}

export class OwnPolicies {
  private readonly trust: readonly string[];
  private readonly objects = new Map<string, { card: ObjectCard; ask: Ask }>();
  private readonly files: Policy[] = [];

  /** `askCaller` is a worker's way to the objects. */
  constructor(
    { trust = [], objectCards = [] }: OwnSettings,
    private readonly report: Reporter,
    askCaller?: AskCaller,
  ) {
    this.trust = trust;
    if (askCaller === undefined) return;
    for (const card of objectCards) {
      const ask: Ask = async (question) =>
        (await askCaller({ name: card.name, question })) as Reply;
      this.objects.set(card.name, { card, ask });
    }
  }

  get settings(): OwnSettings {
    return { trust: this.trust, objectCards: [...this.objects.values()].map(({ card }) => card) };
  }

  /** From now on, `name` stands for this object. */
  add(name: string, object: PolicyObject<unknown>): void {
    if (object.version === undefined)
      this.report.notify(
        `${name} has no version, so its runs are not reused. To resume or reuse them, give the object a version.`,
      );
    this.objects.set(name, { card: cardOf(object, name), ask: askingObject(object, name) });
  }

  /** Answers a worker. */
  readonly answer = (asked: unknown): Promise<Reply> => {
    const { name, question } = asked as ObjectQuestion;
    const object = this.objects.get(name);
    if (object === undefined) throw new Error(`A worker asked ${name}, which is no object`);
    return object.ask(question);
  };

  objectNamed(name: string): Policy | undefined {
    const object = this.objects.get(name);
    if (object === undefined) return undefined;
    const { card, ask } = object;
    const policy = ownPolicy({ ...card, ask }, this.report.notifyOnce);
    return { ...policy, blobs: () => [Buffer.from(card.index)] };
  }

  async load(file: PolicyFile): Promise<Policy> {
    return this.held(await loadPolicyFile(file, this.caller));
  }

  /** The files and objects among what is trusted. */
  get trustedNames(): string[] {
    const names = this.trust.filter((name) => name !== TRUST_ALL && !isOwnId(name));
    const odd = names.find((name) => !this.objects.has(name) && !policyFileNamed(name));
    if (odd === undefined) return names;
    return refuse(
      `--trust takes a .js, .ts or .py file, an id that starts with ${FILE_ID_PREFIX}, or ${TRUST_ALL}, and not ${odd}.`,
    );
  }

  /** Whoever wrote a log or a store chose this id, so its code runs only if the user has said so. */
  async withId(
    id: string,
    fetch: FetchFile,
    named: (name: string) => Promise<Policy>,
  ): Promise<Policy> {
    const names = this.trustedNames;
    for (const name of names) {
      const policy = await named(name);
      if (policy.id === id) return policy;
    }
    const isTrusted = this.trust.includes(id) || this.trust.includes(TRUST_ALL);
    if (!isTrusted || !id.startsWith(FILE_ID_PREFIX)) untrusted(id, names);
    return this.held(await loadStoredPolicy(id, fetch, this.caller));
  }

  /** Refuses to publish episodes that no worker can run, and tells what workers need for the others. */
  checkPublishable(): void {
    const [object] = this.objects.keys();
    if (object !== undefined)
      refuse(
        `${object} is an object in this program, which Kafka's workers cannot reach. Put it in a .js or .ts file, or leave out --distribute.`,
      );
    for (const { id } of this.files)
      this.report.notifyOnce(
        `Workers run your own code only if they are started with --trust and its file, or with --trust ${id}`,
      );
  }

  /** Ends the processes of the files. One that is asked again starts anew, with fresh globals. */
  async endProcesses(): Promise<void> {
    await Promise.all(this.files.map(async (policy) => policy.close?.()));
  }

  private held(policy: Policy): Policy {
    this.files.push(policy);
    return policy;
  }

  private get caller(): Caller {
    return { notify: this.report.notifyOnce, signal: this.report.signal };
  }
}
