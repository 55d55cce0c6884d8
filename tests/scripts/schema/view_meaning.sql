-- A view goes on meaning what it did when its tables gain columns.
CREATE TABLE t (a INT, b INT, day DATE);
CREATE TABLE u (a INT, c INT);
CREATE DATABASE other;
CREATE TABLE other.u (a INT, e INT);
INSERT INTO t VALUES (1, 2, '2020-01-05');
INSERT INTO u VALUES (1, 3);
INSERT INTO other.u VALUES (1, 9);
CREATE VIEW joined AS SELECT * FROM t NATURAL JOIN u;
CREATE VIEW unrelated AS SELECT b FROM t NATURAL JOIN (SELECT 7 AS k) seven;
CREATE VIEW inner_star AS SELECT a FROM u WHERE (a, c) IN (SELECT * FROM u);
CREATE VIEW whole AS TABLE u;
CREATE VIEW unqualified AS SELECT b, c FROM t, u;
CREATE VIEW correlated AS SELECT (SELECT MAX(c) FROM u WHERE c > b) FROM t WHERE EXISTS (SELECT * FROM u WHERE c > b);
CREATE VIEW keywords AS SELECT day + INTERVAL 1 DAY, EXTRACT(DAY FROM day) FROM t, u;
CREATE VIEW derived AS SELECT * FROM (SELECT b+1 FROM t, u) q;
CREATE VIEW namesakes AS SELECT * FROM u JOIN other.u USING (a);
CREATE VIEW other.elsewhere AS SELECT (SELECT COUNT(*) FROM u);
ALTER TABLE t ADD c INT DEFAULT 50 FIRST, ADD k INT DEFAULT 60;
ALTER TABLE u ADD b INT DEFAULT 70, ADD e INT DEFAULT 80, ADD day DATE;
SELECT * FROM joined;
-- => 1 | 2 | 2020-01-05 | 3
SELECT * FROM unrelated;
-- => 2
SELECT * FROM inner_star;
-- => 1
SELECT * FROM whole;
-- => 1 | 3
SELECT * FROM unqualified;
-- => 2 | 3
SELECT `(SELECT MAX(c) FROM u WHERE c > b)` FROM correlated;
-- => 3
SELECT `day + INTERVAL 1 DAY`, `EXTRACT(DAY FROM day)` FROM keywords;
-- => 2020-01-06 | 5
SELECT `b+1` FROM derived;
-- => 3
SELECT * FROM namesakes;
-- => 1 | 3 | 9
SELECT `(SELECT COUNT(*) FROM u)` FROM other.elsewhere;
-- => 1

-- Another table's column does not stand in for one that has gone.
ALTER TABLE t DROP b;
SELECT * FROM unqualified;
-- !! 1356

SELECT view_name, table_schema, table_name FROM information_schema.view_table_usage
  WHERE view_name IN ('namesakes', 'correlated') AND table_name = 'u' ORDER BY 1, 2;
-- => correlated | test | u
-- => namesakes | other | u
-- => namesakes | test | u

-- A dump encloses the query in a comment, so the query has none.
CREATE VIEW remarked AS SELECT RANK() OVER () /* first */ AS r -- second
  FROM u;
SELECT view_definition LIKE '%first%' OR view_definition LIKE '%second%' FROM information_schema.views WHERE table_name = 'remarked';
-- => 0

-- Nor has it an alias that is too long for a column, which MySQL would not restore.
CREATE VIEW lengthy AS SELECT SUM(c) OVER (PARTITION BY a ORDER BY c ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM u;
SELECT view_definition LIKE '%SUM(c)%' FROM information_schema.views WHERE table_name = 'lengthy';
-- => 0
SELECT Name_exp_1 FROM lengthy;
-- => 3

-- ALTER VIEW keeps the clauses that it does not give, and CREATE OR REPLACE does not.
CREATE ALGORITHM = TEMPTABLE DEFINER = ann@elsewhere SQL SECURITY INVOKER VIEW guarded AS SELECT 1 AS x;
ALTER VIEW guarded AS SELECT 2 AS x;
SELECT definer, security_type FROM information_schema.views WHERE table_name = 'guarded';
-- => ann@elsewhere | INVOKER
CREATE OR REPLACE VIEW guarded AS SELECT 3 AS x;
SELECT definer, security_type FROM information_schema.views WHERE table_name = 'guarded';
-- => root@localhost | DEFINER

-- A result takes the spelling of a view's column, also in information_schema.
CREATE VIEW spelled AS SELECT a AS Abc FROM u;
CREATE TABLE labels SELECT ABC, table_name FROM spelled, information_schema.tables WHERE FALSE;
SELECT column_name FROM information_schema.columns WHERE table_name = 'labels' ORDER BY ordinal_position;
-- => Abc
-- => TABLE_NAME

-- A view's own columns are spelled as its query has them.
CREATE VIEW respelled AS SELECT ABC, q.* FROM spelled, (SELECT table_name FROM information_schema.tables) q;
SELECT column_name FROM information_schema.columns WHERE table_name = 'respelled' ORDER BY ordinal_position;
-- => ABC
-- => table_name
