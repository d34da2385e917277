// Changes the code of an area in one small way at a time, and counts the changes that its tests notice.
// docs/architecture.md describes the method.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Stryker } from '@stryker-mutator/core';
import { Argument, program } from 'commander';
import { AREAS, type Area } from './areas.ts';

type Mutant = Awaited<ReturnType<Stryker['runMutationTest']>>[number];

interface Results {
  files: Record<string, { source: string; mutants: Mutant[] }>;
}

const REQUIRED_PERCENT = 85;
/** Far more than any area's tests need, so that a busy machine does not make a mutant look as if it hung. */
const TIMEOUT_MS = 10_000;
const LONGEST_SNIPPET = 70;
const TEMPORARY_FOLDER = tmpdir();

/** A `RuntimeError` is a test process that crashed, for instance while it imported the mutant. */
const isKilled = ({ status }: Pick<Mutant, 'status'>): boolean =>
  ['Killed', 'Timeout', 'RuntimeError'].includes(status);

function testFilesIn(path: string): string[] {
  if (!existsSync(path)) return [];
  if (path.endsWith('.test.js')) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith('.test.js'));
  // Property tests and large inputs take longest, and most mutants are killed before they start.
  const isSlow = (name: string): number => Number(['properties.test.js', 'large.test.js'].includes(name));
  return names.sort((a, b) => isSlow(a) - isSlow(b)).map((name) => join(path, name));
}

/** Stryker reuses each result in this file whose code is unchanged, and tests all other mutants. */
function keepOnlyKilled(resultsFile: string): void {
  if (!existsSync(resultsFile)) return;
  const results = JSON.parse(readFileSync(resultsFile, 'utf8')) as Results;
  for (const file of Object.values(results.files)) file.mutants = file.mutants.filter(isKilled);
  writeFileSync(resultsFile, JSON.stringify(results));
}

async function testMutants(area: Area, resultsFile: string): Promise<Mutant[]> {
  const testFiles = area.tests.flatMap(testFilesIn);
  if (testFiles.length === 0) throw new Error(`there are no tests in ${area.tests.join(', ')}`);
  const copy = mkdtempSync(join(TEMPORARY_FOLDER, 'tfvcr-mutate-'));
  // A test that is stopped at its first failure does not remove its own temporary files.
  process.env.TMPDIR = copy;
  // Stryker would link node_modules only after the build, which needs it.
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'), 'junction');
  try {
    return await new Stryker({
      mutate: area.code,
      tempDirName: copy,
      symlinkNodeModules: false,
      ignorePatterns: ['/dist', '/.cache', '.tfvcr', '.tap', '.env'],
      buildCommand: 'npm run --silent build',
      disableTypeChecks: false,
      testRunner: 'tap',
      tap: { testFiles: ['scripts/mutate/together.js'], nodeArgs: ['{{testFile}}', ...testFiles] },
      concurrency: 1,
      timeoutMS: TIMEOUT_MS,
      incremental: true,
      incrementalFile: resultsFile,
      reporters: process.stdout.isTTY ? ['progress'] : [],
      logLevel: 'error' as never,
    }).runMutationTest();
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function snippet(code: string): string {
  const line = code.replace(/\s+/g, ' ');
  return line.length > LONGEST_SNIPPET ? `${line.slice(0, LONGEST_SNIPPET)}…` : line;
}

function describeSurvivor({ fileName, location: { start, end }, replacement, status }: Mutant, code: string): string {
  const lines = code.split('\n').slice(start.line - 1, end.line);
  const fromStart = lines.join('\n').slice(start.column - 1);
  const afterEnd = (lines.at(-1) ?? '').slice(end.column - 1);
  const original = fromStart.slice(0, fromStart.length - afterEnd.length);
  const note = status === 'NoCoverage' ? ' (no test runs this)' : '';
  return `${fileName}:${start.line}: ${snippet(original)}  →  ${snippet(replacement ?? '')}${note}`;
}

/** From the results file, which holds the code as it was tested. */
function survivorsIn(resultsFile: string): string[] {
  const { files } = JSON.parse(readFileSync(resultsFile, 'utf8')) as Results;
  return Object.entries(files).flatMap(([fileName, { source, mutants }]) =>
    mutants
      .filter((mutant) => !isKilled(mutant))
      .sort((a, b) => a.location.start.line - b.location.start.line)
      .map((mutant) => describeSurvivor({ ...mutant, fileName }, source)),
  );
}

program
  .name('npm run mutate --')
  .addArgument(new Argument('[area...]', 'all of them, if none is given').choices(Object.keys(AREAS)))
  .option('--survivors', 'take the mutants that the last run killed as killed, unless their code has changed')
  .parse();

// The tests inherit these: stop at the first failure, and spend no time on describing it.
Object.assign(process.env, { TAP_BAIL: '1', TAP_DIAG: '0' });

for (const [name, area] of Object.entries(AREAS)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  const resultsFile = join('.cache', 'mutation', `${name}.json`);
  if (program.opts().survivors) keepOnlyKilled(resultsFile);
  else rmSync(resultsFile, { force: true });

  const started = performance.now();
  const mutants = await testMutants(area, resultsFile);
  const seconds = Math.round((performance.now() - started) / 1000);
  const killed = mutants.filter(isKilled).length;
  const hung = mutants.filter(({ status }) => status === 'Timeout').length;
  const percent = (100 * killed) / mutants.length;
  console.log(
    `${name}: ${killed}/${mutants.length} killed (${percent.toFixed(1)}%), ${hung} by hanging, in ${seconds} s`,
  );
  for (const survivor of survivorsIn(resultsFile)) console.log(`  ${survivor}`);
  if (mutants.length === 0 || percent < REQUIRED_PERCENT) {
    console.log(`${name} is under the required ${REQUIRED_PERCENT}%`);
    process.exitCode = 1;
  }
}
