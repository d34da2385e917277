// Reads the steps of a walk-through from the code blocks of its page.
//
// - A `console` block holds commands, each after `$ ` and followed by what it prints. A command must exit with 0, or
//   with the N of a closing `# exits N`. One that ends in `&` is a server, and runs until the page ends.
// - A `ts` or `hcl` block whose first line is a comment with a path, such as `# main.tf`, is that file.
// - A `diff` block with such a first line is a change to that file.
//
// Other blocks are only for reading.
import { fromMarkdown } from 'mdast-util-from-markdown';

export interface Command {
  kind: 'command';
  line: number;
  command: string;
  exitCode: number;
  output: string[];
}

interface NewFile {
  kind: 'file';
  line: number;
  path: string;
  text: string;
}

export interface Change {
  kind: 'change';
  line: number;
  path: string;
  before: string;
  after: string;
}

export type Step = Command | NewFile | Change;

const PROMPT = '$ ';
const EXIT_CODE = /\s+# exits (\d+)$/;
const PATH_COMMENT = /^(?:#|\/\/) (\S*\.\w+)$/;

function commandsOf(lines: readonly string[], firstLine: number): Command[] {
  const commands: Command[] = [];
  for (const [index, text] of lines.entries()) {
    const current = commands.at(-1);
    if (text.startsWith(PROMPT)) {
      const command = text.slice(PROMPT.length).replace(EXIT_CODE, '');
      const exitCode = Number(EXIT_CODE.exec(text)?.[1] ?? 0);
      commands.push({ kind: 'command', line: firstLine + index, command, exitCode, output: [] });
    } else if (current) {
      current.output.push(text);
    } else {
      throw new Error(`Line ${firstLine}: a console block must start with a command.`);
    }
  }
  return commands;
}

/** One side of a diff: the lines that do not start with the other side's sign. */
function sideOf(diff: readonly string[], otherSign: '+' | '-'): string {
  const lines = diff.filter((text) => !text.startsWith(otherSign));
  return lines.map((text) => `${text.slice(1)}\n`).join('');
}

function stepsOfBlock(language: string, text: string, line: number): Step[] {
  const lines = text.split('\n');
  if (language === 'console') return commandsOf(lines, line);
  const [first = '', ...rest] = lines;
  const path = PATH_COMMENT.exec(first)?.[1];
  if (path === undefined) return [];
  if (language === 'diff') return [{ kind: 'change', line, path, before: sideOf(rest, '+'), after: sideOf(rest, '-') }];
  if (language === 'ts' || language === 'hcl') return [{ kind: 'file', line, path, text: `${text}\n` }];
  return [];
}

export function stepsOf(markdown: string): Step[] {
  const blocks = fromMarkdown(markdown).children.filter((node) => node.type === 'code');
  return blocks.flatMap(({ lang, value, position }) =>
    stepsOfBlock(lang ?? '', value, (position?.start.line ?? 0) + 1),
  );
}
