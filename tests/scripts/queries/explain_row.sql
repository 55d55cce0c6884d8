-- A tabular EXPLAIN names the table and the chosen key and has a number in rows, which applications use as an estimate.
CREATE TABLE crate (id INT PRIMARY KEY, kind INT);
INSERT INTO crate VALUES (1, 1), (2, 2);
SET explain_format = TRADITIONAL;
EXPLAIN SELECT * FROM crate WHERE id = 1;
-- => 1 | SIMPLE | crate | NULL | const | PRIMARY | PRIMARY | 4 | const | 1 | 100.00 | NULL

-- A scan names no key, and a query without a table names none either.
EXPLAIN SELECT * FROM crate;
-- => 1 | SIMPLE | crate | NULL | ALL | NULL | NULL | NULL | NULL | 2 | 100.00 | NULL
EXPLAIN SELECT 1;
-- => 1 | SIMPLE | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | No tables used
DESCRIBE SELECT kind FROM crate c WHERE id = 2;
-- => 1 | SIMPLE | c | NULL | const | PRIMARY | PRIMARY | 4 | const | 1 | 100.00 | NULL
EXPLAIN SELECT * FROM missing;
-- !! 1146
