// Which service account a request is about.
import { unescape as decode } from 'node:querystring';
import type { HttpRequest } from '../../model/exchange.ts';
import { pathOf } from './habit.ts';

/** The email address, where the request's path is that of one service account. */
export const accountIn = (request: HttpRequest): string | undefined =>
  /^\/v1\/projects\/[^/]+\/serviceAccounts\/([^/:]+)$/.exec(decode(pathOf(request)))?.[1];

export const createsAccount = (request: HttpRequest): boolean =>
  request.method === 'POST' && pathOf(request).endsWith('/serviceAccounts');
