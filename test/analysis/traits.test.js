// The breaking changes that only the Go source shows.
import t from 'tap';
import { block, commit, git, makeRepository, optional, output, required, reviewIn } from '../support/review.js';

const GO_MOD = 'module example.com/terraform-provider-acme\n\ngo 1.22\n';
const SDK = `import (
	"example.com/terraform-provider-acme/shared"
	"example.com/other/api"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)`;
const REGISTRY = `package main
import "example.com/terraform-provider-acme/pool"
var resources = map[string]*schema.Resource{"acme_pool": pool.Resource()}
`;

/** `fields` has the keys of each field's literal, by its name. */
const fieldsOf = (fields) =>
  Object.entries(fields)
    .map(([name, keys]) => `"${name}": {\nType: schema.TypeString,\n${keys ? `${keys},\n` : ''}},`)
    .join('\n');
const sdkFile = (fields, keys = '', rest = '') => `package pool
${SDK}
func Resource() *schema.Resource {
	return &schema.Resource{Create: create, ${keys}
		Schema: map[string]*schema.Schema{\n${fieldsOf(fields)}
		},
	}
}
${rest}`;

const FIELDS = { a: optional, b: optional, c: optional };
const lines = (found = []) => found.map(({ field, rule, reason }) => `${field} ${rule ?? reason}`);

async function compare(t, before, after, oldFields = FIELDS, newFields = oldFields) {
  const files = (source) => (typeof source === 'string' ? { 'pool/pool.go': source } : source);
  const folder = makeRepository(t, { 'go.mod': GO_MOD, 'main.go': REGISTRY, ...files(before) }, files(after));
  return reviewIn(folder, { acme_pool: oldFields }, { acme_pool: newFields });
}

const oneOf = (...paths) => `ExactlyOneOf: []string{${paths.map((path) => `"${path}"`)}}`;
const conflicts = (path) => `ConflictsWith: []string{"${path}"}`;
const enumOf = (values, anyCase = false) => `ValidateFunc: validation.StringInSlice([]string{${values}}, ${anyCase})`;

/** The fields before, the fields after, and what breaks. */
const SDK_CASES = [
  [{ a: 'Default: true' }, { a: 'Default: false' }, ['a default-changed']],
  [{ a: 'Default: "x"' }, {}, ['a default-changed']],
  [{ a: 'Default: api.Fast' }, {}, ['a default-changed']],
  [{}, { a: 'Default: 3' }, ['a default-changed']],
  [{}, { a: 'Default: false' }, []],
  [{ a: 'Default: "xy"' }, { a: 'Default: "x" + "y"' }, []],
  [{ a: 'Default: "x"' }, { a: 'DefaultFunc: schema.EnvDefaultFunc("A", "x")' }, []],
  [{}, { a: 'ForceNew: true', b: 'ForceNew: false' }, ['a became-force-new']],
  [{ a: 'ForceNew: true' }, {}, []],
  [
    { a: 'DiffSuppressFunc: one', b: 'DiffSuppressFunc: one' },
    { b: 'DiffSuppressFunc: other' },
    ['a diff-suppression-removed'],
  ],
  [
    { a: enumOf('"x", "y"'), b: enumOf('"x"') },
    { a: enumOf('"x", "z"'), b: enumOf('"y", "x"') },
    ['a enum-value-removed'],
  ],
  [
    { a: enumOf('"x"', true), b: enumOf('"x"') },
    { a: enumOf('"x"'), b: enumOf('"X"', true) },
    ['a enum-value-removed'],
  ],
  [
    { a: `Elem: &schema.Schema{${enumOf('"x", "y"')}}` },
    { a: `Elem: &schema.Schema{${enumOf('"x"')}}` },
    ['a enum-value-removed'],
  ],
  [{}, { a: conflicts('b') }, ['a conflict-added']],
  [{ b: conflicts('a') }, { a: conflicts('b'), b: conflicts('a') }, []],
  [{ a: oneOf('a', 'b') }, { a: conflicts('b') }, []],
  [{}, { a: oneOf('a', 'b') }, ['a exactly-one-of-added']],
  [{ a: oneOf('a', 'b') }, { a: oneOf('b', 'a') }, []],
  [{ a: oneOf('a', 'b') }, { a: oneOf('a', 'b', 'c') }, ['a exactly-one-of-added']],
  [{ a: oneOf('a', 'b', 'c') }, { a: oneOf('a', 'b') }, ['a exactly-one-of-added']],
  [{ a: `${conflicts('b')}, AtLeastOneOf: []string{"a", "b"}` }, { a: oneOf('a', 'b') }, []],
];

t.test('each rule, in an SDK resource', async (t) => {
  const file = (fields) => sdkFile({ a: '', b: '', c: '', ...fields });
  for (const [before, after, expected] of SDK_CASES) {
    const { breakingChanges, unjudged } = await compare(t, file(before), file(after));
    t.strictSame([lines(breakingChanges), unjudged], [expected, undefined], JSON.stringify([before, after]));
  }
});

t.test('what no config of the base can have set breaks nothing', async (t) => {
  const after = sdkFile({
    a: `Default: "x", ${oneOf('a', 'fresh')}`,
    b: 'ForceNew: true',
    c: conflicts('fresh'),
    fresh: `ForceNew: true, ${conflicts('c')}`,
  });
  const oldFields = { a: required, b: output, c: optional };
  const findings = await compare(t, sdkFile({ a: '', b: '', c: '' }), after, oldFields, { ...FIELDS, fresh: optional });
  t.strictSame(findings.breakingChanges, []);
});

t.test('a shared function is followed, a finding has its line, and an older state is no schema', async (t) => {
  const shared = (keys) => `package shared
${SDK}
var disk = map[string]*schema.Schema{
${fieldsOf({ type: keys })}
}
func Node(isFixed bool) *schema.Schema {
	node := &schema.Schema{Type: schema.TypeList, Elem: &schema.Resource{Schema: disk}}
	for _, field := range node.Elem.(*schema.Resource).Schema {
		if isFixed && field.Type == schema.TypeString { field.ForceNew = true }
	}
	return node
}`;
  const pool = (isFixed, older) => `package pool
${SDK}
func Resource() *schema.Resource {
	return &schema.Resource{
		CreateContext: create,
		StateUpgraders: []schema.StateUpgrader{{Type: resourceV0().CoreConfigSchema().ImpliedType()}},
		SchemaFunc: func() map[string]*schema.Schema { return map[string]*schema.Schema{"node": shared.Node(${isFixed})} },
	}
}
func resourceV0() *schema.Resource {
	return &schema.Resource{Schema: map[string]*schema.Schema{"node": {Default: "${older}"}}}
}`;
  const fields = { node: block({ type: optional }) };
  const base = { 'shared/node.go': shared('Default: "ssd"'), 'pool/pool.go': pool(false, 'a') };
  const found = async (change) => (await compare(t, base, change, fields)).breakingChanges;
  t.strictSame(await found({ 'shared/node.go': shared('Default: "hdd"').replaceAll('\n', '\r\n') }), [
    {
      resource: 'acme_pool',
      field: 'node.type',
      rule: 'default-changed',
      message: 'Its default was "ssd" and is now "hdd": configs that leave it out get another value.',
      at: { file: 'shared/node.go', line: 12 },
    },
  ]);
  t.strictSame(lines(await found({ 'pool/pool.go': pool(true, 'a') })), ['node.type became-force-new']);
  t.strictSame(await found({ 'pool/pool.go': pool(false, 'b') }), []);
});

t.test('a replacement that CustomizeDiff asks for', async (t) => {
  const helpers = `func shrink(diff *schema.ResourceDiff) error { return diff.ForceNew("b") }
func force(key string) schema.CustomizeDiffFunc { return func(d *schema.ResourceDiff) error { return d.ForceNew(key) } }`;
  const all = 'CustomizeDiff: customdiff.All(customdiff.ForceNewIfChange("a", f), shrink, force("c")),';
  const file = (a, keys) => sdkFile({ a, b: '', c: '' }, keys, helpers);
  const { breakingChanges } = await compare(t, file('ForceNew: true'), file('', all));
  t.strictSame(lines(breakingChanges), ['b became-force-new', 'c became-force-new']);
  t.match(breakingChanges[0].message, 'can now force');
});

const frameworkFile = (attributes, validators = '') => `package pool
import (
	"github.com/hashicorp/terraform-plugin-framework-validators/resourcevalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
)
type pool struct{ client *api.Client }
func (p *pool) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_pool"
}
func (p *pool) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Attributes: p.attributes(),
		Blocks: map[string]schema.Block{"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"x": schema.StringAttribute{${attributes.x ?? ''}}, "y": schema.StringAttribute{},
		}}}},
	}
}
func (p *pool) attributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{"a": schema.StringAttribute{${attributes.a ?? ''}}, "b": &schema.StringAttribute{}}
}
func (p *pool) ConfigValidators(context.Context) []resource.ConfigValidator { return []resource.ConfigValidator{${validators}} }
type own struct{}
func (own) PlanModifyString(_ context.Context, _ any, resp *planmodifier.StringResponse) { resp.RequiresReplace = true }
`;

t.test('each rule, in a plugin-framework resource', async (t) => {
  const fields = { a: optional, b: optional, rule: block({ x: optional, y: optional }) };
  const modifiers = (list) => `PlanModifiers: []planmodifier.String{${list}}`;
  const validators = (list) => `Validators: []validator.String{${list}}`;
  const byDefault = (value) => `Default: stringdefault.StaticString("${value}")`;
  const sibling = 'path.Expressions{path.MatchRelative().AtParent().AtName("y")}...';
  const cases = [
    [{ a: byDefault('x') }, [{ a: byDefault('y') }], ['a default-changed']],
    [{}, [{ x: modifiers('stringplanmodifier.RequiresReplace()') }], ['rule.x became-force-new']],
    [{}, [{ a: modifiers('own{}'), x: modifiers('stringplanmodifier.UseStateForUnknown()') }], ['a became-force-new']],
    [
      { a: validators('stringvalidator.OneOf("x", "y")') },
      [{ a: validators('stringvalidator.OneOf("x")') }],
      ['a enum-value-removed'],
    ],
    [{}, [{ x: validators(`stringvalidator.ConflictsWith(${sibling})`) }], ['rule.x conflict-added']],
    [
      {},
      [{}, 'resourcevalidator.ExactlyOneOf(path.MatchRoot("a"), path.MatchRoot("b"))'],
      ['a exactly-one-of-added', 'b exactly-one-of-added'],
    ],
  ];
  for (const [before, after, expected] of cases) {
    const base = { 'main.go': 'package main\n', 'pool/pool.go': frameworkFile(before) };
    const { breakingChanges, unjudged } = await compare(t, base, frameworkFile(...after), fields);
    t.strictSame([lines(breakingChanges), unjudged], [expected, undefined], JSON.stringify(after));
  }

  const inSdk = sdkFile({ a: 'Default: "x", DiffSuppressFunc: f', b: '' });
  const moved = (value) => ({ 'main.go': 'package main\n', 'pool/pool.go': frameworkFile({ a: byDefault(value) }) });
  const afterMove = async (value) =>
    (await compare(t, inSdk, moved(value), { a: optional, b: optional })).breakingChanges;
  t.strictSame([await afterMove('x'), lines(await afterMove('y'))], [[], ['a default-changed']], 'a move from the SDK');
});

t.test('a resource is found in each way that providers register one', async (t) => {
  const imports = 'package main\nimport "example.com/terraform-provider-acme/pool"\n';
  const registrations = [
    'func init() { registry.Schema{Name: "acme_pool", Schema: pool.Resource()}.Register() }',
    'var all = []*types.Entry{{Factory: pool.Resource, TypeName: "acme_pool"}}',
    'func add(all map[string]*schema.Resource) { all["acme_pool"] = pool.Resource() }',
    'func resourceAcmePool() *schema.Resource { return pool.Resource() }',
  ];
  for (const code of registrations) {
    const base = { 'main.go': imports + code, 'pool/pool.go': sdkFile({ a: '' }) };
    const { breakingChanges } = await compare(t, base, sdkFile({ a: 'ForceNew: true' }), { a: optional });
    t.strictSame(lines(breakingChanges), ['a became-force-new'], code);
  }
});

t.test('what cannot be worked out is said, and is no finding', async (t) => {
  const base = sdkFile({ a: 'Default: api.Fast', b: 'Default: api.Slow', c: '' });
  const unknown = await compare(
    t,
    base,
    base.replace('api.Fast', 'api.Quick').replace(/"c": \{[^}]*\}/, '"c": api.Field()'),
  );
  t.strictSame(unknown.breakingChanges, []);
  t.match(lines(unknown.unjudged), [/^a .*default-changed/, /^c its declaration/]);

  const handedOn = `${base.replace('return &', 'resource := &').replace(/\}\n$/, '\tapi.Tune(resource)\n\treturn resource\n}\n')}`;
  t.match((await compare(t, base, handedOn)).unjudged, [{ reason: /api.Tune/, at: { file: 'pool/pool.go' } }]);

  const foreign = base.replace(/return &schema[\s\S]*\n\t\}\n/, 'return api.Resource()\n');
  t.match((await compare(t, base, foreign)).unjudged, [{ resource: 'acme_pool', reason: /its definition/ }]);

  const folder = makeRepository(
    t,
    { 'go.mod': GO_MOD, 'main.go': REGISTRY, 'pool/pool.go': base },
    { 'new.go': 'package main\n' },
  );
  const schema = { acme_pool: FIELDS, acme_hidden: FIELDS };
  t.match((await reviewIn(folder, schema, schema)).notChecked.join(), /1 resource was not found.*: acme_hidden/);
  commit(folder);
  t.match(
    (await reviewIn(folder, schema, schema)).notChecked.join(),
    /new ForceNew.*were not checked/,
    'no Go changed',
  );
});

t.test('a release is compared as its tag has it, with the commits that only it has', async (t) => {
  const fixed = { 'pool/pool.go': sdkFile({ a: 'ForceNew: true' }) };
  const folder = makeRepository(t, { 'go.mod': GO_MOD, 'main.go': REGISTRY, 'pool/pool.go': sdkFile({ a: '' }) });
  git(folder, 'switch', '--quiet', '--create', 'release');
  commit(folder, fixed);
  git(folder, 'tag', 'v1');
  git(folder, 'switch', '--quiet', 'main');
  commit(folder, { ...fixed, 'more.go': 'package main\n' });
  const schema = { acme_pool: { a: optional } };
  const found = async (base) => lines((await reviewIn(folder, schema, schema, { base })).breakingChanges);
  t.strictSame([await found('v1'), await found('release')], [[], ['a became-force-new']]);
});

t.test('a changed value that cannot be worked out is never passed over', async (t) => {
  const helpers = `func same[T any](value T) T { return value }
func oneOf(values ...string) schema.SchemaValidateFunc {
	return func(v any, key string) ([]string, []error) { return validation.StringInSlice(values, false)(v, key) }
}`;
  const keys = [
    'Default: api.Prefix + "X"',
    'Default: fmt.Sprintf("%s-X", api.Prefix)',
    'Default: api.Size * len("X")',
    'Default: same("X")',
    'ForceNew: same("X" == "one")',
    'ValidateFunc: validation.Any(validation.StringIsEmpty, validation.StringInSlice([]string{"X"}, false))',
    'ValidateFunc: validation.StringInSlice(append(api.All(), "X"), false)',
    'ValidateFunc: oneOf("X")',
  ];
  for (const key of keys) {
    const file = (value, b) => sdkFile({ a: key.replace('X', value), b, c: '' }, '', helpers);
    const { breakingChanges, unjudged } = await compare(t, file('one', ''), file('three', ''));
    t.strictSame([breakingChanges, unjudged?.map(({ field }) => field)], [[], ['a']], key);
    t.notOk((await compare(t, file('one', ''), file('one', 'Sensitive: true'))).unjudged, 'only where it changed');
  }

  const withKeys = (a) => sdkFile({ a, b: '', c: '' }, '', helpers);
  const spaced = await compare(t, withKeys('Default: same("a b")'), withKeys('Default: same("ab")'));
  t.equal(spaced.unjudged?.length, 1, 'a space in a string is no layout');
  const forced = await compare(t, withKeys('Default: same("a")'), withKeys('Default: same("a"), ForceNew: true'));
  t.match(forced.breakingChanges, [{ rule: 'became-force-new' }]);
  t.notOk(forced.unjudged, 'a change to one trait casts no doubt on another');
});

t.test('a replacement whose field is not known is listed, and a comment is no replacement', async (t) => {
  const file = (body, keys = 'CustomizeDiff: shrink,') =>
    sdkFile({ a: '', b: '', c: '' }, keys, `func shrink(d *schema.ResourceDiff) error {\n${body}\nreturn nil\n}`);
  const loop = (keys) => `for _, key := range []string{${keys}} { d.ForceNew(key) }`;
  const cases = [
    [file(''), file('d.ForceNew(keyOfA)'), 1],
    [file(loop('"a"')), file(loop('"a", "b"')), 1],
    [file(''), file('', 'CustomizeDiff: customdiff.All(shrink, api.Force("a")),'), 1],
    [file(loop('"a"')), file(`// Why\n${loop('"a"')}`), undefined],
    [`${file(loop('"a"'))}\nvar _ = 1`, `${file(loop('"a"'))}\nvar _ = 2`, undefined],
    [file(''), file('// Never call d.ForceNew("a") here.'), undefined],
  ];
  for (const [before, after, count] of cases) {
    const { breakingChanges, unjudged } = await compare(t, before, after);
    t.strictSame([breakingChanges, unjudged?.length], [[], count], after.slice(-120));
  }

  const base = { 'main.go': 'package main\n', 'pool/pool.go': frameworkFile({}) };
  const inFramework = (after) => compare(t, base, after, { a: optional, rule: block({ x: optional }) });
  const foreign = await inFramework(frameworkFile({ a: 'PlanModifiers: []planmodifier.String{api.Fixed()}' }));
  t.match(lines(foreign.unjudged), [/^a .*became-force-new/]);
  const ofElements = frameworkFile({}).replace(
    'NestedBlockObject{',
    '$&PlanModifiers: []planmodifier.Object{objectplanmodifier.RequiresReplace()}, ',
  );
  t.strictSame(lines((await inFramework(ofElements)).breakingChanges), ['rule became-force-new']);
});

t.test('a trait that changes in code to which no definition leads is listed with its line', async (t) => {
  const base = sdkFile({ a: '', b: '', c: '' });
  const typed = (keys) => `package pool\n\nfunc (Typed) Arguments() any {\n\treturn &schema.Schema{\n${keys}\n\t}\n}\n`;
  const cases = [
    [{}, { 'pool/more.go': 'package pool\n\nfunc init() {\n\n\tall["a"].ForceNew = true\n}\n' }, 5],
    [{ 'pool/more.go': typed('') }, { 'pool/more.go': typed('ForceNew: true,') }, 5],
    [{ 'pool/more.go': typed('Default: 1,') }, { 'pool/more.go': typed('') }, 5],
    [{ 'pool/more.go': typed('Default: 1,') }, { 'pool/more.go': typed('Default:   1, // as before') }, undefined],
    [{}, { 'pool/more.go': typed('ForceNew: true,') }, undefined],
  ];
  for (const [before, after, line] of cases) {
    const { unjudged } = await compare(t, { 'pool/pool.go': base, ...before }, after);
    t.strictSame(unjudged?.[0].at, line && { file: 'pool/more.go', line }, JSON.stringify(after));
  }
});
