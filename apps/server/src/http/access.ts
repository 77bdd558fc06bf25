import { type CustomDecorator, SetMetadata } from '@nestjs/common';

export type Audience = 'public' | 'support' | 'auditor' | 'compliance' | 'admin';

export const ACCESS = Symbol('access');

/** Who may use a route or a whole controller. A route that names nobody is refused to everyone. */
export function Allow(...audience: Audience[]): CustomDecorator<typeof ACCESS> {
  return SetMetadata(ACCESS, audience);
}
