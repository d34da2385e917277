import t from 'tap';
import { recordCommands } from '../../dist/render/record-commands.js';
import { failed, passed } from '../support/results.js';

const RECORD = ['--mode', 'record'];
const missing = (name, file = 'pools/pool_test.go', recordFlags = RECORD) =>
  failed(name, 'missing-cassette', '', { file, recordCommand: `record ${name}`, recordFlags });
const many = (count, fileOf = () => undefined) =>
  Array.from({ length: count }, (_, index) => missing(`TestAccPool_${index}`, fileOf(index)));
const commandsFor = (tests, selection) =>
  recordCommands(
    tests.filter(({ recordCommand }) => recordCommand),
    tests,
    selection,
  );
const patternIn = ([command]) => new RegExp(/--grep '([^']*)'/.exec(command)[1]);

t.test('any number of tests get one short command', async (t) => {
  const tests = [...many(294, (index) => `my pools/${index % 9}_test.go`), passed('Recorded')];
  t.same(commandsFor(tests), ["tfvcr run 'my pools'/*_test.go --mode record --only-failing"]);
  t.same(commandsFor(many(1)), ['record TestAccPool_0']);
});

t.test("the command stays within the user's files and pattern", async (t) => {
  const files = ['a', 'b', 'c', 'd'].map((name) => `pools/${name}_test.go`);
  t.same(
    commandsFor(
      many(4, (index) => files[index]),
      { files, grep: 'Pool' },
    ),
    [`tfvcr run ${files.join(' ')} --grep Pool --mode record --only-failing`],
  );
});

t.test('a test that failed for another reason is not recorded', async (t) => {
  const broken = failed('TestAccPool_1.x', 'check', '', { file: 'pools/pool_test.go' });
  for (const count of [2, 50]) {
    const tests = many(count);
    const pattern = patternIn(commandsFor([...tests, broken], { files: [], grep: 'Pool|^Node' }));
    const names = tests.map(({ name }) => name);
    t.same(
      [...names, broken.name, 'TestAccCluster'].filter((name) => pattern.test(name)),
      names,
    );
    t.ok(pattern.source.length < 60);
  }
});

t.test('manual-only tests get a command of their own, which names them', async (t) => {
  const gpu = ['A', 'B'].map((name) => missing(name, undefined, [...RECORD, '--allow', 'gpu']));
  t.same(commandsFor([...many(9), ...gpu]), [
    "tfvcr run pools/pool_test.go --grep '^(?!(?:A|B)$)' --mode record --only-failing",
    "tfvcr run pools/pool_test.go --grep '^(?:A|B)$' --mode record --allow gpu --only-failing",
  ]);
});

t.test('results of an older tfvcr keep their commands', async (t) => {
  const old = many(2).map((test) => ({ ...test, recordFlags: undefined }));
  t.same(commandsFor(old), ['record TestAccPool_0', 'record TestAccPool_1']);
});
