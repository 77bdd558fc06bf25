import { categories } from '#directory';
import { type Listing, type Text, text } from '#verification/core';

/** The publisher's title, else the name without its namespace. The full name is always shown beside it. */
export function displayName({ name, title }: Listing): string {
  if (title?.trim()) return title;
  return name.includes(':') ? name : name.slice(name.indexOf('/') + 1);
}

export function categoryName(id: string): Text {
  return categories().find((category) => category.id === id)?.title ?? text(id);
}
