-- An index on a JSON array follows every change of its rows, and refuses elements that it cannot hold.
CREATE TABLE post (id INT PRIMARY KEY, site INT, doc JSON, KEY tags (site, (CAST(doc->'$.tags' AS CHAR(5) ARRAY))));
INSERT INTO post VALUES (1, 1, '{"tags": ["go", "sql", "go"], "n": [1, 2]}'), (2, 1, '{"tags": "go", "n": [2.0]}');
INSERT INTO post VALUES (3, 2, '{"tags": []}'), (4, 2, NULL);
ALTER TABLE post ADD KEY numbers ((CAST(doc->'$.n' AS UNSIGNED ARRAY)));
SELECT id FROM post FORCE INDEX (tags) WHERE 'go' MEMBER OF (doc->'$.tags') ORDER BY id;
-- => 1
-- => 2
SELECT id FROM post FORCE INDEX (numbers) WHERE 2 MEMBER OF (doc->'$.n') ORDER BY id;
-- => 1
-- => 2
SELECT id FROM post FORCE INDEX (numbers) WHERE JSON_CONTAINS(doc->'$.n', '[2, 1]');
-- => 1
SELECT id FROM post FORCE INDEX (numbers) WHERE JSON_OVERLAPS('[7, 1]', doc->'$.n');
-- => 1
-- MySQL 9.6 reads this through the index, and so loses the row with an empty array.
SELECT id FROM post WHERE site = 2 ORDER BY id;
-- => 3
-- => 4
UPDATE post SET doc = JSON_SET(doc, '$.n', JSON_ARRAY(2, 3)) WHERE 1 MEMBER OF (doc->'$.n');
DELETE FROM post WHERE id = 2;
ALTER TABLE post ADD COLUMN note INT FIRST;
SELECT id FROM post FORCE INDEX (numbers) WHERE 1 MEMBER OF (doc->'$.n');
-- => (no rows)
SELECT id FROM post FORCE INDEX (numbers) WHERE JSON_OVERLAPS(doc->'$.n', '[2, 3]');
-- => 1
INSERT INTO post (id, doc) VALUES (5, '{"n": [-1]}');
-- !! 3752
INSERT INTO post (id, doc) VALUES (5, '{"n": ["x"]}');
-- !! 3903
INSERT INTO post (id, doc) VALUES (5, '{"n": [[1]]}');
-- !! 3908
INSERT INTO post (id, doc) VALUES (5, '{"tags": ["too long"]}');
-- !! 3907
SELECT CAST(doc AS UNSIGNED ARRAY) FROM post;
-- !! 1235
ALTER TABLE post ADD KEY ((CAST(doc->'$.x' AS DOUBLE ARRAY)));
-- !! 1235
CHECK TABLE post;
-- => test.post | check | status | OK
