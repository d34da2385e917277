// Finds the line of a suite or a Go file that a step, or a line of its HCL, comes from.
//
// A config is a text that the test's code has put together, so it knows no lines. Each line of the source is therefore
// read as a template, in which `${name}` or `%s` stands for anything. The place wins where most of the config fits.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SourceLine } from '../../model/findings.ts';
import { isGoTest, SAMPLE_CONTEXT, type TestCase } from '../../model/test.ts';
import { readText } from '../../text/file.ts';

const PLACEHOLDER = /\\?\$\{.*?\}|%\{\w+\}|%(?:\[\d+\])?[-#+.\d]*[a-z]/;
const DECLARATION = /^(?:export )?(?:func|function|const|var) (\w+)/;
const START_OF_NEXT_TEST = { go: /^func /, suite: /^\s*(\{\s*)?name:\s*['"`]/ };
const START_OF_STEP = { go: /^\t{3}\{$/gm, suite: /\b(config|directory|import):/g };

const kindOf = (test: TestCase): 'go' | 'suite' => (isGoTest(test) ? 'go' : 'suite');
const linesOf = (text: string): string[] => text.split(/\r?\n/);

/** From the test's first line up to the next test. */
function bodyOf(test: TestCase): string[] {
  const lines = linesOf(readText(test.file)).slice((test.line ?? 1) - 1);
  const end = lines.findIndex((line, index) => index > 0 && START_OF_NEXT_TEST[kindOf(test)].test(line));
  return end < 0 ? lines : lines.slice(0, end);
}

/** The test's own line, unless the steps are spelt out one by one. */
export function lineOfStep(test: TestCase, step: number | undefined): SourceLine {
  const own = { file: test.file, line: test.line ?? 1 };
  if (step === undefined || test.skip?.when === 'unreadable') return own;
  const body = bodyOf(test).join('\n');
  const starts = [...body.matchAll(START_OF_STEP[kindOf(test)])];
  if (starts.length !== test.steps(SAMPLE_CONTEXT).length) return own;
  return { ...own, line: own.line + linesOf(body.slice(0, starts[step - 1]?.index ?? 0)).length - 1 };
}

/** How many characters of `hcl` the template spells out. Undefined where it does not fit. */
function fitOfTemplate(template: string, hcl: string): number | undefined {
  const pieces = template.trim().split(PLACEHOLDER);
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1) return first === hcl ? hcl.length : undefined;
  if (!hcl.startsWith(first) || !hcl.endsWith(last)) return undefined;
  let from = 0;
  for (const piece of pieces) {
    const at = hcl.indexOf(piece, from);
    if (at < 0) return undefined;
    from = at + piece.length;
  }
  return pieces.join('').length;
}

/** A line of the source may be HCL as a whole, or have it between quotes. */
function fitOfLine(source: string | undefined, hcl: string | undefined): number | undefined {
  if (source === undefined || hcl === undefined) return undefined;
  const templates = [source, ...source.split('`'), ...source.split("'")];
  const fits = templates.flatMap((template) => fitOfTemplate(template, hcl.trim()) ?? []);
  return fits.length > 0 ? Math.max(...fits) : undefined;
}

/** The fit of the lines that follow one another in both texts, around one of each. */
function fitAround(source: readonly string[], sourceAt: number, config: readonly string[], configAt: number): number {
  let total = fitOfLine(source[sourceAt], config[configAt]) ?? 0;
  if (total === 0) return 0;
  for (const direction of [-1, 1]) {
    for (let offset = direction; ; offset += direction) {
      const fit = fitOfLine(source[sourceAt + offset], config[configAt + offset]);
      if (fit === undefined) break;
      total += fit;
    }
  }
  return total;
}

/** The test's file, and those beside it that may hold its helpers. */
function filesAround(test: TestCase): string[] {
  const folder = dirname(test.file);
  const ending = isGoTest(test) ? /_test\.go$/ : /(?<!\.suite)\.m?[jt]s$/;
  const others = readdirSync(folder).flatMap((name) => (ending.test(name) ? join(folder, name) : []));
  return [...new Set([test.file, ...others])];
}

/** `line` is counted from 1. Undefined where no place fits, or several do equally well. */
export function lineOfHcl(test: TestCase, configText: string, line: number): SourceLine | undefined {
  const config = linesOf(configText);
  const body = bodyOf(test);
  const namesInBody = new Set(body.join('\n').match(/\w+/g));
  const firstLine = test.line ?? 1;
  const places = filesAround(test).flatMap((file) => {
    const source = linesOf(readText(file));
    let declaration = '';
    return source.flatMap((text, at) => {
      declaration = DECLARATION.exec(text)?.[1] ?? declaration;
      const fit = fitAround(source, at, config, line - 1);
      const isInBody = file === test.file && at + 1 >= firstLine && at + 1 < firstLine + body.length;
      return fit > 0 ? { file, line: at + 1, fit, isOwn: isInBody || namesInBody.has(declaration) } : [];
    });
  });
  const [best, next] = places.sort((a, b) => b.fit - a.fit || Number(b.isOwn) - Number(a.isOwn));
  const isInDoubt = next !== undefined && next.fit === best?.fit && !best.isOwn;
  return best && !isInDoubt ? { file: best.file, line: best.line } : undefined;
}
