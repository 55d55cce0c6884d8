// Package ddl runs the statements that create, change and drop databases, tables,
// views and stored programs.
//
// Every form of CREATE TABLE and ALTER TABLE goes the same way:
//
//  1. The statement edits a draft of the definition.
//  2. The draft's new columns get their types, and its new expressions are bound and spelled.
//  3. The draft's keys are resolved, and the whole is checked by MySQL's rules.
//  4. The draft is compared with the old definition, which decides whether rows
//     stay as they are, gain indexes, or are rewritten, at most once.
//
// All of it is staged in the connection's transaction. The caller's commit makes
// it one record of the log, and a failure at any step leaves nothing behind.
package ddl
