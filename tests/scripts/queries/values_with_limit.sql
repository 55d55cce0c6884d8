-- A list of rows in a derived table may have ORDER BY and LIMIT.
SELECT * FROM (VALUES ROW(1), ROW(2) LIMIT 1) x;
-- => 1
SELECT b FROM (VALUES ROW(1, 3), ROW(2, 4) ORDER BY column_0 LIMIT 1 OFFSET 1) x (a, b);
-- => 4
