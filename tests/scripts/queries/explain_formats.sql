-- EXPLAIN accepts FORMAT=TRADITIONAL and FORMAT=JSON.
CREATE TABLE crate (id INT PRIMARY KEY, kind INT);
INSERT INTO crate VALUES (1, 1), (2, 2);
EXPLAIN FORMAT=TRADITIONAL SELECT * FROM crate WHERE id = 1;
-- => 1 | SIMPLE | crate | NULL | const | PRIMARY | PRIMARY | 4 | const | 1 | 100.00 | NULL
EXPLAIN FORMAT=JSON INTO @plan SELECT * FROM crate WHERE id = 1;
SELECT JSON_VALID(@plan);
-- => 1

-- Every kind of statement can be explained in every format, and a write that is explained changes nothing.
EXPLAIN FORMAT=JSON INTO @plan SELECT kind, COUNT(*) FROM crate a WHERE EXISTS (SELECT 1 FROM crate b WHERE b.id = a.kind) GROUP BY kind UNION SELECT 1, 2;
SELECT JSON_TYPE(@plan);
-- => OBJECT
EXPLAIN FORMAT=JSON INTO @plan UPDATE crate SET kind = 9;
EXPLAIN FORMAT=JSON INTO @plan DELETE FROM crate;
EXPLAIN FORMAT=JSON INTO @plan INSERT INTO crate SELECT id + 2, kind FROM crate;
EXPLAIN FORMAT=TREE SELECT * FROM crate a JOIN crate b USING (kind) ORDER BY 1 LIMIT 1;
EXPLAIN ANALYZE SELECT kind, COUNT(*) FROM crate GROUP BY kind;
SELECT id, kind FROM crate ORDER BY id;
-- => 1 | 1
-- => 2 | 2
EXPLAIN FORMAT=SIDEWAYS SELECT 1;
-- !! 1791
EXPLAIN FORMAT=JSON SELECT missing FROM crate;
-- !! 1054
