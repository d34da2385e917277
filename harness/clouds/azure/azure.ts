// Azure, through the azurerm provider.
import type { Cloud } from '../../model/cloud.ts';
import { isJsonObject, parseJson } from '../../text/json.ts';
import { environment, goTestVariables, hasCredentials, PLACEHOLDER, placeOf } from './environment.ts';
import { answerTokenRequest, isTokenRequest, secrets } from './secrets.ts';
import { sweep } from './sweep.ts';
import { createdBy, describeWait, ownersOf, ownsHost, traffic } from './traffic.ts';

/**
 * A cluster whose maintenance window is refused exists, but never reaches the state. Only the deletion of its group
 * removes it, and by default the provider declines to delete a group that is not empty.
 */
const PROVIDER_BLOCK = `provider "azurerm" {
  features {
    resource_group {
      prevent_deletion_if_contains_resources = false
    }
  }
}`;

export const azure: Cloud = {
  name: 'azure',
  providers: ['azurerm'],
  providerBlock: PROVIDER_BLOCK,
  projectVariable: 'ARM_SUBSCRIPTION_ID',
  variables: /^(ARM|AZURE)_/,
  placeholder: PLACEHOLDER,
  emulatedProject: 'e3a1a7ed-0000-4000-8000-5ab5c21b7104',
  placeOf,
  environment,
  goTestVariables,
  hasCredentials,
  ownsHost,
  traffic,
  secrets,
  ownership: { targetsOf: (request) => ownersOf(request).map((owner) => ({ name: owner, owner })) },
  isTokenRequest,
  answerTokenRequest,
  describeWait,
  createdBy,
  isGone: ({ status, body }) => status === 404 && isJsonObject(parseJson(body)),
  ignoredOnImport: [],
  sweep,
};
