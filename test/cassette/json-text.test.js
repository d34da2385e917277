import t from 'tap';
import { editJsonText, forEachJsonString, indentJsonText } from '../../dist/cassette/json-text.js';

const TEXT =
  '{ "a" \n : [ "\\u003c\\"{1}\\\\", {"b\\n": -1.50e+3} ],\n  "c": 12345678901234567890, "d": null, "e": 7 }';

t.test('what no edit changes keeps its spacing, escapes and digits', async (t) => {
  const same = (value) => value;
  t.equal(editJsonText(TEXT, {}), TEXT);
  t.equal(editJsonText(TEXT, { string: same, key: same, number: same }), TEXT);
});

t.test('strings, keys and numbers are edited apart, and whole', async (t) => {
  t.equal(
    editJsonText(TEXT, {
      string: (value) => `${value}"`,
      key: (key) => key.toUpperCase(),
      number: (digits) => `[${digits}]`,
    }),
    '{ "A" \n : [ "<\\"{1}\\\\\\"", {"B\\n": [-1.50e+3]} ],\n  "C": [12345678901234567890], "D": null, "E": [7] }',
  );
});

t.test('a string comes with the keys that lead to it, without list indexes', async (t) => {
  const stringsIn = (value) => {
    const found = [];
    forEachJsonString(JSON.stringify(value), (string, path) => found.push(`${path.join('.')}=${string}`));
    return found;
  };
  t.strictSame(stringsIn({ a: [{ b: 'x', c: {} }, 'y'], d: '}', e: { f: '' } }), ['a.b=x', 'a=y', 'd=}', 'e.f=']);
  t.strictSame(stringsIn(['top']), ['=top']);
});

t.test('indenting keeps every key and digit', async (t) => {
  const value = { a: [1, {}, [], { b: '{,:"<' }], c: null };
  t.equal(indentJsonText(JSON.stringify(value, null, 1).replace('<', '\\u003c')), JSON.stringify(value, null, 2));
  t.equal(indentJsonText('{"a":1.0,"a":[ ]}'), '{\n  "a": 1.0,\n  "a": []\n}');
  t.ok(indentJsonText(`${'['.repeat(5000)}1${']'.repeat(5000)}`).length < 2 ** 20);
});
