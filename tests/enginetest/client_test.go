package enginetest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
)

// sessionSetUp gives a connection the library's default collation, on which its
// cases rely, and keeps a statement that blocks from holding up the test.
const sessionSetUp = "SET character_set_client = utf8mb4, character_set_results = utf8mb4, " +
	"collation_connection = utf8mb4_0900_bin, collation_server = utf8mb4_0900_bin, " +
	"innodb_lock_wait_timeout = 1, lock_wait_timeout = 1"

// fileDirectory holds the files that the library's LOAD DATA cases read.
var fileDirectory = func() string {
	pc := reflect.ValueOf(queries.MustParseTime).Pointer()
	source, _ := runtime.FuncForPC(pc).FileLine(pc)
	if !filepath.IsAbs(source) { // built with -trimpath
		cache, _ := exec.Command("go", "env", "GOMODCACHE").Output()
		source = filepath.Join(strings.TrimSpace(string(cache)), source)
	}
	return filepath.Join(filepath.Dir(filepath.Dir(source)), "testdata")
}()

// answer is what a statement gave. Of several results it has the last with columns.
type answer struct {
	sqltypes.Result
	err      *mysql.SQLError
	warnings []int
}

// connections are one script's, to any server.
type connections struct {
	address string
	open    map[string]*mysql.Conn
}

func connectionsTo(address string) *connections {
	return &connections{address, make(map[string]*mysql.Conn)}
}

func (c *connections) close() {
	for _, conn := range c.open {
		conn.Close()
	}
}

func (c *connections) of(s step) (*mysql.Conn, error) {
	if conn, ok := c.open[s.client]; ok {
		return conn, nil
	}
	host, port, err := net.SplitHostPort(c.address)
	if err != nil {
		return nil, err
	}
	params := &mysql.ConnParams{Host: host, Uname: cmp.Or(s.user, "root"), Charset: "utf8mb4"}
	if params.Port, err = strconv.Atoi(port); err != nil {
		return nil, err
	}
	conn, err := mysql.Connect(context.Background(), params)
	if err != nil {
		return nil, err
	}
	c.open[s.client] = conn
	if _, err := conn.ExecuteFetch(sessionSetUp, 0, false); err != nil {
		return nil, err
	}
	if s.client != "" {
		_, _ = conn.ExecuteFetch("USE mydb", 0, false) // Not every user may.
	}
	return conn, nil
}

func (c *connections) exec(statement string) answer { return c.ask(expecting(statement, nil)) }

func (c *connections) ask(s step) (a answer) {
	const maxRows = 1 << 20
	conn, err := c.of(s)
	if err != nil {
		return failure(err)
	}
	result, status, err := conn.ExecuteFetchMulti(context.Background(), strings.ReplaceAll(s.Query, "./testdata", fileDirectory), maxRows, true)
	for err == nil {
		if len(result.Fields) > 0 || len(a.Fields) == 0 {
			a.Result = *result
		}
		if status&mysql.ServerMoreResultsExists == 0 {
			break
		}
		result, status, _, err = conn.ReadQueryResult(context.Background(), maxRows, true)
	}
	if err != nil {
		return failure(err)
	}
	if s.ExpectedWarning != 0 {
		for _, row := range c.ask(step{client: s.client, ScriptTestAssertion: queries.ScriptTestAssertion{Query: "SHOW WARNINGS"}}).Rows {
			code, _ := strconv.Atoi(row[1].ToString()) // Anything else is 0, which no case expects.
			a.warnings = append(a.warnings, code)
		}
	}
	return a
}

func failure(err error) (a answer) {
	if !errors.As(err, &a.err) {
		a.err = mysql.NewSQLError(mysql.CRUnknownError, mysql.SSUnknownSQLState, "%v", err)
	}
	return a
}

func isOrdered(query string) bool { return strings.Contains(strings.ToUpper(query), "ORDER BY ") }

// text is what two answers must share to be the same.
func (a answer) text(query string) string {
	if a.err != nil {
		return fmt.Sprint("error ", a.err.Num)
	}
	if len(a.Fields) == 0 {
		return fmt.Sprintf("%d affected, id %d, warnings %v", a.RowsAffected, a.InsertID, a.warnings)
	}
	rows := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		values := make([]string, len(row))
		for j, value := range row {
			if values[j] = "NULL"; !value.IsNull() {
				values[j] = strconv.Quote(withoutDefaults(value.ToString()))
			}
		}
		rows[i] = "(" + strings.Join(values, " ") + ")"
	}
	if !isOrdered(query) {
		slices.Sort(rows)
	}
	text := fmt.Sprintf("%v, warnings %v", rows, a.warnings)
	if showsCreation.MatchString(query) {
		return clockReading.ReplaceAllString(text, "when it was made")
	}
	return text
}

// No two servers make a program at the same moment.
var (
	showsCreation = regexp.MustCompile(`(?i)^\s*SHOW (CREATE TRIGGER|TRIGGERS|PROCEDURE STATUS)`)
	clockReading  = regexp.MustCompile(`"\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+"`)
)

var tableDefaults = regexp.MustCompile(`(?s)^CREATE .* DEFAULT CHARSET=(\w+) COLLATE=(\w+)`)

// withoutDefaults drops from a table's definition the clauses in which a column
// only repeats the table's collation. MySQL prints some of those, and we none.
func withoutDefaults(text string) string {
	m := tableDefaults.FindStringSubmatch(text)
	if m == nil {
		return text
	}
	return strings.NewReplacer(" CHARACTER SET "+m[1]+" COLLATE "+m[2], "", " COLLATE "+m[2], "").Replace(text)
}

func digest(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }
