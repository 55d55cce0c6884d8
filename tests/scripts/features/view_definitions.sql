-- A view keeps the columns and the tables that its text meant when it was made.
CREATE TABLE a (id INT, x INT);
CREATE TABLE b (id INT, y INT);
INSERT INTO a VALUES (1, 10);
INSERT INTO b VALUES (1, 20);
CREATE VIEW joined AS SELECT * FROM a JOIN b USING (id);
CREATE VIEW united (k, v) AS SELECT a.* FROM a UNION ALL (SELECT * FROM (SELECT id, y * 2 FROM b) d);
CREATE VIEW common AS WITH c AS (SELECT * FROM b) SELECT c.*, 2 * 3 AS six FROM c;
ALTER TABLE a ADD z INT FIRST;
ALTER TABLE b ADD w INT;
SELECT * FROM joined;
-- => 1 | 10 | 20
SELECT * FROM united ORDER BY v;
-- => 1 | 10
-- => 1 | 40
SELECT * FROM common;
-- => 1 | 20 | 6
DROP DATABASE IF EXISTS elsewhere;
CREATE DATABASE elsewhere;
CREATE VIEW elsewhere.v AS SELECT x, (SELECT MAX(y) FROM b) AS b FROM a;
SELECT * FROM elsewhere.v;
-- => 10 | 20
DROP DATABASE elsewhere;
CREATE VIEW twice AS SELECT * FROM a, b;
-- !! 1060
CREATE VIEW short (k) AS SELECT id, x FROM a;
-- !! 1353
CREATE VIEW varying_one AS SELECT @x;
-- !! 1351
CREATE VIEW summed AS SELECT SUM(x) FROM a WITH CHECK OPTION;
-- !! 1368
CREATE OR REPLACE VIEW a AS SELECT 1;
-- !! 1347
ALTER VIEW missing AS SELECT 1;
-- !! 1146
DROP VIEW joined, missing;
-- !! 1051
ALTER ALGORITHM = TEMPTABLE SQL SECURITY INVOKER VIEW joined AS SELECT x FROM a;
SELECT is_updatable, security_type FROM information_schema.views WHERE table_schema = 'test' AND table_name = 'joined';
-- => NO | INVOKER
SHOW FULL TABLES WHERE Table_type = 'VIEW' AND Tables_in_test <> (SELECT 'common');
-- => joined | VIEW
-- => united | VIEW
SHOW COLUMNS FROM a LIKE 'X';
-- => x | int | YES |  | NULL | 
