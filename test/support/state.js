// A small state with its provider's types, for the checks on values.
import { entriesByAddress } from '../../dist/terraform/state.js';

const RULE = ['object', { port: 'number', name: 'string', hosts: ['list', 'string'] }];
const TYPE = [
  'object',
  {
    id: 'string',
    other: 'string',
    blank: 'string',
    unset: 'string',
    size: 'number',
    big: 'number',
    small: 'number',
    none: ['list', RULE],
    absent: ['list', 'string'],
    tags: ['set', 'string'],
    rule: ['list', RULE],
    labels: ['map', 'string'],
    named: ['map', RULE],
    single: RULE,
    any: 'dynamic',
    untyped: 'dynamic',
  },
];

const resource = (name, instances) => ({ mode: 'managed', type: 'a', name, instances });

export const ENTRIES = entriesByAddress({
  resources: [
    resource('b', [
      {
        attributes: {
          id: 'x',
          blank: '',
          unset: null,
          size: 3,
          big: { $number: '9007199254740993' },
          small: { $number: '0.0000001' },
          none: [],
          absent: null,
          tags: ['t', 'u'],
          rule: [
            { port: 80, name: 'web', hosts: ['h'] },
            { port: 22, name: null, hosts: [] },
          ],
          labels: { 'example.com/team': 'gke' },
          named: { first: { port: 1, name: '', hosts: null } },
          single: { port: 1, name: null, hosts: null },
          any: { value: [{ k: 'v' }, 'w'], type: ['tuple', [['object', { k: 'string' }], 'string']] },
          untyped: null,
        },
      },
    ]),
    resource('c', [
      { index_key: 0, attributes: { id: 'x', other: 'y', tags: ['t', 'v'], absent: ['t', 'u'], none: null } },
    ]),
  ],
  outputs: {
    text: { value: 'hello', type: 'string' },
    object: { value: { k: 'v', n: null }, type: ['object', { k: 'string', n: 'string' }] },
  },
});

export const readTypes = async () => () => TYPE;
