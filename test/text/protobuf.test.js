import t from 'tap';
import { fieldsOf, joinFields, keyOfMapEntry } from '../../dist/text/protobuf.js';
import { field } from '../support/grpc.js';

t.test('a message is split into its fields of every wire type, and joined to the same bytes', async (t) => {
  const parts = [
    [1, Buffer.from('08ac02', 'hex')],
    [2, Buffer.from('110102030405060708', 'hex')],
    [3, Buffer.from('1d01020304', 'hex')],
    [4, field(4, 'x'.repeat(128))],
    [300, field(300, 'y'.repeat(20_000))],
    [5, field(5)],
  ];
  const message = Buffer.concat(parts.map(([, encoded]) => encoded));
  const fields = fieldsOf(message);
  t.strictSame(
    fields.map(({ number, encoded }) => `${number} ${encoded.toString('hex')}`),
    parts.map(([number, encoded]) => `${number} ${encoded.toString('hex')}`),
  );
  t.equal(fields[3].payload.toString(), 'x'.repeat(128));
  t.ok(joinFields(fields).equals(message));
});

t.test("a map entry's key may follow its value, and is empty where it is left out", async (t) => {
  const keyOf = (...contents) => keyOfMapEntry(fieldsOf(field(2, ...contents))[0]);
  t.equal(keyOf(field(2, 'value'), field(1, 'key')), 'key');
  t.equal(keyOf(field(2, 'value')), '');
});
