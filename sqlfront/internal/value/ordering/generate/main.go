// Command generate prints orders.txt, from how the MySQL server that its first argument names sorts
// the characters of the collations that the other arguments name.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"os"
	"strings"

	_ "github.com/go-sql-driver/mysql"
)

// sorted lists the characters of the first plane that a set has, each with its rank in a collation.
const sorted = `
WITH RECURSIVE digits (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digits WHERE n < 255),
codes (n) AS (SELECT a.n * 256 + b.n FROM digits a, digits b WHERE a.n NOT BETWEEN 0xD8 AND 0xDF),
characters (n, c) AS (SELECT n, CONVERT(CHAR(n USING utf32) USING %[1]s) FROM codes)
SELECT n, RANK() OVER (ORDER BY CONCAT(c, 'a') COLLATE %[2]s) AS place FROM characters
WHERE ORD(CONVERT(c USING utf32)) = n AND n < 0xFFFD ORDER BY place, n`

func main() {
	db, err := sql.Open("mysql", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("# The order in which MySQL sorts single characters. See ordering.go.")
	for _, collation := range os.Args[2:] {
		fmt.Println(collation)
		if err := printOrder(db, collation); err != nil {
			log.Fatal(err)
		}
	}
}

func printOrder(db *sql.DB, collation string) error {
	const tie, lineLength = '\uffff', 32
	set, _, _ := strings.Cut(collation, "_")
	rows, err := db.Query(fmt.Sprintf(sorted, set, collation))
	if err != nil {
		return err
	}
	var line []rune
	for previous := 0; rows.Next(); {
		var character rune
		var place int
		if err := rows.Scan(&character, &place); err != nil {
			return err
		}
		if len(line) >= lineLength {
			fmt.Printf("%q\n", string(line))
			line = nil
		}
		if place == previous {
			line = append(line, tie)
		}
		line, previous = append(line, character), place
	}
	fmt.Printf("%q\n", string(line))
	return rows.Err()
}
