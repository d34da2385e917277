// The resources around a cluster that need only the standard methods, and what the server adds to each.
// From the APIs' definitions, and Config Connector's recordings.
import type { JsonObject } from '../../../text/json.ts';
import { lastSegment } from '../../../text/paths.ts';
import { type FieldTable, textAt } from '../fields.ts';
import { digitsOf, fingerprintOf, now, uuidOf } from '../ids.ts';

export interface Kind {
  /** A pattern for what stands before a resource's name in a path. */
  api: string;
  collection: string;
  /** The field of a create's query or body that holds the id. */
  idField: string;
  /** The field of a create's body that holds the resource, where the body is not the resource itself. */
  wrapper?: string;
  /** The methods that answer with a long-running operation. */
  operations?: ('create' | 'update' | 'delete')[];
  hasPolicy?: boolean;
  isKeptWhenDeleted?: boolean;
  defaults(resource: JsonObject, name: string): FieldTable;
}

const times = (): FieldTable => ({ createTime: now(), updateTime: now() });

function registryUriOf(repository: JsonObject, name: string): string {
  const [, project, , location] = name.split('/');
  return `${location}-${textAt(repository, 'format').toLowerCase()}.pkg.dev/${project}/${lastSegment(name)}`;
}

export const KINDS: Kind[] = [
  {
    api: '/v1',
    collection: 'projects/*/locations/*/repositories',
    idField: 'repositoryId',
    operations: ['create', 'delete'],
    hasPolicy: true,
    defaults: (repository, name) => ({
      ...times(),
      mode: 'STANDARD_REPOSITORY',
      registryUri: registryUriOf(repository, name),
      satisfiesPzi: true,
      'vulnerabilityScanningConfig.enablementState': 'SCANNING_DISABLED',
    }),
  },
  {
    api: '/dns/v1(?:beta2)?',
    collection: 'projects/*/managedZones',
    idField: 'name',
    hasPolicy: true,
    defaults: (_, name) => ({
      kind: 'dns#managedZone',
      id: digitsOf(name, 19),
      creationTime: now(),
      visibility: 'public',
      nameServers: [1, 2, 3, 4].map((number) => `ns-cloud-a${number}.googledomains.com.`),
      'cloudLoggingConfig.kind': 'dns#managedZoneCloudLoggingConfig',
    }),
  },
  {
    api: '/v1',
    collection: 'projects/*/roles',
    idField: 'roleId',
    wrapper: 'role',
    isKeptWhenDeleted: true,
    defaults: (_, name) => ({ etag: fingerprintOf(name) }),
  },
  {
    api: '/v1(?:beta1?)?',
    collection: 'projects/*/locations/*/memberships',
    idField: 'membershipId',
    operations: ['create', 'update', 'delete'],
    hasPolicy: true,
    defaults(membership, name) {
      const issuer = textAt(membership, 'authority.issuer') || undefined;
      return {
        ...times(),
        uniqueId: uuidOf(name),
        'state.code': 'READY',
        'authority.identityProvider': issuer,
        'authority.workloadIdentityPool': issuer && `${name.split('/')[1]}.svc.id.goog`,
      };
    },
  },
];
