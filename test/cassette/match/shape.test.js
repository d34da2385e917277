// The pattern that a few runs' values give. pattern.test.js takes such patterns through whole replays.
import t from 'tap';
import { shapeOf, sharedEndsOf } from '../../../dist/cassette/match/pattern.js';

const NOW = Date.parse('2026-03-14T09:41:07Z');
const shape = (...texts) => shapeOf(texts.map((text, run) => ({ text, at: NOW + run * 1000 })));

t.test('the shared beginning and ending never overlap', async (t) => {
  t.same(sharedEndsOf(['ab-x-yz', 'ab-long-yz']), { beginning: 'ab-', middles: ['x', 'long'], ending: '-yz' });
  t.same(sharedEndsOf(['aba', 'ababa']), { beginning: 'aba', middles: ['', 'ba'], ending: '' });
});

t.test('what all runs shared stays, and the rest has the length that its kind allows', async (t) => {
  for (const { seen, fits, misfits } of [
    {
      seen: ['web.kqzvw.x', 'web.mrtpa.x'],
      fits: ['web.A0000.x'],
      misfits: ['web.kqzv.x', 'web.kqzvww.x', 'webxkqzvw.x', 'web.kq-vw.x'],
    },
    { seen: ['kqzvw', 'mrtpaxy'], fits: ['k', 'kqzvwkqzvw'], misfits: ['', 'kq-vw'] },
    { seen: ['n-48213', 'n-9071'], fits: ['n-1', 'n-123456'], misfits: ['n-', 'n-1234567', 'n-4821a'] },
    { seen: ['id-4821', 'id-48219'], fits: ['id-482177'], misfits: ['id-4821777', 'id-4822'] },
    { seen: ['9f3a07c2', 'b1d4e551'], fits: ['f3a07c2'], misfits: ['9f3a07c2a'] },
    { seen: ['0f3a07c2', 'b1d4e551'], fits: ['00000000'], misfits: ['f3a07c2'] },
    { seen: ['k3j9x0aa7qz', 'm81zt5wcb2p'], fits: ['k3j9x0aa7', 'k3j9x0aa7qzabc'], misfits: ['k3j9x0aa7qzabcd'] },
    { seen: ['calm-owl', 'bold-fox'], fits: ['wild-elk'], misfits: ['wild_elk', 'wildxelk'] },
    { seen: ['ab-cdef', 'ghij_kl'], fits: ['m+n/o=.'], misfits: ['mn opqr'] },
    { seen: ['aB3dEf9h', 'Zy7XwV2t'], fits: ['a+/dEf9='], misfits: ['aB3dEf9'] },
    { seen: ['aB3dEf9h', 'zy7xwv2t'], fits: ['ABCDEFGH'], misfits: ['a+/dEf9='] },
    { seen: ['aB3dEf9h', 'ZY7XWV2T'], fits: ['abcdefgh'], misfits: ['a+/dEf9='] },
  ]) {
    const { pattern } = shape(...seen);
    const fitting = [...seen, ...fits, ...misfits].filter((text) => new RegExp(`^(?:${pattern})$`).test(text));
    t.same(fitting, [...seen, ...fits], pattern);
  }
});

t.test('a random piece rests on luck, and a UUID or a time does not', async (t) => {
  t.has(shape('web-kqzvw', 'web-artpa'), { restsOnLuck: true, clock: undefined });
  const uuids = ['3f9b1c7e-52d4-4a86-b0e3-9c6d2f81a745', 'a84e6d20-1f73-4c59-8b2a-d5073e9c1f68'];
  t.has(shape(...uuids), { restsOnLuck: false, countsUp: false });
  t.has(shape('at 20260314094107!', 'at 20260314094108!'), { restsOnLuck: false, clock: { offsetMinutes: [0] } });
});

t.test('a time is coarse where two runs in one second would send the same value', async (t) => {
  const isCoarse = (...texts) => shape(...texts).clock.isCoarse;
  t.equal(isCoarse('a-20260314094107', 'a-20260314094108'), true);
  t.equal(isCoarse('a-20260314094107.25', 'a-20260314094108.5'), false);
  t.equal(isCoarse('kqzvw-20260314094107', 'artpa-20260314094108'), false);
  for (const around of [(words, time) => `${words} ${time}`, (words, time) => `${time} ${words}`]) {
    t.equal(shape(around('two words', '20260314094107'), around('other text', '20260314094108')), undefined);
  }
});

t.test('a value counts up where each run sent a higher one after the same beginning', async (t) => {
  const countsUp = (...numbers) => shape(...numbers.map((number) => `job-${number}`)).countsUp;
  t.ok(countsUp(48110, 48111, 48119));
  t.ok(countsUp(48110, 48111, 48111));
  t.ok(countsUp(48119, 481110), 'a longer number is a higher one');
  t.notOk(countsUp(48110, 48119, 48111));
  t.notOk(countsUp(481110, 48119));
  t.notOk(countsUp(18110, 48111), 'nothing is shared');
});

t.test('a difference must be long enough, after the letters that the values share', async (t) => {
  const hasShape = (...texts) => shape(...texts) !== undefined;
  t.same([hasShape('abcd', 'wxyz'), hasShape('abc', 'wxyz'), hasShape('poolabcd', 'poolxyz')], [true, false, true]);
  t.same([hasShape('poolabc', 'poolxyz'), hasShape('pool-abc', 'pool-xyz')], [false, true]);
});

t.test('base64 gets no pattern where every run hides a minute in it', async (t) => {
  const hasShape = (...texts) => shape(...texts.map((text) => btoa(text))) !== undefined;
  t.notOk(hasShape('2026-03-14 09:41', '2026-03-14 09:42'));
  t.ok(hasShape('2026-03-14 09:41', 'no time in here!'));
  t.ok(hasShape('kqzvw 2026-03-14', 'artpa 2026-03-14'));
});
