// Another recorder's cassettes as the upstream.
import { CLOUDS, cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import { createEmulator } from '../emulator/emulator.ts';
import { openCassettes } from '../go-vcr/find.ts';
import { wordsIn } from '../go-vcr/parts.ts';
import { FilePlayer, NoAnswerError } from '../go-vcr/player.ts';
import {
  asOwnError,
  errorResponse,
  type HttpRequest,
  type HttpResponse,
  jsonResponse,
  OWN_ERROR_HEADER,
} from '../model/exchange.ts';
import { namesTestResource } from '../model/sweep.ts';
import type { TestId } from '../model/test-id.ts';
import { lastSegment } from '../text/paths.ts';
import { type GoCode, type Line, type Upstream, UpstreamError } from './upstream.ts';

/** For a shared resource of a kind that the emulator lacks. A helper that looks one up wants little but its name. */
function asFound({ url }: HttpRequest): HttpResponse {
  const { origin, pathname } = new URL(url);
  const name = pathname.startsWith('/compute/') ? lastSegment(pathname) : pathname.replace(/^\/v\d\w*\//, '');
  return jsonResponse(200, { name, selfLink: origin + pathname });
}

function answerFromFile(player: FilePlayer, request: HttpRequest, warnings: Set<string>): HttpResponse {
  try {
    return player.answer(request);
  } catch (error) {
    if (!(error instanceof NoAnswerError)) throw error;
    if (!trafficRulesOf(request).isRead(request)) throw new UpstreamError(error.message, false);
    // A provider that is newer than its cassette may make an optional read. Whether it needs the answer is its to say.
    const warning = `tfvcr: ${error.message}`;
    if (!warnings.has(warning)) console.error(warning);
    warnings.add(warning);
    return asOwnError(errorResponse(400, warning));
  }
}

export function openGoVcr(path: string): Upstream {
  const cassetteOf = openCassettes(path);

  function open(test: TestId, goCode?: GoCode): Line {
    const player = new FilePlayer(cassetteOf(test), trafficRulesOf, { isOwnTest: goCode !== undefined });
    const emulator = createEmulator();
    const emulatedIds = new Set<string>();
    const warnings = new Set<string>();

    /** The helpers for shared resources have a client of their own, past the provider's recorder. */
    function isPastRecorder(request: HttpRequest): boolean {
      if (!goCode?.requests.has(request) || cloudOfRequest(request) === undefined) return false;
      return goCode.isSettingUp || !(namesTestResource(request) || player.hasAnswerTo(request));
    }

    async function answerForHelper(request: HttpRequest): Promise<HttpResponse> {
      const response = await emulator(request);
      for (const word of wordsIn(response.body.toString())) if (/^\d{8,}$/.test(word)) emulatedIds.add(word);
      return response.headers[OWN_ERROR_HEADER] && request.method === 'GET' ? asFound(request) : response;
    }

    async function send(request: HttpRequest): Promise<HttpResponse> {
      const tokenCloud = CLOUDS.find((cloud) => cloud.isTokenRequest(request));
      if (tokenCloud) return tokenCloud.answerTokenRequest(request);
      return isPastRecorder(request) ? answerForHelper(request) : answerFromFile(player, request, warnings);
    }

    const holdsEmulatedId = (word: string): boolean => [...emulatedIds].some((id) => word.includes(id));
    const changesBeside: Line['changesBeside'] = (isChance) =>
      player.changesBeside((recorded, sent) => isChance(recorded, sent) || holdsEmulatedId(sent));
    return Object.assign(send, { changesBeside });
  }

  return { source: 'imported', open, close: async () => {} };
}
