package syntax

import "strings"

// missing lists MySQL's statements that layersql lacks, by their first words.
// An empty feature is named by those words.
var missing = []struct{ words, feature string }{
	{"CREATE TABLESPACE", "tablespaces"},
	{"ALTER TABLESPACE", "tablespaces"},
	{"DROP TABLESPACE", "tablespaces"},
	{"CREATE UNDO TABLESPACE", "tablespaces"},
	{"CREATE RESOURCE GROUP", "resource groups"},
	{"SET RESOURCE GROUP", "resource groups"},
	{"INSTALL", "plugins and components"},
	{"UNINSTALL", "plugins and components"},
	{words: "ALTER INSTANCE"},
	{words: "CACHE INDEX"},
	{words: "CLONE"},
	{words: "CREATE LOGFILE GROUP"},
	{words: "CREATE SERVER"},
	{words: "HANDLER"},
	{words: "HELP"},
	{words: "IMPORT TABLE"},
	{words: "LOAD INDEX"},
	{words: "LOAD XML"},
	{words: "LOCK INSTANCE"},
	{words: "RESTART"},
	{words: "SET DEFAULT ROLE"},
	{words: "SET ROLE"},
	{words: "SHOW BINLOG EVENTS"},
	{words: "SHOW ENGINE"},
	{words: "SHOW PROFILE"},
	{words: "SHOW PROFILES"},
	{words: "SHUTDOWN"},
}

// refuseStatement names the feature, where the parser would report bad syntax.
func (r *reading) refuseStatement(s span) {
	if r.isAny(s.first, "SELECT", "INSERT", "UPDATE", "DELETE", "BEGIN", "COMMIT") {
		return
	}
	if r.is(s.first, "CREATE") && r.is(r.objectWord(s.first), "FUNCTION") && r.find(s, "SONAME") < s.end {
		r.refuse("loadable functions")
	}
	for _, m := range missing {
		i, matches := s.first, true
		for word := range strings.SplitSeq(m.words, " ") {
			if matches = r.is(i, word); !matches {
				break
			}
			i++
		}
		switch {
		case !matches || r.text(i) == "=":
		case m.feature == "":
			r.refuse(m.words)
		default:
			r.refuse(m.feature)
		}
	}
}

// FirstWords returns the words that say what kind of statement a text is, in upper case.
func FirstWords(text string, mode Mode) string {
	const enough = 3
	var words []string
	scanner := NewScanner(text, mode)
	for token := scanner.Next(); token.Kind == Word && len(words) < enough; token = scanner.Next() {
		words = append(words, strings.ToUpper(text[token.Start:token.End]))
	}
	return strings.Join(words, " ")
}
