// Runs one terraform command, and reads what it says.
import { execa } from 'execa';
import { type Json, jsonAt, parseJson, stringAt } from '../text/json.ts';
import { type Janitor, killGroup, OWN_GROUP } from './janitor.ts';

export interface Invocation {
  binary: string;
  args: readonly string[];
  cwd: string;
  env: Record<string, string>;
  /** Interrupts the command, so that it saves its state, and kills it `graceMs` later. */
  signal: AbortSignal;
  graceMs: number;
  janitor: Janitor;
}

export interface TerraformError {
  /** What Terraform or the provider said, without the config's own lines, which must never satisfy an expected error. */
  text: string;
  /** The resource and line that it is about. */
  where?: string;
}

export interface Outcome {
  /** Undefined where it was killed or could not start. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  errors: TerraformError[];
  /** By address, from a plan or apply with `-json`. Resources that stay as they are have none. */
  actions: Map<string, string>;
}

function errorOfDiagnostic(diagnostic: Json | undefined): TerraformError {
  const file = stringAt(diagnostic, 'range', 'filename');
  const line = file && `${file} line ${jsonAt(diagnostic, 'range', 'start', 'line')}`;
  return {
    text: [`Error: ${stringAt(diagnostic, 'summary')}`, stringAt(diagnostic, 'detail')].filter(Boolean).join('\n'),
    where: [stringAt(diagnostic, 'address'), line].filter(Boolean).join(', ') || undefined,
  };
}

/** For commands that have no `-json`. */
function errorsInText(stderr: string): TerraformError[] {
  const text = stderr.replace(/^ +\d+: .*\n/gm, '').trim();
  return text === '' ? [] : [{ text }];
}

export async function runTerraform({ binary, args, cwd, env, signal, graceMs, janitor }: Invocation): Promise<Outcome> {
  signal.throwIfAborted();
  const child = execa(binary, args, { ...OWN_GROUP, cwd, env, extendEnv: false, stdin: 'ignore', reject: false });
  janitor.watch(child);
  let deadline: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    child.kill('SIGINT');
    deadline = setTimeout(killGroup, graceMs, child.pid);
  };
  signal.addEventListener('abort', interrupt);
  const { exitCode, stdout = '', stderr = '', shortMessage } = await child;
  signal.removeEventListener('abort', interrupt);
  clearTimeout(deadline);

  const errors: TerraformError[] = [];
  const actions = new Map<string, string>();
  for (const event of args[0] === 'show' ? [] : stdout.split('\n').map(parseJson)) {
    if (stringAt(event, 'diagnostic', 'severity') === 'error')
      errors.push(errorOfDiagnostic(jsonAt(event, 'diagnostic')));
    const address = stringAt(event, 'type') === 'planned_change' && stringAt(event, 'change', 'resource', 'addr');
    if (address) actions.set(address, stringAt(event, 'change', 'action') ?? '');
  }
  const hasFailed = exitCode !== 0 && !(exitCode === 2 && args.includes('-detailed-exitcode') && stderr === '');
  if (hasFailed && errors.length === 0) errors.push(...errorsInText(stderr || (shortMessage ?? '')));
  return { exitCode, stdout, stderr, errors, actions };
}
