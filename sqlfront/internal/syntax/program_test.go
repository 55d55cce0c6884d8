package syntax

import (
	"testing"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func TestFunctionHeader(t *testing.T) {
	s := mustParse(t, "CREATE DEFINER=a@b FUNCTION d.f(status CHAR(2) CHARSET latin1, n DOUBLE PRECISION) "+
		"RETURNS DECIMAL(8,2) UNSIGNED READS SQL DATA COMMENT 'c' RETURN n > 1 AND status = 'a'")
	p := s.Program
	assert.Equal(t, Function, p.Kind)
	assert.Equal(t, "d.f", s.AST.(*ast.DDL).ProcedureSpec.ProcName.String())
	require.Len(t, p.Params, 2)
	assert.Equal(t, "latin1", p.Params[0].Type.Charset)
	assert.True(t, bool(p.Returns.Unsigned))
	assert.Equal(t, " READS SQL DATA COMMENT 'c' ", s.Text[p.SignatureEnd:p.BodyStart])
	assert.Equal(t, "(n > 1 and `status` = 'a')", ast.String(p.Body.(Return).Value))
}

func TestCompoundStatements(t *testing.T) {
	body := mustParse(t, `CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW outside: BEGIN
		DECLARE data, value INT DEFAULT CASE WHEN 1 THEN 2 END;
		DECLARE c CURSOR FOR SELECT 1;
		DECLARE EXIT HANDLER FOR NOT FOUND, SQLSTATE VALUE '23000', 1146 GET STACKED DIAGNOSTICS CONDITION 1 @m = MESSAGE_TEXT;
		loop1: REPEAT FETCH NEXT FROM c INTO data; UNTIL CASE data WHEN 1 THEN 1 END END REPEAT loop1;
		CASE value WHEN 1 THEN LEAVE outside; ELSE BEGIN END; END CASE;
	END outside`).Program.Body.(Block)
	require.Len(t, body.Steps, 5)
	assert.Equal(t, []string{"data", "value"}, body.Steps[0].(DeclareVariables).Names)
	handler := body.Steps[2].(DeclareHandler)
	assert.Equal(t, []Condition{{State: NotFoundClass}, {State: "23000"}, {Number: 1146}}, handler.Conditions)
	assert.Equal(t, []DiagnosticsItem{{"@m", MessageItem}}, handler.Body.(*Statement).Command.(GetDiagnostics).Items)
	assert.Equal(t, []Step{Fetch{"c", []string{"data"}}}, body.Steps[3].(Loop).Steps)
	assert.Equal(t, []Step{Block{}}, body.Steps[4].(Choice).Else)
}

func TestFaultsInPrograms(t *testing.T) {
	for body, code := range map[string]sqlerr.Code{
		"BEGIN SELECT 1 END":                            sqlerr.Syntax,
		"BEGIN SELECT 1; DECLARE a INT; END":            sqlerr.Syntax,
		"IF 1 THEN END IF":                              sqlerr.Syntax,
		"WHILE 1 DO SELECT 1; END LOOP":                 sqlerr.Syntax,
		"BEGIN DECLARE a; END":                          sqlerr.Syntax,
		"BEGIN IF":                                      sqlerr.Syntax,
		"a: BEGIN END b":                                labelMismatch,
		"SIGNAL SQLSTATE '00000'":                       badState,
		"RESIGNAL SET MYSQL_ERRNO = 1 + 1":              sqlerr.Syntax,
		"GET DIAGNOSTICS @a = MESSAGE_TEXT":             sqlerr.Syntax,
		"SIGNAL a SET CURSOR_NAME = 1, CURSOR_NAME = 2": repeatedItem,
	} {
		_, _, err := Parse("CREATE PROCEDURE p() "+body, Mode{})
		assert.True(t, sqlerr.Is(err, code), "%s: %v", body, err)
	}
}
