import t from 'tap';
import { google } from '../../../dist/clouds/google/google.js';
import { projectNumber } from '../../../dist/emulator/google/ids.js';
import { recordedVariables, upstreamVariables } from '../../../dist/session/account-variables.js';
import { createScrubber } from '../../../dist/session/session.js';

const account = { cloud: google, place: { ...google.placeholder, project: 'acme-ci' } };

t.test("the embedded emulator's project number is the one that a test is given", async (t) => {
  const { values } = upstreamVariables([account], 'emulator', {}, createScrubber({}, {}));
  t.equal(values.GOOGLE_PROJECT_NUMBER, projectNumber(google.emulatedProject));
});

t.test('a variable that is set gets a placeholder, and a plain word only where it is a user', async (t) => {
  const scrubber = createScrubber({}, {});
  const env = {
    GOOGLE_ORG: ' 529579013760 ',
    GOOGLE_ORG_2: '529579013760',
    GOOGLE_ORG_DOMAIN: 'acme.com',
    GOOGLE_IDENTITY_USER: 'administrator',
  };
  const { placeholders } = upstreamVariables([account], 'cloud', env, scrubber);
  t.same(Object.keys(placeholders), Object.keys(env));
  t.equal(placeholders.GOOGLE_ORG_2, placeholders.GOOGLE_ORG);
  t.equal(
    String(scrubber.scrubBody(Buffer.from('organizations/529579013760 administrator@acme.com is an administrator'))),
    `organizations/${placeholders.GOOGLE_ORG} tfvcr-user@tfvcr-org.example is an administrator`,
  );
});

t.test('a cassette sets no other variable', async (t) => {
  t.same(recordedVariables([google], { GOOGLE_ORG: '1', LD_PRELOAD: 'x.so' }).values, { GOOGLE_ORG: '1' });
});

t.test('a PreCheck is told of default credentials only where there are no others', async (t) => {
  const told = (env) => google.goTestVariables(google.placeholder, env).GOOGLE_USE_DEFAULT_CREDENTIALS;
  t.equal(told(undefined), 'true');
  t.equal(told({ GOOGLE_OAUTH_ACCESS_TOKEN: 'token' }), 'true');
  t.equal(told({ GOOGLE_CREDENTIALS: '{}' }), undefined);
});
