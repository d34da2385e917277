// Compares the emulator's services around GKE with Config Connector's logs, and lists the fields that differ.
// Usage: jiti scripts/fidelity-services.ts PATH…
import { createEmulator } from '../harness/emulator/emulator.ts';
import { readText } from '../harness/text/file.ts';
import { stringAt } from '../harness/text/json.ts';
import { parseHttpLog, type RecordedCall } from './fidelity/cluster-calls.ts';
import { type CallResult, scoreCalls } from './fidelity/score.ts';
import { findLogs } from './http-log/read.ts';

const KINDS: Record<string, string> = {
  'routers with NAT': 'compute.*/routers',
  routes: 'compute.*/routes',
  addresses: 'compute.*/addresses',
  buckets: 'storage.*/b',
  repositories: 'artifactregistry.*/repositories',
  'key rings and keys': 'cloudkms.*/(keyRings|cryptoKeys)',
  'DNS zones': 'dns.*/managedZones',
  'custom roles': 'iam.*/projects/[^/]+/roles',
  'service identities': 'serviceusage.*:generateServiceIdentity',
  memberships: 'gkehub.*/memberships',
};
const urlsOf = (...kinds: string[]): RegExp =>
  new RegExp(`^https://(${kinds.join('|')})(/[^/:?]+(/setLabels)?)?(\\?|$)`);
/** The others need these to exist. */
const WANTED = urlsOf(...Object.values(KINDS), 'compute.*/(sub)?networks');

/** The server chooses these, or the logs have a placeholder for them. */
const GENERATED = /(^|\.)(id|uniqueId|etag|\w*[tT]ime(stamp|Created)?|updated|\w*[fF]ingerprint|address|nameServers)$/;

/** A log has `${routerID}` and the like for a name, but for the create that gives it. */
function withNames(log: string, file: string): string {
  let named = log;
  for (const { method, url, requestBody } of parseHttpLog(log, file, WANTED)) {
    const { pathname, searchParams } = new URL(url);
    const given = stringAt(requestBody, 'name') ?? [...searchParams].find(([key]) => /(Id|_id)$/.test(key))?.[1];
    if (method !== 'POST' || given === undefined || given.includes('${')) continue;
    const [, placeholder] = new RegExp(`/${pathname.split('/').at(-1)}/(\\$\\{\\w+\\})`).exec(named) ?? [];
    if (placeholder) named = named.replaceAll(placeholder, given.split('/').at(-1) ?? '');
  }
  // Any other stands for the same text wherever it is.
  return named.replaceAll(/\$\{(?!project|uniqueId)(\w+)\}/g, (_, name: string) => name.toLowerCase());
}

/** Undefined where the log has an answer that is not JSON. */
function callsIn(file: string): RecordedCall[] | undefined {
  try {
    return parseHttpLog(withNames(readText(file), file), file, WANTED);
  } catch {
    return undefined;
  }
}

const results: CallResult[] = [];
let unread = 0;
for (const file of findLogs(process.argv.slice(2))) {
  const calls = callsIn(file);
  if (calls) results.push(...(await scoreCalls(createEmulator(), calls)));
  else unread += 1;
}

for (const [name, kind] of Object.entries(KINDS)) {
  const calls = results.filter(({ call }) => urlsOf(kind).test(call.url));
  const wrong = calls.filter(({ call, status }) => status !== call.status);
  // A list holds whatever else was in that project.
  const isList = ({ call }: CallResult): boolean => new RegExp(`${kind}(\\?|$)`).test(call.url);
  const fields = calls.filter((call) => !wrong.includes(call) && !isList(call)).flatMap((call) => call.fields);
  const different = fields.filter(
    ({ path, outcome, recorded, answered }) =>
      outcome === 'different' && !(recorded && answered && GENERATED.test(path)),
  );
  const share = Math.floor((100 * (fields.length - different.length)) / fields.length);
  const agreement = fields.length > 0 ? `; ${share}% of ${fields.length} fields agree` : '';
  console.log(`${name}: ${wrong.length} of ${calls.length} calls get another status${agreement}`);
  for (const line of new Set(wrong.map(({ call, status }) => `  ${call.method}: ${call.status}, here ${status}`)))
    console.log(line);
  const examples = new Map(different.map((field) => [field.path.replace(/\[\d+\]/g, ''), field]));
  for (const [path, { recorded, answered }] of examples) console.log(`  ${path}: ${recorded}, here ${answered}`);
}
console.log(`${unread} logs could not be read.`);
