// `tfvcr cassettes`: lists and checks the cassettes, or shows one.
import { existsSync, statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Command } from 'commander';
import type { CheckedCassette } from '../commands/cassettes/check.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { printable } from '../render/plain-text.ts';
import { describeAge, parseAge } from '../text/age.ts';
import { readText } from '../text/file.ts';
import { counted } from '../text/markdown.ts';
import { alignColumns, printListing } from './listing.ts';
import { cassettesFolder } from './run-flags.ts';

interface Flags {
  maxAge?: string;
  json?: string | true;
  show?: string;
}

export function registerCassettes(program: Command): void {
  program
    .command('cassettes')
    .description('list the cassettes, and check for unreadable ones, secrets, orphans and age')
    .argument('[file...]', 'tests beside those in suites/: suites, Go test files, or folders of them')
    .option('--max-age <age>', 'also fail for a cassette that is older, such as 90d')
    .option('--json [file]', 'print JSON, or also write it to a file')
    .option('--show <cassette>', 'only print this cassette, with its JSON bodies indented')
    .action((files: string[], flags: Flags) => (flags.show === undefined ? check(files, flags) : show(flags.show)));
}

async function show(file: string): Promise<void> {
  const { showCassette } = await import('../commands/cassettes/show.ts');
  let text: string;
  try {
    text = readText(file);
  } catch (error) {
    throw new UsageError(`--show ${file}: ${messageOf(error)}`);
  }
  const warn = (cause: string): void => console.error(`${file} is shown as it is, since it ${cause}`);
  console.log(printable(showCassette(text, warn)));
}

async function check(files: string[], flags: Flags): Promise<void> {
  const maxAgeMs = flags.maxAge === undefined ? undefined : parseAge(flags.maxAge, '--max-age');
  const [root, folder] = [process.cwd(), cassettesFolder()];
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  if (!isFolder && (process.env.VCR_PATH || existsSync(folder))) {
    throw new UsageError(`${folder} is not a folder. Set VCR_PATH to the folder of the cassettes.`);
  }
  const [{ checkCassettes }, { loadConfig }, { loadTests }] = await Promise.all([
    import('../commands/cassettes/check.ts'),
    import('../suite/config.ts'),
    import('../commands/load-tests.ts'),
  ]);
  // The Go files of one folder share a service, so one of them alone would make orphans of the others' cassettes.
  const given = files.map((file) => (file.endsWith('.go') && existsSync(file) ? dirname(file) : file));
  const tests = await loadTests(existsSync('suites') ? ['suites', ...given] : given, root);
  const cassettes = checkCassettes({
    root,
    folder,
    tests,
    maxAgeMs,
    config: await loadConfig(root),
    user: process.env,
  });
  const lines =
    cassettes.length > 0 ? describeCassettes(cassettes) : [`No cassettes in ${relative(root, folder) || '.'}.`];
  printListing(lines, { cassettes }, flags.json);
  if (cassettes.some(({ problems }) => problems.length > 0)) process.exitCode = 1;
}

function describeCassettes(cassettes: readonly CheckedCassette[]): string[] {
  const rows = cassettes.map(({ path, source = '?', ageMs, providers = {} }) => {
    const versions = Object.entries(providers).map((pair) => pair.join(' '));
    return [path, source, ageMs === undefined ? '?' : describeAge(ageMs), versions.join(', ')];
  });
  const problems = cassettes.flatMap(({ path, problems }) =>
    problems.map((it) => `${path}: ${it.kind}: ${it.message}`),
  );
  const unjudged = cassettes.filter(({ usedBy, source }) => source && usedBy === 'unknown').length;
  const hint = `Not checked for orphans: ${counted(unjudged, 'cassette')} of Go tests. Give their folder as an argument.`;
  return [
    ...alignColumns([['CASSETTE', 'SOURCE', 'AGE', 'PROVIDERS'], ...rows]),
    '',
    ...problems,
    ...(unjudged > 0 ? [hint] : []),
    `${counted(cassettes.length, 'cassette')}, ${counted(problems.length, 'problem')}.`,
  ];
}
