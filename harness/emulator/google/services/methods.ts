// The services around GKE, other than Compute.
import { COLLECTION_METHODS } from './collections.ts';
import { ENABLED_SERVICE_METHODS } from './enabled-services.ts';
import { KEY_METHODS } from './keys.ts';
import { PROJECT_METHODS } from './projects.ts';
import { SECRET_METHODS } from './secrets.ts';
import { SERVICE_ACCOUNT_METHODS } from './service-accounts.ts';
import { SINK_METHODS } from './sinks.ts';
import { TAG_METHODS } from './tags.ts';

export const SERVICE_METHODS = [
  ...COLLECTION_METHODS,
  ...ENABLED_SERVICE_METHODS,
  ...KEY_METHODS,
  ...PROJECT_METHODS,
  ...SECRET_METHODS,
  ...SERVICE_ACCOUNT_METHODS,
  ...SINK_METHODS,
  ...TAG_METHODS,
];
