// Apart from the policy, so that telling its names and ids loads none of it.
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
