import t from 'tap';
import { alert, bullets, fence, table } from '../../dist/render/markdown/blocks.js';
import { code, link, text } from '../../dist/text/markdown.js';
import { renderHtml } from '../support/github.js';
import { seededRandom } from '../support/random.js';

const PIECES = [
  ...[
    '`',
    '``',
    '```',
    '|',
    '\\',
    '*',
    '**',
    '_',
    '~~',
    '[',
    ']',
    '(x)',
    '!',
    '&amp;',
    '$',
    '<b>',
    '</details>',
    '<!--',
  ],
  ...['#', '-', '+', '=', '>', '1.', '@octocat', '#12', 'GH-12', 'https://example.com', 'www.example.com', ':tada:'],
  ...[' ', ' ', '\n', '\n\n', 'word', 'a_b', 'é'],
];
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' };
const shown = (html) => html.replace(/<[^>]*>/g, '').replace(/&(lt|gt|quot|amp);/g, (entity) => ENTITIES[entity]);
const squeezed = (words) => words.replace(/\s+/g, ' ').trim();

// Each place, with the only tags that it may produce.
const PLACES = {
  paragraph: [(words) => text(words), 'p code'],
  code: [(words) => code(words), 'p code'],
  bullet: [(words) => bullets([text(words)]), 'ul li code'],
  'text in a table': [(words) => table([''], [[text(words)]]), 'table thead tbody tr th td code'],
  'code in a table': [(words) => table([''], [[code(words)]]), 'table thead tbody tr th td code'],
  'a fence in a list in an alert': [(words) => alert('NOTE', bullets([fence(words)])), 'blockquote p ul li pre code'],
};

for (const [place, [render, tags]] of Object.entries(PLACES)) {
  t.test(`users' words stay as they are and ping nobody: ${place}`, async (t) => {
    const random = seededRandom(7);
    const faults = Array.from({ length: 150 }, () =>
      Array.from({ length: 1 + random.below(6) }, () => random.pick(PIECES)),
    )
      .map((pieces) => pieces.join(''))
      .filter((words) => {
        const html = renderHtml(render(words)).replace('[!NOTE]', '');
        const foreign = [...html.matchAll(/<\/?([^\s>]+)/g)].some(([, tag]) => !tags.split(' ').includes(tag));
        const pings = /@\w|#\d|GH-\d/.test(html.replace(/<code>.*?<\/code>/gs, ''));
        return foreign || pings || squeezed(shown(html)) !== squeezed(words);
      });
    t.same(faults, []);
  });
}

t.test('an address cannot leave its link', async (t) => {
  t.equal(link('log', 'https://example.com/a (b)|<c>'), '[log](https://example.com/a%20%28b%29%7C%3Cc%3E)');
});
