import { Controller, Get, Header, Param } from '@nestjs/common';
import { z } from 'zod';
import { type EventSchema, eventSchemas } from '#audit';
import { NotFoundError } from '#kernel';
import { eventTypes } from '#runtime';
import { Allow } from '../http/access.js';
import { Documented } from '../http/route-config.js';

const catalogueSchema = z.object({
  items: z.array(
    z.object({
      type: z.string(),
      version: z.int(),
      description: z.string(),
      schema: z.record(z.string(), z.unknown()),
    }),
  ),
  nextCursor: z.null(),
});

@Controller('api/v1/event-schemas')
@Allow('public')
export class SchemasController {
  private schemas: EventSchema[] | undefined;

  @Get()
  @Documented({ summary: 'Every event type, with the JSON Schema of its data', response: catalogueSchema })
  catalogue(): z.infer<typeof catalogueSchema> {
    return { items: (this.schemas ??= eventSchemas(eventTypes)), nextCursor: null };
  }

  @Get(':type')
  @Header('content-type', 'application/schema+json')
  @Documented({ summary: 'The JSON Schema of one event type’s data', contentType: 'application/schema+json' })
  schema(@Param('type') type: string): string {
    const found = this.catalogue().items.find((each) => each.type === type);
    if (!found) throw new NotFoundError('No event type has this name');
    return JSON.stringify(found.schema);
  }
}
