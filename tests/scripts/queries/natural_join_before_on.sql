-- A natural join that stands before another join's condition is that join's right side.
CREATE TABLE t (a INT, b INT);
CREATE TABLE u (a INT, c INT);
CREATE TABLE w (c INT, e INT);
INSERT INTO t VALUES (2, 1), (1, 2);
INSERT INTO u VALUES (1, 5), (2, 6);
INSERT INTO w VALUES (5, 1), (7, 2);
SELECT * FROM t JOIN u NATURAL JOIN w ON t.a = u.a;
-- => 1 | 2 | 5 | 1 | 1
SELECT * FROM t JOIN u NATURAL JOIN w USING (a);
-- => 1 | 2 | 5 | 1
SELECT * FROM t LEFT JOIN u NATURAL JOIN w ON t.a = u.a ORDER BY 1;
-- => 1 | 2 | 5 | 1 | 1
-- => 2 | 1 | NULL | NULL | NULL
SELECT * FROM t LEFT JOIN u NATURAL LEFT JOIN w ON t.a = u.a ORDER BY 1;
-- => 1 | 2 | 5 | 1 | 1
-- => 2 | 1 | 6 | 2 | NULL
SELECT t.a, x.b FROM t JOIN u NATURAL JOIN w JOIN t x ON x.a = u.a ORDER BY 1, 2;
-- => 1 | 2
-- => 2 | 2
CREATE VIEW v AS SELECT t.a, c, e FROM t JOIN u NATURAL JOIN w ON t.a = u.a;
ALTER TABLE w ADD a INT;
SELECT * FROM v;
-- => 1 | 5 | 1
