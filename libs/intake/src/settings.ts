import { z } from 'zod';
import { countSetting, switchSetting } from '#kernel';

export const intakeSettingsSchema = z.object({
  SELLO_SYNC: switchSetting,
  SELLO_CONCURRENCY: countSetting(64, 1000),
});
