import { NO_DOUBLES } from '../../consumers/signal-invariants.ts';
import { REBUILD } from '../../src/store/damage.ts';
import { labelOf } from '../../src/store/union.ts';
import { type Finding, validate } from '../../src/store/validation.ts';
import { names } from '../options/kinds.ts';
import { storeVerb } from '../workspace.ts';
import { summarise, type VersionSummary } from './summary.ts';

export interface ValidateResult extends VersionSummary {
  readonly ok: boolean;
  readonly checks: readonly Finding[];
  /** Where a check has failed: what is wrong with the version, and the cure. */
  readonly verdict?: string;
}

function verdictOn(name: string, failed: readonly Finding[]): string {
  const dedupe = `\`greenfork dataset dedupe ${name}\` makes a version with each decision once.`;
  const hasDoubles = failed.some(({ check }) => check === NO_DOUBLES);
  if (hasDoubles && failed.length === 1) return `has doubles. ${dedupe}`;
  return `is damaged. ${REBUILD}${hasDoubles ? ` Then ${dedupe}` : ''}`;
}

/** Checks a version's files, schema, ids and invariants, and every tag. */
export const validateDataset = storeVerb(
  'validateDataset',
  { datasets: names(1) },
  async ({ datasets: [reference] }, workspace): Promise<ValidateResult> => {
    const version = await workspace.open(reference);
    const checks = await validate(
      workspace.store,
      version.dataset,
      version,
      workspace.report.stage('validate'),
    );
    const failed = checks.filter(({ status }) => status !== 'ok');
    const result = { ...summarise(version), ok: failed.length === 0, checks };
    if (result.ok) return result;
    return { ...result, verdict: `${labelOf([version])} ${verdictOn(version.name, failed)}` };
  },
);
