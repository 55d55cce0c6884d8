// Package value holds SQL's types and values, and MySQL's rules for them: how a
// number, a string and a time turn into one another, how two of them compare, and
// what a column stores.
//
// A [Value] is three words and is never boxed. It does not know its [Type], which
// says what the value cannot: the digits to print, a collation, a DATE from a
// DATETIME. Text is held as UTF-8 whatever its character set.
//
// Conversions are methods of a [Context], and never fail. As in MySQL, they take
// what they can read and leave a warning. Unless it says so, none takes a NULL.
package value
