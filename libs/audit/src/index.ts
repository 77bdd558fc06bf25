export { AuditModule } from './audit.module.js';
export { ListingHistory, type PastListing } from './replay/listing-history.js';
export { sinceSchema, untilSchema } from './time.js';
