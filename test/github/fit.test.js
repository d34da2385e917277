import t from 'tap';
import { fitMarkdown } from '../../dist/github/fit.js';
import { alert, bullets, details, fence, paragraphs, section, table } from '../../dist/render/markdown/blocks.js';
import { renderHtml } from '../support/github.js';

const many = (count, make) => Array.from({ length: count }, (_, at) => make(`test_number_${at}`));
const names = many(300, String);
const framed = (body) =>
  paragraphs(section('Long', [body]), section('Short', ['- kept']), '---', alert('CAUTION', 'End.'));
const count = (text, part) => text.split(part).length - 1;

const LONG = {
  list: bullets(names),
  'numbered list': many(300, (name) => `1. ${name}`).join('\n'),
  'list in an alert': alert('IMPORTANT', 'Verify:', bullets(names)),
  'lists in a list': bullets(many(20, (name) => `${name}\n${bullets(names.slice(0, 20))}`)),
  table: table(
    ['Test', 'Result'],
    many(300, (name) => [name, 'ok']),
  ),
  code: fence(`\`\`\`\n- ${names.join('\n- ')}`),
  'code in a list in details': details('More', bullets([`Test\n\n${fence(names.join('\n'))}`])),
  'many details': paragraphs(...many(100, (name) => details(name, '### Inside', fence('x')))),
  'many sections': paragraphs(...many(200, (name) => section(name, [fence('x')], 3))),
  'one long line': `- ${'test_number_0 '.repeat(1000)}`,
};

for (const [kind, body] of Object.entries(LONG)) {
  t.test(`${kind} is shortened, and what follows is whole`, async (t) => {
    const fitted = fitMarkdown(framed(body), 2500);
    const html = renderHtml(fitted);
    t.ok(Buffer.byteLength(fitted) <= 2500);
    t.match(html, /… (and \d+ more|a very long line)/);
    t.match(
      html,
      /\n<h2>Short<\/h2>\n<ul>\n<li>kept<\/li>\n<\/ul>\n<hr \/>\n<blockquote>\n<p>\[!CAUTION]\nEnd.<\/p>\n<\/blockquote>$/,
    );
    t.equal(count(html, '<details>'), count(html, '</details>'));
  });
}

t.test('as much as fits is kept, and the rest is counted', async (t) => {
  const fitted = fitMarkdown(LONG.table, 2500);
  t.ok(Buffer.byteLength(fitted) > 2470);
  t.equal(count(fitted, 'test_number') + Number(/and (\d+) more/.exec(fitted)[1]), 300);
  t.match(renderHtml(fitted), /<td>… and \d+ more<\/td>/);
});

t.test('what fits is left as it is, and what cannot fit is not cut', async (t) => {
  t.equal(fitMarkdown(LONG.list, LONG.list.length), LONG.list);
  t.equal(fitMarkdown(framed(LONG.list), 20), undefined);
});
