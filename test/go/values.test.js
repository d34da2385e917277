// The interpreter gives Go's value, or says that it cannot work it out.
import t from 'tap';
import { SAMPLE_CONTEXT } from '../../dist/model/test.js';
import { goFile, goTest, MODULE, readGo, TEST_FILE } from '../support/go.js';

const DECLARATIONS = `
type name string
func (n name) String() string { return "<" + string(n) + ">" }
type fault int
func (f fault) Error() string { return "fault" }
type counter int
func (c *counter) String() string { return "pointer" }
type level uint8
const (
  low level = iota * 100
  middle
)
type inner struct{ id int }
func (i inner) tag() string { return strconv.Itoa(i.id) }
type record struct { inner; text string; cells [2]int }
func half(x float64) float64 { return x / 2 }
func doubled(n int) (result int) { defer func() { result *= 2 }(); return n + 1 }
func count(values ...any) int { return len(values) }
type maps string
func (m maps) Clone() string { return "own" }
type TestCase struct{ Providers string }
func overwrite(into ...string) { into[0] = "new" }
func randString(length int) string { return "own" }
func rescued(list []string) (text string) {
  defer func() { if recover() != nil { text = "rescued" } }()
  if len(list) < 2 { panic("short") }
  return list[1]
}
var early = "first"
var derived = early + "!"
var changedByInit, changedByHelper, steady = "a", 1, "steady"
var filled = map[string]string{}
func init() { changedByInit = "b" }
func init() { setUp(filled); fmt.Print(steady) }
func setUp(into map[string]string) { into["k"] = "v"; changedByHelper++ }
`;

/** The body of a function that returns a string, and what Go returns for it. */
const EXACT = {
  interfaces: [
    [
      'm := map[string]any{"a": false, "b": 0}; return fmt.Sprint(m["a"] != nil, m["b"] != nil, m["c"] != nil)',
      'true true false',
    ],
    ['var p *record; var v any = p; return fmt.Sprint(p == nil, v == nil)', 'true false'],
    ['var v any = 1.0; return fmt.Sprint(v == 1, v == 1.0)', 'false true'],
    ['var v any = name("a"); _, ok := v.(string); return fmt.Sprint(ok, v == "a")', 'false false'],
    ['var v any = "a"; n, ok := v.(int); return fmt.Sprint(n, ok)', '0 false'],
    ['var m map[string]int; return fmt.Sprint(m["a"] + 1)', '1'],
  ],
  'slices and arrays': [
    ['s := []string{"a", "b"}; tail := s[1:]; tail[0] = "c"; return s[1]', 'c'],
    ['base := make([]string, 0, 4); a := append(base, "a"); _ = append(base, "b"); return a[0]', 'b'],
    ['s := []string{"a", "b"}; _ = append(s[:1], "c"); _ = append(s[:1:1], "d"); return s[1]', 'c'],
    ['var s []string; s = append(s, "a"); s = append(s, "b"); s[0] = "c"; return fmt.Sprint(s)', '[c b]'],
    ['a := [1]string{"a"}; b := a; b[0] = "b"; return a[0] + b[0]', 'ab'],
    ['r := record{}; s := r; s.cells[0] = 1; return fmt.Sprint(r.cells, s.cells)', '[0 0] [1 0]'],
    ['s := []int{1, 2, 3}; n := copy(s[1:], s); return fmt.Sprint(n, s)', '2 [1 1 2]'],
    ['s := []string{"c", "😀", "\\uff5e"}; sort.Strings(s[1:]); return strings.Join(s, "")', 'c\uff5e😀'],
    ['s := []string{"old"}; overwrite(s...); return s[0]', 'new'],
    ['s := []int{0, 0}; i := 0; i, s[i] = 1, 5; return fmt.Sprint(i, s)', '1 [5 0]'],
  ],
  pointers: [
    ['r := record{}; p := &r.text; *p = "a"; return r.text', 'a'],
    ['s := []record{{}}; p := &s[0]; *p = record{text: "a"}; p.id = 2; return s[0].text + s[0].tag()', 'a2'],
    ['r := record{}; tag := r.tag; r.id = 1; return tag()', '0'],
  ],
  numbers: [
    ['var x int32 = 2147483647; x++; return fmt.Sprint(x)', '-2147483648'],
    ['var u uint; u--; n := 300; return fmt.Sprint(u, byte(n), middle+middle)', '18446744073709551615 44 200'],
    ['l := middle; l *= 3; return fmt.Sprint(l)', '44'],
    [
      'var x float64; x = 7; s := []float64{}; s = append(s, 7); return fmt.Sprint(x/2, s[0]/2, half(7))',
      '3.5 3.5 3.5',
    ],
    ['n := 7; return fmt.Sprint(n/2.0, 7/2.0, 7/2, 0.1+0.2, 1<<70>>68)', '3 3.5 3 0.3 4'],
  ],
  texts: [
    ['s := "héé"; return fmt.Sprint(len(s), s[1], s[3:], len([]rune(s)))', '5 195é3'],
    ['out := ""; for i, c := range "éa" { out += fmt.Sprint(i, c, ";") }; return out', '0 233;2 97;'],
    ['b := []byte("ab"); c := b; c[0] = 120; n := -1; return string(b) + string(rune(n))', 'xb\ufffd'],
    ['return strings.TrimSpace("\\u0085a\\ufeff") + path.Join("b/", "") + path.Base("")', 'a\ufeffb.'],
  ],
  printing: [
    [
      'return fmt.Sprintf("%s %v %q %d %v", name("a"), []name{"b"}, fault(1), fault(1), name("c")+"d")',
      '<a> [<b>] "fault" 1 <cd>',
    ],
    ['var c counter; return fmt.Sprint(c, &c)', '0 pointer'],
    ['return acctest.Nprintf("%{n}", map[string]any{"n": name("a")})', '<a>'],
    [
      'return fmt.Sprintf("%v %v %.3d %3v %3s %q", 0.00001, 1e21, -5, []int{1}, "é", "\\x00\\u00a0")',
      '1e-05 1e+21 -005 [  1]   é "\\x00\\u00a0"',
    ],
    ['return fmt.Sprintf("%s %v", []byte("a"), []byte("a"))', 'a [97]'],
  ],
  functions: [
    ['return fmt.Sprint(doubled(1))', '4'],
    ['return rescued(nil) + rescued([]string{"a", "b"})', 'rescuedb'],
    ['x := "outer"; { f := func() string { return x }; x := "inner"; return f() + x }', 'outerinner'],
    ['return randString(3)', 'own'],
    ['return maps("a").Clone() + TestCase{Providers: "!"}.Providers', 'own!'],
    ['os.Setenv("TF_ACC_A", "b"); if os.Getenv("TF_ACC_A") == "" { return "unset" }; return "set"', 'set'],
    ['early = "second"; return derived + early + steady', 'first!secondsteady'],
  ],
};

/** What must never be run, and the reason that is given. */
const REFUSED = [
  ['b := append([]string{}, "a"); x := append(b, "x"); _ = append(b, "y"); return x[1]', /whether append made a copy/],
  ['a := append([]string{}, "a"); b := append(a, "b"); a[0] = "c"; return b[0]', /whether append made a copy/],
  ['a := [1]string{"a"}; s := a[:]; s[0] = "b"; return a[0]', /a\[:\]/],
  ['n := 1; next := func() int { n++; return n }; return fmt.Sprint(n + next())', /order that Go leaves open/],
  [
    'b := []byte("a"); set := func() int { b[0] = 98; return 1 }; return fmt.Sprint(string(b), set())',
    /order that Go leaves open/,
  ],
  ['fs := []func(*record) *record{nil}; i, r := 0, &record{text: "a"}; return fs[i](r).text', /is not supported/],
  ['return fmt.Sprint(count(time.Now().Date()))', /is not supported/],
  [
    'n := 0; func() { defer func() { recover() }(); var s []int; n, s[0] = 1, 2 }(); return fmt.Sprint(n)',
    /index out of range/,
  ],
  ['var u *time.Location; return u.String()', /u\.String cannot be worked out/],
  ['return changedByInit', /changedByInit gets its value outside/],
  ['return fmt.Sprint(changedByHelper)', /changedByHelper gets its value outside/],
  ['return "a" + filled["k"]', /filled gets its value outside/],
  [
    'm := map[string]string{"k": "a"}; err := json.Unmarshal(nil, &m); fmt.Print(err); return m["k"]',
    /json\.Unmarshal/,
  ],
  ['s := []string{"a", "a"}; r := slices.Compact(s); fmt.Print(r); return "a" + s[1]', /slices\.Compact/],
  [
    's := []string{"a"}; l := [][]string{s}[other.N]; r := other.F(l); fmt.Print(r); return s[0]',
    /other is not declared/,
  ],
  ['v := "a"; f := sync.OnceValue(func() int { v = "b"; return 1 }); fmt.Print(f()); return v', /sync\.OnceValue/],
  ['v := "a"; var once sync.Once; once.Do(func() { v = "b" }); return v', /sync\.Once/],
  ['var b bytes.Buffer; err := b.WriteByte(97); fmt.Print(err); return "a" + b.String()', /b\.WriteByte/],
  ['err := os.Setenv("A", "b"); fmt.Print(err); return "a"', /os\.Setenv/],
  ['t.Setenv("TF_VAR_a", "b"); return "a"', /t\.Setenv/],
  ['var d time.Duration = 5; return fmt.Sprint(d)', /time\.Duration/],
  ['var f float32 = 0.1; return fmt.Sprint(float64(f))', /float32/],
  ['x := time.Now().Sub(time.Now()).Hours(); x = 7; return fmt.Sprint(x / 2)', /type of a value is not known/],
  ['var n uint8 = 8; var b uint8 = 1 << n >> 1; return fmt.Sprint(b)', /1 << n/],
  ['return "é"[:1]', /cannot be worked out/],
  ['return strings.ToUpper("ß")', /cannot be worked out/],
  ['return fmt.Sprintf("%.0f", 2.5)', /%f is given a value/],
  ['return fmt.Sprintf("%s", 1)', /%s is given a value/],
  ['return fmt.Sprintf("%[1]5v", []int{})', /is not supported/],
];

const MORE_IMPORTS = 'import ("path"; "slices"; "sort"; "sync"; ';

/** The config of each body, or why it is not run. */
async function configsOf(t, bodies, files = {}) {
  const tests = bodies.map((body, index) => goTest(index, `{Config: func() string { ${body} }()}`));
  const file = goFile(DECLARATIONS + tests.join('')).replace('import (', MORE_IMPORTS);
  const read = await readGo(t, '', { [TEST_FILE]: file, ...files });
  return read.tests.map((test) => test.skip ?? test.certainFailure ?? test.steps(SAMPLE_CONTEXT)[0].config);
}

for (const [topic, cases] of Object.entries(EXACT)) {
  t.test(`${topic} have the values that they have in Go`, async (t) => {
    const configs = await configsOf(
      t,
      cases.map(([body]) => body),
    );
    for (const [index, [body, expected]] of cases.entries()) t.equal(configs[index], expected, body);
  });
}

t.test('a value that Go leaves open, or that other code may have changed, is not used', async (t) => {
  const configs = await configsOf(
    t,
    REFUSED.map(([body]) => body),
  );
  for (const [index, [body, reason]] of REFUSED.entries())
    t.match(configs[index], { when: 'unreadable', reason }, body);
});

t.test('the version in go.mod decides whether the rounds of a loop share its variables', async (t) => {
  const bodies = ['i := 0; i < 2; i++', '_, i := range []int{0, 1}'].map(
    (header) =>
      `var fs []func() int; for ${header} { fs = append(fs, func() int { return i }) }; return fmt.Sprint(fs[0]())`,
  );
  const inVersion = (line) => configsOf(t, bodies, { 'go.mod': `module ${MODULE}\n${line}\n` });
  t.strictSame(await inVersion('go 1.22.0'), ['0', '0']);
  t.strictSame(await inVersion('go 1.21'), ['2', '1']);
  t.strictSame(await inVersion(''), ['2', '1']);
});

t.test('what other files of the package change or choose is not known', async (t) => {
  const configs = await configsOf(t, ['return acctest.Zone', 'return acctest.Region', 'return edition()'], {
    'acctest/names.go': 'package acctest\nvar Zone = "a"\nvar Region = "r"',
    'services/widget/main_test.go': goFile('func TestMain(m *testing.M) { acctest.Zone = "b" }'),
    'services/widget/ga_test.go': `//go:build ga\n\n${goFile('func edition() string { return "ga" }')}`,
    'services/widget/beta_test.go': `//go:build !ga\n\n${goFile('func edition() string { return "beta" }')}`,
  });
  t.match(configs, [{ reason: /Zone gets its value outside/ }, /^r$/, { reason: /edition is not declared/ }]);
  const setsVariable = { 'services/widget/main_test.go': goFile('func init() { os.Setenv("TF_VAR_a", "b") }') };
  t.match(await configsOf(t, ['return "a"'], setsVariable), [
    { reason: /main_test\.go:3: the environment is changed/ },
  ]);
});

t.test('steps are taken as they are when they run', async (t) => {
  const { tests } = await readGo(
    t,
    `func TestAccTwice(t *testing.T) {
      steps := []resource.TestStep{{Config: "a"}, {Config: "b"}}
      tail := steps[1:]
      tail[0].Config += "c"
      resource.Test(t, resource.TestCase{Steps: steps})
      steps[0].Config = "d"
      resource.Test(t, resource.TestCase{Steps: steps})
    }
    func TestAccChangedByCheck(t *testing.T) {
      id := "none"
      resource.Test(t, resource.TestCase{Steps: []resource.TestStep{{Config: "a", PreConfig: func() { id = "b" }}}})
      resource.Test(t, resource.TestCase{Steps: []resource.TestStep{{Config: id}}})
    }`,
  );
  const configs = tests.map((test) => test.steps(SAMPLE_CONTEXT).map(({ config }) => config));
  t.strictSame(configs, [['a', 'bc'], ['d', 'bc'], ['a'], []]);
  t.match(tests[3].skip.reason, /may change a variable that is used later/);
});

t.test('a parallel subtest runs after its parent has returned', async (t) => {
  const table = `func TestAccTable(t *testing.T) {
    for _, config := range []string{"a", "b"} {
      t.Run(config, func(t *testing.T) {
        t.Parallel()
        resource.Test(t, resource.TestCase{Steps: []resource.TestStep{{Config: config + t.Name()}}})
      })
    }
  }`;
  const inVersion = async (version) => {
    const { tests } = await readGo(t, table, { 'go.mod': `module ${MODULE}\ngo ${version}\n` });
    return tests.map((test) => test.skip?.reason.replace(/^\S+ /, '') ?? test.steps(SAMPLE_CONTEXT)[0].config);
  };
  t.strictSame(await inVersion('1.22'), ['aTestAccTable/a', 'bTestAccTable/b']);
  t.strictSame(await inVersion('1.21'), [
    'a variable of this parallel subtest changes before Go runs it',
    'bTestAccTable/b',
  ]);
});
