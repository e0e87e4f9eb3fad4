#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Command } from 'commander';
import { GreenforkError, messageOf, systemCode, withHint } from '../src/base/errors.ts';
import { packagePath } from '../src/base/paths.ts';
import { buildProgram } from './program.ts';
import { runCommand } from './run.ts';

/** Everything stored is safe against a crash, so work that is slow to stop is not waited for. */
const USUAL_STOPPING = { message: 'Stopped. Run the same command to go on from here.', seconds: 3 };

function describe(error: unknown): string {
  if (error instanceof GreenforkError || systemCode(error)) return withHint(error);
  if (process.env.GREENFORK_DEBUG && error instanceof Error) return error.stack ?? error.message;
  return `${messageOf(error)}\nThis is a fault in Greenfork. Set GREENFORK_DEBUG=1 for a stack trace.`;
}

const stop = new AbortController();
let stoppedStatus = 0;
let stopping = USUAL_STOPPING;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    // npm passes on a Ctrl-C that the terminal has sent here too, so a second one is not news.
    if (stop.signal.aborted) return;
    stoppedStatus = 128 + constants.signals[signal];
    // This first, so that no progress bar is drawn over the message.
    stop.abort();
    process.stderr.write(`\n${stopping.message}\n`);
    setTimeout(() => process.exit(stoppedStatus), stopping.seconds * 1000);
  });
}

function endOnFailedOutput(error: Error): never {
  // A reader such as `head` may close the pipe early.
  if (systemCode(error) === 'EPIPE') process.exit(0);
  process.stderr.write(`error: Could not write to standard output: ${withHint(error)}\n`);
  process.exit(1);
}
process.stdout.on('error', endOnFailedOutput);

try {
  const { description, version } = JSON.parse(
    readFileSync(packagePath('package.json'), 'utf8'),
  ) as Record<'description' | 'version', string>;
  const program = new Command('greenfork').description(description).version(version);
  // After --help and --version, commander exits before the stream can announce its error.
  program.exitOverride(() => {
    if (process.stdout.errored) endOnFailedOutput(process.stdout.errored);
  });
  await buildProgram(program, process.argv.slice(2), (request) => {
    stopping = request.spec.stopping ?? USUAL_STOPPING;
    return runCommand(request, stop.signal);
  });
  await program.parseAsync();
} catch (error) {
  if (!stop.signal.aborted) process.stderr.write(`error: ${describe(error)}\n`);
  process.exitCode = 1;
}
if (stop.signal.aborted) process.exit(stoppedStatus);
