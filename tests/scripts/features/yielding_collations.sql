-- A column's collation wins over that of a stored function, of a union of literals, and of CHAR ... USING.
CREATE TABLE t (name VARCHAR(9) COLLATE utf8mb4_unicode_ci, KEY (name));
INSERT INTO t VALUES ('a'), ('c');
CREATE FUNCTION exact(s TEXT) RETURNS TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DETERMINISTIC RETURN s;
SELECT name FROM t WHERE name = exact('A');
-- => a
SELECT name FROM t WHERE name IN (SELECT 'A' UNION SELECT 'b');
-- => a
SELECT x, name FROM (SELECT 'A' x UNION ALL SELECT 'b') wanted LEFT JOIN t ON name = x ORDER BY x;
-- => A | a
-- => b | NULL
SELECT name FROM t JOIN (VALUES ROW('C')) v ON name = column_0;
-- => c
SELECT name FROM t WHERE name = CHAR(65 USING utf8mb4);
-- => a

-- A union with a column in it is as strong as a column.
SELECT COERCIBILITY(x) FROM (SELECT 'A' x UNION SELECT name FROM t) u LIMIT 1;
-- => 2
