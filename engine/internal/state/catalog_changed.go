package state

// maxTableEdits bounds a list of edits, which then starts afresh.
const maxTableEdits = 1024

// tableEdit says that a name has been given a table, or has lost one. Catalogs share
// their older edits, so two that meet in an edit differ at most in the names before it.
type tableEdit struct {
	key   string
	older *tableEdit
	count int // of the list, with this one
}

func (c *Catalog) putTable(t *Table) {
	c.tables = c.tables.With(t.key, t)
	c.noteEdit(t.key)
}

func (c *Catalog) removeTable(t *Table) {
	c.tables = c.tables.Without(t.key)
	c.noteEdit(t.key)
}

func (c *Catalog) noteEdit(key string) {
	if c.edits == nil || c.edits.count == maxTableEdits {
		c.edits = &tableEdit{key: key, count: 1}
	} else {
		c.edits = &tableEdit{key: key, older: c.edits, count: c.edits.count + 1}
	}
}

// ChangedTables returns the tables that only other has, and those that only c has, in no
// order. If a few statements lie between the two, its cost does not grow with the catalog.
func (c *Catalog) ChangedTables(other *Catalog) (gone, added []*Table) {
	keys, related := editedKeys(c.edits, other.edits)
	if !related {
		return other.tablesNotIn(c), c.tablesNotIn(other)
	}
	for key := range keys {
		was, _ := other.tables.Get(key)
		is, _ := c.tables.Get(key)
		if was != is && was != nil {
			gone = append(gone, was)
		}
		if was != is && is != nil {
			added = append(added, is)
		}
	}
	return gone, added
}

// editedKeys walks two lists back to where they meet, and reports whether they do.
func editedKeys(a, b *tableEdit) (keys map[string]bool, meet bool) {
	keys = map[string]bool{}
	for a != nil && b != nil {
		if a == b {
			return keys, true
		}
		if a.count < b.count {
			a, b = b, a
		}
		keys[a.key], a = true, a.older
	}
	return nil, false
}

func (c *Catalog) tablesNotIn(other *Catalog) (tables []*Table) {
	for t := range c.tables.Values() {
		if same, _ := other.tables.Get(t.key); same != t {
			tables = append(tables, t)
		}
	}
	return tables
}
