import t from 'tap';
import { Replacer } from '../../../dist/cassette/scrub/replacer.js';
import { base64 } from '../../support/scrubbing.js';

function replacerOf(values) {
  const replacer = new Replacer();
  for (const [value, replacement] of Object.entries(values)) replacer.add(value, replacement);
  return replacer;
}

t.test('a value is replaced everywhere, and its replacement is spelled as the value was', async (t) => {
  const replacer = replacerOf({ 'a "b"/é': 'x "y"/ü' });
  const spellings = {
    'a "b"/é': 'x "y"/ü',
    'a \\"b\\"/é': 'x \\"y\\"/ü',
    'a+%22b%22%2F%C3%A9': 'x+%22y%22%2F%C3%BC',
    'a%20%22b%22%2F%C3%A9': 'x%20%22y%22%2F%C3%BC',
    'a%20%22b%22%2f%c3%a9': 'x%20%22y%22%2f%c3%bc',
    'a "b"/Ã©': 'x "y"/Ã¼',
    'a \\"b\\"/Ã©': 'x \\"y\\"/Ã¼',
  };
  for (const [from, to] of Object.entries(spellings))
    t.equal(replacer.replace(`<${from}${from}>`), `<${to}${to}>`, from);
});

t.test('a value is replaced as Go and Terraform spell it', async (t) => {
  const replacer = replacerOf({ "p&<s>*~ (w'!)=$:/\u2028\u2029": 'GONE' });
  const spellings = {
    'jsonencode and json.Marshal': "p\\u0026\\u003cs\\u003e*~ (w'!)=$:/\\u2028\\u2029",
    'urlencode and url.QueryEscape': 'p%26%3Cs%3E%2A~+%28w%27%21%29%3D%24%3A%2F%E2%80%A8%E2%80%A9',
    'a URL template': 'p%26%3Cs%3E%2A~%20%28w%27%21%29%3D%24%3A%2F%E2%80%A8%E2%80%A9',
    'url.PathEscape': 'p&%3Cs%3E%2A~%20%28w%27%21%29=$:%2F%E2%80%A8%E2%80%A9',
  };
  for (const [name, spelling] of Object.entries(spellings)) t.equal(replacer.replace(spelling), 'GONE', name);
});

t.test('a value is replaced as a browser spells it in a form', async (t) => {
  t.equal(replacerOf({ 'a *~': 'b *~' }).replace('x=a+*%7E'), 'x=b+*%7E');
});

t.test('where a value reads the same in every spelling, its replacement is plain', async (t) => {
  t.equal(replacerOf({ word: 'a "b"@c' }).replace('word'), 'a "b"@c');
});

t.test('a value keeps its first replacement, and an empty value is none', async (t) => {
  const replacer = replacerOf({ '': 'X', 'a/b': 'first' });
  replacer.add('a/b', 'second');
  replacer.add('a%2Fb', 'third');
  t.equal(replacer.replace('a/b a%2Fb a%252Fb'), 'first first first');
});

t.test('a value that is added later is replaced too', async (t) => {
  const replacer = new Replacer();
  t.equal(replacer.replace('one two'), 'one two');
  replacer.add('one', '1');
  t.equal(replacer.replace('one two'), '1 two');
  replacer.add('two', '2');
  t.equal(replacer.replace('one two'), '1 2');
});

t.test('the longest value wins, and a replacement is not replaced again', async (t) => {
  t.equal(replacerOf({ ab: 'cd', abcd: 'long', cd: 'short' }).replace('abcd ab cd'), 'long cd short');
});

t.test('a value as long as a kubeconfig is replaced whole, and its start alone stays', async (t) => {
  const value = `${'a'.repeat(100_000)}.`;
  const replacer = replacerOf({ [value]: 'X' });
  t.equal(replacer.replace(`a${value}`), 'aX');
  t.equal(replacer.replace('a'.repeat(40)), 'a'.repeat(40));
});

t.test('a word is replaced only where no letter or digit touches it', async (t) => {
  const replacer = new Replacer();
  replacer.addWord('proj', 'P');
  t.equal(replacer.replace('proj a/proj/b a%2Fproj%2Fb proj-x'), 'P a/P/b a%2FP%2Fb P-x');
  for (const word of ['myproj', 'Aproj', '1proj', 'proj1', 'projX', '%2Faproj']) t.equal(replacer.replace(word), word);
});

t.test('a value inside base64 is replaced, and the result is base64 of the same kind', async (t) => {
  const replacer = replacerOf({ secret: 'gone' });
  const base64url = (text) => Buffer.from(text).toString('base64url');
  const encodings = {
    padded: base64,
    'URL-safe': base64url,
    'URL-encoded': (text) => encodeURIComponent(base64(text)),
    twice: (text) => base64(base64(text)),
    'after one letter': (text) => `a${base64(text)}`,
    'after three letters': (text) => `id/${base64(text)}`,
  };
  // This text has `+`, `/` and padding in base64.
  const around = (word) => `>>>???>>>${word}???é.`;
  for (const [name, encode] of Object.entries(encodings)) {
    t.equal(replacer.replace(`"${encode(around('secret'))}"`), `"${encode(around('gone'))}"`, name);
  }
  t.equal(replacer.replace(base64('secret')), base64('gone'), 'in a run of only eight digits');
});

t.test('a value that base64 wraps over a line break is replaced', async (t) => {
  const replacer = replacerOf({ secret: 'gone' });
  const around = (word) => `${'.'.repeat(93)}${word}....`;
  for (const lineBreak of ['\n', '\r\n']) {
    const wrapped = base64(around('secret')).replace(/.{64}/g, `$&${lineBreak}`);
    t.equal(replacer.replace(wrapped), base64(around('gone')));
  }
});

t.test('a short word is not taken for base64, and the search ends two levels deep', async (t) => {
  t.equal(replacerOf({ abc: 'xyz' }).replace(base64('abc')), base64('abc'));
  const threeDeep = base64(base64(base64('secret')));
  t.equal(replacerOf({ secret: 'gone' }).replace(threeDeep), threeDeep);
});

t.test('a value is replaced as Go spells it in XML', async (t) => {
  t.equal(
    replacerOf({ '<a "b"&\'c\'>': 'x&y' }).replace('<v>&lt;a &#34;b&#34;&amp;&#39;c&#39;&gt;</v>'),
    '<v>x&amp;y</v>',
  );
});
