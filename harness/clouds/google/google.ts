// Google Cloud, through the google and google-beta providers.
import type { Cloud } from '../../model/cloud.ts';
import { parseJson, stringAt } from '../../text/json.ts';
import { answerTokenRequest, hasCredentials, isTokenRequest, secrets } from './credentials.ts';
import { endpointOverrides, environment, PLACEHOLDER, placeOf } from './environment.ts';
import { aliasIn, ownersOf } from './owners.ts';
import { sweep } from './sweep.ts';
import { createdBy, describeWait, traffic } from './traffic.ts';

export const google: Cloud = {
  name: 'google',
  providers: ['google', 'google-beta'],
  projectVariable: 'GOOGLE_PROJECT',
  variables: /^(GOOGLE_|GCLOUD_|CLOUDSDK_|GCE_METADATA_|USER_PROJECT_OVERRIDE$)/,
  placeholder: PLACEHOLDER,
  placeOf,
  environment,
  endpointOverrides,
  hasCredentials,
  ownsHost: (host) => /(^|\.)googleapis\.com\.?$/.test(host),
  traffic,
  secrets,
  ownersOf,
  aliasIn,
  isTokenRequest,
  answerTokenRequest,
  describeWait,
  createdBy,
  isGone({ status, body }) {
    // Projects, roles and identity pools stay readable for weeks after their deletion.
    const isSoftDeleted = /"(state|lifecycleState)":\s*"DELETE(D|_REQUESTED)"|"deleted":\s*true/.test(body.toString());
    if (status === 404) return true;
    return status === 200 && isSoftDeleted && stringAt(parseJson(body), 'name') !== undefined;
  },
  ignoredOnImport: ['terraform_labels', 'deletion_policy'],
  sweep,
};
