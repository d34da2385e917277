// What a provider's source says of a field and its schema does not: the field's traits.
import type { SourceLine } from './findings.ts';

export interface Trait<T> {
  value: T;
  /** False where the value could not be worked out. It then holds the Go code that gives it. */
  isExact: boolean;
  /** For a trait that is not exact, the Go that sets it. An edit here is a change. */
  code?: string;
  at: SourceLine;
}

/** Other fields are named by their dotted paths from the resource, without indexes. */
export interface Traits {
  /** As HCL would spell it, such as `"PREVENT"` or `true`. */
  default?: Trait<string>;
  /** `sometimes` where Go code decides whether a change replaces the resource. */
  forceNew?: Trait<'always' | 'sometimes'>;
  diffSuppression?: Trait<true>;
  /** The values of an enum, as HCL would spell them. */
  allowedValues?: Trait<string[]>;
  /** The enum takes its values in any letter case. */
  ignoresCase?: Trait<true>;
  conflictsWith?: Trait<string[]>;
  /** These two have the field itself among their paths. */
  exactlyOneOf?: Trait<string[]>;
  atLeastOneOf?: Trait<string[]>;
}

export interface FieldSource extends Traits {
  at: SourceLine;
}

/** Go whose effect is not known. All that can be told is whether it changed. */
export interface UnreadCode {
  code: string;
  at: SourceLine;
}

export interface ResourceSource {
  /** As in a `Schema`, such as `data.TYPE`. */
  resource: string;
  library: 'sdk' | 'framework';
  at: SourceLine;
  /** By path. A field whose declaration could not be worked out is absent. */
  fields: Map<string, FieldSource>;
  /** What may force a replacement, for a field that is not known. */
  unreadForcings: UnreadCode[];
  /** The first piece of code that was passed over or guessed. The fields may then differ from Go's. */
  doubt?: { message: string; at: SourceLine };
}
