import t from 'tap';
import { checkState } from '../../../dist/runner/checks/state.js';
import { ENTRIES, readTypes } from '../../support/state.js';

const expect = (attributes, address = 'a.b') => checkState({ expect: { [address]: attributes } }, ENTRIES, readTypes);
const check = (attribute, rest) => checkState({ checks: [{ address: 'a.b', attribute, ...rest }] }, ENTRIES, readTypes);
const sameAs = (attribute, other, address = 'a.c.0') => check(attribute, { sameAs: { address, attribute: other } });

t.test('values are compared as text, and a failure has both', async (t) => {
  const right = { size: 3, id: /^x$/, blank: '', 'rule.0.port': '80', 'tags.#': 2, 'labels.example.com/team': 'gke' };
  t.same(await expect(right), []);
  t.same(await expect({ size: 4, id: /^y/, unset: '', blank: null, tags: 't', 'tags.#': 0, 'rule.1.name': /./ }), [
    'a.b: size: expected "4", got "3"',
    'a.b: id: expected /^y/, got "x"',
    'a.b: unset: expected "", got not set',
    'a.b: blank: expected not set, got ""',
    'a.b: tags: expected "t", got 2 elements',
    'a.b: tags.#: expected "0", got "2"',
    'a.b: rule.1.name: expected /./, got not set',
  ]);
  t.same(await checkState({}, ENTRIES, readTypes), []);
});

t.test('a number keeps every digit', async (t) => {
  t.same(await expect({ big: '9007199254740993', small: 1e-7 }), []);
  t.same(await expect({ big: '9007199254740992', small: 1e-8 }), [
    'a.b: big: expected "9007199254740992", got "9007199254740993"',
    'a.b: small: expected "1e-8", got "0.0000001"',
  ]);
  t.equal((await expect({ big: 2 ** 53 })).length, 1);
});

t.test('what is empty and what is not set are the same', async (t) => {
  const unset = ['unset', 'none', 'absent', 'none.#', 'absent.0', 'none.0.port', 'rule.2.port', 'labels.other.key'];
  const deeper = ['named.second.port', 'single.name', 'untyped.whatever', 'any.2.k', 'single.hosts.0'];
  t.same(await expect(Object.fromEntries([...unset, ...deeper].map((path) => [path, null]))), []);
  t.same(await expect({ 'none.#': 0, 'absent.#': 0, 'named.first.hosts.#': 0, 'named.second.%': 0 }), []);
  t.same(await expect({ id: null, tags: null, labels: null }), [
    'a.b: id: expected not set, got "x"',
    'a.b: tags: expected not set, got 2 elements',
    'a.b: labels: expected not set, got 1 elements',
  ]);
});

t.test('an attribute that does not exist fails, in every form of check', async (t) => {
  const faults = {
    szie: 'there is no attribute szie',
    toString: 'there is no attribute toString',
    'rule.0.prot': 'there is no attribute prot',
    'rule.7.prot': 'there is no attribute prot',
    'none.0.prot': 'there is no attribute prot',
    'single.prot': 'there is no attribute prot',
    'named.first.prot': 'there is no attribute prot',
    'any.0.typo': 'there is no attribute typo',
    'any.1.k': 'there is no attribute k in a string',
    'rule.port': 'there is no attribute port in a list: give an index first',
    'rule.1x': 'there is no attribute 1x in a list: give an index first',
    'rule.x1': 'there is no attribute x1 in a list: give an index first',
    'unset.#': 'there is no attribute # in a string',
    'tags.#.x': 'there is no attribute x in a number',
    'labels.#': 'the size of a map is written %',
    'single.#': 'the size of a map is written %',
    'tags.%': 'the size of a list is written #',
  };
  for (const [path, fault] of Object.entries(faults)) {
    const message = [`a.b: ${path}: ${fault}`];
    t.same(await expect({ [path]: null }), message);
    t.same(await check(path, { equals: 0 }), message);
    t.same(await sameAs('unset', path, 'a.b'), message);
  }
  t.same(await check('rule.*', { contains: { port: 80, nmae: null } }), [
    'a.b: rule.*.nmae: there is no attribute nmae',
  ]);
  t.same(await check('any.*', { contains: { typo: '' } }), ['a.b: any.*.typo: there is no attribute typo']);
  t.same(await check('tgas.*', { contains: 't' }), ['a.b: tgas.*: there is no attribute tgas']);
});

t.test('an output has the one attribute value', async (t) => {
  t.same(await expect({ value: 'hello' }, 'output.text'), []);
  t.same(await expect({ 'value.k': 'v', 'value.n': null }, 'output.object'), []);
  t.same(await expect({ valeu: null, 'value.x': null }, 'output.object'), [
    'output.object: valeu: there is no attribute valeu',
    'output.object: value.x: there is no attribute x',
  ]);
});

t.test('the schema is asked only where the state leaves a doubt', async (t) => {
  const refuse = () => Promise.reject(new Error('asked'));
  const step = {
    expect: { 'a.b': { unset: null, 'rule.0.port': 80, 'rule.1.hosts': null } },
    checks: [{ address: 'a.b', attribute: 'rule.*', contains: { port: 22 } }],
  };
  t.same(await checkState(step, ENTRIES, refuse), []);
  await t.rejects(checkState({ expect: { 'a.b': { 'none.0.port': null } } }, ENTRIES, refuse), /asked/);
});

t.test('an address that does not exist fails once', async (t) => {
  const absent = ['a.typo is not in the state, which has a.b, a.c[0], output.text, output.object'];
  t.same(await expect({}, 'a.typo'), absent);
  t.same(await expect({ id: 'x', size: 3 }, 'a.typo'), absent);
  t.same(await sameAs('id', 'id', 'a.typo'), absent);
  t.same(await check('id', { address: 'a.typo', isSet: true }), absent);
  t.same(await checkState({ expect: { 'a.b': {} } }, new Map(), readTypes), [
    'a.b is not in the state, which has nothing',
  ]);
  t.same([await expect({ other: 'y' }, 'a.c.0'), await expect({ other: 'y' }, 'a.c[0]')], [[], []]);
  const many = new Map(Array.from({ length: 30 }, (_, at) => [`a.n[${at}]`, { attributes: {} }]));
  t.same(await checkState({ expect: { 'a.n.12': {} } }, many, readTypes), []);
  t.match(await checkState({ expect: { 'a.b': {} } }, many, readTypes), [/a.n\[19]$/]);
});

t.test('isSet demands something that is not empty', async (t) => {
  for (const path of ['id', 'tags', 'tags.#']) t.same(await check(path, { isSet: true }), []);
  t.same(await check('unset', { isSet: true }), ['a.b: unset: expected a value, got not set']);
  for (const path of ['blank', 'none', 'none.#']) t.equal((await check(path, { isSet: true })).length, 1);
});

t.test('sameAs compares by content', async (t) => {
  t.same([await sameAs('id', 'id'), await sameAs('tags', 'absent'), await sameAs('none', 'none')], [[], [], []]);
  t.same(await sameAs('size', 'id'), ['a.b: size: expected "x", as in a.c.0: id, got "3"']);
  t.same(await sameAs('tags', 'tags'), ['a.b: tags.1: expected "v", as in a.c.0: tags.1, got "u"']);
  t.equal((await sameAs('none', 'tags')).length, 1);
});

t.test('a check that would hold for any state fails', async (t) => {
  t.same(await expect({ 'rule.*.port': null }), ['a.b: rule.*.port: a * stands for any element only with contains']);
  t.match(await sameAs('unset', 'rule.*.port', 'a.b'), [/only with contains/]);
  t.same(await sameAs('rule.7.port', 'rule.8.port', 'a.b'), [
    'a.b: rule.7.port: neither it nor what it is compared with is in the state',
  ]);
  t.same(await check('id', { address: 'a.c[0]', sameAs: { address: 'a.c.0', attribute: 'id' } }), [
    'a.c[0]: id: it is compared with itself',
  ]);
  t.match(await sameAs('rule.7.port', 'rule.0.port', 'a.b'), [/expected "80"/]);
});

t.test('contains looks for one element that has it all', async (t) => {
  for (const [path, contains] of [
    ['tags.*', 'u'],
    ['rule.*', { port: 80, name: 'web' }],
    ['rule.*', { port: 22, name: '' }],
    ['rule.*.hosts.*', 'h'],
  ]) {
    t.same(await check(path, { contains }), []);
  }
  t.same(await check('tags.*', { contains: 'v' }), [
    'a.b: tags.*: expected an element "v", got tags.0 = "t", tags.1 = "u"',
  ]);
  t.same(await check('none.*', { contains: { name: null } }), [
    'a.b: none.*: expected an element {"name":null}, got nothing',
  ]);
  for (const contains of [
    { port: 22, name: 'web' },
    { port: 80, name: '' },
  ]) {
    t.equal((await check('rule.*', { contains })).length, 1);
  }
  t.equal((await check('tags.*', { contains: '2' })).length, 1, 'a size is no element');
});
