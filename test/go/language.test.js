import t from 'tap';
import { SAMPLE_CONTEXT } from '../../dist/model/test.js';
import { goTest, readGo } from '../support/go.js';

const DECLARATIONS = `
const (
  first = iota + 1
  second
  prefix = "p-"
)
var sizes = map[string]int{"small": 1}
var setElsewhere string
type base struct{ zone string }
type pool struct {
  base
  name, kind string
  count int
}
func (p pool) describe() string { return fmt.Sprintf("%s/%s/%d", p.name, p.kind, p.count) }
func (p *pool) grow() { p.count++ }
func many(a, b, c, d, e, f, g, h, i, j, k, l string, n, m int) string { return a + l + strconv.Itoa(m) }
func split(s string) (head string, n int) { head, n = s[:1], len(s); return }
func all(sep string, parts ...string) string { return strings.Join(parts, sep) }
func forever(s string) string { return forever(s) }
`;

/** The body of a function that returns a string, and what Go returns for it. */
const EXACT = [
  [
    's := ""; switch 2 { case 1: s += "a"; case 2: s += "b"; fallthrough; default: s += "c"; case 3: s += "d" }; return s',
    'bc',
  ],
  ['return fmt.Sprintf("%s %d %t %q %v%%", "a", 3, true, "b\\"c", 1.5)', 'a 3 true "b\\"c" 1.5%'],
  ['return fmt.Sprintf("%[2]s %[1]d %s", 1, "x")', 'x 1 x'],
  [
    'return fmt.Sprintf("%03d|%-3s|%3s|%.2f|%f|%x|%+d", 7, "a", "b", 0.5, 2.0, 255, 1)',
    '007|a  |  b|0.50|2.000000|ff|+1',
  ],
  ['return fmt.Sprintf("%v %q %v", []int{1, 2}, []string{"a"}, 1500000.0)', '[1 2] ["a"] 1.5e+06'],
  ['return fmt.Sprint("a", 1, 2, "b")', 'a1 2b'],
  ['return acctest.Nprintf("%{a} %{n} %{ if x }", map[string]interface{}{"a": "$&", "n": 2})', '$& 2 %{ if x }'],
  ['return "\\u00e9\\xc3\\xa9\\t" + ´\\n\nfunc fake() {´', 'éé\t\\n\nfunc fake() {'],
  ['return prefix + strconv.Itoa(second*10/3+sizes["small"]+sizes["none"])', 'p-7'],
  ['if _, ok := sizes["big"]; ok { return "a" } else if len("é") == 2 && !ok { return "b" }; return "c"', 'b'],
  ['switch k := "y"; k { case "x", "y": return "hit"; default: return "miss" }', 'hit'],
  [
    's := ""; for i := 0; i < 9; i++ { if i == 1 { continue }; if i > 2 { break }; s += fmt.Sprint(i) }; return s',
    '02',
  ],
  [
    'var b bytes.Buffer; for i, v := range []string{"a", "b"} { fmt.Fprintf(&b, "%d%s", i, v) }; return b.String()',
    '0a1b',
  ],
  ['var b strings.Builder; for i := range 2 { b.WriteString(strconv.Itoa(i)) }; return b.String()', '01'],
  ['p := pool{name: "a"}; q := p; q.name = "b"; p.grow(); p.zone = "z"; return p.describe() + p.base.zone', 'a//1z'],
  ['var list []string; list = append(list, "a"); return all("-", append(list, "b")...) + all(",")', 'a-b'],
  ['head, n := split("xyz"); return fmt.Sprint(head, n)', 'x3'],
  ['return many("a", "", "", "", "", "", "", "", "", "", "", "l", 1, 2)', 'al2'],
  ['n := 1; add := func() { n++ }; add(); { n := 5; n++ }; return fmt.Sprint(n)', '2'],
  ['m := map[string]any{"a": "1"}; alias := m; alias["a"] = "2"; return m["a"].(string)', '2'],
  ['return strings.Replace("aaa", "a", "b", 2) + strings.ToUpper(strings.Trim("-x-", "-"))', 'bbaX'],
  ['j, _ := json.Marshal(map[string]any{"b": []string{"<"}, "a": 1}); return string(j)', '{"a":1,"b":["\\u003c"]}'],
  ['if os.Getenv("UNSET") != "" { return "set" }; return envvar.GetTestProjectFromEnv()', 'tfvcr-project'],
];

/** What must never be run, and the reason that is given. */
const REFUSED = [
  ['return "a" + time.Now().String()', /time\.Now is not supported/],
  ['return os.Getenv("SECRET")', /needs SECRET/],
  ['if time.Now().IsZero() { return "a" }; return "b"', /time\.Now/],
  ['os.WriteFile("x", nil, 0); return "a"', /os\.WriteFile/],
  ['m := map[string]string{}; _ = json.Unmarshal(nil, &m); return "a" + m["k"]', /json\.Unmarshal/],
  ['return "a" + setElsewhere', /gets its value outside the test/],
  ['return fmt.Sprintf("%s %s", "a")', /%s has no argument/],
  ['return fmt.Sprintf("%s", "a", "b")', /more arguments than verbs/],
  ['return fmt.Sprintf("%d", "a")', /%d is given a value/],
  ['return missing()', /missing is not declared/],
  ['go forever("a"); return "a"', /go statement is not supported/],
  ['return forever("a")', /calls over 60 deep/],
  ['for {}', /over 300000 operations/],
  ['s := "a"; for { s += s }', /too large/],
  ['s := []int{1}; for { s = append(s, s...) }', /too large/],
  ['return strings.Repeat("a", 1<<40)', /too large/],
  [`return ${'('.repeat(500)}"a"${')'.repeat(500)}`, /nested over 400/],
];

const readBodies = async (t, cases) => {
  const tests = cases.map(([body], index) => goTest(index, `{Config: func() string { ${body} }()}`));
  return (await readGo(t, DECLARATIONS + tests.join(''))).tests;
};

t.test('a config is what Go would make', async (t) => {
  const tests = await readBodies(t, EXACT);
  for (const [index, [body, expected]] of EXACT.entries()) {
    t.equal(tests[index].skip?.reason ?? tests[index].steps(SAMPLE_CONTEXT)[0].config, expected, body);
  }
});

t.test('a config that is not certain is never run', async (t) => {
  const tests = await readBodies(t, REFUSED);
  for (const [index, [body, reason]] of REFUSED.entries()) {
    t.match(tests[index].skip, { when: 'unreadable', reason }, body.slice(0, 80));
    t.match(tests[index].skip.reason, /^widget_test\.go:\d+: /);
    t.strictSame(tests[index].steps(SAMPLE_CONTEXT), []);
  }
});
