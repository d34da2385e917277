// A Go test that fails whatever its steps do is a failure. One that only may fail never passes in full.
import t from 'tap';
import { SAMPLE_CONTEXT } from '../../dist/model/test.js';
import { readGo } from '../support/go.js';

const HELPERS = `func run(t *testing.T) { check(t, nil) }
func check(t *testing.T, preCheck func()) {
  resource.Test(t, resource.TestCase{PreCheck: preCheck, Steps: []resource.TestStep{{Config: "a"}}})
}\n`;

function verdictOf({ certainFailure, skip, omitted }) {
  if (certainFailure) return skip ? 'failed and skipped' : `failed: ${certainFailure.message}`;
  return skip?.when ?? (omitted ? 'partial' : 'in full');
}

/** Each case is the body of a test function, and a pattern for the verdict of each of its tests. */
async function assertVerdicts(t, cases) {
  const functions = cases.map(([body], index) => `func TestAcc${index}(t *testing.T) { ${body} }\n`);
  const { tests } = await readGo(t, HELPERS + functions.join(''));
  for (const [index, [body, ...patterns]] of cases.entries()) {
    const verdicts = tests.filter(({ name }) => name.split('/')[0] === `TestAcc${index}`).map(verdictOf);
    t.equal(verdicts.length, patterns.length, body);
    t.match(verdicts, patterns, body);
  }
}

const FAILED = /^failed: the test reports a failure/;

t.test('a failure that every run comes to is certain', (t) =>
  assertVerdicts(t, [
    ['t.Fail(); run(t)', FAILED],
    ['t.FailNow(); run(t)', FAILED],
    ['run(t); t.Fatalf("%d left", 2)', /^failed: the test reports a failure: 2 left$/],
    ['defer t.Errorf("late"); run(t)', FAILED],
    ['check(t, func() { t.Fatal("no") })', FAILED],
    ['if len("é") != 1 { t.Error("no") }; run(t)', FAILED],
    ['t.Error("no"); t.Skip(); run(t)', FAILED],
    ['acctest.SkipIfVcr(t); run(t); t.Fail()', FAILED],
    ['if acctest.RandString(t, 4) == "" { t.Log("empty") }; run(t); t.Fail()', FAILED],
    ['t.Fatal("first"); os.Remove("x"); run(t)', /failure: first$/],
    ['t.Parallel(); t.Parallel(); run(t)', /t.Parallel called multiple times/],
    ['t.Parallel(); resource.ParallelTest(t, resource.TestCase{})', /t.Parallel called multiple times/],
    ['run(t); panic("no")', /^failed: the test panics: no$/],
    ['var m map[string]int; m["a"] = 1; run(t)', /^failed: the test panics: assignment to entry in nil map/],
    ['t.Log([]string{}[len("a")]); run(t)', /^failed: the test panics: index out of range/],
    ['var v any = 1; t.Log(v.(string)); run(t)', /^failed: the test panics: failed type assertion/],
    ['regexp.MustCompile("a(?=b)"); run(t)', /^failed: the test panics: error parsing regexp/],
    ['defer func() { if recover() != nil { t.Fail() } }(); regexp.MustCompile("("); run(t)', FAILED],
  ]),
);

t.test("a parent's failure is its subtests', and a subtest's is its own", (t) =>
  assertVerdicts(t, [
    ['t.Fatal("no"); t.Run("a", run); t.Run("b", run)', FAILED, FAILED],
    ['t.Run("a", run); t.Run("b", run); t.Error("no")', FAILED, FAILED],
    ['t.Run("a", func(t *testing.T) { t.Fatal("no") }); t.Run("b", run)', FAILED, /^in full$/],
  ]),
);

t.test('a failure that is not certain keeps the test from passing in full', (t) =>
  assertVerdicts(t, [
    ['if os.Getenv("ORG") == "" { t.Fatal("no") }; run(t)', /^unreadable$/],
    ['if os.Getenv("ORG") != "" { return }; t.Fatal("no"); run(t)', /^unreadable$/],
    ['check(t, func() { if os.Getenv("ORG") == "" { t.Fatal("no") } })', /^partial$/],
    ['if envvar.GetTestRegionFromEnv() != "europe-west1" { panic("no") }; run(t)', /^unreadable$/],
    ['run(t); if time.Now().IsZero() { t.Fatal("no") }', /^partial$/],
    ['defer other.Recover(); run(t); panic("no")', /^partial$/],
    ['ok := assert.Equal(t, 1, 2); t.Log(ok); run(t)', /^partial$/],
    ['run(t); t.Cleanup(func() { t.Fail() })', /^partial$/],
    ['run(t); t.Run("a", func(t *testing.T) { if time.Now().IsZero() { t.Fail() } })', /^partial$/],
    ['t.Skip("later"); t.Fatal("no"); run(t)', /^always$/],
  ]),
);

t.test('a failure that is not reached, or is recovered from, is none', (t) =>
  assertVerdicts(t, [
    ['if len("a") != 1 { t.Fatal("no") }; run(t)', /^in full$/],
    ['func() { defer func() { recover() }(); panic("no") }(); run(t)', /^in full$/],
  ]),
);

t.test('a failure has its line, and one that only the real project comes to stops the run', async (t) => {
  const { file, tests } = await readGo(
    t,
    `func TestAccLine(t *testing.T) { run(t)
      t.Fail()
    }
    func TestAccRegion(t *testing.T) { run(t); if envvar.GetTestRegionFromEnv() == "mars" { t.Fail() } }
    ${HELPERS}`,
  );
  t.match(tests[0].certainFailure, { file, line: 4 });
  t.equal(tests[1].steps(SAMPLE_CONTEXT).length, 1);
  t.throws(() => tests[1].steps({ ...SAMPLE_CONTEXT, region: 'mars' }), /cannot be read with this run's project/);
});
