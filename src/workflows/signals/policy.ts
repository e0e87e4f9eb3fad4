import * as z from 'zod';
import type { Action, RulesName } from '../../../schemas/signals.ts';
import { GreenforkError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { parseStored } from '../../base/text.ts';
import { actionOf, type Policy } from '../../signals/control/policy.ts';
import { readWorkflow } from '../language/checker.ts';
import { readWorkflowFile, WORKFLOW_FORMAT } from '../language/file.ts';
import { interpret } from '../language/interpreter.ts';
import { Meter, DEFAULT_BUDGET } from '../language/meter.ts';
import { print } from '../language/printer.ts';
import { operatorsIn, type Workflow } from '../language/syntax.ts';
import { factsOf } from './facts.ts';
import { CONSULT, signalVocabulary } from './vocabulary.ts';

export const WORKFLOW_ID_PREFIX = 'workflow:';
const CONSULTS = '#policy=';

/** Some editors add `.txt` to any name. */
const NAME = new RegExp(String.raw`^(.*?\.workflow(?:\.txt)?)(?:${CONSULTS}(.+))?$`, 'is');

/** The file of the workflow that a policy's name stands for, and the name of the policy that it consults. */
export function workflowNamed(
  name: string,
): { path: string; consults: string | undefined } | undefined {
  const [, path, consults] = NAME.exec(name) ?? [];
  return path === undefined ? undefined : { path, consults };
}

export function nameOfWorkflow(path: string, consults: string | undefined): string {
  return consults === undefined ? path : path + CONSULTS + consults;
}

const VOCABULARY = signalVocabulary(true);

/** What its id is the hash of. `consults` is a policy's id. */
const definition = z.object({ format: z.int(), code: z.string(), consults: z.string().optional() });

function workflowPolicy(workflow: Workflow, consulted?: Policy): Policy {
  const index = Buffer.from(
    JSON.stringify({ format: WORKFLOW_FORMAT, code: print(workflow), consults: consulted?.id }),
  );
  return {
    isSlow: consulted?.isSlow,
    readsLoops: consulted?.readsLoops === true,
    branches: consulted?.branches,
    tracker: consulted?.tracker,
    id: WORKFLOW_ID_PREFIX + sha256(index),
    blobs: () => [index, ...(consulted?.blobs?.() ?? [])],
    checkFit: consulted?.checkFit,
    close: consulted?.close,
    async decide(situation) {
      const { observation } = situation;
      const advice =
        consulted &&
        (async (): Promise<Action> => actionOf(await consulted.decide(situation), observation));
      return {
        action: (await interpret(
          workflow,
          VOCABULARY,
          { ...factsOf(observation), advice },
          new Meter(DEFAULT_BUDGET),
        )) as Action,
      };
    },
  };
}

export async function loadWorkflowPolicy(
  { path, consults }: { path: string; consults: string | undefined },
  rules: RulesName,
  policyNamed: (name: string) => Promise<Policy>,
): Promise<Policy> {
  const workflow = await readWorkflowFile(path, VOCABULARY);
  if (rules !== 'cycle')
    throw new GreenforkError(
      'bad-option',
      `${path} is a workflow, which extends or switches. Pass --rules cycle.`,
    );
  if (!operatorsIn(workflow).includes(CONSULT)) return workflowPolicy(workflow);
  if (consults !== undefined) return workflowPolicy(workflow, await policyNamed(consults));
  throw new GreenforkError(
    'bad-option',
    `${path} calls ${CONSULT}(). Say which, as in ${nameOfWorkflow(path, 'pretrained')}.`,
  );
}

/** From the blob that its id names. */
export async function rebuildWorkflowPolicy(
  index: Buffer,
  policyWithId: (id: string) => Promise<Policy>,
): Promise<Policy> {
  const source = {
    what: "A workflow's stored description",
    code: 'bad-model',
    hint: 'Generate again.',
  } as const;
  const { code, consults } = parseStored(String(index), definition, WORKFLOW_FORMAT, source);
  const consulted = consults === undefined ? undefined : await policyWithId(consults);
  return workflowPolicy(readWorkflow(code, signalVocabulary(consulted !== undefined)), consulted);
}
