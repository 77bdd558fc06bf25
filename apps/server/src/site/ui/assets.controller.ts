import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from '../../http/access.js';
import { type Asset, Assets } from './assets.js';

@Allow('public')
@Controller('assets')
export class AssetsController {
  constructor(private readonly assets: Assets) {}

  @Get('site.css')
  stylesheet(@Res() reply: FastifyReply, @Query('v') version: unknown): void {
    sendAsset(reply, this.assets.stylesheet, version);
  }

  @Get('icon.svg')
  icon(@Res() reply: FastifyReply, @Query('v') version: unknown): void {
    sendAsset(reply, this.assets.icon, version);
  }
}

function sendAsset(reply: FastifyReply, { type, body, version }: Asset, asked: unknown): void {
  const lifetime = asked === version ? 'max-age=31536000, immutable' : 'max-age=300';
  void reply.type(type).header('cache-control', `public, ${lifetime}`).send(body);
}
