// Package behaviour is the suite that both modes must pass. Each test runs Baton
// in its own process, once on SQLite and once on MariaDB and Redis, with a clock
// that the test can put forward.
package behaviour
