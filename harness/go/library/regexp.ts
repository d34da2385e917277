// Go's regular expressions, for code that takes a RegExp. JavaScript's own differ, on `\s`, `.` and `$` among others.
import { RE2JS, RE2JSSyntaxException } from 're2js';
import { escapeRegExp } from '../../text/regexp.ts';
import { ERROR } from '../language/types.ts';
import { type Native, Struct, Tuple, Typed } from '../language/values.ts';

/** `test`, `search` and `match` all go through `exec`. The pattern that it inherits matches nothing. */
export class GoRegExp extends RegExp {
  readonly #compiled: RE2JS;

  constructor(pattern: string) {
    super('[]');
    this.#compiled = RE2JS.compile(pattern);
  }

  override get source(): string {
    return this.#compiled.pattern();
  }

  override exec(text: string): RegExpExecArray | null {
    const matcher = this.#compiled.matcher(text);
    if (!matcher.find()) return null;
    const groups = Array.from({ length: matcher.groupCount() }, (_, index) => matcher.group(index + 1) ?? '');
    const match: [string, ...string[]] = [matcher.group() ?? '', ...groups];
    return Object.assign(match, { index: matcher.start(), input: text });
  }
}

/** re2js rejects a group name that is used twice, which Go accepts. */
const VALID_IN_GO = 'duplicate capture group name';

/** The compiled pattern, or why Go rejects it, or `undefined` if that is not known. */
function compile(pattern: string): GoRegExp | string | undefined {
  try {
    return new GoRegExp(pattern);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return error.message.includes(VALID_IN_GO) ? undefined : error.message;
    throw error;
  }
}

export const REGEXP_NATIVES: Record<string, Native> = {
  'regexp.MustCompile'([pattern], { machine, site }) {
    if (typeof pattern !== 'string') return undefined;
    const compiled = compile(pattern);
    if (typeof compiled !== 'string') return compiled;
    // Go panics with a text too, but words it otherwise.
    return machine.panic(site, compiled, new Struct('regexp.Error'));
  },
  'regexp.Compile'([pattern]) {
    const compiled = typeof pattern === 'string' ? compile(pattern) : undefined;
    return compiled instanceof GoRegExp ? new Tuple(compiled, new Typed(ERROR, null)) : undefined;
  },
  'regexp.QuoteMeta': ([text]) => (typeof text === 'string' ? escapeRegExp(text) : undefined),
};
