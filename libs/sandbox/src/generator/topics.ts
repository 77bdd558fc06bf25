import type { Tool } from '../mcp/endpoint.js';

export interface Topic {
  /** Each is a server's id and its description. */
  products: [string, string][];
  tools: Tool[];
}

/** Products that say nothing of their topic, so that only their tool names can give them a category. */
export const VAGUE_PRODUCTS: [string, string][] = [
  ['concierge', 'Everything that we offer, for your assistant.'],
  ['companion', 'The official companion to your account with us.'],
];

export const TOPICS: Topic[] = [
  topic(
    {
      'trip-planner': 'Search flights and hotels, and keep a trip itinerary in one place.',
      'fare-watch': 'Track flight prices and book travel when fares drop.',
      'stay-finder': 'Compare hotel rooms and manage travel bookings.',
    },
    {
      search_flights: 'Finds flights between two airports on a date.',
      get_flight_status: 'Gives the gate and any delay of a flight.',
      search_hotels: 'Finds hotels with free rooms in a city.',
      book_hotel: 'Reserves a hotel room for the given nights.',
      list_airports: 'Lists the airports near a city.',
      get_itinerary: 'Gives the bookings of a trip, day by day.',
      delete_trip: 'Deletes a saved trip.',
    },
  ),
  topic(
    {
      'table-for-two': 'Find restaurants, read their menus and order food for delivery.',
      'pantry-chef': 'Recipes and meal plans from the ingredients you already have.',
      'lunch-run': 'Group food orders from nearby restaurants, with delivery tracking.',
    },
    {
      search_restaurants: 'Finds restaurants by cuisine and distance.',
      get_menu: 'Gives the dishes and prices of a restaurant.',
      search_recipes: 'Finds recipes that use the given ingredients.',
      create_meal_plan: 'Plans a week of meals within a budget.',
      order_food: 'Places a food order for delivery.',
      track_delivery: 'Tells where the courier is.',
      delete_recipe: 'Deletes a saved recipe.',
    },
  ),
  topic(
    {
      'home-scout': 'Real estate listings, valuations and mortgage estimates by neighbourhood.',
      'rent-radar': 'Find apartments for rent and schedule property viewings.',
      'landlord-desk': 'Manage rental properties, leases and tenants.',
    },
    {
      search_properties: 'Finds homes for sale in an area.',
      get_property_valuation: 'Estimates what a property is worth.',
      search_apartments: 'Finds apartments to rent.',
      get_mortgage_estimate: 'Works out the monthly payment of a mortgage.',
      schedule_viewing: 'Books a visit to a property.',
      list_leases: 'Lists leases and their end dates.',
      delete_property_alert: 'Stops the alerts for a saved search.',
    },
  ),
  topic(
    {
      'clinic-finder': 'Find doctors and clinics, and book medical appointments.',
      'dose-diary': 'Keep a health diary of medication, symptoms and sleep.',
      'trial-search': 'Search clinical trials and medical literature by condition.',
    },
    {
      search_doctors: 'Finds doctors by specialty and language.',
      get_medication: 'Gives the leaflet of a medication.',
      get_drug_interactions: 'Lists known interactions between two drugs.',
      record_symptom: 'Adds a symptom to the diary.',
      search_clinical_trials: 'Finds trials that are recruiting patients.',
      book_clinic_visit: 'Books an appointment at a clinic.',
      delete_symptom: 'Deletes an entry from the diary.',
    },
  ),
  topic(
    {
      'city-transit': 'Live public transport departures, routes and service alerts.',
      wayfinder: 'Geocoding, maps and turn-by-turn directions.',
      'fleet-routes': 'Plan driving routes around traffic, with parking on the map.',
    },
    {
      geocode_address: 'Turns an address into coordinates.',
      get_directions: 'Gives directions by car, bicycle or on foot.',
      list_transit_departures: 'Lists the next buses and trains from a stop.',
      get_traffic: 'Reports delays along a route.',
      search_parking: 'Finds parking near a place.',
      save_route: 'Keeps a route for later.',
      delete_route: 'Deletes a saved route.',
    },
  ),
  topic(
    {
      'market-pulse': 'Stock quotes, exchange rates and portfolio tracking.',
      'tidy-books': 'Invoices, expenses and accounting reports for small businesses.',
      'budget-buddy': 'Personal finance: bank transactions, budgets and savings goals.',
    },
    {
      get_stock_quote: 'Gives the latest price of a stock.',
      get_exchange_rate: 'Gives the rate between two currencies.',
      list_bank_transactions: 'Lists the transactions of an account.',
      create_invoice: 'Drafts an invoice for a customer.',
      get_portfolio: 'Gives holdings and their returns.',
      record_expense: 'Files an expense under a budget.',
      delete_invoice: 'Deletes a draft invoice.',
    },
  ),
  topic(
    {
      'price-compare': 'Compare product prices across online shops and find coupons.',
      storefront: 'Browse an e-commerce catalogue, fill a cart and check out.',
      'gift-guide': 'Shopping ideas and shared wishlists for any budget.',
    },
    {
      search_products: 'Finds products by keyword and price.',
      get_product_reviews: 'Gives what buyers say of a product.',
      add_to_cart: 'Puts a product in the cart.',
      get_cart: 'Gives the cart and its total.',
      list_coupons: 'Lists the coupons of a shop.',
      start_checkout: 'Gives a link at which to pay for the cart.',
      delete_wishlist: 'Deletes a wishlist.',
    },
  ),
  topic(
    {
      'podcast-shelf': 'Search podcasts and read episode transcripts.',
      'playlist-maker': 'Discover music and build playlists by mood.',
      'movie-night': 'Find movies and TV shows, and where to stream them.',
    },
    {
      search_podcasts: 'Finds podcasts on a subject.',
      get_episode_transcript: 'Gives the transcript of an episode.',
      search_songs: 'Finds songs by title, artist or mood.',
      create_playlist: 'Makes a playlist from the given songs.',
      search_movies: 'Finds movies by genre and year.',
      get_album: 'Gives the tracks of an album.',
      delete_playlist: 'Deletes a playlist.',
    },
  ),
  topic(
    {
      'sql-explorer': 'Inspect database schemas and run SQL queries.',
      'query-tuner': 'Explain slow database queries and suggest indexes.',
      'schema-keeper': 'Plan and review SQL database migrations.',
    },
    {
      list_tables: 'Lists the tables of a schema.',
      get_table_columns: 'Gives the columns and keys of a table.',
      execute_query: 'Runs one SQL statement.',
      get_query_plan: 'Explains how a query would run.',
      create_index: 'Adds an index to a table.',
      list_migrations: 'Lists migrations, applied or pending.',
      drop_table: 'Drops a table with all its rows.',
    },
  ),
  topic(
    {
      'review-helper': 'Code review, pull requests and issues for Git repositories.',
      'build-watch': 'Follow CI pipelines and read the logs of failed builds.',
      'release-notes': 'Write changelogs from Git commits and pull requests.',
    },
    {
      list_pull_requests: 'Lists the open pull requests.',
      get_diff: 'Gives the changes between two commits.',
      search_code: 'Finds code that matches a pattern.',
      create_issue: 'Opens an issue.',
      get_build_log: 'Gives the log of a build.',
      rerun_build: 'Starts a failed build again.',
      delete_branch: 'Deletes a merged branch.',
    },
  ),
];

function topic(products: Record<string, string>, tools: Record<string, string>): Topic {
  return {
    products: Object.entries(products),
    tools: Object.entries(tools).map(([name, description]) => ({
      name,
      description,
      annotations: annotationsOf(name),
    })),
  };
}

function annotationsOf(name: string): Record<string, boolean> {
  if (/^(search|get|list|track|geocode)_/.test(name)) return { readOnlyHint: true };
  return { destructiveHint: /^(delete|drop|execute)_/.test(name) };
}
