package sources

// Ledger is what the store knows of a run's files.
type Ledger interface{}
