import { Module } from '@nestjs/common';
import { ListingHistory } from './replay/listing-history.js';

@Module({ providers: [ListingHistory], exports: [ListingHistory] })
export class AuditModule {}
