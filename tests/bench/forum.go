package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/layersql/layersql/tests/internal/node"
)

//go:embed forum_schema.sql
var forumSchema string

// The forum's sizes.
const (
	members = 2000
	boards  = 40
	topics  = 20_000
	replies = 100_000
	tags    = 200
)

// page is what a web application sends to show one page. A word in braces stands
// for a value that is drawn anew for each visit.
type page struct {
	name    string
	queries []string
}

const visibleBoard = "(b.public = 1 OR EXISTS (SELECT 1 FROM memberships s WHERE s.board_id = b.id AND s.member_id = {member}))"

// everyPage starts each visit.
var everyPage = []string{
	"SELECT name, value FROM settings WHERE autoload = 1 ORDER BY name",
	"SELECT id, name FROM members WHERE login = 'member{member}' AND active = 1 LIMIT 1",
	"SELECT b.id, b.name FROM boards b WHERE " + visibleBoard + " ORDER BY b.name, b.id",
}

var pages = []page{
	{"board", []string{
		"SELECT COUNT(*) FROM topics WHERE board_id = {board} AND state IN ('open', 'answered')",
		"SELECT t.id, t.title, m.name, (SELECT COUNT(*) FROM replies r WHERE r.topic_id = t.id) AS answers " +
			"FROM topics t JOIN members m ON m.id = t.author_id WHERE t.board_id = {board} AND t.state IN ('open', 'answered') " +
			"ORDER BY t.updated_at DESC, t.id DESC LIMIT 25 OFFSET {offset}",
		"SELECT g.topic_id, a.name FROM taggings g JOIN tags a ON a.id = g.tag_id WHERE g.topic_id IN ({topics}) ORDER BY 1, 2",
	}},
	{"topic", []string{
		"SELECT t.title, t.body, b.name, m.name FROM topics t JOIN boards b ON b.id = t.board_id " +
			"LEFT JOIN members m ON m.id = t.author_id WHERE t.id = {topic} AND " + visibleBoard,
		"SELECT r.id, r.body, CASE WHEN m.active = 1 THEN m.name ELSE 'gone' END FROM replies r " +
			"LEFT JOIN members m ON m.id = r.author_id WHERE r.topic_id = {topic} ORDER BY r.created_at, r.id LIMIT 50",
		"SELECT g.topic_id, COUNT(*) AS shared FROM taggings g WHERE g.topic_id <> {topic} AND g.tag_id IN " +
			"(SELECT tag_id FROM taggings WHERE topic_id = {topic}) GROUP BY g.topic_id ORDER BY shared DESC, g.topic_id LIMIT 5",
	}},
	{"profile", []string{
		"SELECT state, COUNT(*) FROM topics WHERE author_id = {member} GROUP BY state ORDER BY state",
		"SELECT COUNT(DISTINCT topic_id), COALESCE(SUM(votes), 0) FROM replies WHERE author_id = {member}",
		"SELECT r.id, t.title FROM replies r JOIN topics t ON t.id = r.topic_id JOIN boards b ON b.id = t.board_id " +
			"WHERE r.author_id = {member} AND " + visibleBoard + " ORDER BY r.created_at DESC, r.id LIMIT 10",
	}},
	{"search", []string{
		"SELECT COUNT(*) FROM topics WHERE board_id = {board} AND (title LIKE '%{letters}%' OR body LIKE '%{letters}%')",
		"SELECT id, title FROM topics WHERE board_id = {board} AND (title LIKE '%{letters}%' OR body LIKE '%{letters}%') " +
			"ORDER BY title LIKE '%{letters}%' DESC, updated_at DESC, id LIMIT 10",
		"SELECT login FROM members WHERE login LIKE 'member{board}%' ORDER BY login LIMIT 10",
	}},
	{"front page", []string{
		"SELECT t.id, t.title, b.name FROM topics t JOIN boards b ON b.id = t.board_id WHERE " + visibleBoard +
			" ORDER BY t.updated_at DESC, t.id DESC LIMIT 20",
		"SELECT t.id, t.title FROM topics t WHERE t.board_id = {board} AND t.state = 'open' " +
			"AND NOT EXISTS (SELECT 1 FROM replies r WHERE r.topic_id = t.id AND r.votes > 5) ORDER BY t.updated_at DESC, t.id DESC LIMIT 10",
		"SELECT DISTINCT t.id, t.title FROM topics t JOIN taggings g ON g.topic_id = t.id WHERE g.tag_id = {tag} ORDER BY t.id DESC LIMIT 10",
	}},
}

var pageValue = regexp.MustCompile(`\{\w+\}`)

// visit sends the page's queries as text, and returns all their rows.
func (p page) visit(db *sql.DB, d dice) (all []string, err error) {
	number := func(most int) string { return strconv.Itoa(d.between(1, most)) }
	list := make([]string, 25)
	for i := range list {
		list[i] = number(topics)
	}
	values := map[string]string{
		"{member}": number(members), "{board}": number(boards), "{topic}": number(topics), "{tag}": number(tags),
		"{topics}": strings.Join(list, ", "), "{offset}": strconv.Itoa(25 * d.IntN(4)), "{letters}": d.letters(3, 3),
	}
	for _, query := range slices.Concat(everyPage, p.queries) {
		text := pageValue.ReplaceAllStringFunc(query, func(name string) string { return values[name] })
		rows, err := readRows(context.Background(), db, text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text, err)
		}
		all = append(all, rows...)
	}
	return all, nil
}

// visitor returns a measurement of the page. Every database that it is given must
// first answer some visits as the first one did.
func (p page) visitor(duration time.Duration) func(func(dice) ([]string, error)) (sample, error) {
	const checkedVisits = 20
	var answers [checkedVisits][]string
	return func(visit func(dice) ([]string, error)) (sample, error) {
		d := newDice(1)
		for i := range answers {
			rows, err := visit(d)
			if err == nil {
				err = sameAnswer(&answers[i], rows)
			}
			if err != nil {
				return sample{}, err
			}
		}
		return drive(duration, func() error {
			_, err := visit(d)
			return err
		})
	}
}

func forumResult(title string, p page) result {
	return result{group: title, name: p.name, series: []series{{title, len(pages)}}}
}

// forum opens a new connection for each visit, as PHP does.
func (b *bench) forum() error {
	if !b.wants("forum") {
		return nil
	}
	return b.withPair(func(servers pair) error {
		err := servers.each(func(s *server) error {
			return errors.Join(loadForum(s.db), execAll(s.db, "ANALYZE TABLE members, boards, memberships, topics, replies, tags, taggings"))
		})
		for i := 0; i < len(pages) && err == nil; i++ {
			measure := pages[i].visitor(b.duration / 2)
			err = b.compare(servers, forumResult("A forum's pages, against "+b.peerName(), pages[i]), func(s *server) (sample, error) {
				return measure(func(d dice) ([]string, error) {
					db, err := s.open(node.Database)
					if err != nil {
						return nil, err
					}
					rows, err := pages[i].visit(db, d)
					return rows, errors.Join(err, db.Close())
				})
			})
		}
		return err
	})
}

func (b *bench) embeddedForum() error {
	if !b.wants("embedded-forum") {
		return nil
	}
	load := func(h handle) error { return errors.Join(loadForum(h.db), execAll(h.db, h.analyze...)) }
	return b.withLibraries(load, func(handles []handle) error {
		for _, p := range pages {
			measure := p.visitor(b.duration / 2)
			all, err := b.interleaveLibraries(handles, func(_ int, h handle) (sample, error) {
				return measure(func(d dice) ([]string, error) { return p.visit(h.db, d) })
			})
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			for i := 1; i < len(handles); i++ {
				r := forumResult("A forum's pages embedded, against "+handles[i].name, p)
				r.ours, r.theirs = all[0], all[i]
				b.record(r)
			}
		}
		return nil
	})
}

func loadForum(db *sql.DB) error {
	l := newLoader(db)
	l.exec(splitStatements(forumSchema)...)
	moment := func() string { return time.Unix(1_600_000_000+l.Int64N(100_000_000), 0).UTC().Format(time.DateTime) }
	for id := 1; id <= 100; id++ {
		l.add("settings", "'setting%d','%s',%d", id, l.letters(1, 200), id%2)
	}
	for id := 1; id <= boards; id++ {
		l.add("boards", "%d,'%s',%d", id, l.letters(5, 20), min(id%4, 1))
	}
	for id := 1; id <= tags; id++ {
		l.add("tags", "%d,'%s'", id, l.letters(4, 12))
	}
	for id := 1; id <= members; id++ {
		l.add("members", "%d,'member%[1]d','%s',%d", id, l.letters(8, 24), min(id%20, 1))
		for _, board := range l.Perm(boards)[:l.IntN(6)] {
			l.add("memberships", "%d,%d,'reader'", id, board+1)
		}
	}
	states := []string{"open", "open", "answered", "closed"}
	for id := 1; id <= topics; id++ {
		l.add("topics", "%d,%d,%d,'%s','%s','%s','%s'",
			id, l.between(1, boards), l.between(1, members), states[l.IntN(len(states))], l.letters(20, 80), l.letters(100, 900), moment())
		for _, tag := range l.Perm(tags)[:l.IntN(4)] {
			l.add("taggings", "%d,%d", id, tag+1)
		}
	}
	for id := 1; id <= replies; id++ {
		l.add("replies", "%d,%d,%d,%d,'%s','%s'", id, l.between(1, topics), l.between(1, members), l.IntN(10), l.letters(40, 400), moment())
	}
	return l.finish()
}
