// The contents of tfvcr.config.ts.
import type { Json } from '../text/json.ts';
import type { StepContext } from './test.ts';

export type ExampleVariables = Record<string, Json> | ((context: StepContext) => Record<string, Json>);

export interface Config {
  /** A version, or the path of a binary, for each provider. */
  providers?: Record<string, string>;
  /** A version, or the path of a terraform or tofu binary. */
  terraform?: string;
  /** For a registry or git source, the folder to use for it and for its `//submodules`. */
  modules?: Record<string, string>;
  /** The folders to run as tests, with their variables. A key may have `*` in it, a later one wins, and `false` leaves out. */
  examples?: Record<string, ExampleVariables | false>;
  /** HCL for what the examples expect to exist, such as a network. It is made before each, and is not recorded. */
  examplesFixture?(context: StepContext): string;
  /** Where record and live may write: Google project ids and Azure subscription ids. */
  allowedProjects?: string[];
  /** Variables that hold the credentials of a provider that tfvcr has no rules for. Only record and live pass them on. */
  credentials?: string[];
  /** More secrets to keep out of cassettes, logs and results. */
  scrub?: ScrubRule[];
  /** How to read the traffic of a provider that tfvcr has no rules for, and which differences to accept. */
  traffic?: TrafficRule[];
  /** Findings of the report that are false or accepted. */
  exemptions?: Exemption[];
}

/** In `resource` and `field`, `*` stands for any text. */
export interface Exemption {
  /** As the report names it, such as `google_container_cluster`, `data.TYPE` or `module .`. */
  resource: string;
  /** A block stands for all that is in it. Left out, the whole resource is meant. */
  field?: string;
  /** Rules such as `became-force-new`, and kinds such as `missing-tests`. Left out, every finding is exempt. */
  findings?: string[];
  /** The report shows it. */
  reason: string;
}

/** A JSON key or dotted path whose value is secret, a pattern that matches a secret, or a variable that holds one. */
export type ScrubRule = ({ field: string } | { pattern: RegExp } | { env: string }) & { replacement?: string };

/** One entry of `traffic` in the config. */
export interface TrafficRule {
  /** A host, in which `*` stands for any text. Left out, the rule is for every host. */
  host?: string;
  /** Requests that change nothing, whatever their method. */
  reads?: ReadPattern[];
  /** Lists that are sets. */
  unordered?: PartPattern[];
  ignore?: IgnoredPart[];
  /** More request headers that count. */
  headers?: string[];
}

/** A request fits if each key that is given does. A string is the whole path or operation. */
export interface ReadPattern {
  path?: string | RegExp;
  /** The `Action` of a form or a query, or the end of an `X-Amz-Target` or `SOAPAction` header. */
  operation?: string | RegExp;
  body?: RegExp;
}

/**
 * A part of a request, as a mismatch names it: `nodePool.config.spot`, `?requestId` or `header if-match`.
 * List indexes do not count, and `*` stands for any text.
 */
export type PartPattern = string;

/** A part and all that is under it; or a part only where it has this value, which then equals its absence. */
export type IgnoredPart = PartPattern | { path: PartPattern; value: string | number | boolean | null };
