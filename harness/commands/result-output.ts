// Where the results of tests go, for `run`, `exec` and `presubmit`.
import type { Environment } from '../model/environment.ts';
import type { RunListener, RunResult } from '../model/result.ts';
import type { PageInput } from '../render/html/page.ts';
import { renderJunit } from '../render/junit.ts';
import { createTerminalReporter } from '../render/terminal.ts';
import { withEveryEvent } from '../render/verbose.ts';
import { writeOutput } from './output-file.ts';

export interface ResultFiles {
  json?: string;
  junit?: string;
  html?: string;
}

export interface ResultOptions extends ResultFiles {
  reporter: 'pretty' | 'tap';
}

export async function createReporter(
  name: ResultOptions['reporter'],
  out: NodeJS.WriteStream,
  env: Environment,
  isVerbose = false,
): Promise<RunListener> {
  // TAP's YAML library takes a while to load.
  const reporter =
    name === 'pretty'
      ? createTerminalReporter(out, process.stderr, env)
      : (await import('../render/tap.ts')).createTapReporter(out);
  return isVerbose ? withEveryEvent(reporter, process.stderr) : reporter;
}

export function writeResultFiles({ json, junit }: ResultFiles, result: RunResult): void {
  if (json) writeOutput('--json', json, `${JSON.stringify(result, null, 2)}\n`);
  if (junit) writeOutput('--junit', junit, renderJunit(result));
}

/** Does nothing without a file, and then does not load the Markdown parser either. */
export async function writePage(file: string | undefined, input: PageInput): Promise<void> {
  if (!file) return;
  const { renderPage } = await import('../render/html/page.ts');
  writeOutput('--html', file, renderPage(input));
}
