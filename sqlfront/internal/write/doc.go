// Package write is the one way by which rows change.
//
// Package bind turns INSERT, REPLACE, UPDATE, DELETE and LOAD DATA into a query that
// finds rows, and a [Statement] that says what to do with each. A [Writer] takes each
// row through these steps, in MySQL's order:
//
//  1. The given values are converted to their columns, from left to right.
//  2. Defaults, ON UPDATE clauses and generated columns fill in the rest.
//  3. BEFORE triggers run, and may change the row.
//  4. NOT NULL, the CHECK OPTION of views and CHECK constraints are enforced.
//  5. AUTO_INCREMENT gives a number.
//  6. Package rowstore takes the locks, enforces unique keys and keeps the indexes.
//     A duplicate fails the statement, or is skipped, replaced or updated.
//  7. Foreign keys are enforced and cascade.
//  8. AFTER triggers run.
//
// Steps 1, 2 and 4 belong to [Row], with which ALTER TABLE and CREATE TABLE ... SELECT
// make their rows too. A field that no step reads or assigns is never decoded.
//
// A Statement and a [Table] are immutable, and shared by all connections. Foreign keys and
// triggers are looked up when a statement runs, so a plan need not be dropped for them.
//
// Caveat: as in MySQL, a cascade fires no triggers.
package write
