// The two ways of sending a provider's requests to tfvcr.

export const ROUTE_NAMES = ['proxy', 'endpoints'] as const;
/**
 * - proxy: HTTPS_PROXY, with a throwaway CA named by SSL_CERT_FILE. It works for any provider.
 * - endpoints: the provider's own endpoint settings. Go ignores SSL_CERT_FILE on macOS and Windows.
 */
export type RouteName = (typeof ROUTE_NAMES)[number];
