// What may be shown of a config. Its secrets are found by parsing it, so one with a syntax error may hide any.
import type { Snapshot } from '../../session/journal.ts';

const BLOCK_HEADER_OR_BRACE = /^\s*([\w-]+(\s+"[\w-]*")*\s*\{|[{}[\]]*,?)\s*$/;
const UP_TO_VALUE = /^\s*([\w-]+\s+=\s)?/;
const START_OF_HEREDOC = /<<-?(\w+)\s*$/;

/** The same lines, with only the blocks and the names of their attributes. */
function withoutValues(text: string): string {
  let endOfHeredoc: string | undefined;
  const lines = text.split(/\r?\n/).map((line) => {
    if (endOfHeredoc !== undefined) {
      if (line.trim() === endOfHeredoc) endOfHeredoc = undefined;
      return '…';
    }
    endOfHeredoc = START_OF_HEREDOC.exec(line)?.[1];
    return BLOCK_HEADER_OR_BRACE.test(line) ? line : `${UP_TO_VALUE.exec(line)?.[0]}…`;
  });
  return lines.join('\n');
}

export const shownConfig = (text: string, snapshot: Snapshot | undefined): string =>
  snapshot?.isParsed ? text : withoutValues(text);
