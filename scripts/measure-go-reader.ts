// Counts how many Go acceptance tests of a checkout are read in full, and times the lenient reading.
// Usage: npx jiti scripts/measure-go-reader.ts [--causes N] FILE_OR_FOLDER…
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openGoReader } from '../harness/go/read-tests.ts';
import { parseHcl } from '../harness/hcl/parse.ts';
import { messageOf } from '../harness/model/errors.ts';
import { isImportStep, SAMPLE_CONTEXT, type TestCase } from '../harness/model/test.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { causes: { type: 'string' } } });

const testFiles = (path: string): string[] =>
  statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('_test.go') && !name.startsWith('vendor'))
        .map((name) => join(path, name))
    : [path];

const counts = new Map<string, number>();
const causes = new Map<string, string[]>();

function count(what: string, cause?: string, where = ''): void {
  counts.set(what, (counts.get(what) ?? 0) + 1);
  if (cause === undefined) return;
  const key = `${what}: ${cause.replace(/^\S+:\d+: /, '').replace(/^\S+ checks with/, 'a function checks with')}`;
  causes.set(key, [...(causes.get(key) ?? []), where]);
}

function countTest({ skip, omitted, certainFailure, name }: TestCase): void {
  if (skip?.when === 'always') count('skipped by t.Skip');
  else if (skip?.when === 'unreadable') count('unreadable', skip.reason, `${name} ${skip.reason.split(' ')[0]}`);
  else if (certainFailure) count('certain to fail', certainFailure.message, name);
  else if (omitted) count('partial', omitted[0]?.message, name);
  else count('read in full');
}

const parsed = new Set<string>();

async function countConfig(kind: string, hcl: string, where: string): Promise<void> {
  if (parsed.has(hcl)) return;
  parsed.add(hcl);
  await parseHcl(hcl).then(
    () => count('distinct configs that parse'),
    (error) => count(`${kind} configs that do not parse`, messageOf(error), where),
  );
}

const files = positionals.flatMap(testFiles);
const reader = await openGoReader();
const before = process.cpuUsage();
const outlines = files.flatMap((file) => reader.outlines(file));
const { user, system } = process.cpuUsage(before);
const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(
  `Lenient reading of ${outlines.length} tests: ${((user + system) / 1e6).toFixed(1)} s of CPU, ${megabytes} MB`,
);

for (const test of files.flatMap((file) => reader.tests(file))) {
  countTest(test);
  for (const step of test.steps(SAMPLE_CONTEXT)) {
    if (!isImportStep(step) && step.config) await countConfig('exact', step.config, test.name);
  }
}
for (const { name, configs, unreadable } of outlines) {
  if (unreadable[0]) count('tests with a gap in the lenient reading', unreadable[0].message, name);
  for (const { hcl } of configs) await countConfig('lenient', hcl, name);
}

for (const [what, total] of [...counts].sort()) console.log(`${String(total).padStart(6)}  ${what}`);
const commonest = [...causes].sort(([, a], [, b]) => b.length - a.length).slice(0, Number(values.causes ?? 0));
for (const [cause, tests] of commonest) console.log(`${String(tests.length).padStart(6)}  ${cause} (${tests[0]})`);
