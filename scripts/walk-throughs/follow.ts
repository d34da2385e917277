// Takes the steps of one page in a folder, and stops at the first that does not go as the page says.
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { firstDifference } from './compare.ts';
import type { Change, Command, Step } from './page.ts';
import type { GitHub } from './surroundings.ts';

/** Long enough for a first build of the google provider. */
const COMMAND_TIMEOUT_MS = 30 * 60_000;

export interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  github: GitHub;
  /** Ends the page's servers and its running command. */
  signal: AbortSignal;
  /** Prints each command's whole output. */
  verbose: boolean;
}

/** A step did not go as the page says at this line. */
export class Difference extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

function applyChange({ line, path, before, after }: Change, folder: string): void {
  const file = join(folder, path);
  const parts = readFileSync(file, 'utf8').split(before);
  if (parts.length !== 2) throw new Difference(line, `${path} has these lines ${parts.length - 1} times, not once.`);
  writeFileSync(file, parts.join(after));
}

function checkOutput({ line, command, output }: Command, printed: string): void {
  const index = firstDifference(output, printed);
  if (index === undefined) return;
  const problem = index < output.length ? `did not print this line:\n${output[index]}` : 'printed more than is shown.';
  throw new Difference(line + 1 + index, `\`${command}\` ${problem}\n\nIt printed:\n${printed}`);
}

/** `exec` lets a signal reach the command itself. One pipe for stdout and stderr keeps their order. */
function start(command: string, { folder, env, signal }: Place) {
  const isSimple = !/&&|\|/.test(command);
  return execa('bash', ['-o', 'pipefail', '-c', `exec 2>&1; ${isSimple ? 'exec ' : ''}${command}`], {
    cwd: folder,
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout: COMMAND_TIMEOUT_MS,
    cancelSignal: signal,
  });
}

/** A server is ready when it has printed its address. */
async function startServer(step: Command, place: Place): Promise<void> {
  const server = start(step.command.replace(/&$/, ''), place);
  const firstOutput = once(server.stdout, 'data').then(([chunk]) => String(chunk));
  checkOutput(step, await Promise.race([firstOutput, server.then(({ stdout }) => stdout)]));
}

async function runCommand(step: Command, place: Place): Promise<void> {
  // The pull request is always at the folder's last commit, as after a push.
  const head = await execa('git', ['rev-parse', 'HEAD'], { cwd: place.folder, reject: false });
  place.github.head = head.stdout;

  const { exitCode, signal, stdout } = await start(step.command, place);
  if (place.verbose) console.log(`$ ${step.command}\n${stdout}`);
  if (exitCode !== step.exitCode) {
    const problem = `ended with ${exitCode ?? signal}, not ${step.exitCode}.`;
    throw new Difference(step.line, `\`${step.command}\` ${problem}\n\nIt printed:\n${stdout}`);
  }
  checkOutput(step, stdout);
}

export async function follow(steps: readonly Step[], place: Place): Promise<void> {
  for (const step of steps) {
    if (step.kind === 'file') {
      const file = join(place.folder, step.path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, step.text);
    } else if (step.kind === 'change') {
      applyChange(step, place.folder);
    } else if (step.command.endsWith('&')) {
      await startServer(step, place);
    } else {
      await runCommand(step, place);
    }
  }
}
