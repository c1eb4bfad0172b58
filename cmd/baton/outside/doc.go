// Package outside holds the tests of the SQL source and of the SQL and e-mail steps, on real servers.
package outside
