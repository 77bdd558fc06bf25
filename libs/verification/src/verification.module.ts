import { Module } from '@nestjs/common';
import { AdoptPolicyHandler } from './commands/adopt-policy.js';
import { ApplyRulingHandler } from './commands/apply-ruling.js';
import { CheckNowHandler } from './commands/check-now.js';
import { PerformCheckRunHandler } from './commands/perform-check-run.js';
import { RecordExpiriesHandler } from './commands/record-expiries.js';
import { RegisterListingHandler } from './commands/register-listing.js';
import { RequestCheckRunHandler } from './commands/request-check-run.js';
import { RunTimersHandler } from './commands/run-timers.js';

@Module({
  providers: [
    AdoptPolicyHandler,
    ApplyRulingHandler,
    CheckNowHandler,
    PerformCheckRunHandler,
    RecordExpiriesHandler,
    RegisterListingHandler,
    RequestCheckRunHandler,
    RunTimersHandler,
  ],
})
export class VerificationModule {}
