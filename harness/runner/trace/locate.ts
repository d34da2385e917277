// Adds to a failure the line of the user's own file that it is about, and the HCL that Terraform cites.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { SourceLine } from '../../model/findings.ts';
import type { Failure } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import type { Snapshot } from '../../session/journal.ts';
import { readText } from '../../text/file.ts';
import { pathFrom } from '../../text/paths.ts';
import { shownConfig } from './shown-config.ts';
import { lineOfHcl, lineOfStep } from './source-line.ts';

/** How Terraform names a place in a config. */
const CITATION = /([^\s(]+\.(?:tf|tofu|hcl)) line (\d+)/g;
const NO_VALUES = 'Values are left out, since tfvcr cannot tell which are secret in a config that it cannot parse.';
const MOST_EXCERPTS = 3;
const LINES_AROUND = 2;
const LONGEST_LINE = 200;

interface Cited {
  name: string;
  line: number;
  text: string;
  source: SourceLine | undefined;
  /** Whether Terraform read the user's own file, and not a config that a test put together. */
  isOwnFile?: boolean;
}

function citedIn(message: string, test: TestCase, { config, moduleFolder }: Snapshot): Cited[] {
  const citations = new Map([...message.matchAll(CITATION)].map((match) => [match[0], match]));
  return [...citations.values()].slice(0, MOST_EXCERPTS).flatMap(([, name = '', digits]) => {
    const line = Number(digits);
    const text = config.get(name);
    if (moduleFolder === undefined) return text ? { name, line, text, source: lineOfHcl(test, text, line) } : [];
    const file = resolve(moduleFolder, name);
    return existsSync(file) ? { name, line, text: readText(file), source: { file, line }, isOwnFile: true } : [];
  });
}

function headingOf({ name, line, source, isOwnFile }: Cited, root: string): string {
  if (source === undefined) return `Line ${line} of ${name}:`;
  const file = pathFrom(root, source.file);
  return isOwnFile ? `Line ${line} of ${file}:` : `Line ${line} of ${name}, from ${file}:${source.line}:`;
}

function excerptOf(text: string, line: number, redact: (text: string) => string): string[] {
  const numbered = text.split(/\r?\n/).map((content, index) => ({ content, number: index + 1 }));
  const shown = numbered.filter(({ content, number }) => Math.abs(number - line) <= LINES_AROUND && content.trim());
  const width = String(line + LINES_AROUND).length;
  return shown.map(({ content, number }) => {
    const marker = number === line ? '>' : ' ';
    return `${marker} ${String(number).padStart(width)} | ${redact(content).slice(0, LONGEST_LINE)}`;
  });
}

export function located(
  failure: Failure,
  test: TestCase,
  snapshot: Snapshot | undefined,
  root: string,
  redact: (text: string) => string,
): Failure {
  const cited = snapshot ? citedIn(failure.message, test, snapshot) : [];
  const excerpts = cited.flatMap((it) => [
    headingOf(it, root),
    ...excerptOf(shownConfig(it.text, snapshot), it.line, redact),
  ]);
  if (cited.length > 0 && !snapshot?.isParsed) excerpts.push(NO_VALUES);
  const isWritten = test.line !== undefined;
  const source = cited[0]?.source ?? (isWritten ? lineOfStep(test, failure.step) : undefined);
  return {
    ...failure,
    message: [failure.message, ...excerpts].join('\n'),
    at: source && { file: pathFrom(root, source.file), line: source.line },
  };
}
