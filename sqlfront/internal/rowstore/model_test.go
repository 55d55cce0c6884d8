package rowstore_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine"
)

// modelTable is a table whose values are single digits, as text, so that INT and
// VARCHAR columns hold them alike.
type modelTable struct {
	name    string
	columns []string
	unique  map[string]bool // by indexed column
	rows    []map[string]string
}

func (m modelTable) clone() modelTable {
	m.columns, m.unique, m.rows = slices.Clone(m.columns), maps.Clone(m.unique), slices.Clone(m.rows)
	for i := range m.rows {
		m.rows[i] = maps.Clone(m.rows[i])
	}
	return m
}

func (m modelTable) hasDuplicate() bool {
	for column, unique := range m.unique {
		seen := make(map[string]bool)
		for _, row := range m.rows {
			if unique && seen[row[column]] {
				return true
			}
			seen[row[column]] = row[column] != "NULL"
		}
	}
	return false
}

func (m modelTable) selected(matches func(map[string]string) bool) (rows []string) {
	for _, row := range m.rows {
		if matches(row) {
			values := make([]string, len(m.columns))
			for i, column := range m.columns {
				values[i] = row[column]
			}
			rows = append(rows, strings.Join(values, " "))
		}
	}
	return rows
}

// history is a leader and a follower, and the table that both must show.
type history struct {
	t                *rapid.T
	leader, follower *server
	model            modelTable
	names            int
}

func (h *history) newName() string {
	h.names++
	return fmt.Sprint("n", h.names)
}

func (h *history) value() string {
	return rapid.SampledFrom([]string{"NULL", "1", "2", "3", "4", "5"}).Draw(h.t, "value")
}

func (h *history) column(m *modelTable) string {
	return rapid.SampledFrom(m.columns).Draw(h.t, "column")
}

func (h *history) columnType() string {
	return rapid.SampledFrom([]string{"TINYINT", "BIGINT", "VARCHAR(3)", "DECIMAL(4)"}).Draw(h.t, "type")
}

// run expects a statement to make the table next, or to change nothing if that has a duplicate.
func (h *history) run(statement string, next modelTable) {
	h.t.Log(statement)
	if next.hasDuplicate() {
		require.Equal(h.t, 1062, h.leader.code(statement))
		return
	}
	h.leader.must(statement)
	h.model = next
}

func (h *history) write(*rapid.T) {
	m := h.model.clone()
	column, value := h.column(&m), h.value()
	where, matches := " WHERE "+column+" <=> "+value, func(row map[string]string) bool { return row[column] == value }
	switch rapid.IntRange(0, 4).Draw(h.t, "write") {
	case 0:
		m.rows = slices.DeleteFunc(m.rows, matches)
		h.run("DELETE FROM "+m.name+where, m)
	case 1:
		target, now := h.column(&m), h.value()
		for _, row := range m.rows {
			if matches(row) {
				row[target] = now
			}
		}
		h.run("UPDATE "+m.name+" SET "+target+" = "+now+where, m)
	default:
		row, values := make(map[string]string), make([]string, len(m.columns))
		for i, column := range m.columns {
			values[i] = h.value()
			row[column] = values[i]
		}
		m.rows = append(m.rows, row)
		h.run("INSERT INTO "+m.name+" VALUES ("+strings.Join(values, ", ")+")", m)
	}
}

// clause changes one column or its index, in the model and in SQL.
func (h *history) clause(m *modelTable, column string) string {
	position := slices.Index(m.columns, column)
	_, indexed := m.unique[column]
	switch choice := rapid.IntRange(0, 4).Draw(h.t, "clause"); {
	case choice == 0 && len(m.columns) > 1:
		m.columns = slices.Delete(m.columns, position, position+1)
		delete(m.unique, column)
		return "DROP " + column
	case choice == 1:
		m.columns = slices.Insert(slices.Delete(m.columns, position, position+1), 0, column)
		return "MODIFY " + column + " " + h.columnType() + " FIRST"
	case choice == 2 && indexed:
		delete(m.unique, column)
		return "DROP INDEX " + column
	case choice >= 2 && choice <= 3 && !indexed:
		m.unique[column] = choice == 3
		return map[bool]string{false: "ADD KEY (", true: "ADD UNIQUE ("}[choice == 3] + column + ")"
	}
	name, value := h.newName(), h.value()
	m.columns = slices.Insert(m.columns, position+1, name)
	for _, row := range m.rows {
		row[name] = value
	}
	return fmt.Sprintf("ADD %s %s DEFAULT %s AFTER %s", name, h.columnType(), value, column)
}

func (h *history) alter(*rapid.T) {
	m := h.model.clone()
	var clauses []string
	for _, column := range rapid.SliceOfNDistinct(rapid.SampledFrom(h.model.columns), 1, 3, rapid.ID).Draw(h.t, "columns") {
		clauses = append(clauses, h.clause(&m, column))
	}
	h.run("ALTER TABLE "+m.name+" "+strings.Join(clauses, ", "), m)
}

func (h *history) redefine(*rapid.T) {
	m, old := h.model.clone(), h.model.name
	switch rapid.IntRange(0, 3).Draw(h.t, "definition") {
	case 0:
		m.rows = nil
		h.run("TRUNCATE "+old, m)
	case 1: // There and back, so that the model need not know of primary keys.
		h.leader.must("ALTER TABLE " + old + " ADD id INT AUTO_INCREMENT PRIMARY KEY")
		h.run("ALTER TABLE "+old+" DROP id", m)
	default:
		m.name = h.newName()
		h.run("RENAME TABLE "+old+" TO "+m.name, m)
	}
}

func (h *history) disturb(*rapid.T) {
	switch rapid.IntRange(0, 2).Draw(h.t, "disturbance") {
	case 0:
		for _, procedure := range []string{"checkpoint", "gc", "sweep", "evict"} {
			h.leader.must("CALL layer_" + procedure + "()")
		}
	case 1:
		h.leader.crash()
		h.leader = open(h.t, h.leader.store, engine.Leader)
	case 2:
		h.leader.crash()
		h.follower.must("CALL layer_step_up()")
		h.leader, h.follower = h.follower, open(h.t, h.follower.store, engine.Follower)
	}
}

func (h *history) check(s *server) {
	m := h.model
	require.Equal(h.t, []string{m.name}, s.must("SHOW TABLES"))
	require.ElementsMatch(h.t, m.selected(func(map[string]string) bool { return true }), s.must("SELECT * FROM "+m.name))
	for column := range m.unique {
		want := m.selected(func(row map[string]string) bool { return row[column] != "NULL" })
		require.ElementsMatch(h.t, want, s.must("SELECT * FROM "+m.name+" WHERE "+column+" IS NOT NULL"))
	}
	s.must("CALL layer_verify()")
}

func TestSchemaChangesAgreeWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &history{t: t, leader: start(t)}
		h.run("CREATE TABLE t (a INT, b INT)", modelTable{name: "t", columns: []string{"a", "b"}, unique: map[string]bool{}})
		h.follower = open(t, h.leader.store, engine.Follower)
		t.Repeat(map[string]func(*rapid.T){
			"write": h.write, "write more": h.write, "alter": h.alter, "redefine": h.redefine, "disturb": h.disturb,
			"": func(*rapid.T) { h.check(h.leader) },
		})
		require.NoError(t, h.follower.node.Wait(context.Background(), h.leader.node.Status().LastTimestamp, time.Minute))
		h.check(h.follower)
	})
}
