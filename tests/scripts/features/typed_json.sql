-- Dates, decimals and bytes keep their types in a stored document, and JSON_VALUE's clauses in a stored expression.
CREATE TABLE entry (id INT PRIMARY KEY, doc JSON, price DECIMAL(5,2) AS (JSON_VALUE(doc, '$[4]' RETURNING DECIMAL(5,2) DEFAULT 9 ON EMPTY)),
  CHECK (JSON_SCHEMA_VALID('{"type": "array"}', doc)));
INSERT INTO entry (id, doc) VALUES (1, JSON_ARRAY(DATE'2024-02-29', TIME'-01:02:03', 1.50, x'00ff')), (2, '[0, 0, 0, 0, "2.5"]');
SELECT doc, JSON_TYPE(doc->'$[0]'), JSON_TYPE(doc->'$[1]'), JSON_TYPE(doc->'$[2]'), JSON_TYPE(doc->'$[3]') FROM entry WHERE id = 1;
-- => ["2024-02-29", "-01:02:03.000000", 1.50, "base64:type15:AP8="] | DATE | TIME | DECIMAL | BLOB
SELECT id, price FROM entry ORDER BY id;
-- => 1 | 9.00
-- => 2 | 2.50
SELECT id FROM entry WHERE doc->'$[0]' > DATE'2024-01-01';
-- => 1
INSERT INTO entry (id, doc) VALUES (3, '{}');
-- !! 3819
