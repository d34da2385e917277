// Compares two runs of provider-tests.ts on one checkout, one interpreted and one compiled: their verdicts, and the
// writes in their cassettes.
import { join, resolve } from 'node:path';
import type { Cassette } from '../harness/cassette/cassette.ts';
import { parseCassette } from '../harness/cassette/har.ts';
import { partsOf } from '../harness/cassette/match/identity.ts';
import { trafficRulesOf } from '../harness/clouds/clouds.ts';
import { google } from '../harness/clouds/google/google.ts';
import { describeRequest, type HttpRequest } from '../harness/model/exchange.ts';
import { hasPassed, type TestResult } from '../harness/model/result.ts';
import { readText } from '../harness/text/file.ts';
import { parseJson, stringAt } from '../harness/text/json.ts';
import { resultsIn, stop } from './provider/checkout.ts';

const [interpretedFolder, compiledFolder] = process.argv.slice(2).map((folder) => resolve(folder));
if (!interpretedFolder || !compiledFolder) stop('Usage: npx jiti scripts/compare-ways.ts INTERPRETED COMPILED');

const WORD = /([\w+=-]+)/;
/** An etag or fingerprint, a number in a resource's name, or the name of a node pool's instance group. */
const ID = /(?<=(?:[eE]tag|[fF]ingerprint)":")[^"]+|(?<="[\w/]*\/)\d{9,}|gke-[\w-]+-grp/g;
const PROJECT = google.placeholder.project;

const cassetteIn = (folder: string, { cassette }: TestResult): Cassette =>
  parseCassette(readText(join(folder, cassette?.path ?? '')));

const writesOf = ({ entries }: Cassette): HttpRequest[] =>
  entries.map(({ request }) => request).filter((request) => !trafficRulesOf(request).isRead(request));

/** The ids that an answer had before any request did. The emulator makes them from names, which are random. */
function idsMadeByCloud({ entries }: Cassette): string[] {
  let sent = '';
  const made = new Set<string>();
  for (const { request, response } of entries) {
    sent += `${request.url} ${request.body}`;
    const ids = String(response.body).match(ID) ?? [];
    for (const id of ids) if (!sent.includes(id)) made.add(id);
  }
  return [...made];
}

/** What stands for the number of the test's own project. It differs, as only a compiled test is given GOOGLE_PROJECT_NUMBER. */
function projectNumberIn({ entries }: Cassette): string | undefined {
  const lookup = entries.find(({ request }) => new URL(request.url).pathname === `/v1/projects/${PROJECT}`);
  return stringAt(parseJson(String(lookup?.response.body)), 'projectNumber');
}

/** A write as a list of words, with the cloud's ids and the project's number each put as one word. */
function wordsOf(write: HttpRequest, cassette: Cassette): string[] {
  let text = [...partsOf(write, trafficRulesOf(write))].sort().join('\n');
  const projectNumber = projectNumberIn(cassette);
  if (projectNumber) text = text.replaceAll(projectNumber, 'NUMBER');
  for (const id of idsMadeByCloud(cassette)) text = text.replaceAll(id, 'ID');
  return text.split(WORD);
}

/** The writes that only one side has. Words may differ where Go's is random, or the other names a fixture. */
function unpairedWrites(interpreted: Cassette, compiled: Cassette): string[] {
  const random = (compiled.facts.varying ?? []).map(({ value }) => value);
  const mayDiffer = (ours: string, gos: string): boolean =>
    ours.includes(interpreted.facts.seed) ||
    random.some((it) => gos.includes(it) || (gos.length > 3 && it.includes(gos)));
  function isSame(one: HttpRequest, other: HttpRequest): boolean {
    const ours = wordsOf(one, interpreted);
    const gos = wordsOf(other, compiled);
    return ours.length === gos.length && ours.every((word, at) => word === gos[at] || mayDiffer(word, gos[at] ?? ''));
  }

  const left = writesOf(compiled);
  const unpaired: string[] = [];
  for (const write of writesOf(interpreted)) {
    const at = left.findIndex((other) => isSame(write, other));
    if (at >= 0) left.splice(at, 1);
    else unpaired.push(`interpreted: ${describeRequest(write)}`);
  }
  return [...unpaired, ...left.map((write) => `compiled: ${describeRequest(write)}`)];
}

const compiledResults = new Map(resultsIn(compiledFolder).map((result) => [result.name, result]));
const counts = { ranBothWays: 0, sameVerdict: 0, passedBothWays: 0, sameWrites: 0, writes: 0 };
for (const interpreted of resultsIn(interpretedFolder)) {
  const compiled = compiledResults.get(interpreted.name);
  if (!compiled || [interpreted, compiled].some(({ status }) => status === 'skipped')) continue;
  counts.ranBothWays += 1;
  if (hasPassed(interpreted) === hasPassed(compiled)) counts.sameVerdict += 1;
  else console.log(`${compiled.name}: interpreted ${interpreted.status}, compiled ${compiled.status}`);
  // A partial test leaves out Go code, and with it the writes of that code.
  if (interpreted.status !== 'passed' || compiled.status !== 'passed') continue;

  counts.passedBothWays += 1;
  const cassette = cassetteIn(compiledFolder, compiled);
  counts.writes += writesOf(cassette).length;
  const unpaired = unpairedWrites(cassetteIn(interpretedFolder, interpreted), cassette);
  if (unpaired.length === 0) counts.sameWrites += 1;
  else console.log([`${compiled.name} has writes that only one way sends:`, ...unpaired].join('\n  '));
}
console.log(counts);
if (counts.sameVerdict < counts.ranBothWays || counts.sameWrites < counts.passedBothWays) process.exitCode = 1;
