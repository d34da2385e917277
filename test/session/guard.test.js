import t from 'tap';
import { azure } from '../../dist/clouds/azure/azure.js';
import { google } from '../../dist/clouds/google/google.js';
import { jsonResponse } from '../../dist/model/exchange.js';
import { ProjectGuard } from '../../dist/session/guard.js';
import { entry, request } from '../support/traffic.js';

const API = 'https://example.googleapis.com/v1';
const ARM = 'https://management.azure.com';
const PROJECTS = 'https://cloudresourcemanager.googleapis.com/v1/projects';

const STORAGE = 'https://storage.googleapis.com/storage/v1';
const TAGS = 'https://cloudresourcemanager.googleapis.com/v3';

/** What the guard's own reads find. Any other is forbidden. */
const CLOUD = {
  [`${PROJECTS}/mine`]: { projectId: 'mine', projectNumber: '1234' },
  [`${STORAGE}/b/ours`]: { projectNumber: '1234' },
  [`${STORAGE}/b/tf-test-theirs`]: { projectNumber: '999' },
  [`${TAGS}/tagKeys/1`]: { parent: 'projects/1234' },
  [`${TAGS}/tagKeys/2`]: { parent: 'organizations/7' },
  [`${TAGS}/tagValues/1`]: { parent: 'tagKeys/1' },
  [`${TAGS}/tagValues/2`]: { parent: 'tagKeys/2' },
  [`${TAGS}/tagValues/3`]: { parent: 'tagValues/3' },
};
const error = (code, status) => jsonResponse(code, { error: { code, status, message: 'no' } });

async function askCloud({ url }) {
  if (url.endsWith('/gone')) return error(404, 'NOT_FOUND');
  return url in CLOUD ? jsonResponse(200, CLOUD[url]) : error(403, 'PERMISSION_DENIED');
}

const newGuard = (clouds = [google], ask = askCloud) =>
  new ProjectGuard({ allowedProjects: ['mine', 'acme.com:Mine'] }, clouds, ask);
const post = (url, body) => request('POST', url, body);

/** The owner that the guard names in refusing a request, `unnamed` where it refuses for want of one, or `allowed`. */
async function verdictOn(sent, guard = newGuard()) {
  const objection = await guard.objectionTo(sent);
  if (objection === undefined) return 'allowed';
  return /it writes to (?:.* of )?(.*), which/.exec(objection)?.[1] ?? 'unnamed';
}

t.test('a refusal names the request and says why', async (t) => {
  t.equal(
    await newGuard().objectionTo(post(`${API}/projects/other/things?a=1`)),
    'POST /v1/projects/other/things was not sent: it writes to other, which is not in allowedProjects',
  );
  t.equal(
    await newGuard().objectionTo(request('DELETE', `${STORAGE}/b/bucket`)),
    'DELETE /storage/v1/b/bucket was not sent: it writes to b/bucket, and nothing shows that this is in an allowed project',
  );
  t.match(await newGuard().objectionTo(post(`${API}/things`)), /it names no project$/);
});

t.test('a read may go anywhere', async (t) => {
  t.equal(await verdictOn(request('GET', `${API}/projects/other/things`)), 'allowed');
  t.equal(await verdictOn(post(`${API}/projects/other:getIamPolicy`)), 'allowed');
});

t.test('without allowedProjects no write is sent', async (t) => {
  t.equal(await verdictOn(post(`${API}/projects/mine/things`), new ProjectGuard({}, [google], askCloud)), 'mine');
});

t.test('a Google project is found wherever a request may name it', async (t) => {
  const ways = {
    path: (id) => post(`${API}/projects/${id}/things`),
    'path with a verb': (id) => post(`${API}/projects/${id}:setIamPolicy`),
    'encoded path': (id) => post(`${API}/projects%2F${id}%2Fthings`),
    'service account': (id) => post(`${API}/projects/-/serviceAccounts/robot@${id}.iam.gserviceaccount.com/keys`),
    '?parent': (id) => post(`${API}/things?parent=projects/${id}`),
    '?project': (id) => post(`${API}/b?project=${id}`),
    '?projectId': (id) => post(`${API}/things?projectId=${id}`),
    'parent in the body': (id) => post(`${API}/things`, { parent: `projects/${id}` }),
    'name in the body': (id) => post(`${API}/things`, { name: `projects/${id}/things/a` }),
    'projectId in the body': (id) => post(`${API}/things`, { projectId: id }),
  };
  for (const [way, write] of Object.entries(ways)) {
    t.same([await verdictOn(write('mine')), await verdictOn(write('other'))], ['allowed', 'other'], way);
  }
});

t.test('one foreign owner is enough, beside an allowed one', async (t) => {
  t.equal(await verdictOn(post(`${API}/projects/mine/things`, { parent: 'projects/other' })), 'other');
  t.equal(await verdictOn(post(`${API}/b?project=mine&project=other`)), 'other');
  t.equal(await verdictOn(post(`${API}/projects/mine/../other/things`)), 'other');
  t.equal(await verdictOn(post(`${API}/projects/mine/peers/projects/other`)), 'other');
  t.equal(
    await verdictOn(post(`${API}/projects/other/serviceAccounts/robot@mine.iam.gserviceaccount.com/keys`)),
    'other',
  );
});

t.test('a project id counts whole, with its domain, in any letter case', async (t) => {
  t.equal(await verdictOn(post(`${API}/projects/mine-too/things`)), 'mine-too');
  t.equal(await verdictOn(post(`${API}/projects/ACME.com:mine/things`)), 'allowed');
  t.equal(await verdictOn(post(`${API}/projects/other.com:mine/things`)), 'other.com:mine');
});

t.test('what only looks like an allowed project is none', async (t) => {
  t.equal(await verdictOn(post(`${API}/subprojects/mine/things`)), 'unnamed');
  t.equal(await verdictOn(post(`${API}/b?project=`)), 'unnamed');
  t.equal(await verdictOn(post(`${API}/projects/-/serviceAccounts/1234/keys`)), 'unnamed');
});

t.test('a write to an organization, a folder or a billing account is refused', async (t) => {
  for (const owner of ['organizations/123', 'folders/456', 'billingAccounts/0A-1B']) {
    t.equal(await verdictOn(post(`${API}/${owner}:setIamPolicy`)), owner);
    t.equal(await verdictOn(post(`${API}/${owner}/roles/tf-test-role`)), owner);
  }
});

t.test("an allowed project's number is looked up once, with the write's own credentials", async (t) => {
  const asked = [];
  const guard = newGuard([google], (read) => {
    asked.push(read);
    return askCloud(read);
  });
  const write = {
    ...post(`${API}/projects/1234/secrets/s:addVersion`),
    headers: { authorization: 'Bearer a', b: 'c' },
  };
  t.equal(await verdictOn(write, guard), 'allowed');
  t.equal(await verdictOn(write, guard), 'allowed');
  t.same(
    asked.map(({ method, url, headers }) => [method, url, headers]),
    [['GET', `${PROJECTS}/mine`, { authorization: 'Bearer a' }]],
  );
  t.equal(await verdictOn(post(`${API}/projects/12345/things`), guard), '12345');
  const forbidden = newGuard([google], async () => error(403, 'PERMISSION_DENIED'));
  t.equal(await verdictOn(write, forbidden), '1234');
});

t.test('a write that names only its parent belongs to the project of that parent', async (t) => {
  const upload = (bucket, name = 'a') =>
    post(`${STORAGE.replace('/storage/', '/upload/storage/')}/b/${bucket}/o`, { name });
  t.equal(await verdictOn(upload('ours')), 'allowed');
  t.equal(await verdictOn(upload('tf-test-theirs')), '999', 'a test name does not make a bucket ours');
  t.equal(await verdictOn(upload('tf-test-theirs', 'projects/mine/a')), '999', 'nor does the name of an object');
  t.equal(await verdictOn(request('DELETE', `${STORAGE}/b/tf-test-theirs/o/projects%2Fmine%2Fa`)), '999');
  t.equal(await verdictOn(upload('unreadable')), 'unnamed');
  t.equal(await verdictOn(post(`${STORAGE}/b/tf-test-theirs/o/a/copyTo/b/ours/o/a`)), 'allowed');
  t.equal(await verdictOn(post(`${STORAGE}/b/ours/o/a/copyTo/b/tf-test-theirs/o/a`)), '999');

  t.equal(await verdictOn(post(`${TAGS}/tagValues`, { parent: 'tagKeys/1' })), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/1`)), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/2`)), 'organizations/7');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/3`)), 'unnamed', 'parents in a circle');
  t.equal(await verdictOn(request('DELETE', `${STORAGE}/b/gone`)), 'allowed', 'a delete of nothing harms nothing');
});

t.test('what the test has made may be destroyed, even where nothing can be read', async (t) => {
  const afterSeeing = (sent, status, url = `${API}/tagKeys/123`) => {
    const guard = newGuard([google], async () => error(403, 'PERMISSION_DENIED'));
    guard.observe(entry(1, post(`${API}/tagKeys?parent=projects/mine`), { name: 'operations/ours' }));
    guard.observe(entry(1, sent, { response: { name: 'tagKeys/123' } }, status));
    return verdictOn(request('DELETE', url), guard);
  };
  const create = post(`${API}/tagKeys`, { parent: 'projects/mine' });
  t.equal(await afterSeeing(create), 'allowed');
  t.equal(await afterSeeing(create, 200, `${API}/tagKeys/123/children/a`), 'allowed');
  t.equal(await afterSeeing(request('GET', `${API}/operations/ours`)), 'allowed', 'an operation names what it made');
  t.equal(await afterSeeing(request('GET', `${API}/operations/theirs`)), 'unnamed', "unless it is somebody else's");
  t.equal(
    await afterSeeing(request('GET', `${API}/tagKeys/123`)),
    'unnamed',
    'reading a resource does not make it ours',
  );
  t.equal(await afterSeeing(create, 409), 'unnamed', 'nor does failing to make it');
  t.equal(await afterSeeing(create, 200, `${API}/tagKeys/1234`), 'unnamed');
  t.equal(await afterSeeing(create, 200, `${API}/othertagKeys/123`), 'unnamed');

  const guard = newGuard([google], async () => error(403, 'PERMISSION_DENIED'));
  guard.observe(entry(1, post(`${API}/projects/mine/dashboards`), { name: 'projects/1234/dashboards/d' }));
  t.equal(await verdictOn(request('DELETE', `${API}/projects/1234/dashboards/d`), guard), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${API}/projects/1234/dashboards/other`), guard), '1234');
  guard.observe(entry(1, post(`${STORAGE}/b?project=mine`, { name: 'made' }), { name: 'made' }));
  t.equal(await verdictOn(request('DELETE', `${STORAGE}/b/made/o/a`), guard), 'allowed');
});

t.test('an Azure write belongs to its subscription, and a move to both of its ends', async (t) => {
  const put = (path, body) => verdictOn(request('PUT', ARM + path, body));
  t.equal(await put('/subscriptions/mine/resourceGroups/g'), 'allowed');
  t.equal(await put('//Subscriptions/OTHER/resourceGroups/tf-test-g'), 'other');
  t.equal(await put('/subscriptions%2Fother/resourceGroups/g'), 'other');
  const move = (to) => put('/subscriptions/mine/resourceGroups/g/moveResources', { targetResourceGroup: to });
  t.equal(await move('/subscriptions/mine/resourceGroups/h'), 'allowed');
  t.equal(await move('/subscriptions/other/resourceGroups/h'), 'other');
  const group = '/providers/Microsoft.Management/managementGroups/tf-test-g';
  t.equal(await put(`${group}/subscriptions/mine`), group);
  t.equal(await put('/subscriptions'), '/subscriptions');
  t.equal(await put('/'), '/');
});

t.test("a host that no cloud owns is judged by the test's clouds, and is free where they find no owner", async (t) => {
  const both = newGuard([google, azure]);
  t.equal(await verdictOn(post('https://gke.example.com/v1/projects/other/things'), both), 'other');
  t.equal(await verdictOn(post('https://arm.example.com/subscriptions/other/things'), both), 'other');
  t.equal(await verdictOn(post('https://example.com/api/v1/namespaces'), both), 'allowed');
  t.equal(await verdictOn(post('https://gitlab.example.com/api/projects/12'), newGuard([])), 'allowed');
  t.doesNotThrow(() => both.observe(entry(1, post('https://example.com/things'), {})));
  t.doesNotThrow(() => both.observe(entry(1, request('GET', `${ARM}/subscriptions/mine`), {})));
});

t.test("a cloud's own host is guarded even where the test is for another cloud", async (t) => {
  t.equal(await verdictOn(post(`${API}/projects/other/things`), newGuard([azure])), 'other');
});
