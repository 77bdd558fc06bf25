// Detector rules and popular names.
export {};
