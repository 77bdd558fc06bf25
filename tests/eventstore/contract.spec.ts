import { eventStoreContract } from '../contract/eventstore.contract.js';
import { eventStoreUrl } from '../support/eventstore.js';

const url = eventStoreUrl();

eventStoreContract('The EventStoreDB log, on a real server', () => url);
