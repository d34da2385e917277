// A release host on loopback, whose programs are small scripts.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { zipSync } from 'fflate';
import { PLATFORM } from '../../dist/terraform/install/release.js';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

/** `files` holds, by path, the bytes to serve or a function that answers. */
export async function startReleaseServer(t) {
  const files = new Map();
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const file = files.get(request.url);
    if (typeof file === 'function') file(response);
    else response.writeHead(file ? 200 : 404, { 'content-length': Buffer.byteLength(file ?? '') }).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());

  function publish(product, version, contents) {
    const archive = zip(contents);
    const name = `${product}_${version}_${PLATFORM}.zip`;
    const paths = {
      zip: `/${product}/${version}/${name}`,
      sums: `/${product}/${version}/${product}_${version}_SHA256SUMS`,
    };
    files.set(paths.zip, archive);
    files.set(paths.sums, `${sha256('other')}  ${product}_${version}_plan9_arm.zip\r\n${sha256(archive)}  ${name}\r\n`);
    return { ...paths, archive };
  }
  return { server, url: `http://127.0.0.1:${server.address().port}`, files, requests, publish };
}
