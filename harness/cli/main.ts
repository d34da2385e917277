#!/usr/bin/env node
// The entry point: loads .env, runs the command, and turns errors into exit codes.
import { Command, CommanderError } from 'commander';
import { codeOf, describeBug, isBug, messageOf } from '../model/errors.ts';
import { readPackageVersion } from '../text/package-version.ts';
import { registerCassettes } from './cassettes.ts';
import { registerComment } from './comment.ts';
import { loadDotenv } from './dotenv.ts';
import { registerEmulator } from './emulator.ts';
import { registerExec } from './exec.ts';
import { registerInit } from './init.ts';
import { registerList } from './list.ts';
import { registerPresubmit } from './presubmit.ts';
import { registerPromote } from './promote.ts';
import { registerReport } from './report.ts';
import { registerRun } from './run.ts';
import { registerSweep } from './sweep.ts';

// Each command's file declares its flags, and loads its part of commands/ only when it is run, which keeps --help quick.
const commands: ((program: Command) => void)[] = [
  registerRun,
  registerList,
  registerExec,
  registerInit,
  registerReport,
  registerPresubmit,
  registerComment,
  registerCassettes,
  registerPromote,
  registerSweep,
  registerEmulator,
];

// A reader such as `head` may leave at any time. The command still ends with its own exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') process.exitCode = 2;
  });
}

const program = new Command('tfvcr')
  .description('Record and replay acceptance tests for Terraform providers and modules')
  .version(readPackageVersion())
  .enablePositionalOptions()
  .exitOverride()
  .hook('preAction', loadDotenv);
for (const register of commands) register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`tfvcr: ${isBug(error) ? describeBug(error) : messageOf(error)}`);
    process.exitCode = 2;
  }
}
