// A `terraform` for a program that starts Terraform by itself. Before each command it asks tfvcr what to run, and how.
//
// It is a shell script, since Node would take longer to start than most commands take to run. The script writes its
// command into a file and its process id into a pipe, waits for a line on a pipe of its own, and runs the answer file.
import { closeSync, constants, mkdirSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Environment } from '../model/environment.ts';
import { shellCommand } from '../text/shell.ts';

const script = (folder: string): string => `#!/bin/sh
tfvcr=${shellCommand([folder])}
mkfifo "$tfvcr/$$.pipe" || exit 1
exec 9<>"$tfvcr/$$.pipe"
{ printf '%s\\0' "$PWD" "$0" "$#" "$@"; env -0; } >"$tfvcr/$$.call"
echo $$ >"$tfvcr/calls"
read -r _ <&9
exec 9<&-
. "$tfvcr/$$.answer"
`;

export interface TerraformCall {
  /** Terraform's own, once it runs. */
  pid: number;
  /** `terraform` or `tofu`. */
  calledAs: string;
  /** Such as `plan`. */
  command: string;
  /** Those after the command. */
  args: string[];
  /** The folder of the config. */
  folder: string;
  env: Environment;
}

/** `variables` and `args` are added to those of the call. */
export type ShimAnswer = { binary: string; variables: Environment; args?: string[] } | { refusal: string };

export interface Shim {
  /** For PATH. */
  bin: string;
  /** Waits for the answer that is under way. */
  close(): Promise<void>;
}

function readCall(folder: string, pid: number): TerraformCall {
  const file = join(folder, `${pid}.call`);
  const [cwd = '', path = '', count, ...rest] = readFileSync(file, 'utf8').split('\0');
  // It holds the credentials among the variables.
  rmSync(file);
  const words = rest.slice(0, Number(count));
  const variables = rest.slice(Number(count)).map((pair) => pair.split(/=(.*)/s, 2));
  const at = words.findIndex((word) => !word.startsWith('-'));
  const otherFolder = words.find((word) => word.startsWith('-chdir='))?.slice('-chdir='.length);
  return {
    pid,
    calledAs: basename(path),
    command: words[at] ?? 'version',
    args: words.slice(at + 1),
    folder: resolve(cwd, otherFolder ?? ''),
    env: Object.fromEntries(variables),
  };
}

function scriptOf(answer: ShimAnswer): string {
  if ('refusal' in answer) return `${shellCommand(['echo', answer.refusal])} >&2\nexit 1\n`;
  const given = Object.entries(answer.variables).filter(([, value]) => value !== undefined);
  const exports = given.map(([name, value]) => `export ${shellCommand([`${name}=${value}`])}\n`);
  return `${exports.join('')}exec ${shellCommand([answer.binary])} "$@" ${shellCommand(answer.args ?? [])}\n`;
}

function deliver(folder: string, pid: number, answer: ShimAnswer): void {
  const pipe = join(folder, `${pid}.pipe`);
  try {
    writeFileSync(join(folder, `${pid}.answer`), scriptOf(answer));
    const descriptor = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    writeSync(descriptor, '\n');
    closeSync(descriptor);
    rmSync(pipe);
  } catch {
    // The script was killed while it waited.
  }
}

/** `folder` is new. `answer` never throws, and is asked about one call at a time. */
export async function startShim(folder: string, answer: (call: TerraformCall) => Promise<ShimAnswer>): Promise<Shim> {
  const bin = join(folder, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const name of ['terraform', 'tofu']) writeFileSync(join(bin, name), script(folder), { mode: 0o755 });
  await execa('mkfifo', [join(folder, 'calls')]);
  // Held open for writing too, the pipe does not end with its first writer.
  const calls = new Socket({ fd: openSync(join(folder, 'calls'), constants.O_RDWR), readable: true, writable: false });
  let answered = Promise.resolve();
  createInterface({ input: calls }).on('line', (line) => {
    const pid = Number(line);
    const call = readCall(folder, pid);
    answered = answered.then(async () => deliver(folder, pid, await answer(call)));
  });
  function close(): Promise<void> {
    calls.destroy();
    return answered;
  }
  return { bin, close };
}
