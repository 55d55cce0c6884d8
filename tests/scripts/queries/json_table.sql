-- JSON_TABLE reads the tables to its left, and gives the rows of nested paths one path after another.
CREATE TABLE cart (id INT PRIMARY KEY, doc JSON);
INSERT INTO cart VALUES (1, '[{"a": [1, 2], "b": [3]}, {"a": [], "b": []}]'), (2, NULL), (3, '[{"b": [4]}]');
SELECT id, j.* FROM cart LEFT JOIN JSON_TABLE(doc, '$[*]' COLUMNS (
  NESTED PATH '$.a[*]' COLUMNS (i FOR ORDINALITY, a INT PATH '$'), n FOR ORDINALITY, has_a INT EXISTS PATH '$.a',
  NESTED PATH '$.b[*]' COLUMNS (b INT PATH '$.none' DEFAULT '9' ON EMPTY))) j ON TRUE ORDER BY id, n, b, i;
-- => 1 | 1 | 1 | 1 | 1 | NULL
-- => 1 | 2 | 2 | 1 | 1 | NULL
-- => 1 | NULL | NULL | 1 | 1 | 9
-- => 1 | NULL | NULL | 2 | 1 | NULL
-- => 2 | NULL | NULL | NULL | NULL | NULL
-- => 3 | NULL | NULL | 1 | 0 | 9
SELECT id FROM cart WHERE 4 IN (SELECT b FROM JSON_TABLE(cart.doc, '$[*].b[*]' COLUMNS (b INT PATH '$')) j);
-- => 3

-- What a column cannot hold is an error of its row, which gives NULL unless the column says otherwise.
SELECT * FROM JSON_TABLE('[1.5, 300, "12", "abc", true, null, [1]]', '$[*]' COLUMNS (
  t TINYINT PATH '$', d DECIMAL(3, 1) PATH '$' ERROR ON EMPTY DEFAULT '-1' ON ERROR, s VARCHAR(3) PATH '$', j JSON PATH '$')) j;
-- => 2 | 1.5 | 1.5 | 1.5
-- => NULL | -1.0 | 300 | 300
-- => 12 | 12.0 | 12 | "12"
-- => NULL | -1.0 | abc | "abc"
-- => 1 | 1.0 | NULL | true
-- => NULL | NULL | NULL | NULL
-- => NULL | -1.0 | NULL | [1]
SELECT x, y, b + 0 FROM JSON_TABLE('[[5, 2]]', '$[*]' COLUMNS (x INT PATH '$[*]', y JSON PATH '$[*]', b BIT(8) PATH '$[0]')) j;
-- => NULL | [5, 2] | 5
SELECT COLLATION(x), COLLATION(y) FROM JSON_TABLE('"a"', '$' COLUMNS (
  x CHAR(3) CHARACTER SET latin1 PATH '$', y TEXT CHARSET utf8mb4 COLLATE utf8mb4_bin PATH '$')) j;
-- => latin1_swedish_ci | utf8mb4_bin
CREATE VIEW numbers AS SELECT x FROM JSON_TABLE('["a"]', '$[*]' COLUMNS (x INT PATH '$' NULL ON EMPTY ERROR ON ERROR)) j;
SELECT * FROM numbers;
-- !! 3156
SELECT * FROM JSON_TABLE('300', '$' COLUMNS (x TINYINT PATH '$' ERROR ON ERROR)) j;
-- !! 3669
SELECT * FROM JSON_TABLE('{}', '$' COLUMNS (x INT PATH '$' ERROR ON ERROR)) j;
-- !! 3666
SELECT * FROM JSON_TABLE('{}', '$' COLUMNS (x INT PATH '$.a' ERROR ON EMPTY)) j;
-- !! 3665

SELECT * FROM JSON_TABLE('{}', '$' COLUMNS (x INT PATH '$' DEFAULT '[1]' ON EMPTY)) j;
-- !! 1067
SELECT * FROM JSON_TABLE('{}', '$' COLUMNS (x INT PATH '$', NESTED PATH '$' COLUMNS (x INT PATH '$'))) j;
-- !! 1060
SELECT * FROM JSON_TABLE('{}', 'x' COLUMNS (x INT PATH '$')) j;
-- !! 3143
SELECT * FROM JSON_TABLE('[1', '$' COLUMNS (x INT PATH '$')) j;
-- !! 3141
SELECT * FROM JSON_TABLE('1', '$' COLUMNS (x INT PATH '$'));
-- !! 3667
