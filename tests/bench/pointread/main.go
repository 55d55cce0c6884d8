// Command pointread times reads by primary key through the embedded driver. For each line of its input it reads
// for the duration, and prints their number and nanoseconds. The benchmark builds it against two releases,
// since one program cannot link both.
//
//	pointread STORE ROWS DURATION
package main

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	_ "github.com/layersql/layersql/sqlfront/driver"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: pointread STORE ROWS DURATION")
	}
	rows, rowsErr := strconv.Atoi(os.Args[2])
	duration, durationErr := time.ParseDuration(os.Args[3])
	db, openErr := sql.Open("layersql", os.Args[1]+"?database=bench")
	if err := errors.Join(rowsErr, durationErr, openErr); err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(db, rows, duration), db.Close()); err != nil {
		log.Fatal(err)
	}
}

func run(db *sql.DB, rows int, duration time.Duration) error {
	if _, err := db.Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER NOT NULL, c VARCHAR(120) NOT NULL)"); err != nil {
		return err
	}
	var values []byte
	for id := 1; id <= rows; id++ {
		values = fmt.Appendf(values, ",(%d,%d,'%0120d')", id, rand.IntN(rows), id)
		if id%4000 == 0 || id == rows {
			if _, err := db.Exec("INSERT INTO t VALUES " + string(values[1:])); err != nil {
				return err
			}
			values = values[:0]
		}
	}
	read, err := db.Prepare("SELECT k, c FROM t WHERE id = ?")
	if err != nil {
		return err
	}
	for turns := bufio.NewScanner(os.Stdin); turns.Scan(); {
		reads, start := 0, time.Now()
		for ; time.Since(start) < duration; reads++ {
			var k int
			var c string
			if err := read.QueryRow(1+rand.IntN(rows)).Scan(&k, &c); err != nil {
				return err
			}
		}
		fmt.Println(reads, time.Since(start).Nanoseconds())
	}
	return read.Close()
}
