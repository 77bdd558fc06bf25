import type { ComponentChildren, VNode } from 'preact';

interface NoticeProps {
  tone?: 'info' | 'good' | 'warn' | 'bad';
  title?: string;
  children?: ComponentChildren;
}

export function Notice({ tone = 'info', title, children }: NoticeProps): VNode {
  return (
    <div class={`notice tone-${tone}`}>
      {title && <strong class="notice-title">{title}</strong>}
      {children}
    </div>
  );
}
