import fastify from 'fastify';
import { Database } from '#kernel/sqlite';
import { offer } from '../peer.js';

const api = {
  /** Serves Sello's own replies with nothing in the way: a fixed badge, and each listing's JSON from one row. */
  start({
    file,
    badge,
    listings,
  }: {
    file: string;
    badge: string;
    listings: [string, string][];
  }): Promise<string> {
    const db = new Database(file);
    db.useWriteAheadLog();
    db.exec('CREATE TABLE listings (name TEXT PRIMARY KEY, json TEXT)');
    db.transaction(() => listings.map((row) => db.run('INSERT INTO listings VALUES (?, ?)', ...row)));
    const app = fastify();
    app.get('/badge/*', (_request, reply) => void reply.type('image/svg+xml').send(badge));
    app.get<{ Params: { name: string } }>('/api/v1/servers/:name', (request, reply) => {
      const row = db.get<{ json: string }>('SELECT json FROM listings WHERE name = ?', request.params.name);
      void reply.type('application/json').send(row?.json);
    });
    return app.listen({ port: 0, host: '127.0.0.1' });
  },
};

export type BareFastifyApi = typeof api;
offer(api);
