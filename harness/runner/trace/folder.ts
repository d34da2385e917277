// The folder that a failed test leaves, or with --keep any test: its config, plan, state, requests and log.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describePhase } from '../../cassette/cassette.ts';
import type { Scrubber } from '../../cassette/scrub/scrubber.ts';
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { fileNameOf, type TestId } from '../../model/test-id.ts';
import type { Journal } from '../../session/journal.ts';
import type { Call } from '../../session/recorder.ts';
import type { Session } from '../../session/session.ts';
import { STATE_FILE } from '../../terraform/state.ts';
import { makeWorkFolder, WORK_FOLDER } from '../../text/paths.ts';
import { shellCommand } from '../../text/shell.ts';
import { callsOf } from './timeline.ts';

const SHELVES = { failed: 'failures', passed: 'kept' };

/** A name that comes from a file, such as `...tftest.hcl`, could lead out of its folder. */
const withoutDotNames = (path: string): string => path.replace(/(?<=^|\/)\.*(?=\/|$)/g, '_');

/** Relative to the project. */
export const folderOf = (test: TestId, ending: keyof typeof SHELVES): string =>
  [WORK_FOLDER, SHELVES[ending], withoutDotNames(`${test.service}/${fileNameOf(test)}`)].join('/');

/** What an earlier run left would be taken for this one's. */
export function removeFolders(test: TestId, root: string): void {
  for (const ending of ['failed', 'passed'] as const) {
    rmSync(join(root, folderOf(test, ending)), { recursive: true, force: true });
  }
}

const bodyOf = ({ body }: HttpRequest | HttpResponse): string[] => (body.length > 0 ? [String(body).trimEnd()] : []);

function describeCall({ phase, request, response, isFault }: Call, scrubber: Scrubber): string {
  const sent = scrubber.scrubRequest(request);
  const answer = response && scrubber.scrubResponse(response);
  const heading = `### ${describePhase(phase)}${isFault ? ': this request failed the test' : ''}`;
  const answered = answer ? [`--> ${answer.status}`, ...bodyOf(answer)] : ['--> no answer'];
  return [heading, `${sent.method} ${sent.url}`, ...bodyOf(sent), ...answered].join('\n');
}

const describeCommands = ({ commands }: Journal): string =>
  commands
    .map(({ args, printed }) => `$ ${shellCommand(['terraform', ...args])}\n${printed?.() ?? ''}`.trimEnd())
    .join('\n\n');

/** The texts by file name. Each has yet to be redacted. */
export function filesOf(session: Session): Map<string, string | undefined> {
  const { journal, recorder } = session;
  const { scrubber } = recorder;
  const { config = [], state } = journal.snapshot ?? {};
  const requests = callsOf(session).map((call) => describeCall(call, scrubber));
  return new Map([
    ...[...config].map(([name, text]) => [basename(name), text] as const),
    // The rules for fields, such as `client_key`, know a secret in the state too.
    [STATE_FILE, state && scrubber.scrubBody(state).toString()],
    ['plan.txt', journal.plan],
    ['requests.txt', requests.join('\n\n') || 'No request was sent.'],
    ['commands.log', describeCommands(journal)],
    ['go.log', journal.goLog],
  ]);
}

/** An empty text gets no file. */
export function writeFolder(folder: string, files: ReadonlyMap<string, string>, root: string): void {
  makeWorkFolder(root);
  mkdirSync(join(root, folder), { recursive: true });
  for (const [name, text] of files) {
    if (text !== '') writeFileSync(join(root, folder, name), text.endsWith('\n') ? text : `${text}\n`);
  }
}
