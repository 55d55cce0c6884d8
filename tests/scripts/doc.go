// Package scripts holds layersql's contract as regression scripts, a folder for
// each subject. Those in mysql, queries, isolation and schema give the same answers on MySQL 9.6.
//
// `layersql script tests/scripts` runs them too.
package scripts
