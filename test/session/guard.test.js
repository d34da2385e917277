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
  [`${API}/projects/-/serviceAccounts/11`]: { projectId: 'mine' },
  [`${API}/locations/global/policies/ours`]: { parent: 'projects/mine' },
};
const error = (code, status) => jsonResponse(code, { error: { code, status, message: 'no' } });

async function askCloud({ url }) {
  if (url.endsWith('/gone')) return error(404, 'NOT_FOUND');
  return url in CLOUD ? jsonResponse(200, CLOUD[url]) : error(403, 'PERMISSION_DENIED');
}

const askAndNote = (asked) => (read) => {
  asked.push(read);
  return askCloud(read);
};

const newGuard = (clouds = [google], ask = askCloud) =>
  new ProjectGuard({ allowedProjects: ['mine', 'acme.com:Mine'] }, clouds, ask);
/** A guard whose own reads are all forbidden. */
const blindGuard = () => newGuard([google], async () => error(403, 'PERMISSION_DENIED'));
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
  const guard = newGuard([google], askAndNote(asked));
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
  const forbidden = blindGuard();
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
  t.equal(await verdictOn(post(`${TAGS}/tagValues/?alt=json`, { parent: 'tagKeys/1' })), 'allowed');
  t.not(await verdictOn(post(`${TAGS}/tagValues/`, { parent: 'tagKeys/2' })), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/1`)), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/2`)), 'organizations/7');
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagValues/3`)), 'unnamed', 'parents in a circle');
  t.equal(await verdictOn(request('DELETE', `${STORAGE}/b/gone`)), 'allowed', 'a delete of nothing harms nothing');
});

t.test('what the test has made may be destroyed, even where nothing can be read', async (t) => {
  const afterSeeing = (sent, status, url = `${API}/tagKeys/123`) => {
    const guard = blindGuard();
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

  const guard = blindGuard();
  guard.observe(entry(1, post(`${API}/projects/mine/dashboards`), { name: 'projects/1234/dashboards/d' }));
  t.equal(await verdictOn(request('DELETE', `${API}/projects/1234/dashboards/d`), guard), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${API}/projects/1234/dashboards/other`), guard), '1234');
  guard.observe(entry(1, post(`${STORAGE}/b?project=mine`, { name: 'made' }), { name: 'made' }));
  t.equal(await verdictOn(request('DELETE', `${STORAGE}/b/made/o/a`), guard), 'allowed');
});

t.test('a project is found in a full resource name, a link, and under any version of an API', async (t) => {
  const binding = (parent) => verdictOn(post(`${TAGS}/tagBindings`, { parent }));
  t.equal(await binding('//storage.googleapis.com/projects/_/buckets/ours'), 'allowed');
  t.equal(await binding('//storage.googleapis.com/projects/_/buckets/tf-test-theirs'), '999');
  t.equal(await binding('//cloudresourcemanager.googleapis.com/folders/5'), 'folders/5');
  t.equal(await binding('http://example.googleapis.com/v1beta1/folders/5'), 'folders/5');
  t.equal(await verdictOn(post('https://example.googleapis.com/folders/5/things')), 'folders/5');
  t.equal(await verdictOn(request('DELETE', `${API}/projects/-/serviceAccounts/11/keys/k`)), 'allowed');
  t.equal(await verdictOn(request('DELETE', `${API}/locations/global/policies/ours/rules/r`)), 'allowed');
});

t.test("Apigee's organization is a project, and no other is", async (t) => {
  const apigee = (name) => verdictOn(post(`https://apigee.googleapis.com/v1/${name}/environments`));
  t.equal(await apigee('organizations/mine'), 'allowed');
  t.equal(await apigee('organizations/other'), 'other');
  t.equal(await apigee('folders/mine'), 'folders/mine');
  t.equal(await verdictOn(post(`${API}/organizations/mine/environments`)), 'organizations/mine');
});

t.test('a new project belongs to its parent, and is ours once it is made', async (t) => {
  const allowingFolder = () => new ProjectGuard({ allowedProjects: ['folders/5'] }, [google], askCloud);
  const create = (parent, url = PROJECTS) => post(url, { projectId: 'tf-test-new', parent });
  const verdict = (sent) => verdictOn(sent, allowingFolder());
  t.equal(await verdict(create('folders/5', `${TAGS}/projects`)), 'allowed');
  t.equal(await verdict(create('folders/5', PROJECTS.replace('//', '//us-east1-'))), 'allowed');
  t.equal(await verdict(create({ type: 'folder', id: '5' })), 'allowed');
  t.equal(await verdict(create({ type: 'organization', id: '5' })), 'organizations/5');
  t.equal(await verdict(create(undefined)), 'tf-test-new');
  t.equal(await verdict(create('folders/5', `${API}/projects`)), 'tf-test-new', 'only Resource Manager makes projects');
  t.equal(await verdict(create('folders/5', `${PROJECTS}/other`)), 'other', 'a move is no create');

  const made = { response: { projectId: 'tf-test-new', projectNumber: '77' } };
  for (const [url, expected] of [
    [PROJECTS, ['allowed', 'allowed']],
    [`${API}/folders/5/things`, ['tf-test-new', '77']],
  ]) {
    const guard = allowingFolder();
    guard.observe(entry(1, post(url), made));
    const writes = [post(`${API}/b?project=tf-test-new`), post(`${API}/things/projects/77/parts`)];
    t.same(await Promise.all(writes.map((write) => verdictOn(write, guard))), expected, url);
  }
});

t.test('a private connection belongs to its network', async (t) => {
  const connections = `${API}/services/servicenetworking.googleapis.com/connections`;
  const ways = [
    (network) => post(`${connections}?network=${network}`),
    (network) => post(connections, { network }),
    (consumerNetwork) => post(connections, { consumerNetwork }),
  ];
  for (const write of ways) {
    t.equal(await verdictOn(write('projects/mine/global/networks/n')), 'allowed');
    t.equal(await verdictOn(write('projects/other/global/networks/n')), 'other');
  }
  t.match(await newGuard().objectionTo(post(connections)), 'it writes to services/servicenetworking');
  const network = 'projects/mine/global/networks/n';
  t.equal(await verdictOn(post(`${API}/projects/other/things`, { network })), 'other', 'nothing else does');
});

t.test('a collection outside every project belongs to the parent that the write names', async (t) => {
  const policies = `${API}/locations/global/policies`;
  t.equal(await verdictOn(post(`${policies}?parentId=projects/mine`)), 'allowed');
  t.equal(await verdictOn(post(`${policies}?parentId=folders/5`)), 'folders/5');
  t.match(await newGuard().objectionTo(post(policies)), 'it writes to locations/global');
  t.equal(await verdictOn(post(`${policies}/theirs?parentId=projects/mine`)), 'unnamed');
  t.equal(await verdictOn(post(`${API}/projects/other/locations/global/policies?parentId=projects/mine`)), 'other');
});

t.test('a name or parent in the body that shows no project leaves the path to decide', async (t) => {
  for (const body of [{ name: 'folder/file' }, { name: 'projects/*/things/a' }, { parent: 'groups/1' }]) {
    t.equal(await verdictOn(post(`${API}/projects/mine/things`, body)), 'allowed', JSON.stringify(body));
  }
  t.equal(await verdictOn(post(`${STORAGE}/b/ours/o`, { name: 'projects/other/a' })), 'allowed');
  t.equal(await verdictOn(post(`${STORAGE}/b/tf-test-theirs/o/a.txt/rewriteTo/b/ours/o/a.txt`)), 'allowed');
});

t.test('only an allowed owner is remembered, and only a delete may go to what is gone', async (t) => {
  const asked = [];
  const guard = newGuard([google], askAndNote(asked));
  for (let time = 0; time < 2; time++) {
    t.equal(await verdictOn(post(`${STORAGE}/b/ours/o`), guard), 'allowed');
    t.match(await guard.objectionTo(post(`${STORAGE}/b/tf-test-theirs/o`)), 'b/tf-test-theirs of 999, which');
  }
  t.equal(asked.filter(({ url }) => url.endsWith('/b/ours')).length, 1);
  t.equal(await verdictOn(post(`${STORAGE}/b/gone/o`)), 'unnamed');
  const unclear = jsonResponse(403, { error: { message: 'Permission denied (or it may not exist).' } });
  const unclearGuard = newGuard([google], async () => unclear);
  t.equal(await verdictOn(request('DELETE', `${TAGS}/tagKeys/9`), unclearGuard), 'unnamed');
});

t.test('the cloud is asked for numbers only of projects, and only about a number', async (t) => {
  const asked = [];
  const guard = new ProjectGuard({ allowedProjects: ['folders/5', '5a', 'mine'] }, [google, azure], askAndNote(asked));
  for (const id of ['a1234', '1234a']) t.equal(await verdictOn(post(`${API}/projects/${id}/things`), guard), id);
  t.equal(await verdictOn(post(`${ARM}/subscriptions/1234/things`), guard), '1234');
  t.same(asked, []);
  t.equal(await verdictOn(post(`${API}/projects/1234/things`), guard), 'allowed');
  t.same(
    asked.map(({ url }) => url),
    [`${PROJECTS}/mine`],
  );
});

t.test('a number that could not be read is asked for again', async (t) => {
  const answers = [error(503, 'UNAVAILABLE'), jsonResponse(200, CLOUD[`${PROJECTS}/mine`])];
  const guard = new ProjectGuard({ allowedProjects: ['mine'] }, [google], async () => answers.shift());
  const write = post(`${API}/projects/1234/things`);
  t.same([await verdictOn(write, guard), await verdictOn(write, guard)], ['1234', 'allowed']);
});

t.test('an answer may name what it made by a link or as the target of an operation', async (t) => {
  const afterAnswer = (sent, answer, url) => {
    const guard = blindGuard();
    guard.observe(entry(1, sent, answer));
    return verdictOn(post(url), guard);
  };
  const link = `${API}/policies/1`;
  const create = post(`${API}/projects/mine/policies`);
  for (const answer of [{ selfLink: link }, { targetLink: link }, { metadata: { target: 'policies/1' } }]) {
    t.equal(await afterAnswer(create, answer, `${link}:addRule`), 'allowed', JSON.stringify(answer));
  }
  t.equal(await afterAnswer(create, { name: 'policies' }, link), 'unnamed', 'a bare name is no path');
  const upload = post(`${STORAGE}/b/ours/o`);
  t.equal(await afterAnswer(upload, { name: 'b/other' }, `${STORAGE}/b/other/o`), 'unnamed', "nor is an object's");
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
  t.doesNotThrow(() => both.observe(entry(1, request('PUT', `${ARM}/subscriptions/mine`), {})));
});

t.test("a cloud's own host is guarded even where the test is for another cloud", async (t) => {
  t.equal(await verdictOn(post(`${API}/projects/other/things`), newGuard([azure])), 'other');
});
