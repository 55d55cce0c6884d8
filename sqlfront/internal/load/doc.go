// Package load reads the file of LOAD DATA, and writes that of SELECT ... INTO
// OUTFILE, as MySQL does.
//
// [Rows] only takes lines apart, and leaves each field in a register as text. Package
// write converts and checks them as it does the values of any INSERT.
//
// Caveats: fixed-width rows, and character sets in which ASCII is not itself, are
// refused. Unlike MySQL, it passes over the byte-order mark of a file in UTF-8.
package load
