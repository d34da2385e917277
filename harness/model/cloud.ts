// What differs from one cloud to the next. clouds/ has one of these for each; no other folder names a cloud.
import type { Environment } from './environment.ts';
import type { Exchange, HttpRequest, HttpResponse } from './exchange.ts';
import type { OwnershipRules } from './ownership.ts';
import type { SweepRules } from './sweep.ts';
import type { TrafficRules } from './traffic.ts';

export interface Secret {
  value: string;
  /** The default keeps the value's form: PEM, JWT, email or base64. */
  replacement?: string;
  /** No secret, but it ties a cassette to an account. Messages still show it. */
  isId?: boolean;
  /** Set where a test may send it as a part of a resource, so that a change to it should be noticed. */
  label?: string;
}

/** A value that Terraform treats as sensitive. */
export interface MarkedValue {
  /** Of its attribute, variable or output. */
  name: string;
  value: string;
  /** It is sensitive only because it was made from a value that is. */
  isDerived: boolean;
}

/** What to keep out of cassettes, beside the tokens and keys that look the same everywhere. */
export interface SecretRules {
  /** The end of a dotted JSON path, or a whole one after a dot. `*` is any key. `replace` must give its own output back unchanged. */
  fields: readonly { path: string; replace?(value: string): string }[];
  patterns: readonly { pattern: RegExp; replacement?: string }[];
  /** The secrets in the user's variables, and in the files that those name. */
  inEnvironment(env: Environment): Secret[];
  /** The secrets that a message holds in an encoding, such as the claims of a token. A provider may show them plain. */
  encodedIn?(message: HttpRequest | HttpResponse): Secret[];
  /** Ids that are no secret but tie a cassette to an account. The pattern's first group is the id. */
  identifiers: readonly { pattern: RegExp; placeholder(index: number): string }[];
}

/** Where in a cloud a test runs. */
export interface Place {
  /** A Google project or an Azure subscription. */
  project: string;
  region: string;
  zone: string;
}

/** A variable that names a part of the user's account, such as the organization. */
export interface AccountVariable {
  name: string;
  /** What cassettes hold, and a replay is given. */
  placeholder: string;
  /** Its value in the embedded emulator. */
  emulated: string;
  /** How `allowedProjects` would name it, where a test can write to it. */
  ownerOf?(value: string): string;
  /** What follows it wherever it is used, where it is too plain a word to be replaced by itself. */
  followedBy?: string;
}

/** A Kubernetes cluster, as an answer of its cloud describes it. */
export interface KubernetesCluster {
  /** Of the cluster in the cloud's API, which says whose it is. */
  url: string;
  /** Its CA, as PEM in base64. */
  certificate: string;
  /** Where its own API is. */
  hosts: string[];
  /** Those of them for which that CA vouches. */
  vouchedHosts: string[];
}

export interface Cloud {
  name: string;
  /** The providers that talk to it. */
  providers: readonly string[];
  /** HCL that its provider needs where the config has no `provider` block. */
  providerBlock?: string;
  /** The variable that names the project, for messages. */
  projectVariable: string;
  /** The names of all variables that its providers read. */
  variables: RegExp;
  /** Where a replay runs. Cassettes hold this project in place of the real one. */
  placeholder: Place;
  /** The project in the embedded emulator. It is not the placeholder, so that every recording has one to replace. */
  emulatedProject: string;
  /** Undefined where the user's variables name no project. */
  placeOf(env: Environment): Place | undefined;
  /** The provider's variables: with the user's credentials where `env` is given, otherwise with made-up ones. */
  environment(place: Place, env?: Environment): Environment;
  accountVariables?: readonly AccountVariable[];
  /** What its providers' Go tests need beside the variables of `environment`, which takes the same arguments. */
  goTestVariables?(place: Place, env?: Environment): Environment;
  /** Variables that send the provider to `addressOf(host)`, a plain HTTP address, where it cannot trust the proxy's CA. */
  endpointOverrides?(addressOf: (host: string) => string, provider: string): Environment;
  /** False where the user has set up none, so that an upstream given by URL gets made-up ones. */
  hasCredentials?(env: Environment): boolean;
  ownsHost(host: string): boolean;
  traffic: TrafficRules;
  secrets: SecretRules;
  ownership: OwnershipRules;
  /** Token and identity traffic: answered by `answerTokenRequest` in replay, passed through in record, never stored. */
  isTokenRequest(request: HttpRequest): boolean;
  answerTokenRequest(request: HttpRequest): HttpResponse;
  /** More addresses of token traffic, which the user's credential files name. */
  tokenUrlsIn?(env: Environment): string[];
  /** What an unfinished poll waits for, such as `CREATE_CLUSTER tf-test-a`. */
  describeWait(exchange: Exchange): string | undefined;
  /** The URL that reads what this write makes, where that is a resource that a destroy must remove. */
  createdBy(request: HttpRequest): string | undefined;
  /** Whether the API itself says, to a read of that URL, that the resource is no more. A gateway's 404 does not. */
  isGone(response: HttpResponse, after: { isDeleteAccepted: boolean }): boolean;
  clusterIn?(exchange: Exchange): KubernetesCluster | undefined;
  /** Attributes that its provider cannot know in an import. */
  ignoredOnImport: readonly string[];
  /** Absent where `tfvcr sweep` cannot clean this cloud. */
  sweep?: SweepRules;
}
