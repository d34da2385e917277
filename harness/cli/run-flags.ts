// The flags of the commands that run Terraform.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { GO_WAYS, MODES, type Shard } from '../model/result.ts';
import { ROUTE_NAMES } from '../model/route.ts';
import { wholeNumber } from './whole-number.ts';

function addProvider(text: string, earlier: string[] = []): string[] {
  if (!/^[^=]+=./.test(text)) throw new InvalidArgumentError('Write NAME=VERSION or NAME=PATH.');
  return [...earlier, text];
}

function addWords(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((word) => word.trim().toLowerCase() || [])];
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Write I/N, with I from 1 to N.');
  return { index, count };
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new InvalidArgumentError('It is not a regular expression.');
  }
}

const oneOf = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export const addProgramFlags = (command: Command): Command =>
  command
    .option(
      '--provider <name=version|path>',
      'a release, a binary, or build:FOLDER to build one; may be repeated',
      addProvider,
    )
    .option('--terraform <version|path>', 'a release of Terraform, or a terraform or tofu binary')
    .addOption(oneOf('--route <route>', 'how requests reach tfvcr (default: proxy on Linux)', ROUTE_NAMES));

export const pullRequestOption = (): Option =>
  new Option('--pr <number|none>', "in a bucket, the pull request whose cassettes lie over main's (default: VCR_PR)");

export const addTrafficFlags = (command: Command): Command =>
  addProgramFlags(
    command
      .addOption(oneOf('--mode <mode>', 'replay unless VCR_MODE says otherwise', MODES))
      .addOption(pullRequestOption())
      .option('--upstream <cloud|emulator|url|go-vcr:path>', 'where record and live send requests (default: cloud)')
      .option('--replace-cloud-cassettes', 'let the emulator or a URL record over a cassette from the cloud'),
  );

export const resumeOption = (): Option =>
  new Option('--resume', 'verify and save a recording that was kept when its replay failed, with no cloud');

export const addSelectionFlags = (command: Command): Command =>
  command
    .argument('[file...]', 'suites, Go test files, or folders of them (default: suites/)')
    .option('--grep <regex>', 'only tests whose name matches', parsePattern)
    .option('--allow <words>', 'run manual-only tests that require no more than this, such as gpu,allowlist', addWords)
    .option('--cassettes <path>', 'where the cassettes are (default: VCR_PATH, or cassettes/)')
    .option('--shard <i/n>', 'only the i-th of n parts', parseShard)
    .addOption(oneOf('--go <way>', 'how Go tests run (default: auto)', ['auto', ...GO_WAYS]));

export const timeoutOption = (subject: string): Option =>
  new Option('--timeout <seconds>', `the time limit of ${subject}`).argParser(wholeNumber(1, 86_400));

export const addRunFlags = (command: Command): Command =>
  addTrafficFlags(addSelectionFlags(command))
    .option(
      '--concurrency <number>',
      'tests at a time (default: one for each core, up to 8, and more while some wait)',
      wholeNumber(1, 256),
    )
    .addOption(timeoutOption('each test'))
    .option('--cold', 'let Terraform start the provider for every command')
    .option('--verbose', 'show each step, Terraform command and request as it comes')
    .option('--keep', 'leave the files of tests that pass, too, in .tfvcr/kept/');

export const addResultFileFlags = (command: Command): Command =>
  command
    .option('--json <file>', 'also write the results as JSON')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--html <file>', 'also write one offline page with the verdict and a timeline of each test');

export const addResultFlags = (command: Command): Command =>
  addResultFileFlags(
    command.addOption(oneOf('--reporter <name>', 'what stdout gets', ['pretty', 'tap']).default('pretty')),
  );
