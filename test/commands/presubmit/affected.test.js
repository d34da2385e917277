import { join } from 'node:path';
import t from 'tap';
import { findAffected } from '../../../dist/commands/presubmit/affected.js';
import { makeFolder } from '../../support/cli.js';

/** `services` gives the service of each test file. The result says what a change to some paths affects. */
function project(t, services, contents = {}) {
  const folder = makeFolder(t, { ...Object.fromEntries(Object.keys(services).map((file) => [file, ''])), ...contents });
  const tests = Object.entries(services).map(([file, service]) => ({ file: join(folder, file), service }));
  return (...paths) => {
    const { services, everything } = findAffected([{ folder, paths }], tests, join(folder, 'cassettes'));
    return everything ? 'all' : services.join(' ');
  };
}

t.test('in a provider, a package affects its own service', async (t) => {
  const goTests = { 'google/services/container/a_test.go': 'container', 'google/services/dns/a_test.go': 'dns' };
  const affected = project(t, goTests);
  t.equal(affected('google/services/container/node_config.go', 'website/docs/r/a.html.markdown'), 'container');
  t.equal(affected('google/services/dns/test-fixtures/zone.md', 'google/services/container/b.go'), 'container dns');
  t.equal(affected('.changelog/123.txt', 'README.md', 'docs/flow.PNG', 'LICENSE'), '');
  t.equal(affected('google/services/container/a.go', 'google/transport/config.go'), 'all');
  t.equal(affected('google/services/compute/network.go'), 'all', 'others may use a package that has no tests here');
  t.equal(affected('go.mod'), 'all');

  const withSuite = project(t, { ...goTests, 'google/sweeper/a_test.go': 'sweeper', 'suites/gke.suite.ts': 'gke' });
  t.equal(withSuite('google/services/container/a.go'), 'container gke');
});

t.test('in a project, a suite or a cassette affects its own service', async (t) => {
  const suites = { 'suites/pools.suite.ts': 'container', 'suites/aks.suite.ts': 'aks', 'suites/dns.suite.ts': 'dns' };
  const affected = project(t, suites, { 'suites/dns.suite.ts': "import { zone } from './aks.suite.ts';" });
  t.equal(affected('suites/pools.suite.ts'), 'container');
  t.equal(affected('cassettes/aks/Basic.har', 'cassettes/README.md'), 'aks');
  t.equal(affected('suites/aks.suite.ts'), 'all', 'another suite imports it');
  for (const path of ['suites/configs.ts', 'suites/gone.suite.ts', 'cassettes/gone/A.har', 'tfvcr.config.ts']) {
    t.equal(affected(path), 'all', path);
  }
});

t.test('in a module, any code affects everything', async (t) => {
  const affected = project(t, { 'suites/a.suite.ts': 'container', 'suites/b.suite.ts': 'dns' });
  for (const path of ['main.tf', 'modules/services/dns/main.tf', 'docs/example/main.tf', 'templates/motd.md']) {
    t.equal(affected(path), 'all', path);
  }
  t.equal(affected('modules/pool/README.md'), '');
});

t.test("a shared file does not hide that a service's own file changed", async (t) => {
  const tests = ['dns', 'aks'].map((service) => ({ file: `/p/suites/${service}.suite.ts`, service }));
  t.same(findAffected([{ folder: '/p', paths: ['go.mod', 'cassettes/dns/A.har'] }], tests, '/p/cassettes'), {
    services: ['aks', 'dns'],
    everything: { file: 'go.mod' },
    changedServices: ['dns'],
  });
});

t.test('no base, or no difference from it, affects everything', async (t) => {
  const tests = [{ file: '/suites/a.suite.ts', service: 'dns' }];
  t.same(findAffected(undefined, tests, '/cassettes'), { services: ['dns'], everything: 'no-base' });
  t.equal(findAffected([{ folder: '/', paths: [] }], tests, '/cassettes').everything, 'no-change');
});
