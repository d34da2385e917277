import t from 'tap';
import { parseHcl } from '../../dist/hcl/parse.js';

t.test('blocks, labels and attributes keep their lines', async (t) => {
  const root = await parseHcl('# é 😀\nresource "a_b" c {\n  n = 1 + 2 # three\n  inner {\n    s = "x\\ty"\n  }\n}');
  const [resource] = root.blocks;
  t.match(resource, { type: 'resource', labels: ['a_b', 'c'], line: 2 });
  t.strictSame(resource.attributes.get('n'), { text: '1 + 2', line: 3 });
  t.strictSame(resource.blocks[0].attributes.get('s'), { text: '"x\\ty"', line: 5, string: 'x\ty' });
  t.strictSame((await parseHcl('')).blocks, []);
});

t.test('a dynamic block is the block that it makes', async (t) => {
  const [rule] = (await parseHcl('dynamic "rule" {\n for_each = var.x\n content {\n port = 1\n }\n}')).blocks;
  t.equal(rule.type, 'rule');
  t.strictSame([...rule.attributes.keys()], ['port']);
});

t.test('objects are found alone, in lists and in conditionals', async (t) => {
  const { attributes } = await parseHcl('a = { "s" = "v", o = { i = "${x}" } }\nb = x ? [{ p = 1 }, { q = 2 }] : []');
  const [object, ...others] = attributes.get('a').objects;
  t.strictSame(others, []);
  t.equal(object.get('s').string, 'v');
  t.strictSame(object.get('o').objects[0].get('i'), { text: '"${x}"', line: 1 });
  t.strictSame(
    attributes.get('b').objects.map((entries) => [...entries.keys()]),
    [['p'], ['q']],
  );
});

t.test('what is not HCL is refused with its line', async (t) => {
  await t.rejects(parseHcl('a {\n  b = 1\n  c = %s\n}'), { name: 'HclSyntaxError', line: 3 });
  await t.rejects(parseHcl('a {\n  b = 1'), { name: 'HclSyntaxError' });
  await t.rejects(parseHcl('{ a = 1 }'), { name: 'HclSyntaxError', line: 1 });
  await t.rejects(parseHcl('a {\n'.repeat(200) + '}\n'.repeat(200)), /nested over 100/);
  await t.rejects(parseHcl(`a = ${'{ b = '.repeat(200)}1${' }'.repeat(200)}`), /nested over 100/);
  await t.rejects(parseHcl(' '.repeat(4_000_001)), /more than 4000000/);
});
