import t from 'tap';
import { describeAge, parseAge } from '../../dist/text/age.js';

t.test('ages are read as they are typed', async (t) => {
  const ages = { 0: 0, '0s': 0, '90m': 5.4e6, '1.5H': 5.4e6, ' 2 days ': 1.728e8, '1w': 6.048e8, '1h30m': 5.4e6 };
  for (const [text, ms] of Object.entries(ages)) t.equal(parseAge(text, '--age'), ms, text);
  for (const text of ['', '3', '-1h', '3 months', '3M', '10ms', 'h']) {
    t.throws(() => parseAge(text, '--age'), { name: 'UsageError', message: /^--age takes/ }, text);
  }
  t.same([-5, 119_000, 5.4e6, 7.2e6, 8.64e9].map(describeAge), ['0s', '119s', '90m', '2h', '100d']);
});
