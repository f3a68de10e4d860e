//! Evacuation scenarios: the scenario file, routing, crowds, runs and ensembles.
