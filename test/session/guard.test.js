import t from 'tap';
import { azure } from '../../dist/clouds/azure/azure.js';
import { google } from '../../dist/clouds/google/google.js';
import { ProjectGuard } from '../../dist/session/guard.js';
import { entry, request } from '../support/traffic.js';

const API = 'https://example.googleapis.com/v1';
const ARM = 'https://management.azure.com';
const PROJECTS = 'https://cloudresourcemanager.googleapis.com/v1/projects';

const newGuard = (clouds = [google]) => new ProjectGuard({ allowedProjects: ['mine', 'acme.com:Mine'] }, clouds);
const post = (url, body) => request('POST', url, body);

/** The owner that the guard names in refusing a request, `unnamed` where it refuses for want of one, or `allowed`. */
function verdictOn(sent, guard = newGuard()) {
  const objection = guard.objectionTo(sent);
  if (objection === undefined) return 'allowed';
  return /it writes to (.*), which/.exec(objection)?.[1] ?? 'unnamed';
}

t.test('a refusal names the request and says why', async (t) => {
  t.equal(
    newGuard().objectionTo(post(`${API}/projects/other/things?a=1`)),
    'POST /v1/projects/other/things was not sent: it writes to other, which is not in allowedProjects',
  );
  t.equal(
    newGuard().objectionTo(request('DELETE', `${API}/b/bucket`)),
    'DELETE /v1/b/bucket was not sent: it names no project, and nothing shows that this test made the resource',
  );
});

t.test('a read may go anywhere', async (t) => {
  t.equal(verdictOn(request('GET', `${API}/projects/other/things`)), 'allowed');
  t.equal(verdictOn(post(`${API}/projects/other:getIamPolicy`)), 'allowed');
});

t.test('without allowedProjects no write is sent', async (t) => {
  t.equal(verdictOn(post(`${API}/projects/mine/things`), new ProjectGuard({}, [google])), 'mine');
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
    t.same([verdictOn(write('mine')), verdictOn(write('other'))], ['allowed', 'other'], way);
  }
});

t.test('one foreign owner is enough, beside an allowed one', async (t) => {
  t.equal(verdictOn(post(`${API}/projects/mine/things`, { parent: 'projects/other' })), 'other');
  t.equal(verdictOn(post(`${API}/b?project=mine&project=other`)), 'other');
  t.equal(verdictOn(post(`${API}/projects/mine/peers/projects/other`)), 'other');
  t.equal(verdictOn(post(`${API}/projects/other/serviceAccounts/robot@mine.iam.gserviceaccount.com/keys`)), 'other');
});

t.test('a project id counts whole, with its domain, in any letter case', async (t) => {
  t.equal(verdictOn(post(`${API}/projects/mine-too/things`)), 'mine-too');
  t.equal(verdictOn(post(`${API}/projects/ACME.com:mine/things`)), 'allowed');
  t.equal(verdictOn(post(`${API}/projects/other.com:mine/things`)), 'other.com:mine');
});

t.test('what only looks like an allowed project is none', async (t) => {
  t.equal(verdictOn(post(`${API}/subprojects/mine/things`)), 'unnamed');
  t.equal(verdictOn(post(`${API}/b?project=`)), 'unnamed');
  t.equal(verdictOn(post(`${API}/projects/-/serviceAccounts/1234/keys`)), '-');
});

t.test('a write to an organization, a folder or a billing account is refused', async (t) => {
  for (const owner of ['organizations/123', 'folders/456', 'billingAccounts/0A-1B']) {
    t.equal(verdictOn(post(`${API}/${owner}:setIamPolicy`)), owner);
    t.equal(verdictOn(post(`${API}/${owner}/roles/tf-test-role`)), owner);
  }
});

t.test("a project's number is allowed once Resource Manager has said whose it is", async (t) => {
  const afterReading = (url, answer, status) => {
    const guard = newGuard();
    guard.observe(entry(1, request('GET', url), answer, status));
    return verdictOn(post(`${API}/projects/1234/things`), guard);
  };
  const mine = { projectId: 'mine', projectNumber: '1234' };
  const v3 = `${PROJECTS.replace('v1', 'v3')}/mine`;
  t.equal(afterReading(`${PROJECTS}/mine?alt=json`, mine), 'allowed');
  t.equal(afterReading(`${PROJECTS.replace('v1', 'v1beta1')}/mine`, mine), 'allowed');
  t.equal(afterReading(v3, { projectId: 'mine', name: 'projects/1234' }), 'allowed');

  t.equal(afterReading(`${PROJECTS}/other`, { ...mine, projectId: 'other' }), '1234', 'of another project');
  t.equal(afterReading(`${PROJECTS}/mine`, mine, 403), '1234', 'in an error');
  t.equal(afterReading(`${API}/projects/mine`, mine), '1234', 'from another API');
  t.equal(afterReading(`${API}/things?from=${PROJECTS}/mine`, mine), '1234', 'from a URL that only quotes it');
  t.equal(afterReading(`${PROJECTS}/mine/liens`, mine), '1234', 'of something in the project');
  t.equal(afterReading(`${PROJECTS}/mine`, { projectNumber: '1234' }), '1234', 'without the id');
  for (const name of [undefined, 'my projects/1234', 'projects/1234 and more']) {
    t.equal(afterReading(v3, { projectId: 'mine', name }), '1234', `from the name ${name}`);
  }
});

t.test('a write that names no project needs a test name, or a resource that the test made', async (t) => {
  t.equal(verdictOn(request('DELETE', `${API}/b/tf-test-bucket`)), 'allowed');
  t.equal(verdictOn(request('DELETE', `${API}/b/not-tf-test-bucket`)), 'unnamed');

  const afterSeeing = (sent, status, url = `${API}/tagKeys/123`) => {
    const guard = newGuard();
    guard.observe(entry(1, post(`${API}/tagKeys?parent=projects/mine`), { name: 'tagKeys/999' }));
    guard.observe(entry(1, sent, { response: { name: 'tagKeys/123' }, key: { name: 'plain' } }, status));
    return verdictOn(request('DELETE', url), guard);
  };
  const create = post(`${API}/tagKeys`, { parent: 'projects/mine' });
  t.equal(afterSeeing(create), 'allowed');
  t.equal(afterSeeing(request('GET', `${API}/operations/op`)), 'allowed', 'an operation names what it made');
  t.equal(afterSeeing(request('GET', `${API}/tagKeys/123`)), 'unnamed', 'reading a resource does not make it ours');
  t.equal(afterSeeing(create, 409), 'unnamed', 'nor does failing to make it');
  t.equal(afterSeeing(create, 200, `${API}/tagKeys/1234`), 'unnamed');
  t.equal(afterSeeing(create, 200, `${API}/othertagKeys/123`), 'unnamed');
  t.equal(afterSeeing(create, 200, `${API}/b/plain`), 'unnamed', 'a bare name may belong to any collection');

  const guard = newGuard();
  guard.observe(entry(1, create, Buffer.from('{\n  "name": "tagKeys/123"\n}')));
  t.equal(verdictOn(request('DELETE', `${API}/tagKeys/123`), guard), 'allowed', 'from an indented answer');
});

t.test('an Azure write belongs to its subscription, and a move to both of its ends', async (t) => {
  const put = (path, body) => verdictOn(request('PUT', ARM + path, body));
  t.equal(put('/subscriptions/mine/resourceGroups/g'), 'allowed');
  t.equal(put('//Subscriptions/OTHER/resourceGroups/tf-test-g'), 'other');
  t.equal(put('/subscriptions%2Fother/resourceGroups/g'), 'other');
  const move = (to) => put('/subscriptions/mine/resourceGroups/g/moveResources', { targetResourceGroup: to });
  t.equal(move('/subscriptions/mine/resourceGroups/h'), 'allowed');
  t.equal(move('/subscriptions/other/resourceGroups/h'), 'other');
  const group = '/providers/Microsoft.Management/managementGroups/tf-test-g';
  t.equal(put(`${group}/subscriptions/mine`), group);
  t.equal(put('/subscriptions'), '/subscriptions');
  t.equal(put('/'), '/');
});

t.test("a host that no cloud owns is judged by the test's clouds, and is free where they find no owner", async (t) => {
  const both = newGuard([google, azure]);
  t.equal(verdictOn(post('https://gke.example.com/v1/projects/other/things'), both), 'other');
  t.equal(verdictOn(post('https://arm.example.com/subscriptions/other/things'), both), 'other');
  t.equal(verdictOn(post('https://example.com/api/v1/namespaces'), both), 'allowed');
  t.equal(verdictOn(post('https://gitlab.example.com/api/projects/12'), newGuard([])), 'allowed');
  t.doesNotThrow(() => both.observe(entry(1, post('https://example.com/things'), {})));
  t.doesNotThrow(() => both.observe(entry(1, request('GET', `${ARM}/subscriptions/mine`), {})));
});

t.test("a cloud's own host is guarded even where the test is for another cloud", async (t) => {
  t.equal(verdictOn(post(`${API}/projects/other/things`), newGuard([azure])), 'other');
});
