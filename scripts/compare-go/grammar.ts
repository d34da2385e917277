// The Go that snippets are composed of. `«name»` stands for any one of the alternatives of that name.
// Every composition must compile, so an operation that could overflow or divide by zero has a variable in it.

/** What every snippet can use. */
export const DECLARATIONS = `
type name string
func (n name) String() string { return "<" + string(n) + ">" }
type label string
type fault int
func (f fault) Error() string { return "fault" + strconv.Itoa(int(f)) }
func (f fault) String() string { return "never" }
type level uint8
const (
  low level = iota * 100
  middle
  high
)
const tenth, huge, letter, two = 0.1, 1 << 70, 'a', 2.0
type names []string
func (n names) String() string { return strings.Join(n, "+") }
type counter int
func (c *counter) String() string { return "pointer" }
func (c *counter) bump() { *c++ }
type inner struct { id int; ratio float64 }
func (i inner) tag() string { return "inner" + strconv.Itoa(i.id) }
func (i *inner) reset() { i.id = 0 }
type record struct { inner; text string; cells [2]int; list []string; held any }
func (r record) renamed(text string) record { r.text = text; r.cells[0]++; return r }
func (r *record) push(text string) { r.list = append(r.list, text) }
type tagger interface{ tag() string }
var steady, changedByInit, changedByHelper = "steady", "before", 1
var table = map[string]int{"a": 1}
func init() { changedByInit = "after"; setUp(table) }
func setUp(into map[string]int) { into["a"] = 2; changedByHelper++ }
func randString(length int) string { return strings.Repeat("r", length) }
func half(x float64) float64 { return x / 2 }
func whole() float64 { return 7 }
func narrow(x int8) int8 { return x * 3 }
func fill(text string, into ...string) int { if len(into) > 0 { into[0] = text }; return len(into) }
func pair(n int) (int, string) { return n + 1, "p" }
func doubled(n int) (result int) { defer func() { result *= 2 }(); return n + 1 }
func untouched(n int) int { defer func() { n++ }(); return n }
func rescued(list []string, at int) (text string) {
  defer func() { if recover() != nil { text += "rescued" } }()
  text = "start"
  if at >= len(list) { panic(at) }
  return list[at]
}
func same[T any](value T) T { return value }
func marshal(value any) string { data, _ := json.Marshal(value); return string(data) }
func format(layout string, args ...any) string { return fmt.Sprintf(layout, args...) }
`;

/** Each variable's declaration, and the expression that shows its value at the end. */
export const VARIABLES: Record<string, [declaration: string, shown: string]> = {
  vi: ['vi := «small»', 'vi'],
  vj: ['var vj int = «wide»', 'vj'],
  v8: ['var v8 int8 = 100', 'v8'],
  vb: ['vb := byte(200)', 'vb'],
  v32: ['var v32 int32 = 2147483647', 'v32'],
  vu: ['var vu uint64', 'vu'],
  vl: ['vl := middle', 'vl'],
  vf: ['var vf float64 = «fraction»', 'vf'],
  vs: ['vs := «text»', 'vs'],
  vn: ['var vn name = "n"', 'vn'],
  vc: ['var vc counter', 'vc, &vc'],
  va: ['var va any', 'va == nil'],
  xs: ['xs := «newList»', 'xs, xs == nil'],
  ys: ['ys := «newList»', 'ys'],
  zs: ['var zs []string', 'zs'],
  fs: ['var fs []float64', 'fs'],
  bs: ['bs := []byte("abé")', 'bs'],
  ar: ['ar := [3]int{1, 2}', 'ar'],
  br: ['var br [3]int', 'br'],
  ma: ['ma := map[string]any{"a": false, "b": 0, "c": "", "d": nil}', 'len(ma), ma["a"] == nil'],
  mi: ['mi := map[string]int{"a": 1}', 'len(mi), mi["a"], mi["b"]'],
  mj: ['var mj map[string]int', 'len(mj), mj["a"]'],
  mf: ['mf := map[label]float64{"a": 3}', 'mf["a"] / 2'],
  ra: ['ra := record{text: "r", list: []string{"l"}}', 'ra.id, ra.ratio, ra.text, ra.cells, ra.list'],
  rb: ['var rb record', 'rb.id, rb.text, rb.cells, rb.list'],
  rs: ['rs := []record{{text: "0"}, {text: "1"}}', 'rs[0].text, rs[1].text, rs[0].cells, len(rs)'],
  rp: ['rp := &record{}', 'rp.text, rp.id'],
  ip: ['ip := new(int)', '*ip'],
  fn: ['var fn []func() int', 'len(fn)'],
  sb: ['var sb strings.Builder', 'sb.String()'],
};

/** Splits alternatives that are written with ` ¦ ` or a line end between them. */
const anyOf = (text: string): string[] => text.trim().split(/\s*[¦\n]\s*/);

/** A snippet's statements come from one or two of these topics, so that they work on the same variables. */
export const TOPICS: Record<string, string[]> = {
  integers: anyOf(`
    vi = «int» ¦ vi «arithmetic»= «int» ¦ vj «arithmetic»= vj ¦ vi, vj = vj, vi ¦ v32++ ¦ v32 += 'a' ¦ vu-- ¦ vu >>= 3
    v8 «arithmetic»= «digit» ¦ vb «arithmetic»= «digit» ¦ v8 = -v8 ¦ vb = ^vb ¦ vb <<= 1 ¦ vl += 200 ¦ vl = high
    v8 = int8(vj) ¦ vb = byte(v8) ¦ vu = uint64(vj) ¦ vu = huge >> 7 ¦ vb = 1 << vb >> 1 ¦ v8 = narrow(100)
    show(«int») ¦ show(v8 < 0, vb+100 > vb) ¦ show(vi / two) ¦ { c := letter; c *= 1 << 26; show(c) }
    vc.bump() ¦ vi /= vj ¦ show(vi % «int», vi >> vi)`),
  floats: anyOf(`
    vf = «float» ¦ vf /= «digit» ¦ vf = «digit» ¦ vf++ ¦ fs = append(fs, «digit», «float») ¦ show(«float»)
    for i := range fs { fs[i] /= 2 } ¦ mf["a"] = 5 ¦ ra.ratio = 3; show(ra.ratio / 2) ¦ show(int(vf), vf > 1)
    show(format("%«flags»«floatVerb»", «float»)) ¦ show(tenth+0.2 == 0.3, vf+tenth)`),
  texts: anyOf(`
    vs = «string» ¦ vs += «string» ¦ show(«string») ¦ show(len(«string»)) ¦ show(«string» < «string»)
    show(vs[«index»]) ¦ show(vs[«index»:]) ¦ for i, c := range vs { show(i, c) } ¦ show(len([]rune(vs)))
    bs[0] = 'z'; show(string(bs)) ¦ bs = append(bs, vs...) ¦ sb.WriteString(«string») ¦ fmt.Fprint(&sb, «any», «any»)
    show(strings.Fields(«string»), strings.Split(«string», «text»)) ¦ show(strings.EqualFold(«string», «text»))
    { n, err := strconv.Atoi(«numeral»); show(n, err == nil) } ¦ show(path.Join(«path», «path»), path.Base(«path»))
    show(steady) ¦ show(«setUp») ¦ show(randString(3)) ¦ vn += "x"`),
  printing: anyOf(`
    show(format("%«flags»«verb»", «any»)) ¦ show(format("%«flags»«intVerb»", «integer»)) ¦ show(«any», «any»)
    show(format("%«flags»«textVerb»", «printable»)) ¦ show(format("%«flags»v", «any»)) ¦ show(marshal(«any»))
    show(fmt.Sprint(«any», «any», «any»)) ¦ show(format(«layout», «any», «any»))`),
  slices: anyOf(`
    «list» = «slice» ¦ «list» = append(«list», «word») ¦ «list» = append(«slice», «word», «word»)
    «list» = append(«slice», «list»...) ¦ xs = append(xs, «word»); ys = append(xs, «word»); zs = append(xs, «word»)
    if l := «slice»; len(l) > 0 { l[0] = «word» } ¦ xs[«index»] = «word» ¦ show(copy(«slice», «slice»))
    sort.Strings(«slice») ¦ show(fill(«word», «slice»...)) ¦ show(cap(«list»)) ¦ show(slices.Contains(«list», "a"))
    for i, v := range xs { if i+1 < len(xs) { xs[i+1] += v } } ¦ for _, v := range ys { ys = append(ys, v) }
    if len(xs) > 0 { p := &xs[0]; xs = append(xs, "g"); *p = "p" } ¦ show(rescued(«list», «index»))
    vi, xs[vi&1] = 1, "t"`),
  structs: anyOf(`
    br = ar ¦ ar[«digit»%3]++ ¦ br[0] = «digit» ¦ for i, v := range ar { ar[2] = 9; br[i] = v } ¦ ip = &ar[1] ¦ *ip += 5
    ip = &ra.id ¦ ip = &vi ¦ rb = ra ¦ ra = *rp ¦ *rp = ra ¦ rp = &ra ¦ rp = &rs[0] ¦ rs[1] = ra ¦ rs = append(rs, rb)
    «record».text += «word» ¦ «record».cells[1]++ ¦ «record».id = «digit» ¦ «record».push(«word») ¦ «record».reset()
    rb = «record».renamed(«word») ¦ for _, r := range rs { r.text = "copy"; r.cells[0]++ } ¦ show(«record».tag())
    { f := «record».tag; ra.id++; show(f()) } ¦ { var t tagger = ra; ra.id++; show(t.tag()) } ¦ ra, rb = rb, ra
    { var t tagger = &ra; ra.id++; show(t.tag()) } ¦ show(rp == &ra, ip == nil) ¦ { s := ar[:]; s[0] = 7 }`),
  interfaces: anyOf(`
    va = «any» ¦ va = ma[«key»] ¦ ma[«key»] = «any» ¦ show(ma[«key»] != nil) ¦ show(va == «comparable»)
    show(ma[«key»] == «comparable») ¦ { v, ok := va.(«type»); show(v, ok) } ¦ show(ma[«key»].(«type»))
    { var p *record; va = p } ¦ va = zs ¦ { x := ma["b"]; x = 2.0; show(x == 2) } ¦ ra.held = 0; show(ra.held == nil)
    mj = mi ¦ mj[«key»]++ ¦ mi[«key»] += «digit» ¦ delete(mi, «key») ¦ { v, ok := mj[«key»]; show(v, ok, mj == nil) }
    mj = maps.Clone(mi) ¦ maps.Copy(mi, mj) ¦ { sum := 0; for _, v := range mi { sum += v }; show(sum) }
    { m := map[any]int{1: 1, "a": 2}; m[«comparable»] = 3; show(len(m)) }`),
  functions: anyOf(`
    for i := 0; i < 3; i++ { fn = append(fn, func() int { return i }) } ¦ for _, f := range fn { show(f()) }
    for _, v := range []int{4, 5} { fn = append(fn, func() int { v++; return v }) }; show(fn[0](), fn[0]())
    for i := 0; i < 4; i++ { ip = &i; if i == 1 { *ip++ } } ¦ show(doubled(«int»), untouched(«int»))
    { f := func() int { return vi }; vi := 50; show(f(), vi) } ¦ { vi, s := pair(vi); show(vi, s) } ¦ vi, vs = pair(vi)
    func() { defer show(vi); defer func() { vi *= 2 }(); vi++ }() ¦ defer func() { show(recover() == nil) }()
    { next := func() int { vi++; return vi }; show(vi + next()) } ¦ { f := func() int { vi = 9; return 1 }; vi += f() }
    { f := func() int { mi["b"] = 1; return 1 }; show(len(mi) + f()) } ¦ if «bool» { panic(«word») }
    func() { defer func() { show(recover()) }(); panic(«digit») }() ¦ { var f func(); if «bool» { f() } }
    switch vi { case 1, 2: show("a"); case 3: break; default: show("d") }`),
  unsupported: anyOf(`
    { err := json.Unmarshal([]byte("{\\"a\\":5}"), &mi); keep(err) } ¦ { var once sync.Once; once.Do(func() { vi = 8 }) }
    { n, err := fmt.Sscan("12", &vi); keep(n, err) } ¦ sort.Slice(xs, func(a, b int) bool { return xs[a] > xs[b] })
    { done := make(chan bool); go func() { vi = 3; done <- true }(); <-done } ¦ { r := slices.Compact(xs); keep(r) }
    switch { case vi > -9: vi++; fallthrough; default: vi *= 2 } ¦ { err := sb.WriteByte('b'); keep(err) }
    { x := math.Sqrt(4); x = 7; show(x / 2) } ¦ show(same(vf) / 2) ¦ show(same[float64](7) / 2) ¦ show(float32(vf) / 3)
    { l := []func(*record) *record{func(r *record) *record { r.id++; return rp }}; i := 0; show(l[i](&ra).id) }
    { d := time.Duration(vi); show(d) } ¦ { var d time.Duration = 5; show(d) } ¦ clear(mi) ¦ vi = min(vi, 2)
    { l := [][]string{xs}[math.Ilogb(1)]; n := copy(l, ys); keep(n) } ¦ { e := math.IsNaN(0) && fill("f", xs...) > 0; keep(e) }`),
};

export const PARTS: Record<string, string[]> = {
  digit: anyOf('1 ¦ 2 ¦ 3 ¦ 5 ¦ 7 ¦ 9'),
  small: anyOf('0 ¦ 1 ¦ 2 ¦ -3 ¦ 7 ¦ 0x1F ¦ 017 ¦ 1_000'),
  wide: anyOf('9223372036854775807 ¦ -9223372036854775808 ¦ 1 << 40 ¦ 300 ¦ -129 ¦ 1e3 ¦ 0'),
  index: anyOf('0 ¦ 0 ¦ 1 ¦ 1 ¦ 2 ¦ vi&3'),
  arithmetic: ['+', '-', '*', '&', '|', '^', '&^'],
  int: anyOf(`
    vi ¦ vj ¦ (vi «arithmetic» «int») ¦ (vj / «digit») ¦ (vi % «digit») ¦ (vj << «digit») ¦ (vi + 7/2) ¦ int(v8)
    (vi + huge>>68) ¦ len(vs) ¦ (-vi)`),
  integer: anyOf('«int» ¦ «int» ¦ v8 ¦ vb ¦ vu - 1 ¦ vl ¦ fault(3) ¦ letter ¦ 233 ¦ []int{-1, 20}'),
  fraction: anyOf('7 ¦ 0.5 ¦ 2.5 ¦ 0.125 ¦ 1e-5 ¦ 1e6 ¦ 123456.789 ¦ 1e21 ¦ -1.005 ¦ 0 ¦ 0.1 ¦ 100000'),
  float: anyOf(`
    vf ¦ float64(«fraction») ¦ (vf + «float») ¦ (vf * «fraction») ¦ (vf / «digit») ¦ float64(«int») ¦ half(«digit»)
    (whole() / 2) ¦ (tenth * 3) ¦ (7 / two) ¦ (7 / 2 * 1.0) ¦ (float64(vi) / 2) ¦ math.Pow10(«digit») ¦ (-vf)`),
  word: anyOf('"a" ¦ "b" ¦ "c" ¦ "x" ¦ "y" ¦ "é" ¦ "\\uff5e" ¦ "😀"'),
  key: anyOf('"a" ¦ "b" ¦ "c" ¦ "d" ¦ "e"'),
  text: anyOf(`
    «word» ¦ "" ¦ "one two_x" ¦ " a\\tb\\n" ¦ "héß" ¦ "\\u0085x\\ufeff" ¦ "a\\u00a0b" ¦ "<\\"&\\\\>" ¦ "\\x00\\x7f\\a"
    "\\xc3\\xa9" ¦ "\\xff" ¦ "\\u2028" ¦ "aXbXa" ¦ \`r\\n\` ¦ "\\101"`),
  numeral: anyOf('"12" ¦ "-7" ¦ "007" ¦ "9223372036854775807" ¦ "9223372036854775808" ¦ "x"'),
  path: anyOf('"" ¦ "/" ¦ "a/" ¦ "a//b" ¦ "../c" ¦ "/a/.."'),
  setUp: anyOf('changedByInit ¦ changedByHelper ¦ table["a"]'),
  string: anyOf(`
    vs ¦ «text» ¦ «text» ¦ («string» + «string») ¦ strings.«textFunction»(«string») ¦ strings.«trim»(«string», «text»)
    strings.Replace(«string», «word», «text», «small») ¦ strconv.Quote(«string») ¦ strconv.Itoa(«int») ¦ string(vn)
    string(rune(«int»)) ¦ regexp.QuoteMeta(«string») ¦ strings.Join(xs, «word»)`),
  textFunction: anyOf('ToUpper ¦ ToLower ¦ Title ¦ TrimSpace'),
  trim: anyOf('Trim ¦ TrimLeft ¦ TrimRight ¦ TrimPrefix ¦ TrimSuffix'),
  bool: anyOf('(vi > «small») ¦ (vs == «word») ¦ (vi < 5 && «bool») ¦ (vi == 0 || «bool») ¦ !«bool» ¦ true'),
  newList: anyOf(`
    []string{"c", "a", "b"} ¦ []string{"b", "a"} ¦ make([]string, 2, 5) ¦ append([]string{}, "p", "q", "r")
    strings.Split("s,t,u", ",") ¦ append([]string{"m", "n"}, "o")`),
  list: anyOf('xs ¦ ys ¦ zs'),
  slice: anyOf('«list» ¦ «list» ¦ xs[1:] ¦ xs[:1] ¦ ys[:2] ¦ xs[:1:1] ¦ ys[1:2:2] ¦ «list»[:0] ¦ xs[:3]'),
  record: anyOf('ra ¦ rb ¦ rp ¦ rs[0]'),
  printable: anyOf('«string» ¦ «string» ¦ vn ¦ label("l") ¦ fault(2) ¦ names{"a", "b"} ¦ []name{"a"} ¦ xs ¦ bs ¦ &vc'),
  comparable: anyOf('0 ¦ 0.0 ¦ "" ¦ "n" ¦ false ¦ name("n") ¦ label("n") ¦ int8(0) ¦ 1 ¦ 1.0 ¦ letter ¦ 97'),
  any: anyOf(`
    «integer» ¦ «float» ¦ «printable» ¦ «comparable» ¦ «bool» ¦ zs ¦ ar ¦ vc ¦ []any{1, "a", vn} ¦ [][]int{{1}, {}}`),
  type: anyOf('string ¦ int ¦ bool ¦ float64 ¦ name ¦ int8 ¦ []string ¦ rune'),
  flags: ['', '', '', '', '5', '-5', '05', '+', '.2', '8.3', '+07.1', '.0', '#', ' ', '-08', '06.3'],
  verb: [...'vsdqxtfcUTe'],
  intVerb: [...'dxXobcv'],
  floatVerb: [...'ffegv'],
  textVerb: [...'ssqvx'],
  layout: anyOf(
    '"%v %v" ¦ "%v" ¦ "%v %v %v" ¦ "%[2]v %[1]v" ¦ "%[2]v %v" ¦ "%v%% %5[1]v" ¦ "%[1]5v" ¦ "%*v" ¦ "%v %v%"',
  ),
  pattern: anyOf(`
    «atom» ¦ «atom»«pattern» ¦ «atom»«pattern» ¦ «atom»«repeat»«pattern» ¦ («pattern»|«pattern») ¦ (?«mode»)«pattern»
    (?«mode»:«pattern») ¦ ^«pattern» ¦ «pattern»$`),
  atom: anyOf(String.raw`
    a ¦ b ¦ A ¦ é ¦ . ¦ . ¦ \s ¦ \S ¦ \w ¦ \d ¦ \b ¦ \n ¦ \z ¦ \A ¦ \pL ¦ \p{Greek} ¦ [^a] ¦ [[:alpha:]] ¦ []a] ¦ \Q.\E
    \x{e9} ¦ (?P<n>a) ¦ { ¦ \. ¦ «rejected»`),
  rejected: anyOf(String.raw`(?=a) ¦ (?!a) ¦ (?<=a) ¦ \1 ¦ ( ¦ [b-a] ¦ \Z ¦ a{1001} ¦ \u00e9 ¦ a** ¦ \e ¦ \C ¦ \/`),
  repeat: anyOf('* ¦ + ¦ ? ¦ *? ¦ {2} ¦ {,2}'),
  mode: [...'imsU'],
};

/** The texts that each pattern is tried on. */
export const SUBJECTS = ['', 'ab', 'Aab b', 'a\u00a0b', 'a\rb\n', 'b\na', 'éa1.', '😀', 'α\v]{', 'a{,2}/'];
