import { describe, expect, it } from '@jest/globals';
import { categories, categoryFromName, topicFromTools } from './index.js';
import { vocabulary } from './vocabulary.js';

const repeat = (count, name) => Array.from({ length: count }, (_, index) => `${name}_${index}`);
const topicOf = (names, count = names.length) => topicFromTools({ count, names });
const categoryOf = (name, description = '', title = null) => categoryFromName({ name, title, description });

describe('the tool-name rule', () => {
  it('needs three tool names', () => {
    expect(topicOf(repeat(2, 'flight'))).toBeNull();
    expect(topicOf(repeat(3, 'flight'))).toBe('travel');
  });

  it('counts a name once, however many of its words or copies there are', () => {
    expect(topicOf(['flight_hotel_trip', 'hotel', 'hotel'])).toBeNull();
  });

  it('needs twice as many as any other topic', () => {
    expect(topicOf([...repeat(3, 'flight'), ...repeat(2, 'invoice')])).toBeNull();
    expect(topicOf([...repeat(4, 'flight'), ...repeat(2, 'invoice')])).toBe('travel');
    expect(topicOf([...repeat(4, 'flight'), ...repeat(2, 'invoice'), ...repeat(2, 'video')])).toBe('travel');
    expect(topicOf([...repeat(3, 'flight'), ...repeat(3, 'invoice')])).toBeNull();
  });

  it('needs a quarter of all the tools, the generic and the unlisted ones included', () => {
    expect(topicOf([...repeat(3, 'flight'), ...repeat(9, 'search')])).toBe('travel');
    expect(topicOf([...repeat(3, 'flight'), ...repeat(10, 'search')])).toBeNull();
    expect(topicOf(repeat(3, 'flight'), 13)).toBeNull();
  });

  it('gives nothing for generic words, developer words, parts of words or other senses', () => {
    for (const name of ['search', 'get_list', 'sql', 'triple', 'mapping', 'health_check', 'git_checkout'])
      expect(topicOf(repeat(3, name))).toBeNull();
  });

  it.each([
    ['travel', ['searchFlights', 'book-hotel', 'trips.list']],
    ['food-delivery', ['find_restaurants', 'get_menu', 'track_delivery']],
    ['real-estate', ['search_properties', 'GetMortgageRate', 'list_apartments']],
    ['health', ['get_patient', 'LIST_MEDICATIONS', 'check_symptoms']],
    ['maps-transport', ['geocode', 'get_directions', 'plan_route']],
    ['finance', ['get_stock_price', 'list_invoices', 'get_balance']],
    ['shopping', ['add_to_cart', 'search_products', 'checkout']],
    ['media', ['play_song', 'search_movies', 'getYouTubeCaptions']],
  ])('finds %s in any casing and number', (topic, names) => expect(topicOf(names)).toBe(topic));
});

describe('name and summary', () => {
  it('covers topics and developer categories', () => {
    expect(categoryOf('com.example/x', 'Book flights and hotels')).toBe('travel');
    expect(categoryOf('npm:@acme/postgres-mcp')).toBe('databases');
    expect(categoryOf('com.example/x', '', 'Búsqueda de música')).toBe('media');
  });

  it('weighs the name above the summary, and gives a tie to the first mention', () => {
    expect(categoryOf('com.example/weather', 'Stored in SQLite')).toBe('weather');
    expect(categoryOf('com.example/x', 'Weather, stored in SQLite')).toBe('weather');
  });

  it('needs several ambiguous words', () => {
    expect(categoryOf('com.example/x', 'Rent or lease any property')).toBeNull();
    expect(categoryOf('com.example/x', 'Rent or lease any house or property')).toBe('real-estate');
  });

  it('reads the first 160 characters of a description, and cuts no word', () => {
    expect(categoryOf('com.example/x', `${'x'.repeat(158)} hotel`)).toBe('travel');
    expect(categoryOf('com.example/x', `${'x'.repeat(160)} hotel`)).toBeNull();
    expect(categoryOf('com.example/x', `${'x'.repeat(155)} triple x`)).toBeNull();
  });

  it('reads nothing into the namespace or a link', () => {
    expect(categoryOf('io.github.acme/x', 'See https://github.com/acme/x')).toBeNull();
    expect(categoryOf('repo:github.com/acme/x')).toBeNull();
  });
});

describe('the vocabulary', () => {
  it('gives each term one meaning', () => {
    const { categories: all, genericWords, ignoredPhrases } = vocabulary().rules;
    const terms = [
      ...genericWords,
      ...ignoredPhrases,
      ...all.flatMap(({ words, weakWords }) => [...words, ...weakWords]),
    ];
    expect(terms.filter((term, index) => terms.indexOf(term) !== index)).toEqual([]);
    expect(new Set(categories().map(({ id }) => id)).size).toBe(all.length);
  });
});
