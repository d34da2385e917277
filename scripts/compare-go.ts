// Runs generated snippets through real Go and through the interpreter. It fails if the interpreter gives another
// value than Go, or works out too few. It needs `go`, 1.22 or later, and no network.
// Usage: npx jiti scripts/compare-go.ts [SEED] [COUNT]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { readGoTests } from '../harness/go/read-tests.ts';
import { isImportStep, SAMPLE_CONTEXT, type TestCase } from '../harness/model/test.ts';
import { generate, PATTERNS, type Snippet, UNSUPPORTED } from './compare-go/generate.ts';
import { DECLARATIONS, SUBJECTS } from './compare-go/grammar.ts';

const [seed = '1', countText = '3000'] = process.argv.slice(2);

/** The share of each topic's snippets that must be worked out, so that giving up on them cannot pass. */
const MIN_WORKED_OUT = 0.5;

const PANIC = 'panic';

/** Each package, with a name of it that keeps the import in use. */
const IMPORTS = {
  'encoding/json': 'json.Marshal',
  fmt: 'fmt.Sprint',
  maps: 'maps.Clone[map[int]int]',
  math: 'math.Pow10',
  path: 'path.Join',
  regexp: 'regexp.Compile',
  slices: 'slices.Sort[[]int]',
  sort: 'sort.Strings',
  strconv: 'strconv.Itoa',
  strings: 'strings.Join',
  sync: 'sync.OnceFunc',
  time: 'time.Now',
};

const goFile = (code: string): string => `package main
${Object.entries(IMPORTS)
  .map(([path]) => `import "${path}"`)
  .join('\n')}
var _ = []any{${Object.values(IMPORTS).join(', ')}}
${code}
`;

/** Prints a line for each snippet: its result in hex, because that may be any bytes. */
const mainFile = (snippets: Snippet[]): string =>
  goFile(`
func matches(pattern *regexp.Regexp) (out string) {
  for _, text := range []string{${SUBJECTS.map((text) => JSON.stringify(text)).join(', ')}} {
    if pattern.MatchString(text) { out += "[" + pattern.FindString(text) + "]" } else { out += "-" }
  }
  return
}
func report(snippet func() string) {
  defer func() { if recover() != nil { fmt.Printf("%x\\n", "${PANIC}") } }()
  fmt.Printf("%x\\n", "=" + snippet())
}
func main() {
${snippets.map(({ topic }, index) => (topic === PATTERNS ? `report(func() string { return matches(s${index}()) })` : `report(s${index})`)).join('\n')}
}`);

function functionOf({ topic, code }: Snippet, index: number): string {
  if (topic === PATTERNS) return `func s${index}() *regexp.Regexp { return regexp.MustCompile(\`${code}\`) }`;
  return `func s${index}() (out string) {\n${code}\n}`;
}

function testOf({ topic }: Snippet, index: number): string {
  const step = topic === PATTERNS ? `Config: "=", ExpectError: s${index}()` : `Config: "=" + s${index}()`;
  return `func TestAcc${index}(t *testing.T) { resource.Test(t, resource.TestCase{Steps: []resource.TestStep{{${step}}}}) }`;
}

/** Every third snippet is in Go 1.21, where the rounds of a loop share its variables. */
const isOldGo = (index: number): boolean => index % 3 === 1;

function writeModule(folder: string, snippets: Snippet[]): void {
  const functions = snippets.map(functionOf);
  const files = {
    'go.mod': 'module snippets\n\ngo 1.22\n',
    'main.go': mainFile(snippets),
    'declarations.go': goFile(DECLARATIONS),
    'new.go': goFile(functions.filter((_, index) => !isOldGo(index)).join('\n')),
    'old.go': `//go:build go1.21\n\n${goFile(functions.filter((_, index) => isOldGo(index)).join('\n'))}`,
    'snippets_test.go': `package main
import ("testing"; "github.com/hashicorp/terraform-plugin-testing/helper/resource")
${snippets.map(testOf).join('\n')}\n`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

async function resultsOfGo(folder: string): Promise<Buffer[]> {
  const env = { GOFLAGS: '-buildvcs=false', GOPROXY: 'off', GOTOOLCHAIN: 'local', GOWORK: 'off', CGO_ENABLED: '0' };
  const { stdout } = await execa('go', ['run', '-gcflags=-N -l', '.'], { cwd: folder, env });
  return stdout.split('\n').map((line) => Buffer.from(line, 'hex'));
}

/** `undefined` where the interpreter says that it cannot work the snippet out. */
function resultOfInterpreter(test: TestCase | undefined): string | undefined {
  if (!test) return 'no test';
  if (test.certainFailure) return PANIC;
  const [step] = test.steps(SAMPLE_CONTEXT);
  if (test.skip || !step || isImportStep(step)) return undefined;
  const { config, expectError } = step;
  const matches = SUBJECTS.map((text) => expectError?.exec(text)).map((match) => (match ? `[${match[0]}]` : '-'));
  return expectError ? config + matches.join('') : config;
}

async function compare(folder: string, snippets: Snippet[]): Promise<boolean> {
  writeModule(folder, snippets);
  const expected = await resultsOfGo(folder);
  const tests = new Map((await readGoTests(join(folder, 'snippets_test.go'))).map((test) => [test.name, test]));
  const tallies = new Map<string, { all: number; workedOut: number; wrong: number }>();
  for (const [index, { topic, code }] of snippets.entries()) {
    const tally = tallies.get(topic) ?? { all: 0, workedOut: 0, wrong: 0 };
    tallies.set(topic, tally);
    tally.all++;
    const actual = resultOfInterpreter(tests.get(`TestAcc${index}`));
    if (actual === undefined) continue;
    tally.workedOut++;
    if (expected[index]?.equals(Buffer.from(actual))) continue;
    tally.wrong++;
    console.log(`Snippet ${index}, in Go ${isOldGo(index) ? '1.21' : '1.22'}:\n${code}`);
    console.log(`  Go:    ${JSON.stringify(String(expected[index]))}\n  tfvcr: ${JSON.stringify(actual)}\n`);
  }

  let agrees = true;
  for (const [topic, { all, workedOut, wrong }] of tallies) {
    const isTooFew = topic !== UNSUPPORTED && workedOut < all * MIN_WORKED_OUT;
    console.log(`${topic.padEnd(12)}${workedOut} of ${all} worked out${isTooFew ? ' (too few)' : ''}, ${wrong} wrong`);
    if (isTooFew || wrong > 0) agrees = false;
  }
  return agrees;
}

if (!/^[1-9]\d*$/.test(countText)) throw new Error('Usage: npx jiti scripts/compare-go.ts [SEED] [COUNT]');
const folder = mkdtempSync(join(tmpdir(), 'tfvcr-compare-go-'));
try {
  const agrees = await compare(folder, generate(seed, Number(countText)));
  console.log(`Seed ${seed}: the interpreter ${agrees ? 'agrees with Go' : 'FAILS the comparison with Go'}.`);
  process.exitCode = agrees ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
