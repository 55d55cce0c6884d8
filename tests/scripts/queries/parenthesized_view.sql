-- A view's query may stand in parentheses, with ORDER BY and LIMIT after them.
CREATE TABLE t (a INT, b INT);
INSERT INTO t VALUES (2, 1), (1, 2), (0, 3);
CREATE VIEW sorted AS (SELECT a FROM t) ORDER BY b LIMIT 1;
CREATE VIEW twice AS (SELECT * FROM t ORDER BY b LIMIT 2) ORDER BY a LIMIT 1;
CREATE VIEW named AS (SELECT a+1 FROM t WHERE b = 1) LIMIT 1;
CREATE VIEW united AS (SELECT a FROM t UNION SELECT b FROM t) ORDER BY a DESC LIMIT 1;
CREATE VIEW checked AS (SELECT a FROM t WHERE a > 0) ORDER BY a WITH CHECK OPTION;
CREATE VIEW plain AS ((SELECT a, b FROM t WHERE b = 3));
ALTER TABLE t ADD c INT;
SELECT * FROM sorted, twice, united, plain;
-- => 2 | 1 | 2 | 3 | 0 | 3
SELECT `a+1` FROM named;
-- => 3
INSERT INTO checked VALUES (0);
-- !! 1369
ALTER VIEW sorted AS (SELECT a FROM t) ORDER BY b DESC LIMIT 1;
SELECT * FROM sorted;
-- => 0
