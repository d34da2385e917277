// What a review says of a change. `report --json` writes Findings as they are.
// Fields are dotted paths without indexes, sorted. A data source is named `data.TYPE`.
// A module is named `module FOLDER`, and its fields are `var.NAME`, `output.NAME` and addresses.

export interface RepositoryDiff {
  /** `owner/name` where the remote is known, otherwise the folder's name. */
  repository: string;
  files: number;
  insertions: number;
  deletions: number;
  /** The commit that the change starts from. */
  base: string;
  /** The commit that is checked out. */
  head: string;
  /** Whether the work tree differs from `head`. */
  uncommitted: boolean;
  /** The page that compares `base` with `head`. */
  url?: string;
}

export interface OfProvider {
  /** Where the checkouts of several providers were reviewed: the one that this is about. */
  provider?: string;
}

export interface SourceLine {
  /** In findings: from the folder of the repository, with forward slashes. */
  file: string;
  line: number;
}

export interface FailedBuild {
  provider: string;
  /** The head is the work tree. */
  side: 'base' | 'head';
  /** Go's own words. */
  output: string;
}

export interface ResourceFields extends OfProvider {
  resource: string;
  fields: string[];
  /** Where the change declares each field, as far as that is known. */
  lines?: Record<string, SourceLine>;
}

export interface MissingTests extends ResourceFields {
  /** How many tests configure the resource, and in how many steps. */
  testCount: number;
  stepCount: number;
  /** HCL that sets the fields, with `# value needed`. Empty for a module. */
  skeleton: string;
  /** Tests that could not be read and may set these fields. */
  unreadTests: string[];
}

export interface ManualOnlyCoverage extends ResourceFields {
  tests: string[];
}

export interface MissingDocs extends ResourceFields {
  /** Where the page is or should be, from the root of the repository. */
  path: string;
  pageExists: boolean;
  /** Those of `fields` that are documented in a place that the page refers the reader to. They do not block. */
  documentedByReference: string[];
  /** Of a module: those of `fields` that have no description, and those that have no row in its README. */
  undescribed?: string[];
  unlisted?: string[];
}

export const BREAKING_RULES = [
  'resource-removed',
  'data-source-removed',
  'list-resource-removed',
  'action-removed',
  'function-removed',
  'identity-removed',
  'schema-version-fell',
  'field-removed',
  'object-type-grew',
  'new-required-field',
  'optional-to-required',
  'became-computed-only',
  'no-longer-computed',
  'type-changed',
  'block-syntax-changed',
  'min-items-grew',
  'max-items-shrank',
  'became-sensitive',
  'became-write-only',
  'default-changed',
  'became-force-new',
  'diff-suppression-removed',
  'enum-value-removed',
  'conflict-added',
  'exactly-one-of-added',
  'update-became-replacement',
  'module-removed',
  'variable-removed',
  'variable-required',
  'output-removed',
  'version-floor-raised',
  'upgrade-deletes',
  'upgrade-replaces',
  'upgrade-refused',
] as const;
export type BreakingRule = (typeof BREAKING_RULES)[number];

/** The other findings that the config can exempt. */
export const EXEMPTIBLE_KINDS = ['missing-tests', 'missing-docs', 'missing-identity', 'beta-leaks'] as const;

export interface BreakingChange extends OfProvider {
  resource: string;
  /** Absent where the whole resource is meant. */
  field?: string;
  rule: BreakingRule;
  /** What changed, and what that breaks for users. */
  message: string;
  at?: SourceLine;
}

/** A resource or a field whose Go code changed, and whose default, `ForceNew` and the like could not be compared. */
export interface Unjudged extends OfProvider {
  /** Absent where it is not known to which resource the code belongs. */
  resource?: string;
  field?: string;
  reason: string;
  at?: SourceLine;
}

export interface NamedResource extends OfProvider {
  resource: string;
  at?: SourceLine;
}

/** A finding that `exemptions` in the config has taken out of its list. */
export interface Exempted extends OfProvider {
  resource: string;
  field?: string;
  /** The rule of a breaking change, or the kind of another finding. */
  finding: string;
  reason: string;
}

export interface BetaLeak extends ResourceFields {
  /** Those of `fields` that this change adds. */
  added: string[];
}

/** A test that presubmit cannot run. */
export interface ManualTest extends OfProvider {
  name: string;
  file: string;
  line?: number;
  reason: string;
  /** Absent where tfvcr cannot run it in any mode. */
  command?: string;
  /** The test is not new: presubmit could run it before this change. */
  ranBefore?: true;
}

export interface UnreadableConfig extends OfProvider {
  /** Absent where a whole file could not be read. */
  test?: string;
  file: string;
  line?: number;
  message: string;
}

export interface Share {
  total: number;
  covered: number;
}

/** Of one whole resource or module. The lists hold the fields that fall short. */
export interface Coverage extends OfProvider {
  resource: string;
  /** Over the leaf fields that a config can set. */
  tests: Share & { manualOnly: string[]; untested: string[]; unreadTests: string[] };
  /** Of a module: `tests` by the kind of field. Module calls count as resources. */
  parts?: { variables: Share; outputs: Share; resources: Share };
  /** Over all fields. Absent where there are no docs to read. */
  docs?: Share & { path: string; byReference: string[]; undocumented: string[] };
}

/** One config that was applied with the base's modules and planned with the change's. */
export interface UpgradeTest {
  /** The test or example that it is taken from. */
  config: string;
  /** The changed modules that it calls. */
  modules: string[];
  /** Absent where the plan was made. */
  whyNotJudged?: string;
}

export interface Findings {
  version: 1;
  diff: RepositoryDiff[];
  missingTests: MissingTests[];
  manualOnlyCoverage: ManualOnlyCoverage[];
  missingDocs: MissingDocs[];
  breakingChanges: BreakingChange[];
  betaLeaks: BetaLeak[];
  /** The names of the tests that presubmit cannot run, and that this change adds or makes so. */
  manualVerification: string[];
  /** Every test that `manualVerification` or `manualOnlyCoverage` names. */
  manualTests: ManualTest[];
  unreadable: UnreadableConfig[];
  coverage: Coverage[];
  /** The resources whose identity is new or changed, and that no test imports or checks by it. */
  missingIdentityTests?: NamedResource[];
  /** The new resources, where the change has several. */
  multipleResources?: NamedResource[];
  unjudged?: Unjudged[];
  exempted?: Exempted[];
  /** Where modules changed. They run against the emulator. */
  upgradeTests?: UpgradeTest[];
  /** Where tfvcr built the providers itself. */
  failedBuilds?: FailedBuild[];
  /** A sentence for each thing that this review could not look at. */
  notChecked: string[];
}

/** The findings of a review that found nothing. */
export const NO_FINDINGS: Findings = {
  version: 1,
  diff: [],
  missingTests: [],
  manualOnlyCoverage: [],
  missingDocs: [],
  breakingChanges: [],
  betaLeaks: [],
  manualVerification: [],
  manualTests: [],
  unreadable: [],
  coverage: [],
  notChecked: [],
};

export const resourceOfModule = (path: string): string => `module ${path}`;

export const isAboutModule = ({ resource }: { resource: string }): boolean => resource.startsWith('module ');

export const undocumentedFields = ({ fields, documentedByReference }: MissingDocs): string[] =>
  fields.filter((field) => !documentedByReference.includes(field));
