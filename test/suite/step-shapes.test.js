import t from 'tap';
import { loadTests } from '../../dist/commands/load-tests.js';
import { makeFolder } from '../support/cli.js';

function load(t, step) {
  const suite = `export default { service: 's', tests: [{ name: 'a', steps: [\n{ config: '' },\n{ ${step} },\n] }] };`;
  return loadTests([], makeFolder(t, { 'suites/a.suite.js': suite }));
}
const check = (rest) => `config: '', checks: [{ address: 'a.b', ${rest} }]`;

t.test('a key that would be ignored, or check nothing, is refused with its line', async (t) => {
  const refusals = {
    "config: '', expectRequests: [{ body: undefined }]": 'any request would do',
    "config: '', expectRequests: [{ body: { a: [new Map()] } }]": 'a Map cannot be compared',
    "config: '', expectRequests: [{ body: { a: 2 ** 53 } }]": 'write it as a bigint',
    "config: '', expect: { 'a.b': { n: 2 ** 53 } }": 'write it as a string',
    "config: '', planOnly: true, expectNonEmptyPlan: true, expect: { 'a.b': {} }": 'expect: it would be ignored',
    [`planOnly: true, expectActions: { 'a.b': 'update' }, ${check("attribute: 'n', isSet: true")}`]:
      'checks: it would be',
    "config: '', planOnly: true, expectError: /x/, expect: { 'a.b': {} }": 'expect: it would be ignored',
    "config: '', expectError: /x/, expectNonEmptyPlan: true": 'expectNonEmptyPlan: it would be ignored',
    "import: 'a.b', verify: false, ignore: ['n']": 'ignore: it would be ignored',
    "import: 'a.b', expectError: /x/, ignore: ['n']": 'ignore: it would be ignored',
    "import: 'a.b', expectError: /x/, verify: true": 'verify: it would be ignored',
    [check("attribute: 'n', sameAs: { address: 'a.b', attribute: 'n' }")]: 'compares an attribute with itself',
    [check("attribute: 'n', contains: 'x'")]: 'it must end in .*',
    [check("attribute: 'n.*', contains: {}")]: 'it is empty',
    [check("attribute: 'n', equals: 1, isSet: true")]: 'unknown key "isSet"',
    [check("attribute: 'n'")]: 'expected one of equals, isSet, sameAs, contains',
  };
  for (const [step, cause] of Object.entries(refusals)) {
    const error = await load(t, step).catch((it) => it);
    t.match(error, { name: 'UsageError', message: /a.suite.js:3: test a, steps\[1]/ }, step);
    t.match(error.message, cause);
  }
});

t.test('their neighbours that mislead nobody are taken', async (t) => {
  for (const step of [
    "config: '', planOnly: true, expectActions: { 'a.b': 'no-op' }, expect: { 'a.b': { n: 0.5 } }",
    "config: '', expectError: /x/, expectRequests: [{ body: { a: [1n, /x/, null] } }]",
    "import: 'a.b', verify: false, ignore: []",
    "config: '', planOnly: true, expectNonEmptyPlan: true, expect: {}, checks: [], forbidActions: []",
  ]) {
    t.equal((await load(t, step)).length, 1, step);
  }
});
