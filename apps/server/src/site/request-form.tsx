import type { VNode } from 'preact';
import { useT } from './ui/index.js';

export function RequestForm(): VNode {
  const t = useT();
  return (
    <form class="card request-form" id="request" method="post" action="/requests">
      <h2>{t('Missing a server?', '¿Falta algún servidor?')}</h2>
      <label for="target">
        {t('Ask for it to be listed, or checked again', 'Pide que lo incluyamos o lo revisemos de nuevo')}
      </label>
      <div class="joined">
        <input
          id="target"
          name="target"
          required
          maxLength={1000}
          autocapitalize="none"
          aria-describedby="target-hint"
        />
        <button class="secondary">{t('Ask', 'Pedir')}</button>
      </div>
      <p class="hint" id="target-hint">
        {t('A registry name or a package:', 'Un nombre del registro o un paquete:')}{' '}
        <code>io.github.acme/notes</code>, <code>npm:@acme/notes</code>, <code>pypi:acme-notes</code>
      </p>
    </form>
  );
}
