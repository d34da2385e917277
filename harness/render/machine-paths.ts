// Keeps the paths of the machine that ran the tests out of the commands in a report, whose reader has another.

/** A flag that takes a path, with an absolute one. The value is quoted for the shell where it has to be. */
const FLAG = '(--(?:provider|terraform|cassettes|upstream) )';
const BEFORE_PATH = '((?:[\\w./-]+=)?(?:build:|go-vcr:)?)';
const ROOT = '(?:/|[A-Za-z]:\\\\)';
const PLAIN = new RegExp(`${FLAG}${BEFORE_PATH}${ROOT}[^\\s\`<|]*`, 'g');
const QUOTED = new RegExp(`${FLAG}'${BEFORE_PATH}${ROOT}(?:'\\\\+''|[^'\\n])*'`, 'g');

export const withoutMachinePaths = (text: string): string =>
  text.replace(PLAIN, '$1$2PATH').replace(QUOTED, '$1$2PATH');
