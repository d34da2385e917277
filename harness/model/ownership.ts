// What the project guard must know of a cloud: where a write lands, and how to find out whose that is.
import type { Exchange, HttpRequest, HttpResponse } from './exchange.ts';

/** A resource that a write changes, or makes a child of. */
export interface Target {
  /** Such as `projects/acme/topics/a` or `b/bucket/o/a`. */
  name: string;
  /** Its project, or its organization or folder. Where the name has none, its outermost resource, such as `b/bucket`. */
  owner: string;
  /** Set where the owner is such a resource: the URL that reads it, since the answer says whose it is. */
  ownerUrl?: string;
}

export interface OwnershipRules {
  /** Empty where the request names nothing. */
  targetsOf(request: HttpRequest): Target[];
  /** The names of what a successful write, or a poll of its operation, says that it made. Operations are among them. */
  namesMadeIn?(exchange: Exchange): string[];
  /** What the resource in the answer to an `ownerUrl` belongs to. */
  parentIn?(exchange: Exchange): Target | undefined;
  /** Where a project also goes by a number. */
  projectNumbers?: {
    urlFor(project: string): string | undefined;
    numberIn(response: HttpResponse): string | undefined;
  };
}
