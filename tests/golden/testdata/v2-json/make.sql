-- Indexes on JSON arrays, and dates, times and binary strings inside JSON.
CREATE TABLE post (id INT PRIMARY KEY, site INT, doc JSON,
  KEY tags (site, (CAST(doc->'$.tags' AS CHAR(5) ARRAY))), KEY codes ((CAST(doc->'$.codes' AS UNSIGNED ARRAY))));
INSERT INTO post VALUES (1, 1, '{"tags": ["go", "sql"], "codes": [10, 11]}'), (2, 1, '{"tags": [], "codes": 20}'), (3, 2, NULL);
CREATE TABLE typed (id INT PRIMARY KEY, doc JSON);
INSERT INTO typed VALUES (1, JSON_ARRAY(DATE '2024-02-29', TIMESTAMP '2024-02-29 10:11:12.5', TIME '01:02:03', x'00ff'));
CALL layer_checkpoint();
INSERT INTO post VALUES (4, 1, '{"tags": ["sql", "s3"], "codes": [40]}');
UPDATE post SET doc = '{"tags": ["go", "db"], "codes": [11, 12]}' WHERE id = 1;
INSERT INTO typed VALUES (2, JSON_ARRAY(DATE '1999-12-31', TIMESTAMP '1999-12-31 23:59:59', TIME '-01:00:00', x'41'));
