// Command generate prints expansions.txt, given Unicode's allkeys.txt on standard input.
package main

import (
	"bufio"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/rangetable"
)

var (
	entry   = regexp.MustCompile(`^([0-9A-F]+) +; (\S+)`)
	element = regexp.MustCompile(`\[[.*]([0-9A-F]{4})`)
)

// versions are those that MySQL's collations follow, with the nearest table of assigned characters.
var versions = []struct{ name, table string }{{"4", "4.1.0"}, {"5", "5.2.0"}, {"9", "9.0.0"}}

// age returns the index of the first version that has the character, or len(versions).
func age(r rune) int {
	for i, version := range versions {
		if unicode.Is(rangetable.Assigned(version.table), r) && (i > 0 || r <= 0xFFFF) {
			return i
		}
	}
	return len(versions)
}

func hex(text string) rune {
	n, err := strconv.ParseInt(text, 16, 32)
	if err != nil {
		log.Fatal(err)
	}
	return rune(n)
}

// readPrimaries returns each character's primary weights. An ideograph's two become its negated code.
func readPrimaries() map[rune][]rune {
	all := make(map[rune][]rune)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		match := entry.FindStringSubmatch(lines.Text())
		if match == nil || age(hex(match[1])) == len(versions) {
			continue
		}
		var weights []rune
		for _, e := range element.FindAllStringSubmatch(match[2], -1) {
			if last := len(weights) - 1; last >= 0 && weights[last] >= 0xFB40 && weights[last] < 0xFBC0 {
				weights[last] = -(weights[last]&0x3F<<15 | hex(e[1])&0x7FFF)
			} else if hex(e[1]) != 0 {
				weights = append(weights, hex(e[1]))
			}
		}
		all[hex(match[1])] = weights
	}
	return all
}

func main() {
	primaries := readPrimaries()
	characters := slices.Sorted(maps.Keys(primaries))
	bases := make(map[rune]rune) // the oldest character with each weight
	for _, r := range characters {
		if weights := primaries[r]; len(weights) == 1 {
			if known, ok := bases[weights[0]]; !ok || age(r) < age(known) {
				bases[weights[0]] = r
			}
		}
	}
	fmt.Println("# Derived from the Default Unicode Collation Element Table 13.0.0, Copyright 2020 Unicode, Inc.")
	fmt.Println("# For terms of use, see https://www.unicode.org/terms_of_use.html")
	fmt.Println("# A character, the first version that has it, and the characters that it weighs as.")
	for _, r := range characters {
		words := []string{fmt.Sprintf("%X", r), versions[age(r)].name}
		for _, weight := range primaries[r] {
			if base, ok := bases[weight]; weight < 0 {
				words = append(words, fmt.Sprintf("%X", -weight))
			} else if ok && age(base) <= age(r) {
				words = append(words, fmt.Sprintf("%X", base))
			}
		}
		if count := len(primaries[r]); count > 1 && len(words) == 2+count {
			fmt.Println(strings.Join(words, " "))
		}
	}
}
