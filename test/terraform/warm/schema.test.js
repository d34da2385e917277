// The field numbers are those of tfplugin5.proto and tfplugin6.proto.
import t from 'tap';
import { sensitivePathsIn, worksUnasked } from '../../../dist/terraform/warm/schema.js';
import { fieldsOf } from '../../../dist/text/protobuf.js';
import { field, flag } from '../../support/grpc.js';

const [OPTIONAL, SENSITIVE] = [flag(5), flag(7)];
const answerOf = (...fields) => fieldsOf(Buffer.concat(fields));
/** Its name comes last, as protobuf allows. */
const attribute = (number, name, ...more) => field(number, OPTIONAL, ...more, field(1, name));
const inBlock = (name, ...more) => attribute(2, name, ...more);
const nestedBlock = (name, ...contents) => field(3, field(1, name), field(2, ...contents));
const type = (number, name, ...contents) => field(number, field(1, name), field(2, field(2, ...contents)));

t.test('sensitive attributes are found in the provider and in each kind of type, at any depth', async (t) => {
  const answer = answerOf(
    field(1, field(2, inBlock('region'), inBlock('token', SENSITIVE))),
    type(2, 'acme_db', inBlock('name'), nestedBlock('users', nestedBlock('login', inBlock('password', SENSITIVE)))),
    type(2, 'acme_plain', inBlock('name')),
    type(3, 'acme_db', inBlock('key', SENSITIVE)),
    type(8, 'acme_lease', inBlock('value', SENSITIVE)),
    type(7, 'a_function', inBlock('value', SENSITIVE)),
  );
  t.strictSame(Object.fromEntries(sensitivePathsIn(answer, 'acme', 5)), {
    'provider.acme': ['token'],
    acme_db: ['users.login.password'],
    acme_plain: [],
    'data.acme_db': ['key'],
    'ephemeral.acme_lease': ['value'],
  });
});

t.test('a write-only attribute counts as sensitive, and protocol 6 nests attributes', async (t) => {
  const pathsIn = (version, ...attributes) =>
    sensitivePathsIn(answerOf(type(2, 'acme_db', ...attributes)), 'acme', version).get('acme_db');
  t.strictSame(pathsIn(5, inBlock('password_wo', flag(10)), inBlock('other', flag(11))), ['password_wo']);
  const login = inBlock('login', field(10, attribute(1, 'user'), attribute(1, 'password', SENSITIVE)));
  t.strictSame(pathsIn(6, inBlock('password_wo', flag(11)), login), ['password_wo', 'login.password']);
});

t.test('a provider works unasked only if its capabilities say so', async (t) => {
  t.equal(worksUnasked(answerOf(field(6, flag(1), flag(2)))), true);
  t.equal(worksUnasked(answerOf(field(6, flag(1), flag(3)), field(1, flag(2)))), false);
  t.equal(worksUnasked([]), false);
});
