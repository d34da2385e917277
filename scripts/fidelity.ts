// Scores the emulator, and a server that only echoes, against GKE traffic that Config Connector recorded.
// docs/figures.md explains the figures.
import { basename, dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createEmulator } from '../harness/emulator/emulator.ts';
import { codeOf, messageOf, UsageError } from '../harness/model/errors.ts';
import { readText } from '../harness/text/file.ts';
import { counted } from '../harness/text/markdown.ts';
import { isFromMock, parseHttpLog } from './fidelity/cluster-calls.ts';
import { createEchoServer } from './fidelity/echo-server.ts';
import { emulatorDifferences, figuresTable, type ScoredLog } from './fidelity/report.ts';
import { isSuccessfulRead, scoreCalls } from './fidelity/score.ts';
import { findLogs } from './http-log/read.ts';

const USAGE = `Usage: npx jiti scripts/fidelity.ts [--differences] PATH…
A PATH is an _http.log of GoogleCloudPlatform/k8s-config-connector, or a folder to search for them.`;

/** The folders of the recordings from which the emulator's defaults and rules were learned. */
const LEARNED_FROM = [
  'containercluster-intransitencryption',
  'containercluster-kubeletconfigupdateignored',
  'containercluster-swap',
  'containercluster-swap-ephemeral-ssd',
  'containercluster-swap-gib',
  'containernodepool-kubeletconfig',
  'containernodepool-swap',
  'containernodepool-swap-ephemeral-ssd',
  'containernodepool-swap-gib',
];

const wasLearnedFrom = ({ file }: ScoredLog): boolean => LEARNED_FROM.includes(basename(dirname(resolve(file))));

function printGroup(title: string, logs: ScoredLog[]): void {
  if (logs.length > 0) console.log(`${title}: ${counted(logs.length, 'recording')}\n${figuresTable(logs)}\n`);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { differences: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length === 0) throw new UsageError(USAGE);

  const scored: ScoredLog[] = [];
  let fromMock = 0;
  let withoutReads = 0;
  for (const file of findLogs(positionals)) {
    const log = readText(file);
    const calls = parseHttpLog(log, file);
    if (!calls.some(isSuccessfulRead)) {
      withoutReads++;
    } else if (isFromMock(log)) {
      fromMock++;
    } else {
      const emulator = await scoreCalls(createEmulator(), calls);
      const echo = await scoreCalls(createEchoServer(), calls);
      scored.push({ file, emulator, echo });
    }
  }

  const leftOut = `Left out: ${fromMock} from Config Connector's mock, ${withoutReads} with no read of a cluster or node pool.`;
  if (scored.length === 0) throw new UsageError(`No log holds answers of real GKE. ${leftOut}`);
  if (values.differences) console.log([...scored.flatMap(emulatorDifferences), ''].join('\n'));
  const heldOut = scored.filter((log) => !wasLearnedFrom(log));
  printGroup('Learned from', scored.filter(wasLearnedFrom));
  printGroup('Not learned from', heldOut);
  console.log(leftOut);
}

try {
  await main();
} catch (error) {
  // Node gives a code to an unknown flag, and to a file that cannot be read.
  const isBadInput = error instanceof UsageError || codeOf(error) !== undefined;
  if (!isBadInput) throw error;
  console.error(messageOf(error));
  process.exitCode = 2;
}
