import t from 'tap';
import { upstreamFlags } from '../../dist/text/shell.js';

t.test('a command names its upstream without the password', async (t) => {
  t.same(upstreamFlags('http://me:secret@127.0.0.1:8900/'), ['--upstream', 'http://127.0.0.1:8900/']);
  t.same(upstreamFlags('emulator'), ['--upstream', 'emulator']);
  t.same(upstreamFlags('cloud'), []);
});
