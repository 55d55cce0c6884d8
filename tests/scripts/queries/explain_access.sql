-- The traditional form tells the ways to read a table apart, and says how much of a key is used.
CREATE TABLE crate (id INT PRIMARY KEY, kind INT, label VARCHAR(10), code DECIMAL(10, 2) NOT NULL, KEY lk (label, kind), UNIQUE (code));
CREATE TABLE item (id INT PRIMARY KEY, crate INT);
INSERT INTO crate VALUES (1, 1, 'a', 1), (2, 2, 'b', 2), (3, 2, 'c', 3), (4, 4, 'd', 4);
INSERT INTO item VALUES (1, 1), (2, 1);
EXPLAIN SELECT id FROM crate WHERE label = 'a';
-- => 1 | SIMPLE | crate | NULL | ref | lk | lk | 43 | const | 1 | 100.00 | Using index
EXPLAIN SELECT * FROM crate WHERE label = 'a' AND kind > 0;
-- => 1 | SIMPLE | crate | NULL | range | lk | lk | 48 | NULL | 1 | 100.00 | NULL
EXPLAIN SELECT * FROM crate WHERE code = 2;
-- => 1 | SIMPLE | crate | NULL | const | code | code | 5 | const | 1 | 100.00 | NULL
EXPLAIN SELECT * FROM item i STRAIGHT_JOIN crate c ON c.id = i.crate ORDER BY c.kind;
-- => 1 | SIMPLE | i | NULL | ALL | NULL | NULL | NULL | NULL | 2 | 100.00 | Using filesort
-- => 1 | SIMPLE | c | NULL | eq_ref | PRIMARY | PRIMARY | 4 | test.i.crate | 1 | 100.00 | NULL
EXPLAIN SELECT (SELECT kind FROM crate WHERE id = i.crate) FROM item i UNION ALL SELECT 1;
-- => 1 | PRIMARY | i | NULL | ALL | NULL | NULL | NULL | NULL | 2 | 100.00 | NULL
-- => 2 | DEPENDENT SUBQUERY | crate | NULL | eq_ref | PRIMARY | PRIMARY | 4 | test.i.crate | 1 | 100.00 | NULL
-- => 3 | UNION | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | No tables used
EXPLAIN DELETE IGNORE FROM crate c WHERE c.id = 1;
-- => 1 | DELETE | c | NULL | const | PRIMARY | PRIMARY | 4 | const | 1 | 100.00 | NULL
EXPLAIN REPLACE INTO item VALUES (1, 1);
-- => 1 | REPLACE | item | NULL | ALL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
CREATE TABLE note (id INT PRIMARY KEY, body TEXT, FULLTEXT words (body));
INSERT INTO note VALUES (1, 'apples'), (2, 'pears');
EXPLAIN FORMAT=JSON INTO @plan SELECT id FROM note WHERE MATCH (body) AGAINST ('apples');
SELECT JSON_EXTRACT(@plan, '$**.index_access_type');
-- => ["full_text_search"]
EXPLAIN SELECT id FROM note WHERE MATCH (body) AGAINST ('apples');

-- ANALYZE counts what each operator did, with the values of a prepared statement, and changes no row.
PREPARE s FROM 'EXPLAIN ANALYZE FORMAT=JSON INTO @plan SELECT COUNT(*) FROM crate WHERE kind = ?';
SET @kind = 2;
EXECUTE s USING @kind;
SELECT JSON_UNQUOTE(JSON_EXTRACT(@plan, '$.query_plan.inputs[0].condition')), JSON_EXTRACT(@plan, '$.query_plan.inputs[0].actual_rows');
-- => (crate.kind = 2) | 2
EXPLAIN ANALYZE DELETE FROM item;
SELECT COUNT(*) FROM item;
-- => 2
EXPLAIN ANALYZE FORMAT=TRADITIONAL SELECT 1;
-- !! 1235
EXPLAIN INTO @plan SELECT 1;
-- !! 6006
EXPLAIN FORMAT=TREE INTO @plan SELECT 1;
-- !! 6007
