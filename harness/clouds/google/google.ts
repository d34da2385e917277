// Google Cloud, through the google and google-beta providers.
import type { Cloud } from '../../model/cloud.ts';
import { clusterIn } from './clusters.ts';
import { answerTokenRequest, hasCredentials, isTokenRequest, secrets, tokenUrlsIn } from './credentials.ts';
import { endpointOverrides, environment, PLACEHOLDER, placeOf } from './environment.ts';
import { ACCOUNT_VARIABLES, goTestVariables } from './go-tests.ts';
import { ownership } from './owners.ts';
import { sweep } from './sweep.ts';
import { createdBy, describeWait, isGone, traffic } from './traffic.ts';

export const google: Cloud = {
  name: 'google',
  providers: ['google', 'google-beta'],
  projectVariable: 'GOOGLE_PROJECT',
  variables: /^(GOOGLE_|GCLOUD_|CLOUDSDK_|GCE_METADATA_|USER_PROJECT_OVERRIDE$)/,
  placeholder: PLACEHOLDER,
  emulatedProject: 'emulated-project',
  placeOf,
  environment,
  accountVariables: ACCOUNT_VARIABLES,
  goTestVariables,
  endpointOverrides,
  hasCredentials,
  ownsHost: (host) => /(^|\.)googleapis\.com\.?$/.test(host),
  traffic,
  secrets,
  ownership,
  isTokenRequest,
  answerTokenRequest,
  tokenUrlsIn,
  describeWait,
  createdBy,
  isGone,
  clusterIn,
  ignoredOnImport: ['terraform_labels', 'deletion_policy'],
  sweep,
};
