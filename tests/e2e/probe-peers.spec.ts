import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe, expect, it } from '@jest/globals';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { probeEndpoint } from '../../libs/sources/src/mcp-probe/index.js';
import { openNetwork } from '../support/http-fixture.js';

const folder = mkdtempSync(join(tmpdir(), 'sello-peers-'));
const children: ChildProcess[] = [];

afterAll(() => {
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true });
});

/** These peers would listen on every interface, and one has a tool that prints its environment. */
function peer(name: string, ...parameters: string[]) {
  const script = resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`);
  return ['-r', resolve('tests/support/loopback.cjs'), script, ...parameters];
}

async function everything(mode: string) {
  const child = spawn(process.execPath, peer('server-everything', mode), {
    env: { PORT: '0' },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  children.push(child);
  const [{ port }] = await once(child, 'message');
  return `http://127.0.0.1:${port}`;
}

async function probe(url: string, transport?) {
  return (await probeEndpoint(openNetwork(), url, { transport })).data;
}

describe('the probe, against peers that we did not write', () => {
  it('lists the tools of server-everything over Streamable HTTP', async () => {
    const seen = await probe(`${await everything('streamableHttp')}/mcp`);
    expect(seen).toMatchObject({
      outcome: 'ok',
      serverName: 'mcp-servers/everything',
      serverVersion: '2.0.0',
      protocolVersion: '2025-06-18',
      notes: [],
    });
    expect(seen.tools).toHaveLength(13);
  });

  it('opens server-everything over legacy SSE, declared or not', async () => {
    const url = `${await everything('sse')}/sse`;
    expect(await probe(url, 'sse')).toMatchObject({ outcome: 'ok', tools: null });
    expect(await probe(url)).toEqual(await probe(url, 'sse'));
  });

  it.each([
    ['reject', '2026-07-28'],
    ['stateless', '2025-06-18'],
  ])('speaks to the official server with legacy: %s in %s', async (legacy, protocolVersion) => {
    function factory() {
      const mcp = new McpServer({ name: 'modern', version: '3.0.0' });
      mcp.registerTool('greet', { description: 'Says hello' }, () => ({ content: [] }));
      return mcp;
    }
    const server = createServer(toNodeHandler(createMcpHandler(factory, { legacy })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const seen = await probe(`http://127.0.0.1:${server.address().port}/mcp`);
    server.close().closeAllConnections();
    expect(seen).toMatchObject({
      outcome: 'ok',
      serverName: 'modern',
      protocolVersion,
      tools: [{ name: 'greet' }],
    });
  });

  it("passes the conformance suite's initialize scenario", async () => {
    const command = `${process.execPath} ${resolve('dist/apps/cli/src/main.js')} probe`;
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      peer('conformance', 'client', '--command', command, '--scenario', 'initialize'),
      { cwd: folder, env: { SELLO_OFFLINE: '1', SELLO_ALLOW_LOCAL: '1', SELLO_DATA_DIR: folder } },
    );
    expect(stdout + stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
});
