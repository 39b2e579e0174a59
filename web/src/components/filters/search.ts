/** Returns the items whose text holds every word of a search, in any letter case. */
export function matching<Item>(items: Item[], search: string, textOf: (item: Item) => string): Item[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) {
    return items;
  }
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
