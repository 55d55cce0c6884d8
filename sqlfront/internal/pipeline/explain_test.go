package pipeline_test

import (
	"testing"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

func TestExplainKeepsAViewsTablesFromItsReader(t *testing.T) {
	s := start(t)
	root := s.connect()
	root.must("CREATE TABLE hidden (id INT PRIMARY KEY)", "CREATE VIEW shown AS SELECT id FROM hidden",
		"CREATE USER reader", "GRANT SELECT ON shown TO reader")
	reader := s.connectAs(pipeline.Client{User: "reader", Host: "%"})
	reader.must("SELECT * FROM shown")
	reader.fails("EXPLAIN SELECT * FROM shown", 1345)
	root.must("GRANT SHOW VIEW ON shown TO reader")
	reader.fails("EXPLAIN SELECT * FROM shown", 1345)
	root.must("GRANT SELECT ON hidden TO reader")
	reader.must("EXPLAIN SELECT * FROM shown")
	reader.fails("EXPLAIN DELETE FROM hidden", 1142)
}
