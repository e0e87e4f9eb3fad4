import { omit, pick } from 'es-toolkit';
import { offloadsTable } from '../../schemas/edge.ts';
import { GreenforkError } from '../../src/base/errors.ts';
import { prospectTask, revisionTask } from '../../src/edge/learning.ts';
import type { FinishedCard } from '../../src/learning/train/model-folder.ts';
import { SCORER_DEFAULTS } from '../../src/learning/settings.ts';
import { select } from '../../src/store/selection.ts';
import { integer, names, outputPath, positive, SEED, toggle } from '../options/kinds.ts';
import { tensorboardOption, trainingDeviceOption } from '../options/shared.ts';
import { withTrainingHost } from '../training/host.ts';
import { storeVerb } from '../workspace.ts';

export interface EdgeTrainResult extends Pick<FinishedCard, 'dataset' | 'version' | 'runId'> {
  readonly validation: Omit<FinishedCard['results']['validation'], 'strictFormatRate'>;
  readonly out: string;
}

/** Fits a compact network that picks each task's offloading mode. */
export const edgeTrain = storeVerb(
  'edgeTrain',
  {
    datasets: names(1),
    out: outputPath('<dir>').describe('the folder for the model'),
    overwrite: toggle().describe('replace any model in that folder'),
    seed: SEED.default(0).describe('the seed for the weights and the batches'),
    steps: integer(1, 1e8)
      .optional()
      .describe('steps of training (default: 25 passes, at least 1000)'),
    batchSize: integer(1, 512).default(SCORER_DEFAULTS.batchSize).describe('rows in a step'),
    learningRate: positive(1)
      .default(SCORER_DEFAULTS.learningRate)
      .describe('the peak learning rate'),
    device: trainingDeviceOption,
    tensorboard: tensorboardOption,
  },
  async (options, workspace): Promise<EdgeTrainResult> => {
    const { out, overwrite } = options;
    const { device } = workspace.policies.runtime;
    const version = await workspace.open(options.datasets[0]);
    if (version.kind.primary !== offloadsTable || version.rows === 0) {
      const message = `${version.name} holds no offloads to learn from. Make some with \`greenfork edge generate\`.`;
      throw new GreenforkError('empty-dataset', message);
    }
    const { rows } = await select({ version, columns: [], where: revisionTask.usable });
    if (rows < version.rows)
      workspace.report.notify(
        rows > 0
          ? `${version.rows - rows} of ${version.rows} rows have no revisions, and are left out.`
          : `${version.name} has no revisions, so the model will decide each task once and not search. Rows that \`greenfork edge generate\` makes with a new --seed have them, under any policy but random.`,
      );
    const task = rows > 0 ? revisionTask : prospectTask;
    const { trainScorer } = await import('../../src/learning/train/scorer-trainer.ts');
    const settings = pick(options, ['seed', 'steps', 'batchSize', 'learningRate']);
    const job = { version, task, settings, folder: out, overwrite, device };
    const { runId, results } = await withTrainingHost(
      workspace,
      [version],
      options,
      async (host) => {
        await host.begin([]);
        return trainScorer(job, host);
      },
    );
    const validation = omit(results.validation, ['strictFormatRate']);
    return { dataset: version.name, version: version.version, validation, out, runId };
  },
);
