// Package variables holds the system variables of one instance and of its
// connections.
//
// The SQL library keeps one registry for the whole process. It has the names,
// types and defaults, so this package adds layersql's own variables to it,
// once. No value is ever stored there: global values live in a [Globals], and a
// connection's in a [Values], which also keeps the ones that every statement
// needs in decoded form.
package variables
