// Attestations, advisories and licences.
export {};
