// The verdicts of terraform-plugin-testing's checks, its odd ones included.
import t from 'tap';
import { checkGoState, findUnsupportedState } from '../../../dist/runner/checks/go-state.js';
import { ENTRIES, readTypes } from '../../support/state.js';

const judge = (attribute, rest) => checkGoState([{ address: 'a.b', attribute, ...rest }], ENTRIES, readTypes);
const sameAs = (attribute, address = 'a.c.0') => ({ sameAs: { address, attribute } });

const PASSING = [
  ['size', { equals: '3' }],
  ['big', { equals: '9007199254740993' }],
  ['%', { equals: '15' }],
  ['absent.#', { equals: '0' }],
  ['unset', { equals: null }],
  ['none.#', { equals: null }],
  ['id', { equals: /^x/ }],
  ['unset', { equals: /^$/ }],
  ['id', { isSet: true }],
  ['none.#', { isSet: true }],
  ['id', sameAs('id')],
  ['none.#', sameAs('none.#')],
  ['tags', sameAs('absent')],
  ['tags.*', { contains: 'u' }],
  ['tags.*', { contains: '2' }],
  ['rule.*', { contains: { port: '80', name: 'web' } }],
  ['rule.*', { contains: { port: '22', name: '' } }],
  ['rule.*', { contains: { port: /^8/, name: /^web$/ } }],
  ['named.*', { contains: { port: '2', name: '' } }],
  ['value', { address: 'output.text', equals: /^hel/ }],
  ['other', { address: 'a.c.0', equals: 'y' }],
];

const FAILING = [
  ['size', { equals: '4' }, 'a.b: size: expected "4", got "3"'],
  ['big', { equals: '9007199254740992' }],
  ['unset', { equals: '' }],
  ['unset', { equals: '0' }],
  ['id', { equals: null }, 'a.b: id: expected not set, got "x"'],
  ['none', { equals: null }, 'a.b: none: expected not set, got 0 elements'],
  ['tags.#', { equals: null }],
  ['id', { equals: /^y/ }],
  ['unset', { equals: /./ }],
  ['value', { address: 'output.object', equals: /^$/ }],
  ['blank', { isSet: true }],
  ['tags', { isSet: true }, 'a.b: tags: expected a single value, got 2 elements'],
  ['id', sameAs('other'), 'a.b: id: expected "y", as in a.c.0: other, got "x"'],
  ['id', sameAs('id', 'a.b'), 'a.b: id: it is compared with itself'],
  ['id', sameAs('size', 'a.b'), 'a.b: id: expected "3", as in a.b: size, got "x"'],
  ['none.#', sameAs('none')],
  ['id', sameAs('id', 'a.typo'), /^a.typo is not in the state/],
  ['id', { address: 'a.c[0]', equals: 'x' }, /^a.c\[0] is not in the state/],
  ['id', { contains: 'x' }, 'a.b: id: the path of a check of elements must end in *'],
  ['tags.*', { contains: 'v' }, 'a.b: tags.*: expected an element "v", got tags.0 = "t", tags.1 = "u"'],
  ['rule.*', { contains: {} }, 'a.b: rule.*: the check wants no value that is not empty'],
  ['rule.*', { contains: { name: '' } }],
  ['rule.*', { contains: { port: '22', name: 'web' } }],
  ['rule.*', { contains: { port: '22', name: /^$/ } }],
  ['rule.*', { contains: { port: /^9/ } }],
];

t.test('what passes in Go passes', async (t) => {
  for (const [attribute, rest] of PASSING) {
    t.same(await judge(attribute, rest), { violations: [], unproven: [] }, `${attribute} ${Object.keys(rest)}`);
  }
});

t.test('what fails in Go fails', async (t) => {
  for (const [attribute, rest, message = /./] of FAILING) {
    const { violations } = await judge(attribute, rest);
    t.equal(violations.length, 1, `${attribute} ${Object.keys(rest)}`);
    if (typeof message === 'string') t.equal(violations[0], message);
    else t.match(violations[0], message);
  }
});

t.test('what Go passes without comparing anything is unproven', async (t) => {
  t.same(await judge('szie', { equals: null }), {
    violations: [],
    unproven: ['a.b: szie: there is no attribute szie, yet Go passes this check'],
  });
  t.same(await judge('tags', sameAs('tags')), {
    violations: [],
    unproven: ['a.b: tags: it differs from a.c.0: tags, yet Go passes this check'],
  });
  t.same((await judge('szie', { equals: '1' })).unproven, []);
});

t.test('Go cannot read a state with a child module or for_each', async (t) => {
  const stateWith = (more) => ({ resources: [{ type: 'a', name: 'b', instances: [{ index_key: 0 }], ...more }] });
  t.equal(findUnsupportedState(stateWith({})), undefined);
  t.match(findUnsupportedState(stateWith({ module: 'module.m' })), 'with a child module (module.m)');
  t.match(findUnsupportedState(stateWith({ instances: [{}, { index_key: 'k' }] })), 'with for_each (a.b)');
});
