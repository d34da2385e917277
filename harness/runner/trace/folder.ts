// The folder that a failed test leaves, or with --keep any test: its config, plan, state, requests and log.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describePhase } from '../../cassette/cassette.ts';
import { editJsonText, indentJsonText } from '../../cassette/json-text.ts';
import type { Scrubber } from '../../cassette/scrub/scrubber.ts';
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { fileNameOf, type TestId } from '../../model/test-id.ts';
import type { Journal } from '../../session/journal.ts';
import type { Call } from '../../session/recorder.ts';
import type { Session } from '../../session/session.ts';
import { STATE_FILE } from '../../terraform/state.ts';
import { parseJson } from '../../text/json.ts';
import { isLarge } from '../../text/large.ts';
import { makeWorkFolder, WORK_FOLDER } from '../../text/paths.ts';
import { shellCommand } from '../../text/shell.ts';
import { shownConfig } from './shown-config.ts';
import { callsOf } from './timeline.ts';

type Redact = (text: string) => string;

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

function bodyOf({ body }: HttpRequest | HttpResponse): string[] {
  if (isLarge(body)) return [`(${body.length} bytes, left out)`];
  const text = body.toString().trimEnd();
  if (text === '') return [];
  return [parseJson(text) === undefined ? text : indentJsonText(text)];
}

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

/** The rules for fields, such as `client_key`, know a secret in the state too. It stays JSON. */
function scrubbedState(state: Buffer | undefined, scrubber: Scrubber, redact: Redact): string {
  const text = state ? scrubber.scrubBody(state).toString() : '';
  return parseJson(text) === undefined ? redact(text) : editJsonText(text, { string: redact, key: redact });
}

/** The scrubbed texts by file name. */
export function filesOf(session: Session, redact: Redact): Map<string, string> {
  const { journal, recorder } = session;
  const { snapshot, plan = '', goLog = '' } = journal;
  const config = [...(snapshot?.config ?? [])];
  const requests = callsOf(session).map((call) => redact(describeCall(call, recorder.scrubber)));
  return new Map([
    ...config.map(([name, text]) => [basename(name), redact(shownConfig(text, snapshot))] as const),
    [STATE_FILE, scrubbedState(snapshot?.state, recorder.scrubber, redact)],
    ['plan.txt', redact(plan)],
    ['requests.txt', requests.join('\n\n') || 'No request was sent.'],
    ['commands.log', redact(describeCommands(journal))],
    ['go.log', redact(goLog)],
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
