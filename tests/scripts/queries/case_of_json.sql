-- CASE reads a document as its text, or as a number beside a number.
CREATE TABLE t (id INT PRIMARY KEY, j JSON, s VARCHAR(9));
INSERT INTO t VALUES (1, 'null', 'null'), (2, '"null"', 'null'), (3, '"A"', '"a"'), (4, '1', '1.0'), (5, '1.0', '1'),
  (6, 'true', 'true'), (7, '[1,2]', '[1, 2]'), (8, '"1"', '1');
SELECT j, CASE j WHEN 'null' THEN 1 ELSE 0 END, CASE j WHEN s THEN 1 ELSE 0 END, CASE s WHEN j THEN 1 ELSE 0 END,
  CASE j WHEN CAST('1' AS JSON) THEN 1 ELSE 0 END, CASE j WHEN 1 THEN 1 ELSE 0 END, CASE 1.0 WHEN j THEN 1 ELSE 0 END
FROM t ORDER BY id;
-- => null | 1 | 1 | 1 | 0 | 0 | 0
-- => "null" | 0 | 0 | 0 | 0 | 0 | 0
-- => "A" | 0 | 0 | 0 | 0 | 0 | 0
-- => 1 | 0 | 0 | 0 | 1 | 1 | 1
-- => 1.0 | 0 | 0 | 0 | 0 | 1 | 1
-- => true | 0 | 1 | 1 | 0 | 1 | 1
-- => [1, 2] | 0 | 1 | 1 | 0 | 0 | 0
-- => "1" | 0 | 0 | 0 | 0 | 1 | 1

-- SQLAlchemy reads a member that may be null in this way.
SELECT CASE JSON_EXTRACT('{"a": null}', '$.a') WHEN 'null' THEN NULL ELSE 0 END;
-- => NULL
SELECT CASE JSON_EXTRACT('{}', '$.a') WHEN 'null' THEN 1 WHEN NULL THEN 2 ELSE 0 END, CASE j WHEN NULL THEN 1 ELSE 0 END
FROM t WHERE id = 1;
-- => 0 | 0
