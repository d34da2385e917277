// Google's error answers.
import { asOwnError, type HttpResponse, jsonResponse } from '../../model/exchange.ts';

const NOT_MODELLED = 'UNIMPLEMENTED';

export class ApiError extends Error {
  readonly response: HttpResponse;

  constructor(code: number, status: string, reason: string, message: string) {
    super(message);
    const errors = [{ message, domain: 'global', reason }];
    const response = jsonResponse(code, { error: { code, message, errors, status } });
    this.response = status === NOT_MODELLED ? asOwnError(response) : response;
  }
}

const errorFactory = (code: number, status: string, reason: string) => (message: string) =>
  new ApiError(code, status, reason, message);

export const invalid = errorFactory(400, 'INVALID_ARGUMENT', 'badRequest');
/** The provider answers this error by waiting and trying again. */
export const busy = errorFactory(400, 'FAILED_PRECONDITION', 'failedPrecondition');
export const wrongState = errorFactory(400, 'FAILED_PRECONDITION', 'badRequest');
export const inUse = errorFactory(400, 'FAILED_PRECONDITION', 'resourceInUseByAnotherResource');
export const denied = errorFactory(403, 'PERMISSION_DENIED', 'forbidden');
export const notFound = errorFactory(404, 'NOT_FOUND', 'notFound');
export const alreadyExists = errorFactory(409, 'ALREADY_EXISTS', 'alreadyExists');
export const conflict = errorFactory(409, 'FAILED_PRECONDITION', 'conflict');
export const aborted = errorFactory(409, 'ABORTED', 'aborted');

/** The status is 400, because the provider may retry a 501 and takes a 404 to mean that the resource is gone. */
export const notModelled = (what: string): ApiError =>
  new ApiError(400, NOT_MODELLED, 'notImplemented', `The tfvcr emulator does not model ${what}.`);
