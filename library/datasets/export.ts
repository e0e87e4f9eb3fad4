import { pick } from 'es-toolkit';
import { refuse } from '../../src/base/errors.ts';
import { type ExportRequest, exportVersion } from '../../src/signals/transfer/export.ts';
import {
  EXPORT_FORMATS,
  type ExportFormat,
  formatToWrite,
} from '../../src/signals/transfer/formats.ts';
import { choice, flagName, givenAmong, names, outputPath, text, toggle } from '../options/kinds.ts';
import { readTemplate } from '../options/language.ts';
import { checkOneReward, REWARD, REWARD_HELP, VIEW_HELP } from '../options/shared.ts';
import { trainOptions } from '../train.ts';
import { prepareReasoningTeacher } from '../training/teachers.ts';
import { storeVerb } from '../workspace.ts';

export interface ExportResult {
  readonly dataset: string;
  readonly version: number;
  /** Those that were written. */
  readonly rows: number;
  readonly format: ExportFormat;
  readonly out: string;
}

/** Only `--format hf` takes these. */
const hfOptions = {
  sft: toggle().describe("with --format hf, add the best action's answer as the completion"),
  reasoning: toggle().describe(
    "with --sft, complete with a short rationale and a teacher's answer",
  ),
  teacher: text('<model>')
    .optional()
    .describe(
      "for --reasoning, an mlp's folder or pretrained (default: an mlp fitted to the rows)",
    ),
  ...pick(trainOptions, ['rules', 'where', 'template']),
  view: trainOptions.view.unwrap().default('full').describe(VIEW_HELP),
  reward: REWARD.optional().describe(
    `${REWARD_HELP} (default: delay, and queue-delta for rows imported without delays)`,
  ),
  ...pick(trainOptions, ['rewardSql', 'rewardScale']),
};

/** Writes a version's entries to a file, or to a Hugging Face dataset folder. */
export const exportDataset = storeVerb(
  'exportDataset',
  {
    datasets: names(1),
    out: outputPath('<path>').describe('the file to write, or the folder for --format hf'),
    format: choice(...EXPORT_FORMATS)
      .optional()
      .describe("what to write (default: by --out's extension)"),
    overwrite: toggle().describe('replace that file, or an earlier export in that folder'),
    ...hfOptions,
  },
  async (options, workspace): Promise<ExportResult> => {
    const { report } = workspace;
    const { out, format = formatToWrite(out) } = options;
    const [forHf] = givenAmong(hfOptions, options);
    if (forHf && format !== 'hf')
      refuse(
        `${flagName(forHf)} needs --format hf: the other formats hold the entries as they are stored.`,
      );
    checkOneReward(options);
    if (options.reasoning && !options.sft) refuse('--reasoning words the completions. Add --sft.');
    if (options.teacher !== undefined && !options.reasoning)
      refuse('--teacher is for rationales. Add --reasoning, or leave it out.');
    const template = await readTemplate(options.template);
    const opened = await workspace.openDecisions(options.datasets[0]);
    const request: ExportRequest = {
      ...options,
      format,
      template,
      prepareTeacher: (rows) => prepareReasoningTeacher(opened, rows, options.teacher, report),
    };
    const onProgress = report.stage('export');
    const { rows, failed, unlabelled, doubles, free, notes } = await exportVersion(
      opened,
      request,
      onProgress,
    );
    for (const note of notes) report.notify(note);
    if (failed > 0)
      report.notify(`Rows left out because they have a failure: ${failed} of ${opened.rows}.`);
    if (unlabelled > 0)
      report.notify(`Rows left out because they are unlabelled: ${unlabelled} of ${opened.rows}.`);
    if (doubles > 0)
      report.notify(
        `Rows left out because they repeat another's decision: ${doubles} of ${opened.rows}.`,
      );
    if (free > 0)
      report.notify(
        `Rows of free rules left out, because an entry can only say extend or switch: ${free} of ${opened.rows}. --format hf has them.`,
      );
    return { dataset: opened.name, version: opened.version, rows, format, out };
  },
);
