import type { Command } from 'commander';
import { mapValues } from '../src/base/collections.ts';
import { type CommandSpec, register } from './command.ts';
import { dashboard } from './commands/dashboard.ts';
import { datasetList, datasetLog } from './commands/dataset.ts';
import { datasetExport } from './commands/dataset-export.ts';
import { datasetImport } from './commands/dataset-import.ts';
import { datasetStats } from './commands/dataset-stats.ts';
import { datasetCompact } from './commands/dataset-compact.ts';
import { datasetDiff } from './commands/dataset-diff.ts';
import { datasetRebuild } from './commands/dataset-rebuild.ts';
import { datasetRelabel } from './commands/dataset-relabel.ts';
import { datasetSnapshot } from './commands/dataset-snapshot.ts';
import { datasetTag } from './commands/dataset-tag.ts';
import { datasetTrim } from './commands/dataset-trim.ts';
import { datasetVacuum } from './commands/dataset-vacuum.ts';
import { datasetValidate } from './commands/dataset-validate.ts';
import { demo } from './commands/demo.ts';
import { deviceList, deviceSetup } from './commands/device.ts';
import { doctor } from './commands/doctor.ts';
import { edgeEvaluate } from './commands/edge-evaluate.ts';
import { edgeGenerate } from './commands/edge-generate.ts';
import { edgeTrain } from './commands/edge-train.ts';
import { evaluate } from './commands/evaluate.ts';
import { generate } from './commands/generate.ts';
import { grow } from './commands/grow.ts';
import { marlCompare } from './commands/marl-compare.ts';
import { marlTrain } from './commands/marl-train.ts';
import { materialize } from './commands/materialize.ts';
import { modelExport } from './commands/model-export.ts';
import { predict } from './commands/predict.ts';
import { report } from './commands/report.ts';
import { scenarioCreate } from './commands/scenario-create.ts';
import { scenarioFetch } from './commands/scenario-fetch.ts';
import { scenarioInspect } from './commands/scenario-inspect.ts';
import { scenarioList } from './commands/scenario-list.ts';
import { serve } from './commands/serve.ts';
import { sql } from './commands/sql.ts';
import { train } from './commands/train.ts';
import { verify } from './commands/verify.ts';
import { worker } from './commands/worker.ts';
import { workflowRun } from './commands/workflow-run.ts';
import { workflowSearch } from './commands/workflow-search.ts';

export const COMMANDS: CommandSpec[] = [
  ...[demo, doctor, generate, worker, materialize, sql, datasetList, datasetLog, datasetStats],
  ...[dashboard, report],
  ...[datasetTag, datasetDiff, datasetValidate],
  ...[datasetCompact, datasetVacuum, datasetRebuild, datasetTrim],
  ...[datasetExport, datasetImport, datasetRelabel, datasetSnapshot, verify],
  ...[train, grow, evaluate, predict, serve, modelExport, deviceList, deviceSetup],
  ...[marlTrain, marlCompare, workflowSearch, workflowRun, edgeGenerate, edgeTrain, edgeEvaluate],
  ...[scenarioList, scenarioInspect, scenarioCreate, scenarioFetch],
];

const GROUPS = {
  scenario: 'look at, make and fetch scenarios',
  dataset: 'look at, check and maintain datasets',
  model: 'take a trained model to other tools',
  marl: 'train and compare signals as teams of agents',
  workflow: 'search for small programs with a model that learns to write them',
  edge: 'offload the computing tasks of vehicles: generate, train and evaluate',
  device: 'look at and set up what models run on',
};

export function buildProgram(program: Command, commands = COMMANDS): Command {
  const groups = mapValues(GROUPS, (summary, name) => program.command(name).description(summary));
  for (const spec of commands)
    register(groups[spec.name.split(' ')[0] ?? ''] ?? program, spec, commands);
  return program;
}
