// Composes snippets of Go at random. The same seed gives the same snippets.
import { createHash } from 'node:crypto';
import { PARTS, TOPICS, VARIABLES } from './grammar.ts';

export interface Snippet {
  topic: string;
  /** The body of a function with the result `out string`, or for the topic `patterns` a regular expression. */
  code: string;
}

export const PATTERNS = 'patterns';

/** Code of this topic is beyond the interpreter, which only has to notice that. */
export const UNSUPPORTED = 'unsupported';

/** Beyond this depth the first alternative of each part is taken. It never leads back to the part itself. */
const MAX_DEPTH = 4;
const MAX_STATEMENTS = 5;
const PART = /«(\w+)»/g;

const HELPERS = [
  'show := func(values ...any) { out += fmt.Sprintln(values...) }',
  'keep := func(...any) {}',
  'keep(show)',
];

class Composer {
  readonly #seed: string;
  #turn = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number): number {
    this.#turn++;
    return createHash('sha256').update(`${this.#seed}/${this.#turn}`).digest().readUInt32BE() % limit;
  }

  pick(options: readonly string[] = []): string {
    const option = options[this.below(options.length)];
    if (option === undefined) throw new Error('the grammar names a part that it lacks');
    return option;
  }

  expand(template: string, depth = 0): string {
    return template.replace(PART, (_, name: string) => {
      const options = depth >= MAX_DEPTH ? PARTS[name]?.slice(0, 1) : PARTS[name];
      return this.expand(this.pick(options), depth + 1);
    });
  }

  statement(topic: string): string {
    const statement = this.expand(this.pick(TOPICS[topic]));
    const wrappers = [`if ${this.expand('«bool»')} { # }`, 'for n := 0; n < 2; n++ { # }', 'func() { # }()'];
    return this.below(5) === 0 ? this.pick(wrappers).replace('#', () => statement) : statement;
  }

  body(topic: string): string {
    const supported = Object.keys(TOPICS).filter((name) => name !== UNSUPPORTED);
    const topics = [topic, topic, topic, this.pick(supported)];
    const count = 1 + this.below(topic === 'printing' || topic === 'unsupported' ? 2 : MAX_STATEMENTS);
    const statements = Array.from({ length: count }, () => this.statement(this.pick(topics)));
    const used = Object.entries(VARIABLES).filter(([name]) => new RegExp(`\\b${name}\\b`).test(statements.join()));
    const declarations = used.map(([, [declaration]]) => this.expand(declaration));
    const endings = used.map(([, [, shown]]) => `show(${shown})`);
    const lines = [...HELPERS, ...declarations, ...statements, ...endings, 'return'];
    return lines.map((line) => `  ${line}`).join('\n');
  }
}

export function generate(seed: string, count: number): Snippet[] {
  const composer = new Composer(seed);
  const topics = [...Object.keys(TOPICS), PATTERNS];
  return Array.from({ length: count }, (_, index) => {
    const topic = topics[index % topics.length] ?? PATTERNS;
    return { topic, code: topic === PATTERNS ? composer.expand('«pattern»') : composer.body(topic) };
  });
}
