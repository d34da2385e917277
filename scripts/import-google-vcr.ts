// Records tests with Google's own VCR, takes its files over with no upstream, and replays the results.
// TEST_BINARY is that of the checkout's container package.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { runTests, stop, testFilesIn } from './provider/checkout.ts';
import { openGoogleVcr, THEIR_PROJECT } from './provider/google-vcr.ts';

const [checkout, binary, pattern, output = '.cache/import-google-vcr', ...flags] = process.argv.slice(2);
if (!checkout || !binary || !pattern) {
  stop('Usage: npx jiti scripts/import-google-vcr.ts CHECKOUT TEST_BINARY REGEX [OUTPUT_FOLDER [FLAGS OF tfvcr run]]');
}

const folder = resolve(output);
const { stdout: names } = await execa(resolve(binary), [`-test.list=${pattern}`], { lines: true });
const vcr = await openGoogleVcr(checkout, binary, folder);
// One test makes the shared network, which several at once would each try to make.
const [first] = await vcr.run('RECORDING', names.slice(0, 1), 1);
const [others] = await vcr.run('RECORDING', names.slice(1), 2);
vcr.close();
const recorded = [...first, ...others];

const selection = [...testFilesIn(checkout), '--grep', `^(${recorded.join('|')})$`, '--allow', 'gpu,tpu', ...flags];
const imports = await runTests(folder, [...selection, '--mode', 'record', '--upstream', `go-vcr:${vcr.fixtures}`]);
const replays = await runTests(folder, selection);
const good = replays.filter(({ status, cassette }) => status === 'passed' && cassette?.source === 'imported');
const unscrubbed = good.filter(({ cassette }) =>
  readFileSync(join(folder, cassette?.path ?? ''), 'utf8').includes(THEIR_PROJECT),
);

console.log(`Google's VCR recorded ${recorded.length} of ${names.length} tests. ${good.length} import and replay.`);
console.log(`${unscrubbed.length} of their cassettes still name the project.`);
for (const { name, status, failure, reason } of imports.filter(({ status }) => status !== 'passed')) {
  console.log(`\n${name} ${status}: ${failure?.message ?? reason}`);
}
if (good.length < recorded.length || unscrubbed.length > 0) process.exitCode = 1;
