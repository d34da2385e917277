// The code that is held to mutation testing, and the tests that have to notice a change to it.
import { readFileSync } from 'node:fs';

export interface Area {
  /** Globs, or `FILE:FIRST-LAST` for some lines of a file. */
  code: string[];
  /** Test files, or folders of them. Each runs once, in this order, so the quickest should come first. */
  tests: string[];
}

function linesOfFunction(file: string, name: string): string {
  const lines = readFileSync(file, 'utf8').split('\n');
  const first = lines.findIndex((line) => line.startsWith(`export function ${name}(`));
  if (first < 0) throw new Error(`${file} exports no function ${name}`);
  return `${file}:${first + 1}-${lines.indexOf('}', first) + 1}`;
}

const partOfMatching = (code: string[], tests: string[]): Area => ({
  code: code.map((name) => `harness/cassette/match/${name}.ts`),
  tests: tests.map((name) => `test/cassette/match/${name}.test.js`),
});

/** Each is an area of its own, so that a mutant meets the tests of its own code first. */
const PARTS_OF_MATCHING = {
  learning: partOfMatching(
    ['variation', 'bindings', 'learner'],
    ['variation', 'learning', 'order', 'twins', 'pattern'],
  ),
  patterns: partOfMatching(
    ['pattern', 'clock', 'times', 'constant-times'],
    ['times', 'clock', 'shape', 'constant-times', 'pattern'],
  ),
  order: partOfMatching(
    ['order', 'turns', 'shared-sets', 'twins', 'swapper'],
    ['order', 'shared-sets', 'twins', 'learning'],
  ),
};
const filesOfParts = Object.values(PARTS_OF_MATCHING).flatMap(({ code }) => code);

export const AREAS: Record<string, Area> = {
  matching: {
    code: ['harness/cassette/match/*.ts', ...filesOfParts.map((file) => `!${file}`)],
    tests: ['test/cassette/match'],
  },
  ...PARTS_OF_MATCHING,
  scrubbing: {
    code: ['harness/cassette/scrub/*.ts', 'harness/cassette/json-text.ts'],
    tests: ['test/cassette/json-text.test.js', 'test/cassette/scrub'],
  },
  guard: {
    code: [
      'harness/session/guard.ts',
      'harness/clouds/google/owners.ts',
      linesOfFunction('harness/clouds/azure/traffic.ts', 'ownersOf'),
    ],
    tests: ['test/session/guard.test.js'],
  },
  pool: {
    code: ['harness/terraform/warm/*.ts'],
    tests: ['schema.test.js', 'backends.test.js', 'relay.test.js', '.'].map((it) => `test/terraform/warm/${it}`),
  },
  checks: { code: ['harness/runner/checks/*.ts'], tests: ['test/runner/checks'] },
  verdict: { code: ['harness/verdict/*.ts'], tests: ['test/verdict'] },
};
