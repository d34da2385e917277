import t from 'tap';
import { selectShard } from '../../dist/runner/shard.js';
import { seededRandom } from '../support/random.js';

const split = (tests, count) =>
  Array.from({ length: count }, (_, at) => selectShard(tests, { index: at + 1, count }, ({ size }) => size));
const testsOfSizes = (sizes) => sizes.map((size, at) => ({ service: `s${at % 3}`, name: `T${at}`, size }));
const namesOf = (tests) => tests.map(({ name }) => name).sort();

t.test('shards hold every test once, are balanced, and do not depend on the order of the tests', async (t) => {
  const random = seededRandom(7);
  for (let round = 0; round < 20; round++) {
    const tests = testsOfSizes(Array.from({ length: random.below(60) }, () => 1 + random.below(20) ** 3));
    const count = 1 + random.below(9);
    const shards = split(tests, count);
    const loads = shards.map((shard) => shard.reduce((sum, { size }) => sum + size, 0));
    t.same(namesOf(shards.flat()), namesOf(tests));
    t.ok(Math.max(...loads) - Math.min(...loads) <= Math.max(0, ...tests.map(({ size }) => size)));
    t.same(split(random.shuffle(tests), count).map(namesOf), shards.map(namesOf));
  }
});

t.test('a large test gets a shard to itself', async (t) => {
  t.same(split(testsOfSizes([10, 10, 30, 10]), 2).map(namesOf), [['T2'], ['T0', 'T1', 'T3']]);
});

t.test('tests without a cassette are spread too', async (t) => {
  const lengths = (sizes, count) => split(testsOfSizes(sizes), count).map((shard) => shard.length);
  t.same(lengths([0, 0, 0, 0, 0, 0], 3), [2, 2, 2]);
  t.same(lengths([500, 0, 0, 0], 2), [2, 2]);
});
