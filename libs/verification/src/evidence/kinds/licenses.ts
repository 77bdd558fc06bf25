import { z } from 'zod';
import { evidenceKind } from '../evidence.js';

export const OSI_LICENSES_SUBJECT = 'spdx';

/** The SPDX ids that OSI has approved, sorted. Subject: `OSI_LICENSES_SUBJECT`. */
export const OSI_LICENSES = evidenceKind('osi-licenses', z.object({ approved: z.array(z.string()) }));
