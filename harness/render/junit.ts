// A run as JUnit XML, with a suite for each service.
import { type RunResult, sourceOf, type TestResult } from '../model/result.ts';
import { printable, remarksOn, whyNoPass } from './plain-text.ts';
import { totalsOf } from './totals.ts';

type Attributes = Record<string, string | number | undefined>;

export function renderJunit({ tests }: RunResult): string {
  const suites = [...new Set(tests.map(({ service }) => service))].flatMap((service) => {
    const members = tests.filter((test) => test.service === service);
    return parent('testsuite', { name: service, ...countsOf(members) }, members.flatMap(testCase));
  });
  const root = parent('testsuites', { name: 'tfvcr', ...countsOf(tests) }, suites);
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...root, ''].join('\n');
}

function countsOf(tests: TestResult[]): Attributes {
  const { total, failed, skipped, partial } = totalsOf(tests);
  const durationMs = tests.reduce((sum, test) => sum + test.durationMs, 0);
  return { tests: total, failures: failed, errors: 0, skipped: skipped + partial, time: seconds(durationMs) };
}

function testCase(test: TestResult): string[] {
  const { name, service, file, status, failure } = test;
  const builds = Object.entries(test.providers ?? {}).map(([provider, build]) => [`provider.${provider}`, build]);
  const properties = [['source', sourceOf(test)], ['go', test.go], ...builds]
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => leaf('property', { name: key, value }));
  const remarks = remarksOn(test);
  const children = properties.length > 0 ? parent('properties', {}, properties) : [];
  if (status === 'failed') {
    const message = failure?.message ?? '';
    const summary = { type: failure?.kind, message: message.split('\n', 1)[0] };
    children.push(leaf('failure', summary, [message, ...remarks].join('\n')));
  } else {
    if (status !== 'passed') children.push(leaf('skipped', { message: whyNoPass(test) }));
    if (remarks.length > 0) children.push(leaf('system-out', {}, remarks.join('\n')));
  }
  return parent('testcase', { name, classname: service, file, time: seconds(test.durationMs) }, children);
}

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escapeXml = (text: string, special: RegExp): string =>
  printable(text).replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);

function opening(name: string, attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escapeXml(String(value), /[&<>"\t\n]/g)}"`).join('')}`;
}

const leaf = (name: string, attributes: Attributes, text?: string): string =>
  `${opening(name, attributes)}${text === undefined ? '/>' : `>${escapeXml(text, /[&<>]/g)}</${name}>`}`;

function parent(name: string, attributes: Attributes, children: string[]): string[] {
  if (children.length === 0) return [leaf(name, attributes)];
  return [`${opening(name, attributes)}>`, ...children.map((child) => `  ${child}`), `</${name}>`];
}
