/** One page of any list in the API. */
export interface List<Item> {
  items: Item[];
  nextCursor: string | null;
}
