// What Azure says of itself. azurerm asks for it to validate a config, and so does the client of its acceptance tests.
import { type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import type { Answer } from './arm.ts';

const NAMESPACES = ['Microsoft.ContainerService', 'Microsoft.Resources'];

export const listProviders: Answer = ({ subscription }) => {
  const value = NAMESPACES.map((namespace) => ({
    id: `/subscriptions/${subscription.id}/providers/${namespace}`,
    namespace,
    registrationState: 'Registered',
  }));
  return jsonResponse(200, { value });
};

/** The emulator takes any location. With no list of them, azurerm does too. */
export const listEndpoints = (): HttpResponse => jsonResponse(200, { cloudEndpoint: {} });
