import { settingSql } from '../schemas/evaluations.ts';
import type { DatasetKind } from '../src/store/dataset.ts';

export const evaluationViews: DatasetKind['views'] = {
  // A name is only what a command was given: a folder may have held several models, and one model several names.
  results: `
    WITH distinct_runs AS (
      SELECT * REPLACE (min(policy) OVER (PARTITION BY policy_id) AS policy), ${settingSql('plans_hash')} AS setting
      FROM evaluations
      -- The marl commands repeat a run to take further measures.
      QUALIFY row_number() OVER (PARTITION BY setting, policy_id, rules, seed ORDER BY id) = 1
    )
    SELECT * REPLACE (
      if(count(DISTINCT policy_id) OVER (PARTITION BY policy) > 1, policy || ' #' || left(md5(policy_id), 4), policy) AS policy,
      min(scenario) OVER (PARTITION BY scenario_hash) AS scenario,
      min(scale) OVER (PARTITION BY scenario_hash) AS scale
    ) FROM distinct_runs`,
};
