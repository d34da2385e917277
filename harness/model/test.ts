// A test as the runner and the reviewer see it, whether it was written as a suite or in Go.
import type { Json } from '../text/json.ts';

export const ACTIONS = ['create', 'update', 'replace', 'delete', 'no-op'] as const;
export type Action = (typeof ACTIONS)[number];

/** An attribute of a resource in the state, such as `node_config.0.machine_type`. `x.#` and `x.%` are sizes. */
export interface AttributeRef {
  address: string;
  attribute: string;
}

/** Values are compared as text. `null` means that the attribute is not set. */
export type ExpectedValue = string | number | boolean | RegExp | null;

/** The long form of `expect`. An output is the attribute `value` of the address `output.NAME`. */
export type StateCheck = AttributeRef &
  (
    | { equals: ExpectedValue }
    | { isSet: true }
    | { sameAs: AttributeRef }
    /** Some element has this value, or these attributes. `attribute` ends in `.*` and may hold more `*`. */
    | { contains: string | Record<string, ExpectedValue> }
  );

export interface ExpectedRequest {
  method?: string;
  /** A string is the whole path, without the query. */
  path?: string | RegExp;
  /** A subset of the JSON that was sent. A RegExp matches a string, and `undefined` demands that a key is absent. */
  body?: unknown;
}

/** Requests that the step answers itself, in every mode. They reach neither the upstream nor the cassette. */
export interface Intercept extends ExpectedRequest {
  /** How many of the requests that fit it answers. The default is 1. */
  times?: number;
  respond: {
    status: number;
    headers?: Record<string, string>;
    /** A string is sent as it is, and anything else as JSON. */
    body?: Json;
  };
}

export interface ConfigStep {
  /** HCL. A step has either this or `directory`. */
  config?: string;
  /** A module's folder, relative to the file of the test. */
  directory?: string;
  variables?: Record<string, Json>;
  /** Other versions or binaries for this step alone. */
  providers?: Record<string, string>;
  /** Values in the state after the step, by address and attribute. */
  expect?: Record<string, Record<string, ExpectedValue>>;
  checks?: StateCheck[];
  /** What the plan does to each address, checked before it is applied. */
  expectActions?: Record<string, Action>;
  /** Actions that the plan may take on no resource. */
  forbidActions?: Action[];
  /** Each must match a request of its own. An empty list demands that the step sends no write. */
  expectRequests?: ExpectedRequest[];
  intercept?: Intercept[];
  expectError?: RegExp;
  expectNonEmptyPlan?: boolean;
  planOnly?: boolean;
  /** Destroys what the config describes in place of applying it. */
  destroy?: boolean;
}

export interface ImportStep {
  /** The address of a resource that an earlier step made. */
  import: string;
  /** Attributes, or beginnings of attribute paths, that an import cannot know. */
  ignore?: string[];
  /** The default is the resource's `id` attribute. */
  id?: string;
  idPrefix?: string;
  /** False only demands that the import succeeds. */
  verify?: boolean;
  /** Other versions or binaries for this step alone. */
  providers?: Record<string, string>;
  intercept?: Intercept[];
  expectError?: RegExp;
}

export type Step = ConfigStep | ImportStep;

export const isImportStep = (step: Step): step is ImportStep => 'import' in step;

/** Whether the step only shows a plan that has changes, and so leaves the state as it was. */
export const plansChanges = ({ planOnly = false, expectNonEmptyPlan, expectActions = {} }: ConfigStep): boolean =>
  planOnly && (expectNonEmptyPlan || Object.values(expectActions).some((action) => action !== 'no-op'));

/** A replacement's two orders are told apart, and a plan may also read a data source late or forget a resource. */
export type PlannedAction =
  Exclude<Action, 'replace'> | 'delete-then-create' | 'create-then-delete' | 'read' | 'forget';

export type PlanCheck =
  | { address: string; action: PlannedAction | 'replace' }
  /** No resource gets one of these actions. */
  | { forbidden: Action[] }
  | { isEmpty: boolean };

/** The three plans of a step: the one that is applied, then one without a refresh, then one with. */
export type PlanMoment = 'beforeApply' | 'beforeRefresh' | 'afterRefresh';

/** What a Go test can ask of a step, and a suite cannot. */
export interface GoStepKeys {
  planChecks?: Partial<Record<PlanMoment, PlanCheck[]>>;
  /** The step refreshes the state in place of applying its config. */
  refreshOnly?: boolean;
  /** In an import: the attribute that tells which resource was imported. The default is `id`. */
  identifier?: string;
  /** In an import: the provider's own test command refreshes the state after every apply. */
  isRefreshed?: boolean;
}

/** A resource that a plan would destroy. */
export interface Loss {
  address: string;
  action: 'delete' | 'replace';
  /** The attributes that force the replacement, without indexes. */
  forcedBy: string[];
}

/** What tfvcr can ask of a step that it makes for a module, and a suite cannot. */
export interface ModuleStepKeys {
  /** A `.tftest.hcl` file, from `directory`. Terraform runs it, in place of the apply and its checks. */
  testFile?: string;
  /** Values of the lowest rank, for whichever module has such a variable. With them come the user's own `TF_VAR_` variables. */
  inputs?: Record<string, string>;
  /** Modules to call in the place of others, both by absolute folder. */
  substitutes?: Record<string, string>;
  /** Gets what the step's last plan would destroy. That plan then need not be empty. */
  onLosses?(losses: Loss[]): void;
}

export type LoadedStep = ConfigStep & ModuleStepKeys;

export const isInExamples = (path: string): boolean => path.split(/[/\\]/).includes('examples');

export const isExampleStep = ({ directory = '', inputs, testFile }: LoadedStep): boolean =>
  testFile === undefined && (inputs !== undefined || isInExamples(directory));

export type TestStep = Step & GoStepKeys & ModuleStepKeys;

export interface StepContext {
  /** `tf-test-<label>-<suffix>`: new for each recording, the same for one label within a test, the same in replay. */
  uniqueName(label: string): string;
  /** Lower-case letters and digits, starting with a letter, and as steady as `uniqueName`. */
  randomText(label: string, length: number): string;
  /** The project or subscription that the test runs in; a placeholder in replay. */
  project: string;
  region: string;
  zone: string;
}

export interface SourceNote {
  /** Absolute. */
  file: string;
  line: number;
  message: string;
}

/** What it takes to run a test with Go itself. */
export interface GoSource {
  /** What Go is to run: the test, or its whole function where the subtest's name in Go is not known. */
  name: string;
  /** Where an earlier test has Go run the same: that test's name. */
  runsWithin?: string;
  /** Where Go runs a whole function: all its tests, as the interpreter reads them. */
  together: readonly TestCase[];
  /** The folder of its `go.mod`. Without one, Go cannot build it. */
  moduleRoot: string | undefined;
  /** Its configs as far as they can be read, also where its steps cannot. */
  configs(): string[];
}

export interface TestCase {
  name: string;
  service: string;
  /** Empty for a test that is about no one provider, as a module's own. */
  provider: string;
  /** Absolute. */
  file: string;
  line?: number;
  /** Left out, it is inferred from the configs. */
  requires?: string[];
  /** `always`: t.Skip. `cassette`: SkipIfVcr, so only live mode runs it. `unreadable`: its steps are not known. */
  skip?: {
    when: 'always' | 'cassette' | 'unreadable';
    reason: string;
    /** With `unreadable`: it calls t.Skip too, or may. */
    skipsItself?: true;
    /** With `always`: whether Go skips it depends on something that the interpreter assumed, such as a variable. */
    isAssumed?: true;
  };
  /** Checks that cannot be carried out. A pass with any of them is `partial`. */
  omitted?: SourceNote[];
  /** What the project must have already, because the Go test would make it and tfvcr does not. */
  prerequisites?: SourceNote[];
  /** Why it fails whatever its steps do, as at a `t.Fatal` that is certain. Such a test is not run. */
  certainFailure?: SourceNote;
  go?: GoSource;
  /** In presubmit: the change adds or edits this Go test. */
  isEdited?: boolean;
  timeoutSeconds?: number;
  /** HCL for what must exist around the test, such as a network. It is made upstream and kept out of the cassette. */
  fixture?(context: StepContext): string;
  steps(context: StepContext): TestStep[];
  /** The test as a new process would read it, with whatever its file makes at random made anew. Undefined where it is gone. */
  readAgain?(): Promise<TestCase | undefined>;
}

export const isGoTest = ({ file }: Pick<TestCase, 'file'>): boolean => file.endsWith('.go');

/** How the names of test resources begin. tfvcr deletes nothing else of its own accord. */
export const TEST_NAME_PREFIX = 'tf-test-';

/** For reading a test's steps without running them. */
export const SAMPLE_CONTEXT: StepContext = {
  uniqueName: (label) => `${TEST_NAME_PREFIX}${label}-sample`,
  // Numbered labels get different texts, because a Go test may use them as the keys of a map.
  randomText: (label, length) => label.replace(/\D/g, '').padStart(length, 'x').slice(-length),
  project: 'tfvcr-project',
  region: 'us-central1',
  zone: 'us-central1-a',
};
