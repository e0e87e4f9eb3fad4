#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Command } from 'commander';
import { mapValues } from '../src/base/collections.ts';
import { GreenforkError, messageOf, systemCode, withCure } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { exitWithParent } from '../src/base/process-pool.ts';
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
import { sayFarewells } from './ending.ts';

const COMMANDS: CommandSpec[] = [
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

function describe(error: unknown): string {
  if (error instanceof GreenforkError) return error.message;
  if (systemCode(error)) return withCure(error);
  if (process.env.GREENFORK_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return `${messageOf(error)}\nThis is a fault in Greenfork. Set GREENFORK_DEBUG=1 for a stack trace.`;
}

function buildProgram(): Command {
  const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as Record<
    'description' | 'version',
    string
  >;
  const program = new Command('greenfork')
    .description(manifest.description)
    .version(manifest.version);
  const groups = mapValues(GROUPS, (summary, name) => program.command(name).description(summary));
  for (const spec of COMMANDS)
    register(groups[spec.name.split(' ')[0] ?? ''] ?? program, spec, COMMANDS);
  return program;
}

// Everything stored is safe against a crash, so stopping is simply exiting: workers and helpers end
// when their channels close. Under `demo` there is a parent, and the message is left to it.
const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    if (stop.signal.aborted) return;
    stop.abort();
    if (!process.send)
      process.stderr.write('\nStopped. Run the same command to go on from here.\n');
    void sayFarewells().then(() => process.exit(128 + constants.signals[signal]));
  });
}
exitWithParent();
// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? 0 : 1));

try {
  await buildProgram().parseAsync();
} catch (error) {
  // Work fails when the farewells close what it uses.
  if (!stop.signal.aborted) process.stderr.write(`error: ${describe(error)}\n`);
  process.exitCode = 1;
}
if (!stop.signal.aborted) await sayFarewells();
